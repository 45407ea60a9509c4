// Tapping cards: the GM selects fighters and then acts on them, and a player opens their own sheet.

import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { sheetTable } from "../common/sheet.js";
import { label } from "../common/wording.js";
import { gmWord } from "./gm-word.js";
import { sheetOf } from "./word-fields.js";

const AT_HAND = ["hurt", "heal", "condition"];

/** @param {import("./live-fight.js").LiveFight} fight */
export function selection(fight) {
  /** @type {Set<string>} */
  const chosen = new Set();
  const [refusals, names] = [outlet(), h("strong", {})];
  /** @param {string} text @param {() => Promise<unknown>} work */
  const button = (text, work) => h("button", { type: "button", onclick: () => refusals.attempt(work) }, text);
  const sheet = button("Sheet", () => showSheet([...chosen][0]));
  const bar = h(
    "div",
    { class: "selection", role: "group", "aria-label": "Selected fighters", hidden: true },
    names,
    AT_HAND.map((verb) => button(label(verb), () => say(verb))),
    sheet,
    button("More…", () => say()),
    iconButton("cross", "Select nobody", { class: "bare", onclick: clear }),
  );

  function clear() {
    chosen.clear();
    show();
  }

  /** @param {string} [verb] */
  async function say(verb) {
    const dialog = await gmWord(fight, { verb, fighters: chosen });
    dialog.addEventListener("close", () => dialog.returnValue === "said" && clear());
  }

  /** @param {string} id */
  async function showSheet(id) {
    const { name, ...fields } = await sheetOf(fight, id);
    const edit = fight.me.role === "gm" && button("Edit", async () => (dialog.close(), say("edit")));
    const dialog = openDialog(String(name), sheetTable(fields), edit);
  }

  /** Lay a button over a card, if tapping it does anything. @param {HTMLElement} card @param {Fighter} fighter */
  function tappable(card, { id, name }) {
    const toggle = () => (chosen.delete(id) || chosen.add(id), show());
    const attributes =
      fight.me.role === "gm"
        ? { "aria-label": `Select ${name}`, "aria-pressed": String(chosen.has(id)), onclick: toggle }
        : { "aria-label": `${name}’s sheet`, onclick: () => refusals.attempt(() => showSheet(id)) };
    if (fight.me.role === "gm" || fight.me.plays.includes(id))
      card.append(h("button", { type: "button", class: "cover", value: id, ...attributes }));
    return card;
  }

  function show() {
    const here = new Set(fight.status.fighters.map(({ id }) => id));
    for (const id of chosen) if (!here.has(id)) chosen.delete(id);
    for (const cover of document.querySelectorAll(".cover[aria-pressed]"))
      cover.ariaPressed = String(chosen.has(cover.getAttribute("value") ?? ""));
    fill(names, chosen.size > 2 ? `${chosen.size} fighters` : [...chosen].map((id) => fight.nameOf(id)).join(", "));
    bar.hidden = !chosen.size;
    sheet.hidden = chosen.size !== 1;
  }

  return { element: h("div", {}, refusals.element, bar), show, tappable };
}

let isUnfolded = true;

/** The sheet of whoever is acting, traits first. @param {import("./live-fight.js").LiveFight} fight @param {string} id */
export function statBlock(fight, id) {
  const ontoggle = () => void (isUnfolded = element.hasAttribute("open"));
  const element = h("details", { open: isUnfolded, ontoggle }, h("summary", {}, "Stat block"));
  sheetOf(fight, id).then(
    ({ name, side, traits, ...fields }) => element.append(sheetTable({ traits, ...fields })),
    () => element.remove(), // the turn can be taken without it
  );
  return element;
}
