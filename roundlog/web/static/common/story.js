// The narration. Only a window of it is in the page, so a fight of any length stays quick.

import { fill, h, redrawn, spoken } from "./dom.js";
import { icon } from "./icons.js";

const WINDOW = 120;
const VERDICTS = { uphold: "upheld", reroll: "rerolled", correct: "corrected" };

/**
 * @typedef {import("./history.js").History} History
 * @typedef {{seq: number, fate: string, opens: boolean, marks: string[][]}} Look
 * @typedef {object} Manner
 * @property {(seq: number) => void} [seek] Makes each entry a way to go to it.
 * @property {(roll: number) => Child} [beside] What can be done about a roll that is in play.
 */

export class Story {
  #history;
  #manner;
  #list = h("ol", { class: "entries" });
  #earlier = h(
    "button",
    { type: "button", class: "bare page", onclick: () => this.#turn(-1) },
    "Earlier entries",
  );
  #later = h("button", { type: "button", class: "bare page", onclick: () => this.#turn(1) }, "Later entries");
  #draw = redrawn(this.#list, (/** @type {Look} */ look) => this.#entry(look));
  #first = 1;
  #drawnTo = 0;
  #atEnd = true;
  element = h("div", { class: "story", role: "region", "aria-label": "Story", tabindex: 0 });

  /** @param {History} history @param {Manner} manner */
  constructor(history, manner) {
    this.#history = history;
    this.#manner = manner;
    fill(this.element, this.#earlier, this.#list, this.#later);
    if (!manner.seek) this.#holdAtEnd();
  }

  /** Show what is new, and scroll to it unless the reader has gone back to something. */
  follow() {
    if (this.#atEnd) this.#first = Math.max(1, this.#history.last - WINDOW + 1);
    this.#redraw();
    if (this.#atEnd) this.element.scrollTop = this.element.scrollHeight;
  }

  get atEnd() {
    return this.#atEnd;
  }

  toEnd() {
    this.#atEnd = true;
    this.follow();
  }

  /** Mark an entry as the present one, and bring it into view. @param {number} seq */
  point(seq) {
    if (seq < this.#first || seq > this.#drawnTo) {
      this.#first = Math.max(1, seq - WINDOW / 2);
      this.#redraw();
    }
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = this.#item(seq);
    if (!item) return;
    item.setAttribute("aria-current", "step");
    // Not `scrollIntoView`, which would drag the whole page along on a phone.
    const { scrollTop, clientHeight } = this.element;
    if (item.offsetTop < scrollTop || item.offsetTop + item.offsetHeight > scrollTop + clientHeight) {
      this.element.scrollTop = item.offsetTop - Math.max(0, (clientHeight - item.offsetHeight) / 2);
    }
  }

  #holdAtEnd() {
    const box = this.element;
    let height = 0;
    box.addEventListener("scroll", () => {
      if (box.clientHeight !== height) return; // squeezed by a prompt, which is not the reader's doing
      this.#atEnd = this.#later.hidden && box.scrollHeight - box.scrollTop - box.clientHeight < 40;
    });
    new ResizeObserver(() => {
      height = box.clientHeight;
      if (this.#atEnd) box.scrollTop = box.scrollHeight;
    }).observe(box);
  }

  /** @param {number} seq @returns {HTMLElement | null} */
  #item(seq) {
    return this.#list.querySelector(`[data-seq="${seq}"]`);
  }

  /** @param {1 | -1} way */
  #turn(way) {
    const edge = way < 0 ? this.#list.firstElementChild : this.#list.lastElementChild;
    const top = edge?.getBoundingClientRect().top ?? 0;
    this.#atEnd = false;
    this.#first = Math.max(1, this.#first + (way * WINDOW) / 2);
    this.#redraw();
    if (edge?.isConnected) this.element.scrollTop += edge.getBoundingClientRect().top - top;
  }

  #redraw() {
    const history = this.#history;
    const shown = history.entries.slice(this.#first - 1, this.#first - 1 + WINDOW);
    const told = shown.filter((entry) => entry.lines.length);
    this.#drawnTo = this.#first - 1 + shown.length;
    this.#earlier.hidden = this.#first === 1;
    this.#later.hidden = this.#drawnTo >= history.last;
    this.#draw(
      told.map(({ seq, lines }, place) => ({
        seq,
        fate: history.fate(seq),
        opens: history.fate(seq) !== history.fate(told[place - 1]?.seq ?? 0),
        marks: lines.map((line) => marksOf(line, history)),
      })),
    );
  }

  /** @param {Look} look */
  #entry({ seq, fate, opens, marks }) {
    const { seek, beside } = this.#manner;
    const { lines, by, at } = this.#history.entries[seq - 1];
    const title = `Entry ${seq}, sent by ${by} at ${new Date(at).toLocaleTimeString()}`;
    const inPlay = (/** @type {number} */ place) => !fate && !marks[place].includes("void");
    return h(
      "li",
      { class: `entry${fate ? " abandoned" : ""}`, "data-seq": seq, onclick: seek && (() => seek(seq)) },
      seek
        ? h("button", { type: "button", class: "seq", title, "aria-label": `Go to entry ${seq}` }, seq)
        : h("span", { class: "seq", title }, spoken("Entry "), seq),
      h(
        "div",
        { class: "lines" },
        fate && (opens ? h("p", { class: "fate" }, icon("branch"), fate) : spoken(fate)),
        lines.map((line, place) =>
          told(line, marks[place], line.roll && inPlay(place) ? beside?.(line.roll) : null),
        ),
      ),
    );
  }
}

/** @param {Line} line @param {History} history */
export function marksOf({ roll }, history) {
  if (!roll) return [];
  const verdict = history.verdict(roll);
  const marks = history.voided.has(roll) ? ["void"] : history.disputes.has(roll) ? ["disputed"] : [];
  return verdict ? [...marks, VERDICTS[verdict]] : marks;
}

/** One line of narration. @param {Line} line @param {string[]} marks @param {Child} [beside] */
export function told(line, marks, beside) {
  return h(
    "div",
    { class: `line ${line.kind}${marks.includes("void") ? " voided" : ""}` },
    h(
      "p",
      {},
      h("span", { class: "words" }, line.roll ? withDice(line.text) : line.text),
      marks.map((mark) => [" ", h("span", { class: `tag ${mark}` }, mark)]),
    ),
    beside,
  );
}

/** Set off a roll's number, and draw the faces in its working as dice. @param {string} text @returns {Child} */
function withDice(text) {
  const parts = /^(r\d+) (?:(.*) \[(\d+(?:, \d+)*)\])?(.*)$/s.exec(text);
  if (!parts) return text;
  const [, roll, before, faces, after] = parts;
  const dice = faces?.split(", ").map((face) => [" ", h("b", { class: "face" }, face)]);
  return [h("span", { class: "roll-number" }, roll), " ", before, dice, after];
}
