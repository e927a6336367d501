/** The layer over a bqplot figure: tooltips, rings, histograms, the lasso, and all of it by keyboard too. */

import { paintCrowd } from "./crowd.js";
import { make, part, pointAt, shape, whenPointedAt } from "./part.js";
import { Stage } from "./stage.js";
import { keepTicksApart } from "./ticks.js";
import { Zoom } from "./zoom.js";

const REACH = 12; // pixels from a point's centre
const LEAST_DRAG = 5;
const ZOOM_STEP = 0.6;
const PAN_STEP = 0.2;
const MANY_RINGS = 60; // more are drawn small
/** @type {Record<string, ["x" | "y", number]>} */
const STEPS = {
  ArrowLeft: ["x", -1],
  ArrowRight: ["x", 1],
  ArrowDown: ["y", -1],
  ArrowUp: ["y", 1],
  PageUp: ["x", -20],
  PageDown: ["x", 20],
  Home: ["x", -Infinity],
  End: ["x", Infinity],
};

/** @param {import("../types").Overlaid} content */
function keysInWords({ canClick, canSelect, canZoom }) {
  const keys = ["Arrows: next point", canClick && "Enter: click", canSelect && "Space: select", canZoom && "+ −: zoom"];
  return keys.filter(Boolean).join(" · ");
}

