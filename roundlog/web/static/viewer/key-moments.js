// The moments worth a second look: turning points, disputes, rulings and abandoned play.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { counted, percent } from "../common/wording.js";

const PAGE = 50;

/**
 * @typedef {import("../common/history.js").History} History
 * @typedef {{seq: number, sign: Child, title: string, texts: string[]}} Moment
 */

/** @param {History} history @param {TurningPoints | null} odds @param {(seq: number) => void} seek */
export function keyMoments(history, odds, seek) {
  /** @param {Moment} moment */
  const item = ({ seq, sign, title, texts }) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "moment", onclick: () => seek(seq) },
        h("span", { class: "sign" }, sign),
        h(
          "span",
          {},
          h("strong", {}, title),
          texts.map((text) => h("span", {}, text)),
        ),
        h("small", {}, `Entry ${seq}`),
      ),
    );

  /** @param {string} title @param {Moment[]} moments @param {string} none */
  function section(title, moments, none) {
    const list = h("ul", {}, moments.slice(0, PAGE).map(item));
    const extend = () => {
      list.append(...moments.slice(list.children.length, list.children.length + PAGE).map(item));
      more.hidden = list.children.length === moments.length;
    };
    const more = h(
      "button",
      { type: "button", class: "bare page", hidden: moments.length <= PAGE, onclick: extend },
      "More",
    );
    return h(
      "section",
      {},
      h("h2", {}, title),
      moments.length ? [list, more] : h("p", { class: "quiet" }, none),
    );
  }

  return [
    odds && section("Turning points", swings(odds), odds.note || "Nothing moved the odds much."),
    odds?.swings.length && odds.note ? h("p", { class: "quiet" }, odds.note) : null,
    section("Disputes and rulings", arguments_(history), "Nobody disputed a roll, and none was ruled on."),
    section("Abandoned play", branches(history), "Nothing was taken back."),
  ];
}

/** @param {TurningPoints} odds @returns {Moment[]} */
function swings(odds) {
  return odds.swings.map(({ entry, side, before, after, lines }, place) => ({
    seq: entry,
    sign: place + 1,
    title: `${side}: ${percent(before)} → ${percent(after)}`,
    texts: lines.slice(0, 4).map((line) => line.text),
  }));
}

/** @param {History} history @returns {Moment[]} */
function arguments_({ entries, disputes, voided }) {
  return entries.flatMap(({ seq, events, lines }) => {
    const event = events.find((each) => each.type === "disputed" || each.type === "ruled");
    if (!event) return [];
    const open = disputes.get(event.roll) === event && !voided.has(event.roll);
    const texts = lines.filter((line) => line.kind === "record").map((line) => line.text);
    return event.type === "ruled"
      ? { seq, texts, sign: icon("scales"), title: `Ruling on r${event.roll}` }
      : { seq, texts, sign: icon("flag"), title: `Dispute of r${event.roll}${open ? ", still open" : ""}` };
  });
}

/** @param {History} history @returns {Moment[]} */
function branches(history) {
  /** @type {Map<number, number[]>} By the entry that left them behind. */
  const left = new Map();
  for (const [seq, by] of [...history.abandoned].sort(([one], [other]) => one - other)) {
    if (!left.get(by)?.push(seq)) left.set(by, [seq]);
  }
  return [...left.values()].map(([seq, ...rest]) => ({
    seq,
    sign: icon("branch"),
    title: counted(1 + rest.length, "entry", "entries"),
    texts: [history.fate(seq), ...history.entries[seq - 1].lines.slice(0, 1).map((line) => line.text)],
  }));
}
