// The moments worth a second look: turning points, disputes, rulings and what was taken back.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { counted, listed, percent } from "../common/wording.js";
import { marginOf } from "./chance-chart.js";

const PAGE = 50;
const MOST_TOLD = 4;

/**
 * @typedef {import("../common/history.js").History} History
 * @typedef {import("./reel.js").Reel} Reel
 * @typedef {{key: string, sign: Child, title: string, where: string, texts: Child[]}} Moment
 * @typedef {(key: string) => void} Seek Goes to a passage of the story.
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
      key: (told.find(({ changes }) => changes.length) ?? told.at(0))?.id ?? blow,
      sign: n + 1,
      title: `${side}: ${percent(before)} → ${percent(after)}`,
      where: margin ? `${where} · ${marginOf({ margin })}` : where,
      texts: few(told.map(({ text }) => text)),
    };
  });
  const none = points.length ? "No blow or stretch moved the odds by more than the doubt in them." : "";
  return section("Turning points", moments, settled ? none : "Working out the odds…", seek, note);
}

/** @param {History} history @param {Reel} reel @param {Seek} seek */
export function secondThoughts(history, reel, seek) {
  const moments = (/** @type {string[]} */ ...types) =>
    history.entries.flatMap((entry) => {
      const event = entry.events.find(({ type }) => types.includes(type));
      return event && entry.lines.length ? momentOf(entry, event, history, reel) : [];
    });
  return [
    section(
      "Disputes and rulings",
      moments("disputed", "ruled"),
      "Nobody disputed a roll, and none was ruled on.",
      seek,
    ),
    section("Taken back", moments("undone", "redone"), "Nothing was taken back.", seek),
  ];
}

/** Its own line says who and why. @param {Entry} entry @param {Happening} event @param {History} history @param {Reel} reel */
function momentOf({ seq, lines, blows, gone }, event, history, reel) {
  const first = Math.max(
    0,
    lines.findIndex((line) => !line.blow),
  );
  const moment = { key: `${seq}/${first}`, title: lines[first].text, where: `Entry ${seq}` };
  if (event.type === "disputed") {
    const isOpen = history.disputes.get(event.roll) === event && !history.voided.has(event.roll);
    return { ...moment, sign: icon("flag"), texts: isOpen ? ["Still open"] : [] };
  }
  const was = (/** @type {string} */ id) => toldBefore(seq, id, history)?.text ?? "";
  const changed = blows.filter(({ id, text }) => was(id) !== text);
  /** When a ruling raises a question, later play only waits for the answer. @param {string} id */
  function isKept(id) {
    const [then, now] = [toldBefore(seq, id, history), history.passages.get(id)?.blow];
    const isSame = now?.text === then?.text || now?.rolls.some((roll) => then?.rolls.includes(roll));
    return event.type === "ruled" && isSame;
  }
  const texts = few(
    [
      ...changed.flatMap(({ id, text }) => [labelled("Before", was(id)), labelled("After", text)]),
      ...gone.filter((id) => !isKept(id)).map((id) => labelled("Gone", was(id))),
    ].filter(Boolean),
  );
  if (event.type === "ruled")
    return { ...moment, sign: icon("scales"), texts: [...texts, history.fate(seq)] };
  const hp = hpChanges(reel.afterEntry(seq - 1), reel.afterEntry(seq));
  return { ...moment, sign: icon(event.type === "undone" ? "undo" : "redo"), texts: [...texts, hp] };
}

/** A blow as it stood before an entry, if it was in play. @param {number} seq @param {string} id @param {History} history */
function toldBefore(seq, id, { entries }) {
  for (let place = seq - 2; place >= 0 && !entries[place].gone.includes(id); place--) {
    const blow = entries[place].blows.find((each) => each.id === id);
    if (blow) return blow;
  }
  return undefined;
}

/** @param {Scene} before @param {Scene} after */
function hpChanges(before, after) {
  const were = new Map(before.fighters.map(({ id, hp, health }) => [id, hp ?? health]));
  const changes = after.fighters.flatMap(({ id, name, hp, health }) =>
    were.has(id) && were.get(id) !== (hp ?? health) ? `${name} ${were.get(id)} → ${hp ?? health}` : [],
  );
  return changes.length ? `This puts HP back: ${listed(changes)}` : "";
}

/** @param {string} label @param {string} text */
function labelled(label, text) {
  return text && [h("b", {}, `${label}: `), text];
}

/** @param {Child[]} texts */
function few(texts) {
  if (texts.length <= MOST_TOLD + 1) return texts;
  return [...texts.slice(0, MOST_TOLD), `and ${counted(texts.length - MOST_TOLD, "line")} more`];
}

/** @param {string} title @param {Moment[]} moments @param {string} none @param {Seek} seek @param {string} [note] */
function section(title, moments, none, seek, note) {
  /** @param {Moment} moment */
  const item = ({ key, sign, title, where, texts }) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "moment", onclick: () => seek(key) },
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
