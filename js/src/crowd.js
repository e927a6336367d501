/** Many points on one canvas, in the shapes that palette.py names. */

/** Each has an area of about 1. @type {Record<string, string>} */
const SHAPES = {
  circle: "M-.56 0a.56 .56 0 1 0 1.12 0a.56 .56 0 1 0-1.12 0",
  square: "M-.5-.5h1v1h-1z",
  diamond: "M0-.9L.55 0L0 .9L-.55 0z",
  cross: "M-.67-.22h.45v-.45h.44v.45h.45v.44h-.45v.45h-.44v-.45h-.45z",
  "triangle-up": "M0-.75L.76 .56H-.76z",
  "triangle-down": "M0 .75L.76-.56H-.76z",
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./stage.js").Stage} stage
 * @param {import("../types").Overlaid["marks"]} marks
 */
export function paintCrowd(canvas, stage, marks) {
  const sharpness = marks.some(({ style }) => style) ? Math.max(devicePixelRatio, 2) : 0;
  canvas.width = stage.width * sharpness;
  canvas.height = stage.height * sharpness;
  const pen = canvas.getContext("2d");
  let first = 0;
  for (const { count, style } of marks) {
    if (pen && style) {
      const outline = new Path2D(SHAPES[style.shape]);
      const side = Math.sqrt(style.size) * sharpness;
      pen.fillStyle = style.colour;
      pen.globalAlpha = style.opacity;
      for (let at = first; at < first + count; at++) {
        pen.setTransform(side, 0, 0, side, stage.x[at] * sharpness, stage.y[at] * sharpness);
        pen.fill(outline);
      }
    }
    first += count;
  }
  canvas.dataset.points = String(marks.reduce((sum, { count, style }) => sum + (style ? count : 0), 0));
}
