/** A table whose rows can be picked, by mouse or keyboard. */

import { make, part } from "./part.js";

/** @typedef {{header: string[], rows: string[][], styles: string[], keys: unknown[], footer: string}} Content */

/** @type {import("../types").Render<Content, unknown>} */
function pickable({ store, el, listen }) {
  el.classList.add("corrmagic-pickable");

  function draw() {
    const { header, rows, styles, keys, footer } = store.get("content");
    if (!rows) return;
    /** @type {(cells: string[], tag: string, classes: string) => HTMLElement} */
    const line = (cells, tag, classes) => {
      const made = cells.map((text, place) => make(tag, `cell ${styles[place]} ${place ? "" : "first"} ${classes}`, text));
      return make("tr", "line", ...made);
    };
    const table = make("table", "table", line(header, "th", "header"));
    rows.forEach((cells, place) => {
      const row = line(cells, "td", "");
      const pick = () => store.send({ pick: keys[place] });
      row.tabIndex = 0;
      row.dataset.id = String(keys[place]);
      row.addEventListener("click", pick);
      row.addEventListener("keydown", ({ key }) => key === "Enter" && pick());
      table.append(row);
    });
    el.replaceChildren(table, make("div", "note", footer));
    markChosen();
  }

  function markChosen() {
    for (const row of el.querySelectorAll("tr")) {
      row.classList.toggle("corrmagic-chosen", row.dataset.id === String(store.get("chosen")));
    }
  }

  draw();
  listen("change:content", draw);
  listen("change:chosen", markChosen);
}

export default part(pickable);
