/**
 * A square of coefficients. The colours are one image, so a hundred columns cost no more than five.
 * A grid has the names on its diagonal and each pair's plot below it. A wider table shows a plot under the pointer.
 */

import { make, opening, part, shape } from "./part.js";
import { smallPlots } from "./smallplots.js";

/**
 * @typedef {{title: string, side: number, tall: number, names: string[], keys: number[], labels: string[], diagonal: string[][],
 *   image: string, key: string, hundredths: (number | null)[], marked: number[], counts: number[], countName: string,
 *   lowest: string, symbols: string, plots: import("./smallplots.js").Plots | null}} Chart
 */

const KEY = { width: 90, height: 8, above: 17 };
const NAME_LINE = 12;
const POPUP = 170;
const SHARPNESS = 2.5; // a canvas has this many pixels for each of the picture's

/** @param {number | null} hundredths */
const spelled = (hundredths) => (hundredths === null ? "–" : (hundredths / 100).toFixed(2).replace("-", "−"));

/** @param {Chart} chart */
function colourKey({ key: href, lowest, side }) {
  const key = shape("g", { class: "corrmagic-axis-name", transform: `translate(${side - KEY.width - 20} ${-KEY.above})` });
  const y = KEY.height / 2;
  key.append(shape("image", { href, width: KEY.width, height: KEY.height, preserveAspectRatio: "none" }));
  key.append(shape("text", { x: -4, y, "text-anchor": "end" }, lowest), shape("text", { x: KEY.width + 4, y }, "+1"));
  return key;
}

/** The names, beside the square or on its diagonal. @param {Chart} chart */
function lettering({ names, labels, diagonal, side, tall }) {
  const across = (/** @type {number} */ place) => ((place + 0.5) * side) / names.length;
  const down = (/** @type {number} */ place) => ((place + 0.5) * tall) / names.length;
  const label = { class: "corrmagic-axis-name", "text-anchor": "end" };
  const beside = labels.map((text, place) => shape("text", { ...label, x: -5, y: down(place) }, text));
  if (!diagonal.length) {
    const turned = (/** @type {number} */ place) => `translate(${across(place)} ${tall + 6}) rotate(${side / names.length < 20 ? -90 : -45})`;
    return [...beside, ...labels.map((text, place) => shape("text", { ...label, transform: turned(place) }, text))];
  }
  const onTheDiagonal = diagonal.flatMap((lines, place) =>
    lines.map((text, line) => {
      const y = down(place) + (line - (lines.length - 1) / 2) * NAME_LINE;
      return shape("text", { class: "corrmagic-diagonal", x: across(place), y }, text);
    }),
  );
  return [...beside, ...onTheDiagonal];
}

/** The numbers and the marks. @param {Chart} chart */
function numbers({ names: { length: size }, diagonal, side, tall, hundredths, symbols, marked }) {
  const [cell, row] = [side / size, tall / size];
  const hasNumber = (/** @type {number} */ at) => (diagonal.length ? at % size > at / size : at % (size + 1) !== 0);
  const written = hundredths.flatMap((value, at) => {
    if (cell < 25 || !hasNumber(at)) return [];
    const where = { x: ((at % size) + 0.5) * cell, y: (Math.floor(at / size) + 0.5) * row, "font-size": Math.min(13, cell / 3.9) };
    const symbol = value === null || symbols[at] === "r" ? "" : (symbols[at] ?? "");
    const text = cell < 36 ? spelled(value).replace("0.", ".") : spelled(value);
    return shape("text", { ...where, "text-anchor": "middle" }, `${symbol}${symbol && cell > 50 ? " " : ""}${text}`);
  });
  const tip = Math.min(7, cell * 0.6);
  const corner = (/** @type {number} */ at) =>
    `M${((at % size) + 1) * cell - tip * 0.4} ${Math.floor(at / size) * row + tip * 1.3}h${-tip}l${tip / 2} ${-tip * 0.9}z`;
  return [...written, shape("path", { d: marked.filter(hasNumber).map(corner).join("") })];
}

/** @param {number} width @param {number} height */
function blankCanvas(width, height) {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: width * SHARPNESS, height: height * SHARPNESS });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(SHARPNESS, SHARPNESS);
  return { canvas, pen };
}

