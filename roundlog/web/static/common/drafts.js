// What someone has half filled in. It is kept in the browser, so it survives Esc, a reload and Back.

import { recallData, rememberData } from "./memory.js";

const MOST_KEPT = 60;

let shelf = "drafts";

/** Each seat has its own drafts, since a GM may try a player's link in the same browser. @param {Seat} seat */
export function useDraftsOf({ campaign, name }) {
  shelf = `drafts ${location.pathname} ${campaign} ${name}`;
}

/**
 * The draft of this name, which starts as `blank`.
 * @template {Record<string, any>} Values
 * @param {string} name @param {Values} blank
 */
export function draft(name, blank) {
  const key = shelf;
  /** @returns {[string, Values][]} Oldest first. */
  const all = () => recallData(key) ?? [];
  const others = () => all().filter(([each]) => each !== name);
  return {
    /** @type {Values} */
    values: { ...blank, ...all().find(([each]) => each === name)?.[1] },

    /** @param {Partial<Values>} changes */
    set(changes) {
      this.values = { ...this.values, ...changes };
      rememberData(key, [...others(), [name, this.values]].slice(-MOST_KEPT));
    },

    /** Call this once what was drafted has been saved. */
    clear() {
      this.values = blank;
      rememberData(key, others());
    },

    /** The attributes that tie a text field or a list to one value. @param {keyof Values} field @returns {Attributes} */
    field(field) {
      const oninput = (/** @type {any} */ event) =>
        this.set(/** @type {any} */ ({ [field]: event.target.value }));
      return { value: this.values[field] ?? "", oninput };
    },
  };
}

/** @template {Record<string, any>} Values @typedef {ReturnType<typeof draft<Values>>} Draft */
