/** Thins the labels under a plot where they would run together. Only the page knows how wide the plot is. */

const GAP = 6;

/** @param {Element} chart */
function thin(chart) {
  for (const axis of chart.querySelectorAll(".axis")) {
    const labels = /** @type {SVGElement[]} */ ([...axis.querySelectorAll(".tick text")]);
    const boxes = labels.map((label) => label.getBoundingClientRect());
    if (boxes.some(({ top }) => Math.abs(top - boxes[0].top) > 2)) continue; // the upright axis
    /** @type {(a: DOMRect, b: DOMRect) => boolean} */
    const touch = (a, b) => Math.max(a.left, b.left) < Math.min(a.right, b.right) + GAP;
    let every = 1;
    while (boxes.some((box, place) => place >= every && place % every === 0 && touch(boxes[place - every], box))) every++;
    labels.forEach((label, place) => (label.style.visibility = place % every ? "hidden" : ""));
  }
}

/**
 * @param {Element} el a part of the chart
 * @param {AbortSignal} signal ends the watch
 */
export function keepTicksApart(el, signal) {
  let timer = 0;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const chart = el.closest(".corrmagic-chart");
      if (!chart) return;
      changes.observe(chart.querySelector(".bqplot") ?? chart, { childList: true, subtree: true, attributeFilter: ["transform"] });
      thin(chart);
    }, 120);
  };
  const changes = new MutationObserver(soon);
  const sizes = new ResizeObserver(soon);
  sizes.observe(el);
  signal.addEventListener("abort", () => [changes, sizes].forEach((observer) => observer.disconnect()));
}
