/** Two ranked lists side by side, with a line joining each item's two places. */

/**
 * @typedef {{id: number, label: string, a: number | null, b: number | null, ranks: [string, string],
 *   role: string, relevant: boolean}} Item
 * @typedef {{names: [string, string], items: Item[], depth: number, note: string,
 *   colours: Record<string, string>}} Chart
 */

const ROW = { least: 18, most: 32 };
const HEIGHT = 280;
const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, string>} */
const SIGNS = { entered: "✚", left: "■" };

/**
 * @param {string} className
 * @param {...(string | Node)} content
 */
function div(className, ...content) {
  const made = Object.assign(document.createElement("div"), { className });
  made.append(...content);
  return made;
}

/**
 * @param {Item} item
 * @param {0 | 1} side
 * @param {string} colour
 */
function entry(item, side, colour) {
  const sign = div("corrmagic-sign", SIGNS[item.role] ?? "");
  sign.style.color = colour;
  const label = div("corrmagic-item", `${item.relevant ? "★ " : ""}${item.label}`);
  const made = div(`corrmagic-entry${item.relevant ? " corrmagic-relevant" : ""}`, sign);
  made.append(div("corrmagic-rank", item.ranks[side]), label);
  made.title = `${item.label}\n${item.ranks.join(" → ")}`;
  made.dataset.id = String(item.id);
  return made;
}

/**
 * @param {Item} item
 * @param {string} colour
 * @param {number} row
 */
function joiner({ id, a, b }, colour, row) {
  const line = document.createElementNS(SVG, "line");
  const ends = { x1: 0, x2: "100%", y1: (Number(a) + 0.5) * row, y2: (Number(b) + 0.5) * row, stroke: colour };
  for (const [name, value] of Object.entries(ends)) line.setAttribute(name, String(value));
  line.dataset.id = String(id);
  return line;
}

/** @param {Chart} chart */
function body({ items, depth, colours }) {
  const lines = document.createElementNS(SVG, "svg");
  const row = Math.max(ROW.least, Math.min(ROW.most, Math.floor(HEIGHT / depth)));
  lines.setAttribute("height", String(depth * row));
  lines.append(...items.filter(({ a, b }) => a !== null && b !== null).map((it) => joiner(it, colours[it.role], row)));
  const [left, right] = /** @type {const} */ (["a", "b"]).map((key, side) =>
    div(
      `corrmagic-list-${key}`,
      ...items
        .filter((item) => (item[key] ?? depth) < depth)
        .sort((one, other) => Number(one[key]) - Number(other[key]))
        .map((item) => entry(item, side ? 1 : 0, colours[item.role])),
    ),
  );
  const made = div("corrmagic-slope-body", left, lines, right);
  made.style.setProperty("--corrmagic-row", `${row}px`);
  return made;
}

/** @type {import("../types").Render<{chart: Chart, lit: number}>} */
function render({ model, el }) {
  el.classList.add("corrmagic-slopes");

  function draw() {
    const chart = model.get("chart");
    const names = div("corrmagic-slope-names", div("", chart.names[0]), div(""), div("", chart.names[1]));
    el.replaceChildren(names, body(chart), div("corrmagic-legend", chart.note));
  }

  function light() {
    for (const old of el.querySelectorAll(".corrmagic-lit")) old.classList.remove("corrmagic-lit");
    const parts = [...el.querySelectorAll(`[data-id="${model.get("lit")}"]`)];
    for (const part of parts) part.classList.add("corrmagic-lit");
    const scroller = el.querySelector(".corrmagic-slope-body");
    const last = parts.at(-1);
    if (scroller && last && !el.matches(":hover")) {
      const offset = last.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
      const height = scroller.clientHeight;
      if (offset < 0 || offset > height - ROW.least) scroller.scrollTop += offset - height / 2;
    }
  }

  /** @param {number} id */
  function point(id) {
    if (id === model.get("lit")) return;
    model.set("lit", id);
    model.save_changes();
  }

  el.addEventListener("pointerover", ({ target }) => {
    point(Number(/** @type {Element} */ (target).closest("[data-id]")?.getAttribute("data-id") ?? -1));
  });
  el.addEventListener("pointerleave", () => point(-1));
  draw();
  model.on("change:chart", draw);
  model.on("change:lit", light);
  return () => {
    model.off("change:chart", draw);
    model.off("change:lit", light);
  };
}

export default { render };
