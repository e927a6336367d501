/** The way back from an opened query or pair to its overview. */

import { make, part } from "./part.js";

/** @type {import("../types").Render<{label: string}>} */
function back({ store, el }) {
  const button = make("button", "button", `← ${store.get("content").label}`);
  button.addEventListener("click", () => store.send({ back: true }));
  el.append(button);
  // The overview that was clicked is gone, and what took its place may start above the window.
  const onceLaidOut = new ResizeObserver(() => {
    if (!el.offsetHeight) return;
    onceLaidOut.disconnect();
    if (!navigator.userActivation.hasBeenActive) return;
    button.focus({ preventScroll: true });
    el.scrollIntoView({ block: "start" });
  });
  onceLaidOut.observe(el);
  return () => onceLaidOut.disconnect();
}

export default part(back);
