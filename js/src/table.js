/** A table whose rows can be picked, by mouse or keyboard. The kernel sorts it and turns its pages. */

import { make, opening, part } from "./part.js";

/**
 * @typedef {{sortedBy: string | null, descending: boolean, hasPrevious: boolean, hasNext: boolean}} Browsing
 * @typedef {{header: string[], rows: string[][], styles: string[], keys: unknown[], footer: string,
 *   browsing: Browsing | null}} Content
 */

/** @type {import("../types").Render<Content, unknown>} */
function pickable({ store, el, listen }) {
  /** @type {(classes: string, label: string, message: object) => HTMLButtonElement} */
  function button(classes, label, message) {
    const made = /** @type {HTMLButtonElement} */ (make("button", classes, label));
    made.name = JSON.stringify(message);
    made.addEventListener("click", () => store.send(message));
    return made;
  }

  /** @type {(cells: (string | Node)[], tag: string, classes: string) => HTMLElement} */
  function line(cells, tag, classes) {
    const { styles } = store.get("content");
    const made = cells.map((cell, place) => make(tag, `cell ${styles[place]} ${place ? "" : "first"} ${classes}`, cell));
    return make("tr", "line", ...made);
  }

  function headerLine() {
    const { header, browsing } = store.get("content");
    if (!browsing) return line(header, "th", "header");
    const arrow = browsing.descending ? " ▾" : " ▴";
    const buttons = header.map((name) => button("sort", name === browsing.sortedBy ? name + arrow : name, { sort: name }));
    return line(buttons, "th", "header");
  }

  /** @type {(cells: string[], key: unknown) => HTMLElement} */
  function rowLine(cells, key) {
    const row = line(cells, "td", "");
    const pick = () => {
      opening(el, `tr[data-id="${key}"]`);
      store.send({ pick: key });
    };
    row.tabIndex = 0;
    row.dataset.id = String(key);
    row.addEventListener("click", pick);
    row.addEventListener("keydown", (event) => event.key === "Enter" && pick());
    return row;
  }

  function footerLine() {
    const { footer, browsing } = store.get("content");
    const made = make("div", "footer", make("span", "note", footer));
    if (browsing?.hasPrevious || browsing?.hasNext) {
      const previous = button("button", "Previous", { turn: -1 });
      const next = button("button", "Next", { turn: 1 });
      previous.disabled = !browsing.hasPrevious;
      next.disabled = !browsing.hasNext;
      made.append(previous, next);
    }
    return made;
  }

  function draw() {
    const { rows, keys } = store.get("content");
    if (!rows) return;
    const focused = el.querySelector("button:focus")?.getAttribute("name");
    const table = make("table", "table", headerLine(), ...rows.map((cells, place) => rowLine(cells, keys[place])));
    el.replaceChildren(make("div", "pickable", table), footerLine());
    [...el.querySelectorAll("button")].find(({ name }) => name === focused)?.focus({ preventScroll: true });
    markChosen();
  }

  function markChosen() {
    for (const row of el.querySelectorAll("tr")) {
      row.classList.toggle("corrmagic-chosen", row.dataset.id === String(store.get("chosen")));
    }
  }

  /** On the way back from an opened row, the list goes on where it was left. */
  function scrollToChosen() {
    const row = /** @type {HTMLElement | null} */ (el.querySelector(".corrmagic-chosen"));
    const list = row?.closest(".corrmagic-pickable");
    if (row && list) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }

  draw();
  listen("change:content", draw);
  listen("change:chosen", markChosen);
  const resizing = new ResizeObserver(scrollToChosen);
  resizing.observe(el);
  return () => resizing.disconnect();
}

export default part(pickable);
