/* The last output of a dashboard. In Jupyter it hides the errors of a widget that cannot run, as in a reopened
   notebook, and says what to install if that is the cause. It is a script because exports print a style sheet. */
(() => {
  const copy = ".jp-OutputArea-child:has(.corrmagic-standby)";
  const lacksExtensions = `${copy} + .lm-Widget:has(.jp-RenderedText, .jupyter-widgets-error-widget)`;
  const style = document.getElementById("corrmagic-standby") ?? document.createElement("style");
  style.id = "corrmagic-standby";
  style.textContent = `
    ${copy} + :not(:has(.corrmagic-frame)), ${copy} + * + * { display: none }
    ${lacksExtensions} + *, ${lacksExtensions} + * .corrmagic-install { display: flex !important }`;
  document.head.append(style);
  if (typeof element !== "undefined" && element instanceof HTMLElement) {
    const line = document.createElement("div");
    line.className = "corrmagic-install";
    line.style.cssText = "display: none; font-size: 12px; opacity: 0.75";
    line.textContent =
      "For the live dashboard, run pip install ipywidgets bqplot anywidget where the Jupyter server runs, " +
      "and restart the server.";
    element.append(line);
  }
})();
