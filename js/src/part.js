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
    /** @type {[string, () => void][]} */
    const listeners = [];
    /** @type {(event: string, listener: () => void) => void} */
    const listen = (event, listener) => {
      store.on(event, listener);
      listeners.push([event, listener]);
    };
    const cleanUp = draw({ store, el, listen });
    return () => {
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
