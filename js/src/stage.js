/** A plot's geometry on the page: where its points lie, in pixels from the upper left corner of its area. */

export class Stage {
  /**
   * @param {import("../types").Overlaid} content
   * @param {number} width
   * @param {number} height
   */
  constructor({ points, ends }, width, height) {
    const count = points.byteLength / 24;
    /** @param {number} which */
    const column = (which) => Array.from({ length: count }, (_, at) => points.getFloat64(8 * (which * count + at), true));
    this.ends = ends;
    this.width = width;
    this.height = height;
    this.ids = column(0);
    this.x = column(1).map((value) => this.across(value));
    this.y = column(2).map((value) => this.down(value));
  }

  /** @param {number} value */
  across(value) {
    const [left, right] = this.ends[0];
    return ((value - left) / (right - left)) * this.width;
  }

  /** @param {number} value */
  down(value) {
    const [lower, upper] = this.ends[1];
    return ((upper - value) / (upper - lower)) * this.height;
  }

  /** The plot's own x and y. @param {number[]} pixel */
  valuesAt([x, y]) {
    const [[left, right], [lower, upper]] = this.ends;
    return [left + (x / this.width) * (right - left), upper - (y / this.height) * (upper - lower)];
  }

  /** Of the whole area, in the plot's own x and y. */
  corners() {
    const [[left, right], [lower, upper]] = this.ends;
    return [[left, lower], [right, lower], [right, upper], [left, upper]];
  }

  /**
   * The place of the nearest point, or −1 if none is within reach.
   *
   * @param {number[]} pixel
   * @param {number} reach
   */
  nearest([x, y], reach) {
    let found = -1;
    this.ids.forEach((_, at) => {
      const distance = Math.hypot(this.x[at] - x, this.y[at] - y);
      if (distance <= reach) [found, reach] = [at, distance];
    });
    return found;
  }

  /**
   * The place of the point that lies so many steps on, from left to right or from the bottom up.
   *
   * @param {number} from a place, or −1 to start at the first
   * @param {"x" | "y"} axis
   * @param {number} steps
   */
  step(from, axis, steps) {
    const order = this.ids.map((_, at) => at);
    order.sort((one, other) => (axis === "x" ? this.x[one] - this.x[other] : this.y[other] - this.y[one]));
    return order[Math.max(0, Math.min(order.indexOf(from) + steps, order.length - 1))] ?? -1;
  }

  /** An SVG path with a circle around each of these points. @param {number[]} ids */
  rings(ids, radius = 7) {
    const wanted = new Set(ids);
    const arc = (/** @type {number} */ side) => `a${radius} ${radius} 0 1 0 ${2 * side * radius} 0`;
    const ring = (/** @type {number} */ at) => `M${this.x[at] - radius} ${this.y[at]}${arc(1)}${arc(-1)}`;
    return this.ids.map((id, at) => (wanted.has(id) ? ring(at) : "")).join("");
  }

  /** An SVG path of the histograms above and beside the area. @param {[number[], number[]][]} margins */
  bars(margins, gap = 3, longest = 25) {
    const paths = margins.map(([edges, heights], isOfY) =>
      heights.map((height, at) => {
        const length = height && Math.max(height * longest, 1);
        if (isOfY) return `M${this.width + gap} ${this.down(edges[at])}h${length}V${this.down(edges[at + 1])}h${-length}z`;
        return `M${this.across(edges[at])} ${-gap}v${-length}H${this.across(edges[at + 1])}v${length}z`;
      }),
    );
    return paths.flat().join("");
  }
}
