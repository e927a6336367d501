/** The way back from an opened query or pair to its overview. */

import { make, part } from "./part.js";

const GIVE_UP_AFTER_MS = 10_000;

/** Once the overview is back, what was opened gets the focus and comes into view. @param {Element} stage */
function returnTo(stage) {
  const origin = stage.getAttribute("data-origin") ?? ".corrmagic-area";
  stage.removeAttribute("data-origin");
  const started = Date.now();
  const timer = setInterval(() => {
    const target = stage.querySelector(":scope > .corrmagic-dashboard") ? null : stage.querySelector(origin);
    if (target || Date.now() - started > GIVE_UP_AFTER_MS) clearInterval(timer);
    /** @type {HTMLElement | null} */ (target)?.focus({ preventScroll: true });
    target?.scrollIntoView({ block: "center" });
  }, 150);
}

/** @type {import("../types").Render<{label: string}>} */
function back({ store, el }) {
  const button = make("button", "button", `← ${store.get("content").label}`);
  button.addEventListener("click", () => {
    const stage = el.closest(".corrmagic-opened");
    if (stage) returnTo(stage);
    store.send({ back: true });
  });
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
