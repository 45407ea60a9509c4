// The story, blow by blow, under the requests that wait for the GM.

import { h } from "../common/dom.js";
import { kept, live, redraw } from "../common/redraw.js";
import { signed } from "../common/wording.js";
import { blowPanel } from "./blow.js";
import { afterRedraw, button, figure } from "./parts.js";
import { confirmPanel, requestPanel, withdrawPanel } from "./requests.js";

const AT_A_TIME = 100; // blows, so that a fight of any length stays quick
const NEAR_END_PX = 40;

/** @typedef {import("./table.js").Table} Table */

/** @param {Table} table */
export function storyPane(table) {
  const { fight } = table;
  let [shown, atEnd, read] = [AT_A_TIME, true, 0];
  /** @type {string | undefined} While the reader is back in the story, it does not lose its first blow. */
  let first;

  function blows() {
    const held = atEnd ? -1 : fight.blows.findIndex(({ id }) => id === first);
    const start = Math.min(held < 0 ? Infinity : held, Math.max(0, fight.blows.length - shown));
    const { turn, phase } = fight.status;
    const waiting = fight.story.held?.join("; ");
    const told = fight.blows.slice(start);
    first = told.at(0)?.id;
    return h(
      "div",
      {},
      start > 0 && button("Earlier blows", () => showEarlier(told.length), { class: "bare page" }),
      h(
        "ol",
        {},
        told.map((blow) => blowRow(table, blow, blow === told.at(-1))),
      ),
      noticeOf(table),
      waiting && h("p", { class: "now" }, `To be played again after this: ${waiting}`),
      turn && phase !== "ended" && h("p", { class: "now" }, `${fight.nameOf(turn)}’s turn`),
    );
  }

  /** @param {number} count */
  function showEarlier(count) {
    const below = scroller.scrollHeight - scroller.scrollTop;
    shown = count + AT_A_TIME;
    afterRedraw(() => (scroller.scrollTop = scroller.scrollHeight - below));
  }

  const list = live(blows);
  const scroller = h("div", { class: "blows", tabindex: 0, "aria-label": "Blows", role: "group" }, list);
  const toEnd = () => void (scroller.scrollTop = scroller.scrollHeight);
  let heights = "";
  const measure = () => `${scroller.clientHeight} ${scroller.scrollHeight}`;
  scroller.addEventListener("scroll", () => {
    if (measure() !== heights) return; // moved by a change of size, which is not the reader's doing
    const was = atEnd;
    atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    if (atEnd !== was) redraw();
  });
  const sizes = new ResizeObserver(() => {
    heights = measure();
    if (atEnd) toEnd();
  });
  for (const each of [scroller, list]) sizes.observe(each);

  function view() {
    if (atEnd) read = fight.status.entry;
    const requests = fight.story.requests ?? [];
    return [
      h("header", { class: "caption" }, h("h2", {}, "Story")),
      requests.length > 0 &&
        h(
          "ul",
          { class: "requests", "aria-label": "Open requests" },
          requests.map((each) => requestRow(table, each)),
        ),
      kept(scroller),
      read < fight.status.entry && button("More has happened ↓", toEnd, { class: "primary news" }),
    ];
  }

  return { view };
}

/** The latest undo or ruling, until play moves on. @param {Table} table */
export function noticeOf({ fight }) {
  const { notice } = fight.story;
  return notice && h("p", { class: "notice", role: "status" }, notice.text);
}

/** @param {Table} table @param {Schemas["Request"]} request */
export function requestRow(table, request) {
  const look = button("Look", () => table.open(requestPanel(table, request)));
  const { isGm, me } = table.fight;
  const withdraw = request.by === me.name && button("Withdraw", () => table.open(withdrawPanel(table, request)));
  return h("li", { "data-key": request.id }, h("p", {}, request.text), isGm ? look : withdraw);
}

/** @param {Table} table @param {Blow} blow @param {boolean} [isLatest] */
export function blowRow(table, blow, isLatest) {
  const attributes = { "data-key": blow.id, "data-blow": blow.id };
  const words = blow.subject ? [h("b", {}, blow.subject), ` ${blow.deed}`] : blow.deed || blow.text;
  const face = [
    h("span", { class: "deed" }, words),
    h("small", { class: "detail" }, blow.detail),
    toll(table, blow),
  ];
  return h(
    "li",
    { ...attributes, class: `blow ${blow.kind}`, "aria-current": table.panel?.blow === blow.id },
    button(face, () => table.open(blowPanel(table, blow.id)), {
      class: "link-like",
      "data-row": "blow",
      "aria-keyshortcuts": isLatest && "s",
    }),
    blow.requests?.map(({ state, text, answer }) =>
      state === "granted" ? null : h("p", { class: "ruling" }, text, answer && `. ${answer}.`),
    ),
    blow.rulings?.map((ruling) => rulingNote(table, blow, ruling)),
  );
}

/** @param {Table} table @param {Blow} blow @param {Schemas["Ruling"]} ruling */
function rulingNote(table, blow, { text, was, take_back, gone }) {
  const about = gone ? text : `${text}, on ${blow.title}`;
  const takeBack = () =>
    table.open(
      confirmPanel(table, { title: "Take it back", about, command: `${take_back}`, blow: blow.id }),
    );
  return h(
    "p",
    { class: "ruling" },
    `${text}. `,
    was && `${was} `,
    take_back && table.fight.isGm && button("Take back", takeBack, { class: "link-like" }),
  );
}

/** What a blow did to health. Each who is hurt is named, unless that is just its target.
 * @param {Table} table @param {Blow} blow */
function toll({ fight }, { changes, actor, targets }) {
  const hurt = changes.filter(({ what }) => what === "hp");
  const by = (/** @type {Blow["changes"][number]} */ { before, after }) => {
    const change = Number(after) - Number(before);
    return h("b", { class: change < 0 ? "loss" : "gain" }, signed(change));
  };
  if (hurt.length === 1 && hurt[0].fighter === (targets[0] ?? actor))
    return h(
      "span",
      { class: "toll" },
      by(hurt[0]),
      h("small", {}, `${figure(hurt[0].before)} → ${figure(hurt[0].after)}`),
    );
  const each = hurt.map((change) => h("span", {}, `${fight.nameOf(`${change.fighter}`)} `, by(change)));
  return each.length > 0 && h("small", { class: "tolls" }, each);
}
