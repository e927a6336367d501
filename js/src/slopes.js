/** Two ranked lists side by side, with a line joining each item's two places. */

import { make, part, pointAt, shape, whenPointedAt } from "./part.js";

/**
 * @typedef {{id: number, label: string, a: number | null, b: number | null, ranks: [string, string],
 *   role: string, verdict: string, relevant: boolean, remark: string}} Item
 * @typedef {{names: [string, string], items: Item[], depth: number, note: string,
 *   labels: string[][], colours: Record<string, string>}} Chart
 */

const ROW = { least: 18, most: 32 };
const HEIGHT = 280;
const ROWS_IN_VIEW = 20;
/** @type {Record<string, string>} */
const SIGNS = { entered: "✚", left: "■" };

/** @type {(classes: string, ...content: (string | Node)[]) => HTMLElement} */
const div = (classes, ...content) => make("div", classes, ...content);

/**
 * @param {Item} item
 * @param {0 | 1} side
 * @param {string} colour
 */
function entry(item, side, colour) {
  const sign = div("sign", SIGNS[item.role] ?? "");
  sign.style.color = colour;
  const label = div("item");
  const made = div(item.relevant ? "entry relevant" : "entry", sign);
  made.append(div("rank", item.ranks[side]));
  if (item.verdict) made.append(div("grade", item.verdict));
  made.append(label);
  if (item.remark) made.append(div("remark", item.remark));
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
  const ends = { x1: 0, x2: "100%", y1: (Number(a) + 0.5) * row, y2: (Number(b) + 0.5) * row };
  return shape("line", { ...ends, stroke: colour, "data-id": id });
}

/** @param {Chart} chart */
function body({ items, depth, colours }) {
  const row = Math.max(ROW.least, Math.min(ROW.most, Math.floor(HEIGHT / depth)));
  const lines = shape("svg", { height: depth * row });
  lines.append(...items.filter(({ a, b }) => a !== null && b !== null).map((it) => joiner(it, colours[it.role], row)));
  const [left, right] = /** @type {const} */ (["a", "b"]).map((key, side) =>
    div(
      `list-${key}`,
      ...items
        .filter((item) => (item[key] ?? depth) < depth)
        .sort((one, other) => Number(one[key]) - Number(other[key]))
        .map((item) => entry(item, side ? 1 : 0, colours[item.role])),
    ),
  );
  const made = div("slope-body", left, lines, right);
  made.style.setProperty("--corrmagic-row", `${row}px`);
  made.style.maxHeight = `${ROWS_IN_VIEW * row}px`;
  return made;
}

/** @type {import("../types").Render<Chart>} */
function slopes({ store, el, listen, signal }) {
  el.classList.add("corrmagic-slopes");

  function draw() {
    const chart = store.get("content");
    const names = div("slope-names", div("", chart.names[0]), div(""), div("", chart.names[1]));
    el.replaceChildren(names, body(chart), div("legend", chart.note));
    fitLabels();
  }

  /** Writes the longest set of labels that fits. Cut by the page, at their ends, they could all look the same. */
  function fitLabels() {
    const { items, labels } = store.get("content");
    const cells = [...el.querySelectorAll(".corrmagic-item")];
    for (const set of labels) {
      const byId = new Map(items.map(({ id }, place) => [String(id), set[place]]));
      for (const cell of cells) cell.textContent = byId.get(cell.parentElement?.dataset.id ?? "") ?? "";
      // A remark takes room from its own label only.
      if (cells.every((cell) => cell.nextSibling || cell.scrollWidth <= cell.clientWidth)) return;
    }
  }

  /** @param {number[]} ids */
  function light([id]) {
    for (const old of el.querySelectorAll(".corrmagic-lit")) old.classList.remove("corrmagic-lit");
    const parts = [...el.querySelectorAll(`[data-id="${id}"]`)];
    for (const part of parts) part.classList.add("corrmagic-lit");
    const scroller = el.querySelector(".corrmagic-slope-body");
    const last = parts.at(-1);
    if (scroller && last && !el.matches(":hover")) {
      const offset = last.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
      const height = scroller.clientHeight;
      if (offset < 0 || offset > height - ROW.least) scroller.scrollTop += offset - height / 2;
    }
  }

  el.addEventListener("pointerover", ({ target }) => {
    const item = /** @type {Element} */ (target).closest("[data-id]");
    pointAt(el, item ? [Number(item.getAttribute("data-id"))] : []);
  });
  el.addEventListener("pointerleave", () => pointAt(el, []));
  draw();
  listen("change:content", draw);
  whenPointedAt(el, signal, light);
  const resizing = new ResizeObserver(fitLabels);
  resizing.observe(el);
  return () => resizing.disconnect();
}

export default part(slopes);
