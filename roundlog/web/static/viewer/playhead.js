// Where the viewer stands in the fight, and the ways of moving it.

/** @typedef {"entry" | "turn" | "round"} Stride */

export class Playhead {
  /** @type {number[]} The entries on the way, in order. */
  path;
  place = 0;
  pace = 1;
  #reel;
  #moved;
  /** @type {number | undefined} */
  #timer;

  /** @param {import("./reel.js").Reel} reel @param {() => void} moved */
  constructor(reel, moved) {
    this.#reel = reel;
    this.#moved = moved;
    this.path = reel.path(false);
  }

  get seq() {
    return this.path[this.place];
  }

  get playing() {
    return this.#timer !== undefined;
  }

  get skipping() {
    return this.path.length < this.#reel.last;
  }

  /** Leave abandoned play and the record's own entries off the path, or put them back. @param {boolean} on */
  skip(on) {
    const seq = this.seq;
    this.path = this.#reel.path(on);
    this.go(this.placeOf(seq));
  }

  /** The place of an entry, or of the first on the path after it. @param {number} seq */
  placeOf(seq) {
    const place = this.path.findIndex((each) => each >= seq);
    return place < 0 ? this.path.length - 1 : place;
  }

  /** @param {number} place */
  go(place) {
    this.pause();
    this.#land(place);
  }

  /** Go to an entry, even one that is being skipped. @param {number} seq */
  seek(seq) {
    if (!this.path.includes(seq) && this.skipping) this.path = this.#reel.path(false);
    this.go(this.placeOf(seq));
  }

  /** @param {Stride} stride @param {1 | -1} way */
  step(stride, way) {
    let place = this.place + way;
    while (place > 0 && place < this.path.length - 1 && !this.#begins(stride, place)) place += way;
    this.go(place);
  }

  toggle() {
    if (this.playing) return this.go(this.place);
    const tick = (/** @type {number} */ place) => {
      const more = place < this.path.length - 1;
      const lines = this.#reel.history.entries[this.path[place] - 1].lines.length;
      this.#timer = more
        ? setTimeout(() => tick(place + 1), (500 + 300 * Math.min(lines, 6)) / this.pace)
        : undefined;
      this.#land(place);
    };
    tick((this.place + 1) % this.path.length);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** @param {Stride} stride @param {number} place */
  #begins(stride, place) {
    const { rounds, turns } = this.#reel;
    if (stride === "round") return rounds[this.path[place]] !== rounds[this.path[place - 1]];
    return stride === "entry" || turns.has(this.path[place]);
  }

  /** @param {number} place */
  #land(place) {
    this.place = Math.min(Math.max(place, 0), this.path.length - 1);
    this.#moved();
  }
}
