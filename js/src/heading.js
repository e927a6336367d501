/** The title, the findings and any progress. Pointing at a finding, or pressing its button, tells the kernel. */

import { make, part } from "./part.js";

/** @typedef {{level: string, message: string, actions: string[]}} Finding */

const SHOWN_NOTES = 3;

/** @type {import("../types").Render<{title: string, refusal: string, findings: Finding[], checked: string}>} */
function heading({ store, el, listen }) {
  const progress = make("span", "progress");
  progress.role = "status";

  /**
   * @param {Finding} finding
   * @param {number} place
   */
  function row({ level, message, actions }, place) {
    const line = make("div", `finding ${level}`, make("span", "", level === "warning" ? `⚠ ${message}` : message));
    for (const event of ["pointerenter", "focusin"]) line.addEventListener(event, () => store.send({ point: place }));
    for (const event of ["pointerleave", "focusout"]) line.addEventListener(event, () => store.send({ point: null }));
    for (const action of actions) {
      const button = make("button", "button", action);
      // The second click of a double click would land on whichever finding comes next.
      button.addEventListener("click", ({ detail }) => detail < 2 && store.send({ apply: [place, action] }));
      line.append(button);
    }
    return line;
  }

  function draw() {
    const { title, refusal, findings, checked } = store.get("content");
    if (title === undefined) return;
    const rows = findings.map(row);
    const shown = Math.max(SHOWN_NOTES, findings.filter(({ level }) => level === "warning").length);
    el.replaceChildren(make("div", "top", make("div", "title", title), progress));
    if (refusal) el.append(make("div", "finding warning refusal", refusal));
    el.append(...rows.slice(0, shown));
    if (rows.length > shown) {
      el.append(make("details", "", make("summary", "note", `${rows.length - shown} more`), ...rows.slice(shown)));
    }
    if (checked) el.append(make("div", "finding note", checked));
  }

  draw();
  listen("change:content", draw);
  listen("change:status", () => {
    progress.textContent = store.get("status");
  });
}

export default part(heading);
