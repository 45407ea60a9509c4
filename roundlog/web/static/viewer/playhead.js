// Where the viewer stands in the fight, and the ways of moving it.

/** @typedef {"blow" | "turn" | "round"} Stride */

export class Playhead {
  /** Among the blows in play. */
  place = 0;
  /** @type {number | undefined} The entry on show, if it leaves things as none of them does: an undo, say. */
  aside;
  pace = 1;
  #reel;
  #moved;
  /** @type {number | undefined} */
  #timer;

  /** @param {import("./reel.js").Reel} reel @param {() => void} moved */
  constructor(reel, moved) {
    this.#reel = reel;
    this.#moved = moved;
  }

  get playing() {
    return this.#timer !== undefined;
  }

  /** @param {number} place @param {number} [aside] */
  go(place, aside) {
    this.pause();
    this.land(place, aside);
  }

  /** Move without pausing. @param {number} place @param {number} [aside] */
  land(place, aside) {
    this.place = Math.min(Math.max(place, 0), this.#reel.last);
    this.aside = aside;
    this.#moved();
  }

  /** @param {Stride} stride @param {1 | -1} way */
  step(stride, way) {
    let place = this.place + way;
    while (place > 0 && place < this.#reel.last && !this.#begins(stride, place)) place += way;
    this.go(place);
  }

  toggle() {
    if (this.playing) return this.go(this.place);
    const tick = (/** @type {number} */ place) => {
      this.#timer = undefined;
      if (place < this.#reel.last) {
        const reading = 500 + 15 * Math.min(this.#reel.blows[place].text.length, 120);
        this.#timer = setTimeout(() => tick(this.place + 1), reading / this.pace);
      }
      this.land(place);
    };
    tick((this.place + 1) % this.#reel.blows.length);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** @param {Stride} stride @param {number} place */
  #begins(stride, place) {
    const { blows, turns } = this.#reel;
    if (stride === "round") return blows[place].round !== blows[place - 1].round;
    return stride === "blow" || turns.has(place);
  }
}
