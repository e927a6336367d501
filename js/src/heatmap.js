/** A square of coefficients. The colours are one image, so a hundred columns cost no more than five. */

import { make, opening, part, shape } from "./part.js";

/**
 * @typedef {{names: string[], labels: string[], image: string, key: string, hundredths: (number | null)[], marked: number[],
 *   counts: number[], countName: string, lowest: string, symbols: string}} Chart
 */

const LEAST_SIDE = 300;
const LABEL_HEIGHT = 12;
const KEY = { width: 90, height: 8, above: 17 };

/** It grows so that every name has room. @param {number} size */
const sideFor = (size) => Math.max(LEAST_SIDE, size * LABEL_HEIGHT);

/** @param {number | null} hundredths */
const spelled = (hundredths) => (hundredths === null ? "–" : (hundredths / 100).toFixed(2).replace("-", "−"));

/** @param {string} href @param {string} lowest */
function colourKey(href, lowest) {
  const key = shape("g", { class: "corrmagic-axis-name", transform: `translate(18 ${-KEY.above})` });
  const y = KEY.height / 2;
  key.append(shape("image", { href, width: KEY.width, height: KEY.height, preserveAspectRatio: "none" }));
  key.append(shape("text", { x: -4, y, "text-anchor": "end" }, lowest), shape("text", { x: KEY.width + 4, y }, "+1"));
  return key;
}

/** @param {Chart} chart */
function picture({ labels, image, key, lowest, hundredths, symbols, marked }) {
  const size = labels.length;
  const side = sideFor(size);
  const cell = side / size;
  const widths = labels.map((label) => [...label].reduce((sum, c) => sum + (c > "\u2e7f" ? 11 : 6.4), 10));
  const margin = Math.max(24, ...widths);
  const width = side + margin + 4;
  const svg = shape("svg", { viewBox: `${-margin} ${-KEY.above - 4} ${width} ${side + margin * 0.75 + KEY.above + 14}` });
  if (side > LEAST_SIDE) svg.setAttribute("style", `max-height: none; min-width: ${width * 0.8}px`);
  svg.append(shape("image", { href: image, width: side, height: side, preserveAspectRatio: "none" }), colourKey(key, lowest));
  for (let place = 0; place < size; place++) {
    const middle = (place + 0.5) * cell;
    const label = { class: "corrmagic-axis-name", "text-anchor": "end" };
    svg.append(shape("text", { ...label, x: -5, y: middle }, labels[place]));
    svg.append(shape("text", { ...label, transform: `translate(${middle} ${side + 8}) rotate(-45)` }, labels[place]));
  }
  if (cell >= 25) {
    hundredths.forEach((value, at) => {
      const [row, column] = [Math.floor(at / size), at % size];
      const where = { x: (column + 0.5) * cell, y: (row + 0.5) * cell, "font-size": Math.min(13, cell / 3.1) };
      const symbol = value === null || symbols[at] === "r" ? "" : (symbols[at] ?? "");
      const text = symbol + (cell < 36 || symbols ? spelled(value).replace("0.", ".") : spelled(value));
      if (row !== column) svg.append(shape("text", { ...where, "text-anchor": "middle" }, text));
    });
  }
  const tip = Math.min(6, cell * 0.7);
  const corner = (/** @type {number} */ at) =>
    `M${((at % size) + 1) * cell - tip * 0.2} ${Math.floor(at / size) * cell + tip * 1.1}h${-tip}l${tip / 2} ${-tip * 0.9}z`;
  svg.append(shape("path", { d: marked.map(corner).join("") }));
  svg.append(shape("rect", { class: "corrmagic-outline", width: cell, height: cell }));
  return svg;
}

/** @type {import("../types").Render<Chart, number[]>} */
function heatmap({ store, el, listen }) {
  el.classList.add("corrmagic-heatmap");
  el.tabIndex = 0;
  const readout = make("div", "note");
  let cursor = store.get("chosen") ?? [0, 0];

  /** @param {number[]} cell column, then row */
  function read([column, row]) {
    const { names, hundredths, symbols, counts, countName, marked } = store.get("content");
    if (column === row) return void (readout.textContent = "Click a cell to open that pair.");
    const at = row * names.length + column;
    const count = `${countName} = ${counts[at % counts.length].toLocaleString("en")}`;
    readout.textContent = `${names[row]} ~ ${names[column]}: ${symbols[at] ?? ""} ${spelled(hundredths[at])}${marked.includes(at) ? " ▲" : ""}, ${count}`;
  }

  function outline() {
    const [column, row] = exists(cursor) ? cursor : [0, 0];
    const size = store.get("content").names.length;
    const cell = sideFor(size) / size;
    const place = column === row ? "scale(0)" : `translate(${column * cell} ${row * cell})`;
    el.querySelector(".corrmagic-outline")?.setAttribute("transform", place);
    read([column, row]);
  }

  function draw() {
    el.replaceChildren(make("section", "scroller", picture(store.get("content"))), readout);
    outline();
  }

  /** @param {number[]} cell */
  const exists = (cell) => cell.every((place) => place >= 0 && place < store.get("content").names.length);

  /** @param {MouseEvent} event */
  function cellAt({ clientX, clientY }) {
    const box = /** @type {Element} */ (el.querySelector("image")).getBoundingClientRect();
    const shares = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    return shares.map((share) => Math.floor(share * store.get("content").names.length));
  }

  /** @param {number[]} cell */
  function pick(cell) {
    if (cell[0] === cell[1]) return;
    opening(el, ".corrmagic-heatmap");
    store.send({ pick: cell });
  }

  el.addEventListener("pointermove", (event) => exists(cellAt(event)) && read(cellAt(event)));
  el.addEventListener("pointerleave", outline);
  el.addEventListener("click", (event) => exists(cellAt(event)) && pick(cellAt(event)));
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  el.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (event.key === "Enter") pick(cursor);
    if (!step) return;
    event.preventDefault();
    const moved = (/** @type {number[]} */ cell) => cell.map((place, axis) => place + step[axis]);
    const next = moved(cursor);
    const target = next[0] === next[1] ? moved(next) : next;
    if (!exists(target)) return;
    cursor = target;
    outline();
    // A pair that stands beside the map follows the cursor. One that takes the map's place waits for Enter.
    if (el.closest(".corrmagic-overview")) store.send({ pick: target });
  });
  draw();
  listen("change:content", draw);
  listen("change:chosen", () => {
    cursor = store.get("chosen") ?? [0, 0];
    outline();
  });
}

export default part(heatmap);
