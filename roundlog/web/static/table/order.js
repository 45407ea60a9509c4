// The order: one row for each fighter, with their defence, health and effects.

import { effectChip } from "../common/chips.js";
import { h, spoken } from "../common/dom.js";
import { nameTag, vigour } from "../common/fighters.js";
import { afterRedraw, button, figure } from "./parts.js";
import { quickWords } from "./quick-words.js";
import { sheetPanel } from "./sheet.js";

const GONE = ["dead", "left"];
const MOST_UNFOLDED = 12; // in a larger fight, those who are gone are folded away

/** @param {import("./table.js").Table} table */
export function orderPane(table) {
  const { fight } = table;
  const quick = quickWords(table);
  /** @type {string | null} */
  let followed = null;

  /** @param {Fighter} fighter */
  function row(fighter) {
    const { id, name, side, initiative, defence } = fighter;
    const { status, me, isGm } = fight;
    const [isActing, isPicked] = [status.turn === id, quick.has(id)];
    const showSheet = () => table.open(sheetPanel(table, id));
    const classes = [
      table.sides.tint(side),
      isPicked && "picked",
      table.panel?.fighter === id && "viewed",
      fighter.status !== "up" && "fallen",
    ];
    const tick = { type: "checkbox", checked: isPicked, "data-row": "tick", oninput: () => quick.toggle(id) };
    const health = [healthBar(fighter), hitPoints(fighter)];
    return h(
      "li",
      {
        class: classes.filter(Boolean).join(" "),
        "data-key": id,
        "data-fighter": id,
        "aria-current": isActing,
      },
      quick.isOpen()
        ? h("label", { class: "count" }, h("input", { ...tick, "aria-label": name }))
        : h("span", { class: "count" }, initiative),
      h(
        "div",
        { class: "named" },
        button([table.sides.emblem(side), nameTag(name)], showSheet, {
          class: "link-like",
          "data-row": "name",
          "aria-keyshortcuts": id === (status.turn ?? status.fighters[0].id) && "o",
        }),
        spoken(`of ${side}`),
        me.plays.includes(id) && h("span", { class: "tag" }, "you"),
        status.waiting.includes(id) && !isActing && h("span", { class: "tag asked" }, "to answer"),
        marks(fighter),
        fighter.chips.map((chip) => effectChip(chip, showSheet)),
      ),
      h("span", { class: "defence" }, defence && [spoken(defence.label), defence.value]),
      isGm
        ? button(health, () => quick.pick(id), {
            class: "health link-like",
            "data-row": "health",
            "aria-label": `Hurt or heal ${name}, ${fighter.vitality}`,
          })
        : h("span", { class: "health" }, health),
    );
  }

  function view() {
    const { fighters } = fight.status;
    const isFolded = (/** @type {Fighter} */ { status }) =>
      fighters.length > MOST_UNFOLDED && GONE.includes(status);
    const gone = fighters.filter(isFolded);
    const present = inOrder(fight.status).filter((each) => !isFolded(each));
    const standings = [...new Set(gone.map(({ standing }) => standing))].join(" or ");
    const defence = fighters.find((each) => each.defence)?.defence?.label;
    return [
      h(
        "header",
        { class: "caption" },
        h("h2", {}, "Order"),
        h("span", { class: "defence", "aria-hidden": true }, defence),
        h("span", { class: "health", "aria-hidden": true }, "HP"),
      ),
      h(
        "div",
        { class: "rows-of-order" },
        h("ol", {}, present.map(row)),
        gone.length > 0 &&
          h("details", {}, h("summary", {}, `${gone.length} ${standings}`), h("ol", {}, gone.map(row))),
      ),
      fight.isGm && quick.view(),
    ];
  }

  function changed() {
    quick.changed();
    if (followed === fight.status.turn) return;
    followed = fight.status.turn;
    afterRedraw(() =>
      document.querySelector(".rows-of-order [aria-current]")?.scrollIntoView({ block: "nearest" }),
    );
  }

  return { view, changed };
}

/** Those in this round's order, and then the rest. @param {Status} status */
export function inOrder({ fighters, order }) {
  const places = new Map([...new Set(order)].map((id, place) => [id, place]));
  const placeOf = (/** @type {Fighter} */ { id }) => places.get(id) ?? order.length;
  return fighters.toSorted((one, other) => placeOf(one) - placeOf(other));
}

/** How a fighter stands, and what only the GM knows of them. @param {Fighter} fighter */
export function marks({ standing, hidden, auto, trigger }) {
  return [
    standing && h("span", { class: "tag harm" }, standing),
    [hidden && "hidden", auto && "auto", trigger && "waiting"].map(
      (word) => word && h("span", { class: "tag" }, word),
    ),
  ];
}

/** @param {Fighter} fighter */
export function healthBar(fighter) {
  const banded = fighter.hp === null ? " banded" : "";
  return h("span", { class: `bar${banded}`, "aria-hidden": true, "--full": vigour(fighter) });
}

/** @param {Fighter} fighter */
export function hitPoints({ hp, max_hp, temp_hp, vitality }) {
  const extra = temp_hp ? h("small", { class: "gain", title: "Temporary HP" }, ` +${temp_hp}`) : null;
  return h(
    "span",
    { class: "points" },
    hp === null ? h("em", {}, vitality) : [h("b", {}, figure(hp)), `/${max_hp}`, extra],
  );
}
