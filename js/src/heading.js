/** The title and the findings. Pointing at a finding, or pressing its button, tells the kernel. */

/** @typedef {{level: string, message: string, action: string}} Finding */

const SHOWN = 3;

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** @type {import("../types").Render<{title: string, findings: Finding[], checked: string}>} */
function render({ model, el }) {
  /**
   * @param {Finding} finding
   * @param {number} place
   */
  function row({ level, message, action }, place) {
    const line = element("div", `corrmagic-finding corrmagic-${level}`, "");
    line.append(element("span", "", `${level === "warning" ? "⚠ " : ""}${message}`));
    for (const event of ["pointerenter", "focusin"]) line.addEventListener(event, () => model.send({ point: place }));
    for (const event of ["pointerleave", "focusout"]) line.addEventListener(event, () => model.send({ point: null }));
    if (action) {
      const button = element("button", "corrmagic-button", action);
      button.addEventListener("click", () => model.send({ apply: place }), { once: true });
      line.append(button);
    }
    return line;
  }

  function draw() {
    const rows = model.get("findings").map(row);
    el.replaceChildren(element("div", "corrmagic-title", model.get("title")), ...rows.slice(0, SHOWN));
    if (rows.length > SHOWN) {
      const more = element("details", "", "");
      more.append(element("summary", "", `${rows.length - SHOWN} more`), ...rows.slice(SHOWN));
      el.append(more);
    }
    if (model.get("checked")) el.append(element("div", "corrmagic-finding corrmagic-note", model.get("checked")));
  }

  draw();
  model.on("change", draw);
  return () => model.off("change", draw);
}

export default { render };
