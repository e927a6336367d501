/** The small plot of any two columns of a table. `SmallPlots` in plot.py describes the rows, and draws them alike. */

/**
 * @typedef {{bytes: string, levels: number[], colours: string[], labels: string[], dot: number[], note: string}} Plots
 *   The bytes hold each column's places in turn, and then each row's series.
 */

const MISSING = 255;
const FILLED = 0.82; // the share of its cell that a plot fills

/** @param {Plots} plots */
export function smallPlots({ bytes, levels, colours, dot: [diameter, opacity] }) {
  const all = Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0));
  const count = all.length / (levels.length + 1);
  const columnAt = (/** @type {number} */ index) => all.subarray(index * count, (index + 1) * count);
  const series = columnAt(levels.length);

  /** Where both columns have levels, a combination's area goes by its count. @param {number[]} pair */
  function points(pair) {
    const columns = pair.map(columnAt);
    const rows = [...series.keys()].filter((row) => columns.every((column) => column[row] !== MISSING));
    const found = rows.map((row) => ({ row, place: columns.map((column) => column[row] / (MISSING - 1)) }));
    const centreOf = (/** @type {number} */ place, /** @type {number} */ count) => (count ? (Math.floor(place * count) + 0.5) / count : place);
    const centres = found.map(({ place }) => pair.map((index, axis) => centreOf(place[axis], levels[index])));
    const isCounted = pair.every((index) => levels[index]);
    const counts = new Map();
    for (const centre of isCounted ? centres : []) counts.set(String(centre), (counts.get(String(centre)) ?? 0) + 1);
    const most = Math.max(...counts.values());
    return found.map(({ row, place }, at) => {
      const scale = isCounted ? Math.sqrt(counts.get(String(centres[at])) / most) : 0.5;
      return { row, place: centres[at].map((centre, axis) => centre + (place[axis] - centre) * scale) };
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number[]} pair the columns of x and y
   * @param {number[]} box its left, top, width and height
   */
  return function draw(pen, pair, [left, top, width, height]) {
    pen.globalAlpha = 1;
    pen.fillStyle = "#8b919918";
    pen.fillRect(left, top, width, height);
    pen.globalAlpha = opacity;
    for (const { row, place: [x, y] } of points(pair)) {
      pen.fillStyle = colours[series[row]];
      pen.beginPath();
      pen.arc(left + width * (0.5 + (x - 0.5) * FILLED), top + height * (0.5 - (y - 0.5) * FILLED), diameter / 2, 0, 2 * Math.PI);
      pen.fill();
    }
  };
}
