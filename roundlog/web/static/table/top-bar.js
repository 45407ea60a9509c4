// The bar across the top: the round and the table's own controls, or on a player's phone their fighter.

import { effectChip } from "../common/chips.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { kept } from "../common/redraw.js";
import { outlet } from "../forms/outlet.js";
import { morePanel } from "./more.js";
import { healthBar, hitPoints } from "./order.js";
import { button } from "./parts.js";

const PHASES = ["initiative", "attack", "defend", "damage", "repeat"];

/** @typedef {import("./table.js").Table} Table */
/** @typedef {ReturnType<typeof outlet>} Outlet */

/** @param {Table} table */
export function topBar(table) {
  const { fight } = table;
  const refusals = outlet(() => true);

  function view() {
    const { status, me, isGm } = fight;
    return h(
      "header",
      { class: "top-bar" },
      h(
        "a",
        { class: "logo", href: "#fights", "aria-label": "All fights", title: "All fights" },
        icon("die"),
      ),
      h("h1", { tabindex: -1 }, status.title),
      h("h2", {}, roundOf(status)),
      phaseSteps(status.phase),
      me.role !== "spectator" && [commandLine(table, refusals), undoAndRedo(table, refusals)],
      h("a", { class: "button bare", href: hrefOf({ replay: status.fight }) }, "Replay"),
      button("More", () => table.open(morePanel(table)), { class: "bare" }),
      isGm && nextTurn(table, refusals),
      kept(refusals.element),
    );
  }

  return { view, changed: refusals.expire };
}

/** @param {Table} table */
export function phoneBar(table) {
  const { hero, fight, sides } = table;
  const title = h("h1", { tabindex: -1, class: hero && "spoken" }, fight.status.title);
  if (!hero) return h("header", { class: "top-bar" }, title, h("h2", {}, roundOf(fight.status)));
  const showSheet = () => (table.close(), (table.tab = "Sheet"));
  return h(
    "header",
    { class: `hero-bar ${sides.tint(hero.side)}` },
    title,
    h(
      "div",
      { class: "named" },
      h("h2", {}, hero.name),
      hero.standing && h("span", { class: "tag harm" }, hero.standing),
      hero.chips.map((chip) => effectChip(chip, showSheet)),
    ),
    hero.defence && h("span", { class: "quiet" }, `${hero.defence.label} ${hero.defence.value}`),
    hitPoints(hero),
    healthBar(hero),
  );
}

/** @param {Status} status */
export function roundOf({ round, phase }) {
  if (phase === "ended") return "Over";
  return round ? `Round ${round}` : phase === "setup" ? "Line-up" : "Surprise round";
}

/** @param {string} phase */
function phaseSteps(phase) {
  const steps = PHASES.map((each) => h("i", { class: each === phase && "now" }));
  return h("p", { class: "phase" }, PHASES.includes(phase) && [steps, h("span", {}, phase)]);
}

/** @param {Table} table @param {Outlet} refusals */
export function commandLine(table, refusals) {
  const typed = table.draft("command", { line: "" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!typed.values.line.trim()) return;
    return refusals.attempt(async () => {
      const { line } = typed.values;
      await table.fight.send(line);
      if (typed.values.line === line) typed.clear();
    });
  };
  const name = "Type a command";
  const plain = { autocapitalize: "none", spellcheck: "false", enterkeyhint: "send" };
  return h(
    "form",
    { class: "command", autocomplete: "off", onsubmit },
    h("input", {
      ...typed.field("line"),
      ...plain,
      placeholder: name,
      "aria-label": name,
      "aria-keyshortcuts": "/",
    }),
    !table.isPhone && h("kbd", { "aria-hidden": true }, "/"),
  );
}

/** @param {Table} table @param {Outlet} refusals */
export function undoAndRedo({ fight }, refusals) {
  /** @param {"undo" | "redo"} type @param {string} words @param {boolean} isPossible */
  const step = (type, words, isPossible) => {
    const text = isPossible && fight.story[type] ? `${words} ${fight.story[type]}` : words;
    return button([icon(type), h("span", {}, text)], () => refusals.attempt(() => fight.send({ type })), {
      class: `bare ${type}`,
      title: text,
      "data-key": type,
      "aria-disabled": !isPossible,
      "aria-keyshortcuts": type[0],
    });
  };
  const { can_undo, can_redo } = fight.status;
  return [can_redo && step("redo", "Redo", true), step("undo", "Undo", can_undo)];
}

/** @param {Table} table @param {Outlet} refusals */
export function nextTurn(table, refusals) {
  const { status } = table.fight;
  const next = () => refusals.attempt(() => table.fight.send({ type: "next" }).then(() => table.close()));
  const isChoosing = status.prompts.some(({ kind, purpose }) => kind === "decision" && purpose === "turn");
  const unanswered = isChoosing ? undefined : status.prompts.at(0);

  /** Ending a turn in mid-blow drops the rest of the blow, which a GM seldom means. @param {Prompt} prompt */
  function askFirst({ fighter, question }) {
    const skip = () => {
      dialog.close();
      // The answer may have come while the dialog was open.
      if (table.fight.status.turn === status.turn) next();
    };
    const dialog = openDialog(
      `${table.fight.nameOf(fighter)} has yet to answer`,
      h("p", {}, question),
      h("p", {}, "If you end the turn now, whatever waits on that answer is dropped, such as a hit’s damage."),
      button("Back to the question", () => dialog.close(), { class: "primary" }),
      button("End the turn anyway", skip),
    );
  }

  return button("Next turn", () => (unanswered ? askFirst(unanswered) : next()), {
    class: "primary",
    "data-key": "next",
    "aria-disabled": !status.turn || status.phase === "ended",
    "aria-keyshortcuts": "n",
  });
}
