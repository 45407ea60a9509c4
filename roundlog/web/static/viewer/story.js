// The story beside the board, with each blow's working a tap away. Only a window of it is in the page, so a
// fight of any length stays quick.

import { fill, h } from "../common/dom.js";

const WINDOW = 120;

/** @param {import("./reel.js").Reel} reel @param {(place: number) => void} seek */
export function storyList(reel, seek) {
  const list = h("ol", { class: "entries" });
  const pager = (/** @type {string} */ text, /** @type {1 | -1} */ way) =>
    h("button", { type: "button", class: "bare page", onclick: () => turn(way) }, text);
  const [earlier, later] = [pager("Earlier blows", -1), pager("Later blows", 1)];
  const element = h(
    "div",
    { class: "story", role: "region", "aria-label": "Story", tabindex: 0 },
    earlier,
    list,
    later,
  );
  /** @type {Set<string>} The blows whose working is on show. */
  const unfolded = new Set();
  let [first, current] = [0, -1];
  /** @type {Blow[] | undefined} Those that the window was drawn from. */
  let drawn;

  function draw() {
    drawn = reel.blows;
    const shown = drawn.slice(first, first + WINDOW);
    [earlier.hidden, later.hidden] = [first === 0, first + shown.length >= drawn.length];
    fill(
      list,
      shown.map((blow, n) => item(blow, first + n)),
    );
  }

  /** @param {Blow} blow @param {number} place */
  function item(blow, place) {
    const working = h("div", { class: "working" });
    const unfold = () => fill(working, blow.working.map(workingLine));
    const summary = h(
      "summary",
      { class: `line ${blow.kind}`, onclick: () => unfolded.delete(blow.id) || (unfolded.add(blow.id), unfold()) },
      h("p", {}, h("span", { class: "words" }, blow.text)),
    );
    if (unfolded.has(blow.id)) unfold();
    return h(
      "li",
      { class: "entry", "data-blow": blow.id, "aria-current": place === current && "step", onclick: () => seek(place) },
      h("button", { type: "button", class: "seq", "aria-label": `Go to blow ${place + 1}` }, place + 1),
      h(
        "div",
        { class: "lines" },
        h("details", { open: unfolded.has(blow.id) }, summary, working),
        remarksOn(blow).map(({ text, sequel }) => h("p", { class: "remark" }, text, sequel && `. ${sequel}`)),
      ),
    );
  }

  /** @param {1 | -1} way */
  function turn(way) {
    const edge = () => (way < 0 ? list.firstElementChild : list.lastElementChild);
    const [id, top] = [edge()?.getAttribute("data-blow"), edge()?.getBoundingClientRect().top ?? 0];
    first = Math.max(0, first + (way * WINDOW) / 2);
    draw();
    const same = [...list.children].find((each) => each.getAttribute("data-blow") === id);
    if (same) element.scrollTop += same.getBoundingClientRect().top - top;
  }

  /** Mark a blow as the present one, and bring it into view. @param {number} place */
  function point(place) {
    const isOutside = place < first || place >= first + WINDOW;
    if (isOutside) first = Math.max(0, place - WINDOW / 2);
    current = place;
    if (isOutside || drawn !== reel.blows) draw();
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const present = /** @type {HTMLElement} */ (list.children[place - first]);
    present.setAttribute("aria-current", "step");
    // Not `scrollIntoView`, which would drag the whole page along on a phone.
    const [{ scrollTop, clientHeight }, { offsetTop, offsetHeight }] = [element, present];
    if (offsetTop < scrollTop || offsetTop + offsetHeight > scrollTop + clientHeight)
      element.scrollTop = offsetTop - Math.max(0, (clientHeight - offsetHeight) / 2);
  }

  return { element, point };
}

/** A blow's requests and rulings, in the order that they were made. @param {Blow} blow */
export function remarksOn({ requests = [], rulings = [] }) {
  return [
    ...requests.map(({ id, text, answer, state }) => ({
      id,
      text,
      sequel: state === "open" ? "Still open" : answer,
      isRuling: false,
      isAstray: false,
    })),
    ...rulings.map(({ id, text, was, gone }) => ({ id, text, sequel: was, isRuling: true, isAstray: !!gone })),
  ].sort((one, other) => one.id - other.id);
}

/** @param {Line} line */
function workingLine({ kind, text, roll }) {
  return h("div", { class: `line ${kind}` }, h("p", {}, h("span", { class: "words" }, roll ? withDice(text) : text)));
}

/** Set off a roll's number, and draw its faces as dice. @param {string} text @returns {Child} */
function withDice(text) {
  const parts = /^(r\d+) (?:(.*) \[(\d+(?:, \d+)*)\])?(.*)$/s.exec(text);
  if (!parts) return text;
  const [, roll, before, faces, after] = parts;
  const dice = faces?.split(", ").map((face) => [" ", h("b", { class: "face" }, face)]);
  return [h("span", { class: "roll-number" }, roll), " ", before, dice, after];
}
