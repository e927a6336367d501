/** What the modules share. */

/**
 * Makes an anywidget module that draws from the widget's store. `Store` in parts.py says why there is one.
 *
 * @template Content, Chosen
 * @param {import("../types").Render<Content, Chosen>} draw
 */
export function part(draw) {
  /** @param {{model: import("../types").Model<{store: string}>, el: HTMLElement}} view */
  async function render({ model, el }) {
    const store = await model.widget_manager.get_model(model.get("store").replace("IPY_MODEL_", ""));
    /** @type {[string, (message: any) => void][]} */
    const listeners = [];
    /** @type {(event: string, listener: (message: any) => void) => void} */
    const listen = (event, listener) => {
      store.on(event, listener);
      listeners.push([event, listener]);
    };
    const life = new AbortController();
    const cleanUp = draw({ store, el, listen, signal: life.signal });
    return () => {
      life.abort();
      for (const [event, listener] of listeners) store.off(event, listener);
      cleanUp?.();
    };
  }
  return { render };
}

/**
 * @param {string} tag
 * @param {string} classes without the prefix that all of ours share
 * @param {...(string | Node)} content
 */
export function make(tag, classes, ...content) {
  const made = document.createElement(tag);
  made.classList.add(...classes.split(" ").filter(Boolean).map((name) => `corrmagic-${name}`));
  made.append(...content);
  return made;
}

/**
 * @param {string} tag of an SVG element
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
export function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/**
 * Tells the other parts of a dashboard which rows or items are being pointed at. The kernel is not asked.
 *
 * @param {Element} el
 * @param {number[]} ids
 */
export function pointAt(el, ids) {
  el.closest(".corrmagic-dashboard")?.dispatchEvent(new CustomEvent("corrmagic-point", { detail: ids }));
}

/**
 * @param {Element} el
 * @param {AbortSignal} signal ends the listening
 * @param {(ids: number[]) => void} listener
 */
export function whenPointedAt(el, signal, listener) {
  /** @param {Event} event */
  function heard(event) {
    if (event.target === el.closest(".corrmagic-dashboard")) listener(/** @type {CustomEvent} */ (event).detail);
  }
  document.addEventListener("corrmagic-point", heard, { capture: true, signal });
}

/**
 * To be called as the user opens a pair or a query.
 *
 * @param {Element} el
 * @param {string} origin a selector for what gets the focus on the way back
 */
export function opening(el, origin) {
  el.closest(".corrmagic-opened")?.setAttribute("data-origin", origin);
  // The pair stands below the overview in a narrow window, and beside the top of a long one in a wide window.
  const plot = el.closest(".corrmagic-overview")?.nextElementSibling?.querySelector(".corrmagic-chart");
  plot?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}
