// The moments worth a second look: turning points, requests, rulings and what was taken back.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { counted, percent } from "../common/wording.js";
import { marginOf } from "./chance-chart.js";
import { remarksOn } from "./story.js";

const PAGE = 50;
const MOST_TOLD = 4;

/**
 * @typedef {import("./reel.js").Reel} Reel
 * @typedef {{go: () => void, sign: Child, title: string, where: string, texts: Child[]}} Moment
 * @typedef {(id: string) => void} Seek Goes to a blow.
 */

/** @param {TurningPoints} odds @param {Reel} reel @param {Seek} seek */
export function turningPoints({ swings, points, note, settled }, reel, seek) {
  const moments = swings.map(({ step, blow, side, before, after, lines }, n) => {
    const blows = reel.blows.slice(step + 1 - lines.length, step + 1);
    const telling = blows.length > MOST_TOLD ? blows.filter(({ changes }) => changes.length) : blows;
    const told = telling.length ? telling : blows;
    const ends = [step - lines.length, step].flatMap((end) => points.findLast((point) => point.step <= end) ?? []);
    const margin = Math.max(0, ...ends.map((point) => point.margin));
    const where = lines.length > 1 ? `Blows ${step + 2 - lines.length}–${step + 1}` : `Blow ${step + 1}`;
    return {
      go: () => seek((told.find(({ changes }) => changes.length) ?? told.at(0))?.id ?? blow),
      sign: n + 1,
      title: `${side}: ${percent(before)} → ${percent(after)}`,
      where: margin ? `${where} · ${marginOf({ margin })}` : where,
      texts: few(fallsFirst(told).map(({ text }) => text)),
    };
  });
  const none = points.length ? "No blow or stretch moved the odds by more than the doubt in them." : "";
  return section("Turning points", moments, settled ? none : "Working out the odds…", note);
}

/** @param {Reel} reel @param {Seek} seek @param {(seq: number) => void} seekEntry */
export function secondThoughts(reel, seek, seekEntry) {
  const remarks = reel.blows.flatMap((blow, place) =>
    remarksOn(blow).map(({ text, sequel, isRuling, isAstray }) => ({
      go: () => seek(blow.id),
      sign: icon(isRuling ? "scales" : "flag"),
      title: text,
      where: `${isAstray ? "After blow" : "Blow"} ${place + 1}`,
      texts: isRuling && !isAstray ? [blow.text, sequel] : [sequel],
    })),
  );
  const moves = reel.steps.flatMap(({ seq, move, text = "" }) =>
    move ? { go: () => seekEntry(seq), sign: icon(move), title: text, where: `Entry ${seq}`, texts: [] } : [],
  );
  return [
    section("Requests and rulings", remarks, "Nobody disputed a roll, and no ruling stands."),
    section("Taken back", moves, "Nothing was taken back."),
  ];
}

/** In a stretch too long to list, the blows in which someone fell or rose come first. @param {Blow[]} blows */
function fallsFirst(blows) {
  const fells = (/** @type {Blow} */ { changes }) => changes.some(({ what }) => what === "status");
  return blows.length > MOST_TOLD + 1 ? [...blows.filter(fells), ...blows.filter((each) => !fells(each))] : blows;
}

/** @param {Child[]} texts */
function few(texts) {
  if (texts.length <= MOST_TOLD + 1) return texts;
  return [...texts.slice(0, MOST_TOLD), `and ${counted(texts.length - MOST_TOLD, "line")} more`];
}

/** @param {string} title @param {Moment[]} moments @param {string} none @param {string} [note] */
function section(title, moments, none, note) {
  /** @param {Moment} moment */
  const item = ({ go, sign, title, where, texts }) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "moment", onclick: go },
        h("span", { class: "sign" }, sign),
        h("strong", {}, title),
        texts.map((text) => text && h("span", { class: "said" }, text)),
        h("small", {}, where),
      ),
    );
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
  const remarks = [!moments.length && none, note].map((text) => text && h("p", { class: "quiet" }, text));
  return h("section", {}, h("h2", {}, title), list, more, remarks);
}
