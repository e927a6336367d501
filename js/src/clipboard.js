/** Buttons that copy text. The kernel is asked for it, so that it follows all that the user did before the click. */

import { make, part } from "./part.js";

/**
 * A browser copies only in direct answer to a click, but it takes a promise of the text.
 *
 * @param {Promise<string>} text
 * @param {HTMLElement} host
 * @returns {Promise<boolean>}
 */
async function copy(text, host) {
  try {
    const blob = text.then((content) => new Blob([content], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    // A server reached over plain HTTP gets no clipboard API.
    const field = document.createElement("textarea");
    field.value = await text;
    host.append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}

/** @type {import("../types").Render<{entries: [string, string][]}>} */
function clipboard({ store, el, listen }) {
  /** @type {((entries: [string, string][]) => void)[]} */
  const waiting = [];
  listen("msg:custom", ({ entries }) => waiting.shift()?.(entries));

  /** @type {(place: number) => Promise<string>} */
  async function latest(place) {
    if (store.comm_live === false) return store.get("content").entries[place][1];
    const entries = new Promise((resolve) => waiting.push(resolve));
    store.send({ ask: true });
    return (await entries)[place][1];
  }

  el.classList.add("corrmagic-clipboard");
  store.get("content").entries.forEach(([label], place) => {
    const button = make("button", "button", label);
    button.addEventListener("pointerenter", () => {
      button.title = store.get("content").entries[place][1].slice(0, 600);
    });
    button.addEventListener("click", async () => {
      button.style.minWidth = `${button.offsetWidth}px`;
      button.textContent = "Waiting …";
      button.textContent = (await copy(latest(place), el)) ? "Copied ✓" : "Not allowed";
      setTimeout(() => {
        button.textContent = label;
      }, 1500);
    });
    el.append(button);
  });
}

export default part(clipboard);
