// The fight blow by blow, each with its working a tap away. Only a window of it is in the page, so a fight
// of any length stays quick.

import { fill, h, redrawn, spoken } from "./dom.js";
import { icon } from "./icons.js";

const WINDOW = 120;
const MOST_NUMBERS = 4;
const VERDICTS = {
  uphold: "stands", // after "disputed", "upheld" would read as the dispute's being won
  reroll: "rerolled",
  correct: "corrected",
  bonus: "amended",
  amend: "amended",
  insert: "amended",
  erase: "amended",
};

/**
 * @typedef {import("./history.js").History} History
 * @typedef {import("./history.js").Passage} Passage
 * @typedef {{key: string, seq: number, number?: number, text: string, fate: string, opens: boolean, marks: string[][]}} Look
 * @typedef {object} Manner
 * @property {(key: string) => void} [seek] Makes each passage a way to go to it.
 * @property {(key: string) => number} [numberOf] A blow's number in play, or 0, to show in place of its entry.
 * @property {(roll: number) => Child} [beside] What can be done about a roll that is in play.
 * @property {(blow: Blow) => Child} [under] What can be done about a whole blow that is in play.
 */

export class Story {
  #history;
  #manner;
  #list = h("ol", { class: "entries" });
  #earlier = h(
    "button",
    { type: "button", class: "bare page", onclick: () => this.#turn(-1) },
    "Earlier blows",
  );
  #later = h("button", { type: "button", class: "bare page", onclick: () => this.#turn(1) }, "Later blows");
  #draw = redrawn(this.#list, (/** @type {Look} */ look) => this.#entry(look));
  /** @type {Set<string>} Those whose working is on show. */
  #unfolded = new Set();
  #first = 0;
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
    if (this.#atEnd) this.#first = Math.max(0, this.#history.passages.size - WINDOW);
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

  /** Put all working away. */
  fold() {
    this.#unfolded.clear();
    for (const details of this.#list.querySelectorAll("details")) details.open = false;
  }

  /** Mark a passage as the present one, and bring it into view. @param {string} key */
  point(key) {
    const place = [...this.#history.passages.keys()].indexOf(key);
    if (place >= 0 && (place < this.#first || place >= this.#first + WINDOW)) {
      this.#first = Math.max(0, place - WINDOW / 2);
    }
    this.#redraw();
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = this.#list.children[place - this.#first];
    if (!(item instanceof HTMLElement)) return;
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

  /** @param {1 | -1} way */
  #turn(way) {
    const edge = way < 0 ? this.#list.firstElementChild : this.#list.lastElementChild;
    const top = edge?.getBoundingClientRect().top ?? 0;
    this.#atEnd = false;
    this.#first = Math.max(0, this.#first + (way * WINDOW) / 2);
    this.#redraw();
    if (edge?.isConnected) this.element.scrollTop += edge.getBoundingClientRect().top - top;
  }

  #redraw() {
    const history = this.#history;
    const shown = [...history.passages].slice(this.#first, this.#first + WINDOW);
    const fates = shown.map(([, { leftAt, blow }]) => history.fateFrom(leftAt, blow));
    this.#earlier.hidden = this.#first === 0;
    this.#later.hidden = this.#first + shown.length >= history.passages.size;
    this.#draw(
      shown.map(([key, { seq, line, blow }], place) => ({
        key,
        seq,
        number: this.#manner.numberOf?.(key),
        text: line.text,
        fate: fates[place],
        opens: fates[place] !== fates[place - 1],
        marks: (blow?.working ?? []).map((each) => marksOf(each, history)),
      })),
    );
  }

  /** @param {Look} look */
  #entry(look) {
    const { key, seq, number, fate, opens } = look;
    const { seek } = this.#manner;
    const { line, blow } = /** @type {Passage} */ (this.#history.passages.get(key));
    const { by, at } = this.#history.entries[seq - 1];
    const title = `Entry ${seq}, sent by ${by} at ${new Date(at).toLocaleTimeString()}`;
    const name = number ? `blow ${number}` : `entry ${seq}`;
    return h(
      "li",
      {
        class: `entry${fate ? " abandoned" : ""}`,
        "data-blow": blow?.id,
        onclick: seek && (() => seek(key)),
      },
      seek
        ? h("button", { type: "button", class: "seq", title, "aria-label": `Go to ${name}` }, number || "·")
        : h("span", { class: "seq", title }, spoken("Entry "), seq),
      h(
        "div",
        { class: "lines" },
        fate && (opens ? h("p", { class: "fate" }, icon("branch"), fate) : spoken(fate)),
        blow ? this.#blow(blow, look) : told(line, []),
      ),
    );
  }

  /** Its one line, which unfolds into the working. @param {Blow} blow @param {Look} look */
  #blow(blow, { key, fate, marks }) {
    const { beside, under } = this.#manner;
    const working = h("div", { class: "working" });
    const inPlay = (/** @type {number} */ place) => !fate && !marks[place].includes("void");
    const firstOf = (/** @type {Line} */ { roll }) => blow.working.findIndex((each) => each.roll === roll);
    const unfold = () =>
      fill(
        working,
        blow.working.map((line, place) =>
          line.roll && firstOf(line) === place
            ? told(line, marks[place], inPlay(place) ? beside?.(line.roll) : null)
            : told(line, []),
        ),
        !fate && under?.(blow),
      );
    const summary = h(
      "summary",
      { class: `line ${blow.kind}${fate ? " voided" : ""}` },
      h(
        "p",
        {},
        h("span", { class: "words" }, blow.text),
        rollNumbers(blow.rolls),
        tags([...new Set(marks.flat())]),
      ),
    );
    const details = h("details", { open: this.#unfolded.has(key) }, summary, working);
    summary.addEventListener("click", () => {
      if (details.open) return void this.#unfolded.delete(key);
      this.#unfolded.add(key);
      unfold();
    });
    details.addEventListener("toggle", () => details.open && this.#reveal(details));
    if (details.open) unfold();
    return details;
  }

  /** Scroll just far enough to show the end of something that has grown. @param {Element} element */
  #reveal(element) {
    if (!element.contains(document.activeElement)) return;
    const [inner, box] = [element.getBoundingClientRect(), this.element.getBoundingClientRect()];
    this.element.scrollTop += Math.max(0, Math.min(inner.bottom - box.bottom, inner.top - box.top));
  }
}

/** @param {number[]} rolls */
function rollNumbers(rolls) {
  const numbers = rolls.map((roll) => `r${roll}`);
  const text = numbers.length > MOST_NUMBERS ? `${numbers[0]} … ${numbers.at(-1)}` : numbers.join(" ");
  return text && [" ", h("span", { class: "roll-number" }, text)];
}

/** @param {string[]} marks */
function tags(marks) {
  return marks.map((mark) => [" ", h("span", { class: `tag ${mark}` }, mark)]);
}

/** @param {Line} line @param {History} history */
function marksOf({ roll }, history) {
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
    h("p", {}, h("span", { class: "words" }, line.roll ? withDice(line.text) : line.text), tags(marks)),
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
