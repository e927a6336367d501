/** Buttons that copy text. The text is here already: a browser copies only in direct answer to a click. */

import { make, part } from "./part.js";

/**
 * @param {string} text
 * @param {HTMLElement} host
 * @returns {Promise<boolean>}
 */
async function copy(text, host) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A server reached over plain HTTP gets no clipboard API.
    const field = document.createElement("textarea");
    field.value = text;
    host.append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}

/** @type {import("../types").Render<{entries: [string, string][]}>} */
function clipboard({ store, el }) {
  el.classList.add("corrmagic-clipboard");
  store.get("content").entries.forEach(([label], place) => {
    const button = make("button", "button", label);
    button.addEventListener("pointerenter", () => {
      button.title = store.get("content").entries[place][1].slice(0, 600);
    });
    button.addEventListener("click", async () => {
      button.style.minWidth = `${button.offsetWidth}px`;
      button.textContent = (await copy(store.get("content").entries[place][1], el)) ? "Copied ✓" : "Not allowed";
      setTimeout(() => {
        button.textContent = label;
      }, 1500);
    });
    el.append(button);
  });
}

export default part(clipboard);
