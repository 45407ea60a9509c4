// Telling sides apart: each has a shape as well as a colour.

import { svg } from "./dom.js";

const SHAPES = [
  "M6 1a5 5 0 1 0 0 10A5 5 0 0 0 6 1z",
  "M6 1l5.5 10H.5z",
  "M1.5 1.5h9v9h-9z",
  "M6 0l6 6-6 6-6-6z",
  "M6 11L.5 1h11z",
  "M4 0h4v4h4v4H8v4H4V8H0V4h4z",
];

export class Sides {
  /** @type {string[]} */
  #met = [];

  /** The class that colours a side's things. @param {string} side */
  tint(side) {
    return `side-${this.#place(side)}`;
  }

  /** @param {string} side */
  emblem(side) {
    const shape = svg("path", { d: SHAPES[this.#place(side)] });
    return svg(
      "svg",
      { class: `emblem ${this.tint(side)}`, viewBox: "0 0 12 12", "aria-hidden": true },
      shape,
    );
  }

  /** @param {string} side */
  #place(side) {
    if (!this.#met.includes(side)) this.#met.push(side);
    return this.#met.indexOf(side) % SHAPES.length;
  }
}