/** @param {Chart} chart */
function picture(chart) {
  const { title, names, labels, diagonal, side, tall, image, plots } = chart;
  const [wide, high] = [side / names.length, tall / names.length];
  const left = Math.max(2, ...labels.map((label) => [...label].reduce((sum, c) => sum + (c > "\u2e7f" ? 11 : /[A-Zmw]/.test(c) ? 8.6 : 6.4), 10)));
  const top = KEY.above + 4;
  const [width, height] = [left + side + 2, top + tall + (diagonal.length ? 2 : left * (wide < 20 ? 1 : 0.75) + 6)];
  const svg = shape("svg", { viewBox: `${-left} ${-top} ${width} ${height}` });
  svg.append(shape("image", { href: image, width: side, height: tall, preserveAspectRatio: "none" }), colourKey(chart));
  svg.append(shape("text", { class: "corrmagic-axis-name", y: KEY.height / 2 - KEY.above }, title));
  const square = make("div", `square-of-pairs ${width > 580 ? "large" : width > 400 ? "medium" : ""}`, svg);
  // It shrinks and grows with the window only as far as its names stay readable.
  Object.assign(square.style, { minWidth: `${Math.min(width * 0.75, diagonal.length ? 340 : Infinity)}px`, maxWidth: `${diagonal.length ? width : width * 1.15}px` });
  if (plots && diagonal.length) {
    const { canvas, pen } = blankCanvas(side, tall);
    const drawPlot = smallPlots(plots);
    names.forEach((_, row) => names.slice(0, row).forEach((_, column) => drawPlot(pen, [column, row], [column * wide, row * high, wide, high])));
    Object.assign(canvas.style, { left: `${(100 * left) / width}%`, top: `${(100 * top) / height}%`, width: `${(100 * side) / width}%` });
    square.prepend(canvas);
    svg.append(shape("path", { class: "corrmagic-gaps", d: names.map((_, at) => `M${at * wide} 0v${tall}M0 ${at * high}h${side}`).join("") }));
  }
  svg.append(...lettering(chart), ...numbers(chart), shape("path", { class: "corrmagic-outline" }), shape("path", { class: "corrmagic-twins" }));
  return square;
}

/** The groups' colours, and how many rows are drawn. @param {Chart} chart */
function legend({ plots }) {
  const keys = (plots?.labels ?? []).map((label, series) => {
    const dot = make("span", "", "● ");
    dot.style.color = plots?.colours[series] ?? "";
    return make("span", "", dot, label);
  });
  return make("section", "legend", ...keys, plots?.note ?? "");
}

/** @type {import("../types").Render<Chart, number[]>} */
function heatmap({ store, el, listen }) {
  el.classList.add("corrmagic-heatmap");
  el.tabIndex = 0;
  const readout = make("div", "note");
  const popup = make("aside", "tooltip");
  /** @type {ReturnType<typeof smallPlots> | null} */
  let drawPopup = null;
  let cursor = [0, 0];

  /** @param {number[]} cell column, then row */
  function described([column, row]) {
    const { names, hundredths, symbols, counts, countName, marked } = store.get("content");
    if (column === row) return "Click a cell to open that pair.";
    const at = row * names.length + column;
    const count = `${countName} = ${counts[at % counts.length].toLocaleString("en")}`;
    return `${names[row]} ~ ${names[column]}: ${symbols[at] ?? ""}\u00a0${spelled(hundredths[at])}${marked.includes(at) ? " ▲" : ""}, ${count}`;
  }

  /** Frames a cell and its twin, and names their pair. @param {string} frame @param {number[]} cell */
  function light(frame, [column, row]) {
    const { names, side, tall, diagonal } = store.get("content");
    const [wide, high] = [side / names.length, tall / names.length];
    const around = (/** @type {number} */ x, /** @type {number} */ y) => `M${x * wide} ${y * high}h${wide}v${high}h${-wide}z`;
    el.querySelector(`.corrmagic-${frame}`)?.setAttribute("d", column === row ? "" : around(column, row) + around(row, column));
    readout.textContent = described(diagonal.length && column > row ? [row, column] : [column, row]); // as it is drawn
  }

  function outline() {
    popup.replaceChildren();
    light("twins", [0, 0]);
    light("outline", exists(cursor) ? cursor : [0, 0]);
  }

  /** @param {PointerEvent} event */
  function point(event) {
    const cell = cellAt(event);
    if (!exists(cell) || cell[0] === cell[1]) return outline();
    light("twins", cell);
    if (!drawPopup) return;
    const { canvas, pen } = blankCanvas(POPUP, POPUP);
    canvas.style.width = `${POPUP}px`;
    drawPopup(pen, cell, [0, 0, POPUP, POPUP]);
    popup.replaceChildren(make("div", "", described(cell)), canvas);
    popup.style.maxWidth = `${POPUP}px`;
    const box = el.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    popup.style.left = `${x + 16 + popup.offsetWidth < box.width ? x + 16 : x - 16 - popup.offsetWidth}px`;
    popup.style.top = `${y > popup.offsetHeight ? y - popup.offsetHeight : y + 16}px`;
  }

  function follow() {
    const { keys } = store.get("content");
    const chosen = (store.get("chosen") ?? [0, 0]).map((key) => keys.indexOf(key));
    // The kernel names a pair in its own order, which must not move the cursor to the twin.
    if (!chosen.every((place) => cursor.includes(place))) cursor = chosen;
    outline();
  }

  function draw() {
    const chart = store.get("content");
    drawPopup = chart.plots && !chart.diagonal.length ? smallPlots(chart.plots) : null;
    el.replaceChildren(make("section", "scroller", picture(chart)), legend(chart), readout, popup);
    follow();
  }

  /** @param {number[]} cell */
  const send = (cell) => store.send({ pick: cell.map((place) => store.get("content").keys[place]) });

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
    send(cell);
  }

  el.addEventListener("pointermove", point);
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
    if (el.closest(".corrmagic-overview")) send(target);
  });
  draw();
  listen("change:content", draw);
  listen("change:chosen", follow);
}

export default part(heatmap);
