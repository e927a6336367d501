/**
 * Shows the dashboard in place of its static copy, but only once every part has drawn and a kernel has answered.
 * It goes by our own classes and by the order of the outputs, so it needs to know nothing of the front end.
 */

import { make, part } from "./part.js";

const CHECK_EVERY_MS = 400;
const SAVE_TAKES_AT_MOST_MS = 2000;
const DEAD = "The kernel of this dashboard is gone. Run the cell again to get it back.";
const UNSAVED =
  "The notebook's saved picture no longer follows this dashboard, as after reloading the page. " +
  "Run the cell again to link them.";

/** @param {Element} piece */
function hasDrawn(piece) {
  if (piece.querySelector(".jupyter-widgets-error-widget")) return false;
  // A mark gets its clip path as it is drawn, even one without a point.
  if (piece.matches(".bqplot")) return piece.querySelectorAll(".axis").length >= 2 && !!piece.querySelector("[clip-path]");
  if (piece.matches(".corrmagic-overlay")) return piece.hasAttribute("style"); // it has found its plot
  if (piece.matches(".widget-html")) return !!piece.querySelector(".corrmagic-blocks");
  return piece.childElementCount > 0;
}

/**
 * The outputs of the static copy: the one with our key, and the picture before it.
 *
 * @param {Element} frame
 * @param {string} key
 */
function staticOutputs(frame, key) {
  let area = frame.parentElement;
  while (area && !area.querySelector(`.${key}`)) area = area.parentElement;
  if (!area) return null;
  const outputs = /** @type {HTMLElement[]} */ ([...area.children]);
  const place = outputs.findIndex((output) => output.querySelector(`.${key}`));
  if (place < 0) return null;
  const numbers = outputs[place];
  // The picture takes the place of the line of progress, so whatever slow work printed stands between the two.
  const picture = outputs.slice(0, place).reverse().find((output) => output.querySelector("img"));
  return { area, numbers, all: picture ? [picture, numbers] : [numbers] };
}

/** @type {import("../types").Render<{key?: string, revision?: number | null, parts?: number}>} */
function guard({ store, el, listen }) {
  const notice = make("div", "notice");
  notice.role = "status";
  const observer = new MutationObserver(check);
  let hasAnswered = false;
  let isComplete = false;
  let inStepAt = Date.now();
  /** @type {HTMLElement[]} */
  let hidden = [];

  /** @param {HTMLElement[]} outputs */
  function hideOnly(outputs) {
    for (const output of hidden) if (!outputs.includes(output)) output.style.removeProperty("display");
    for (const output of outputs) output.style.setProperty("display", "none", "important");
    hidden = outputs;
  }

  /** @param {string} text */
  function say(text) {
    if (notice.textContent !== text) notice.textContent = text;
  }

  function check() {
    const { key, revision, parts = 0 } = store.get("content");
    const isDead = hasAnswered && store.comm_live === false;
    if (!key) {
      if (!notice.parentNode) el.append(notice);
      el.parentElement?.classList.toggle("corrmagic-dead", isDead);
      return say(isDead ? DEAD : "");
    }
    const frame = el.closest(".corrmagic-frame");
    if (!frame) return;
    if (!notice.parentNode) frame.prepend(notice);
    isComplete ||= [...frame.querySelectorAll(".corrmagic-dashboard .corrmagic-part")].filter(hasDrawn).length >= parts;
    const isLive = isComplete && hasAnswered && !isDead;
    const copy = staticOutputs(frame, key);
    if (copy) observer.observe(copy.area, { childList: true, subtree: true });
    frame.classList.toggle("corrmagic-live", isLive);
    hideOnly(isLive && copy ? copy.all : []);
    const isBehind = revision !== null && copy && !copy.numbers.querySelector(`.corrmagic-revision-${revision}`);
    if (!(isLive && isBehind)) inStepAt = Date.now();
    const isUnsaved = Date.now() - inStepAt > SAVE_TAKES_AT_MOST_MS;
    say(isDead ? DEAD : isUnsaved ? UNSAVED : "");
  }

  listen("msg:custom", () => {
    hasAnswered = true;
    check();
  });
  listen("change:content", () => {
    inStepAt = Date.now();
  });
  // Front ends attach, move and disconnect outputs without an event that all of them share.
  const timer = setInterval(check, CHECK_EVERY_MS);
  store.send({ ping: true });
  check();
  return () => {
    clearInterval(timer);
    observer.disconnect();
    hideOnly([]);
    notice.remove();
  };
}

export default part(guard);
