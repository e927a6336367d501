/** A table whose rows can be picked, by mouse or keyboard. */

/** @typedef {{header: string[], rows: string[][], align: string, ids: number[], footer: string}} Content */

/** @type {import("../types").Render<{content: Content, chosen: number}>} */
function render({ model, el }) {
  el.classList.add("corrmagic-pickable");

  function draw() {
    const { header, rows, align, ids, footer } = model.get("content");
    const table = document.createElement("table");
    /**
     * @param {string[]} cells
     * @param {string} tag
     */
    function addRow(cells, tag) {
      const row = table.insertRow();
      cells.forEach((textContent, place) => {
        row.append(Object.assign(document.createElement(tag), { textContent, className: `corrmagic-${align[place]}` }));
      });
      return row;
    }
    addRow(header, "th");
    rows.forEach((cells, place) => {
      const row = addRow(cells, "td");
      const pick = () => model.send({ pick: ids[place] });
      row.tabIndex = 0;
      row.dataset.id = String(ids[place]);
      row.addEventListener("click", pick);
      row.addEventListener("keydown", ({ key }) => key === "Enter" && pick());
    });
    const note = Object.assign(document.createElement("div"), { className: "corrmagic-quiet", textContent: footer });
    el.replaceChildren(table, note);
    markChosen();
  }

  function markChosen() {
    for (const row of el.querySelectorAll("tr")) {
      row.classList.toggle("corrmagic-chosen", row.dataset.id === String(model.get("chosen")));
    }
  }

  draw();
  model.on("change:content", draw);
  model.on("change:chosen", markChosen);
  return () => {
    model.off("change:content", draw);
    model.off("change:chosen", markChosen);
  };
}

export default { render };