/** @type {import("../types").Render<import("../types").Overlaid, number[]>} */
function overlay({ store, el, listen, signal }) {
  keepTicksApart(el, signal);
  const layers = ["bars", "chosen", "pointed", "lasso"].map((name) => shape("path", { class: `corrmagic-${name}` }));
  const [bars, chosen, pointed, lasso] = layers;
  const area = shape("svg", { class: "corrmagic-area", role: "application" });
  const canvas = /** @type {HTMLCanvasElement} */ (make("canvas", "crowd"));
  const tooltip = make("div", "tooltip");
  const tools = make("div", "tools");
  const zoom = new Zoom(store);
  const content = () => store.get("content");
  let stage = new Stage(content(), 0, 0);
  let currentId = -1;
  let isPanning = false;
  /** The pixels that the pointer has passed since its button went down. @type {number[][] | null} */
  let trail = null;

  function draw() {
    const { alt, marks, margins, canZoom, canSelect, isZoomed } = content();
    stage = new Stage(content(), area.clientWidth, area.clientHeight);
    area.setAttribute("aria-label", `${alt} ${keysInWords(content())}`);
    area.setAttribute("tabindex", stage.ids.length || canZoom ? "0" : "-1");
    paintCrowd(canvas, stage, marks);
    bars.setAttribute("d", stage.bars(margins));
    tools.hidden = !canZoom;
    lassoButton.hidden = !canSelect;
    allButton.disabled = !isZoomed;
    pan(isPanning || !canSelect);
    drawChosen();
    point(stage.ids.indexOf(currentId));
  }

  function drawChosen() {
    const ids = store.get("chosen") ?? [];
    chosen.setAttribute("d", stage.rings(ids, ids.length > MANY_RINGS ? 3.5 : 6.5));
  }

  /** @param {number} at the place of a point, or −1 for none */
  function point(at) {
    const id = stage.ids[at] ?? -1;
    const { tips, canClick } = content();
    if (tips && (id >= 0 || currentId >= 0)) pointAt(el, id < 0 ? [] : [id]);
    currentId = id;
    area.classList.toggle("corrmagic-clickable", id >= 0 && canClick);
    const lines = tips?.[at]?.split("\n") ?? [];
    const keys = lines.length && area.matches(":focus-visible") ? [make("div", "note", keysInWords(content()))] : [];
    tooltip.replaceChildren(...lines.map((line) => make("div", "", line)), ...keys);
    const towardsTheMiddle = (/** @type {boolean} */ isPast) => (isPast ? "calc(-100% - 12px)" : "12px");
    tooltip.style.left = `${stage.x[at]}px`;
    tooltip.style.top = `${stage.y[at]}px`;
    tooltip.style.translate = [stage.x[at] > stage.width / 2, stage.y[at] > stage.height / 2].map(towardsTheMiddle).join(" ");
  }

  /** @param {boolean} isOn */
  function pan(isOn) {
    isPanning = isOn && !!content().canZoom;
    lassoButton.ariaPressed = String(!isPanning);
    panButton.ariaPressed = String(isPanning);
    area.classList.toggle("corrmagic-panning", isPanning);
    area.classList.toggle("corrmagic-lassoing", !isPanning && !!content().canSelect);
  }

  /** @type {(label: string, help: string, act: () => void) => HTMLButtonElement} */
  function tool(label, help, act) {
    const made = /** @type {HTMLButtonElement} */ (make("button", "tool", label));
    made.title = help;
    if (label.length === 1) made.ariaLabel = help;
    made.addEventListener("click", act);
    tools.append(made);
    return made;
  }

  /** @param {MouseEvent} event */
  function pixelOf({ clientX, clientY }) {
    const { left, top } = area.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {number[]} pixel */
  const sharesOf = ([x, y]) => [x / stage.width, 1 - y / stage.height];
  const hasDragged = () => !!trail?.some(([x, y], _, [start]) => Math.hypot(x - start[0], y - start[1]) > LEAST_DRAG);

  /** @param {PointerEvent} event */
  function move(event) {
    const pixel = pixelOf(event);
    if (!trail) return point(stage.nearest(pixel, REACH));
    const before = trail[trail.length - 1];
    trail.push(pixel);
    if (!hasDragged()) return;
    point(-1);
    if (isPanning) zoom.pan([(before[0] - pixel[0]) / stage.width, (pixel[1] - before[1]) / stage.height]);
    else if (content().canSelect) lasso.setAttribute("d", `M${trail.join("L")}z`);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    const at = stage.nearest(pixelOf(event), REACH);
    if (trail && !hasDragged()) {
      if (at >= 0 && event.shiftKey && content().canSelect) store.send({ toggle: stage.ids[at] });
      else if (at >= 0 && content().canClick) store.send({ click: stage.ids[at] });
    } else if (trail && !isPanning && content().canSelect) {
      store.send({ lasso: { corners: trail.map((pixel) => stage.valuesAt(pixel)), adds: event.shiftKey } });
    }
    endDrag();
  }

  function endDrag() {
    trail = null;
    lasso.setAttribute("d", "");
  }

  /** What a key does just now, if anything. @param {KeyboardEvent} event */
  function actionOf({ key, shiftKey }) {
    const { canClick, canSelect, canZoom } = content();
    const at = stage.ids.indexOf(currentId);
    if (key in STEPS) {
      const [axis, steps] = STEPS[key];
      const shares = ["x", "y"].map((one) => (one === axis ? Math.sign(steps) * PAN_STEP : 0));
      return canZoom && (isPanning || shiftKey) ? () => zoom.pan(shares) : () => point(stage.step(at, axis, steps));
    }
    const centre = at < 0 ? undefined : sharesOf([stage.x[at], stage.y[at]]);
    return {
      Enter: canClick && at >= 0 && (() => store.send({ click: currentId })),
      " ": canSelect && at >= 0 && (() => store.send({ toggle: currentId })),
      a: canSelect && (() => store.send({ lasso: { corners: stage.corners(), adds: false } })),
      Escape: canSelect && store.get("chosen")?.length && (() => store.send({ clear: true })),
      "+": canZoom && (() => zoom.by(ZOOM_STEP, centre)),
      "-": canZoom && (() => zoom.by(1 / ZOOM_STEP, centre)),
      0: canZoom && (() => zoom.reset()),
    }[key];
  }

  /** bqplot lays its figure out late, and again whenever it changes size. */
  function coverThePlot() {
    const plotted = el.parentElement?.querySelector(".plotarea_events");
    if (!plotted || !el.parentElement) return;
    resizing.observe(plotted);
    const outer = el.parentElement.getBoundingClientRect();
    const { left, top, width, height } = plotted.getBoundingClientRect();
    const place = { left: left - outer.left, top: top - outer.top, width, height };
    for (const [name, pixels] of Object.entries(place)) el.style.setProperty(name, `${pixels}px`);
    if (Math.abs(width - stage.width) + Math.abs(height - stage.height) > 1) draw();
  }

  const lassoButton = tool("Lasso", "Drag around points to select them. Shift adds to the selection.", () => pan(false));
  const panButton = tool("Pan", "Drag to move the plot, and scroll to zoom", () => pan(true));
  tool("+", "Zoom in", () => zoom.by(ZOOM_STEP));
  tool("−", "Zoom out", () => zoom.by(1 / ZOOM_STEP));
  const allButton = tool("All", "Show all the points again", () => zoom.reset());
  area.append(...layers);
  tooltip.role = "status";
  el.append(canvas, area, tooltip, tools);
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the keys

  area.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    trail = [pixelOf(event)];
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation()); // or it selects cells
  area.addEventListener("pointermove", move);
  area.addEventListener("pointerup", release);
  area.addEventListener("pointercancel", endDrag);
  area.addEventListener("pointerleave", () => point(-1));
  area.addEventListener("blur", () => point(-1));
  area.addEventListener("focus", () => area.matches(":focus-visible") && point(stage.step(-1, "x", 1)));
  area.addEventListener("keydown", (event) => {
    const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // A plain wheel scrolls the notebook. Two fingers pinching count as a wheel with Ctrl.
  area.addEventListener("wheel", (event) => {
    if (!content().canZoom || !(event.ctrlKey || event.metaKey || (isPanning && content().canSelect))) return;
    event.preventDefault();
    zoom.by(Math.exp(Math.max(-0.4, Math.min(event.deltaY / 300, 0.4))), sharesOf(pixelOf(event)));
  });

  const resizing = new ResizeObserver(coverThePlot);
  let timer = 0;
  (function watch() {
    coverThePlot();
    timer = setTimeout(watch, stage.width ? 400 : 30); // once it is there, it can still move without changing size
  })();
  draw();
  listen("change:content", draw);
  listen("change:chosen", drawChosen);
  listen("msg:custom", () => zoom.answered());
  whenPointedAt(el, signal, (ids) => pointed.setAttribute("d", content().tips ? stage.rings(ids) : ""));
  return () => {
    clearTimeout(timer);
    resizing.disconnect();
  };
}

export default part(overlay);
