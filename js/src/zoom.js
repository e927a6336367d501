/** Zooming and panning. The kernel draws each window, so that new ticks and the real points come with it. */

export class Zoom {
  /** Where the user has got to, while the plot is still catching up. @type {number[][] | null} */
  #wanted = null;
  /** @type {number[][] | null} */
  #sent = null;

  /** @param {import("../types").Store<import("../types").Overlaid, number[]>} store */
  constructor(store) {
    this.store = store;
  }

  /**
   * @param {number} factor below 1 to move closer
   * @param {number[]} centre as shares of the width and the height, from the lower left
   */
  by(factor, centre = [0.5, 0.5]) {
    this.#move(([low, high], axis) => {
      const fixed = low + (high - low) * centre[axis];
      return [low, high].map((end) => fixed + (end - fixed) * factor);
    });
  }

  /** @param {number[]} shares of the width and the height, to the right and upwards */
  pan(shares) {
    this.#move(([low, high], axis) => [low, high].map((end) => end + (high - low) * shares[axis]));
  }

  reset() {
    this.#wanted = null;
    this.store.send({ zoom: null });
  }

  /** One request at a time, or a drag would queue hundreds of them. */
  answered() {
    const hasMovedOn = this.#wanted !== this.#sent;
    this.#sent = null;
    if (hasMovedOn) this.#send();
    else this.#wanted = null;
  }

  /** @param {(ends: number[], axis: number) => number[]} change */
  #move(change) {
    this.#wanted = (this.#wanted ?? this.store.get("content").ends).map(change);
    if (!this.#sent) this.#send();
  }

  #send() {
    this.#sent = this.#wanted;
    if (this.#sent) this.store.send({ zoom: this.#sent.flat() });
  }
}
