/** The title, what has been applied, the findings and any progress. */

import { make, part, pointAt } from "./part.js";

/** @typedef {{level: string, message: string, actions: string[], ids: number[], isFolded: boolean}} Finding */
/**
 * @typedef {{title: string, verdict: string, refusal: string, findings: Finding[], chips: string[],
 *   checked: string}} Content
 */

/** @type {import("../types").Render<Content>} */
function heading({ store, el, listen }) {
  const progress = make("span", "progress");
  progress.role = "status";

  /**
   * @param {Finding} finding
   * @param {number} place
   */
  function row({ level, message, actions, ids }, place) {
    const line = make("div", `finding ${level}`, make("span", "", level === "warning" ? `⚠ ${message}` : message));
    for (const event of ["pointerenter", "focusin"]) line.addEventListener(event, () => pointAt(el, ids));
    for (const event of ["pointerleave", "focusout"]) line.addEventListener(event, () => pointAt(el, []));
    for (const action of actions) {
      const button = make("button", "button", action);
      // The second click of a double click would land on whichever finding comes next.
      button.addEventListener("click", ({ detail }) => detail < 2 && store.send({ apply: [place, action] }));
      line.append(button);
    }
    return line;
  }

  /** @param {string} label */
  function chip(label) {
    const made = make("button", "chip", label, make("span", "cross", "×"));
    made.ariaLabel = made.title = `Remove: ${label}`;
    made.addEventListener("click", ({ detail }) => detail < 2 && store.send({ remove: label }));
    return made;
  }

  function draw() {
    const { title, verdict, refusal, findings, chips, checked } = store.get("content");
    if (title === undefined) return;
    const rows = findings.map(row);
    const folded = rows.filter((_, place) => findings[place].isFolded);
    const hadFocus = el.contains(document.activeElement);
    const top = make("div", "top", make("div", "title", title), ...chips.map((label) => chip(label)), progress);
    el.replaceChildren(top, make("div", "verdict", verdict));
    // The pressed button is gone, and the next Tab should go on from here.
    top.tabIndex = -1;
    if (hadFocus) top.focus({ preventScroll: true });
    if (refusal) {
      const refused = el.appendChild(make("div", "finding warning refusal", refusal));
      refused.role = "alert";
      refused.scrollIntoView({ block: "nearest" }); // the control that caused it may be far below
    }
    el.append(...rows.filter((one) => !folded.includes(one)));
    const summary = make("summary", "note", folded.length === 1 ? "1 note" : `${folded.length} notes`);
    if (folded.length) el.append(make("details", "", summary, ...folded));
    if (checked) el.append(make("div", "finding note", checked));
  }

  draw();
  listen("change:content", draw);
  listen("change:status", () => {
    progress.textContent = store.get("status");
  });
}

export default part(heading);
