// Who is in a fight that is being put together: heroes who are ticked, creatures that are picked, and anyone typed in.

import { cause } from "../common/advice.js";
import { h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { capital, label } from "../common/wording.js";
import { chip } from "../forms/controls.js";
import { sheetsForm } from "../forms/sheets.js";
import { button, caption, vitals } from "./parts.js";

const MANNERS = { hidden: "Hidden", secret: "Secret numbers", auto: "Plays itself" };

/**
 * @typedef {object} Lineup
 * @property {Rulebook} book
 * @property {boolean} hasTactics
 * @property {boolean} hasRealDice
 * @property {Character[]} party
 * @property {string[]} ticked The ids of those of them who fight.
 * @property {Sheet[]} fighters Everyone else.
 * @property {[string, string]} sides The heroes', and the foes'.
 * @property {Fault[]} faults Each path starts with a place in `fighters`.
 * @property {Child} picker The way to the bestiary, where it is not beside the fight.
 * @property {Child} keeper The way to make a party of an earlier fight's heroes.
 * @property {(name: string) => Sheet[]} creaturesLike Those in the bestiary that a typed name may mean.
 * @property {(creature: Sheet, place: number) => void} pick Puts a creature in, in place of a typed row.
 * @property {(changes: FightFile) => void} set
 * @property {(place: number) => void} open Opens a typed fighter's whole sheet.
 */

/** Whether a row has been emptied, and so stands for nobody. @param {Sheet} sheet */
export function isBlank({ side, ...rest }) {
  return Object.values(rest).every((value) => value === undefined);
}

/** Enter goes on to the next row's name. @param {KeyboardEvent & {target: HTMLElement}} event */
function toNextRow({ key, target }) {
  if (key === "Enter") target.closest(".typed-row")?.nextElementSibling?.querySelector("input")?.focus();
}

/** @param {Lineup} lineup */
export function lineupView(lineup) {
  const { book, hasTactics, hasRealDice, party, ticked, fighters, sides, faults, picker, set, open } = lineup;
  const { properties = {}, required = [] } = sheetsForm(book.schema.properties?.fighters ?? {}).items ?? {};
  // Rules that settle no blows have room for each figure with no default. A bonus would be taken for a score.
  const isAsked = (/** @type {string} */ name) =>
    required.includes(name) || (!hasTactics && properties[name].default == null);
  const figures = Object.keys(properties).filter(
    (name) => properties[name].type === "integer" && name !== "count" && isAsked(name),
  );
  /** @param {number} place @param {Sheet} sheet */
  const put = (place, sheet) => set({ fighters: fighters.toSpliced(place, 1, sheet) });
  const remove = (/** @type {number} */ place) => set({ fighters: fighters.toSpliced(place, 1) });

  /** @param {number} place @param {string[]} beside The fields that need no naming. */
  function faultNotes(place, beside) {
    const own = faults.filter(({ path }) => path[0] === place);
    const notes = own.map(({ path: [, field], message }) => {
      const named =
        field === undefined || (beside.includes(`${field}`) && own.length === 1)
          ? ""
          : `${label(`${field}`)}: `;
      return h("p", { class: "fault" }, named + capital(cause(message)));
    });
    return h("div", { id: `faults-${place}`, class: "row-faults" }, notes);
  }

  /** @param {Sheet} sheet @param {number} place @param {string} field @param {string} text */
  function box(sheet, place, field, text) {
    const fault = faults.find(({ path }) => path[0] === place && path[1] === field);
    const isNumber = field !== "name";
    const read = (/** @type {string} */ typed) =>
      isNumber && /^-?[1-9]\d*$|^0$/.test(typed) ? Number(typed) : typed || undefined;
    return h("input", {
      class: isNumber ? "figure" : "called",
      inputmode: isNumber && (properties[field]?.minimum ?? -1) >= 0 && "numeric",
      "aria-label": text,
      placeholder: field === "count" ? "1" : field === "name" && "Name",
      "aria-invalid": Boolean(fault),
      "aria-describedby": `faults-${place}`,
      "data-focus": Boolean(fault),
      value: sheet[field] ?? "",
      onkeydown: toNextRow,
      oninput: ({ target }) => put(place, { ...sheet, [field]: read(target.value) }),
    });
  }

  /** @param {Sheet} sheet @param {number} place @param {string} name */
  function manners(sheet, place, name) {
    /** @param {string} text @param {unknown} isOn @param {Sheet} flipped */
    const tick = (text, isOn, flipped) =>
      chip(
        { type: "checkbox", checked: Boolean(isOn), oninput: () => put(place, { ...sheet, ...flipped }) },
        text,
      );
    const isByEngine = sheet.dice === "engine";
    return h(
      "fieldset",
      { class: "chips", "aria-label": name },
      Object.entries(MANNERS)
        .filter(([field]) => hasTactics || field !== "auto")
        // Unticking must overrule the bestiary, and leaving it out would not.
        .map(([field, text]) => tick(text, sheet[field], { [field]: !sheet[field] })),
      hasRealDice && tick("Engine rolls", isByEngine, { dice: isByEngine ? undefined : "engine" }),
    );
  }

  /** @param {Sheet} sheet @param {number} place */
  function picked(sheet, place) {
    const [name, count] = [`${sheet.name ?? sheet.from}`, Number(sheet.count) || 1];
    const fewer = () =>
      count > 1 ? put(place, { ...sheet, count: count > 2 ? count - 1 : undefined }) : remove(place);
    return h(
      "li",
      { class: "picked-foe", "data-key": name },
      h("strong", {}, name),
      iconButton(count > 1 ? "minus" : "cross", count > 1 ? `One fewer of ${name}` : `Remove ${name}`, {
        onclick: fewer,
      }),
      box(sheet, place, "count", `How many of ${name}`),
      iconButton("plus", `One more of ${name}`, {
        onclick: () => put(place, { ...sheet, count: count + 1 }),
      }),
      manners(sheet, place, name),
      faultNotes(place, ["from", "count", "name"]),
    );
  }

  /** @param {Sheet} sheet @param {number} place */
  function offers(sheet, place) {
    const isOnlyNamed = sheet.name && figures.every((field) => sheet[field] === undefined);
    const creatures = isOnlyNamed ? lineup.creaturesLike(`${sheet.name}`) : [];
    const offer = (/** @type {Sheet} */ each) =>
      button(`${each.name} from the bestiary`, () => lineup.pick(each, place));
    return creatures.length > 0 && h("div", { class: "chips", "data-key": "offers" }, creatures.map(offer));
  }

  /** @param {string} kind @param {string} side @param {(sheet: Sheet) => boolean} belongs @param {boolean} isFolded */
  function others(kind, side, belongs, isFolded) {
    const own = [...fighters.entries()].filter(([, sheet]) => belongs(sheet));
    const typed = own.filter(([, sheet]) => !sheet.from);
    // There is always an empty row to go on in.
    if (!typed.length || !isBlank(typed[typed.length - 1][1])) typed.push([fighters.length, { side }]);
    const fields = ["name", ...figures, ...(kind === "Foe" ? ["count"] : [])];
    const rows = typed.map(([place, sheet], n) => {
      const who = `${kind} ${n + 1}`;
      const whole = () => (put(place, sheet), open(place));
      return h(
        "li",
        { class: "typed-row", role: "group", "aria-label": who },
        fields.map((field) => {
          const text = field === "count" ? "How many" : label(field);
          const input = box(sheet, place, field, text);
          return field === "name"
            ? input
            : h("span", { class: "headed" }, h("small", { "aria-hidden": true }, text), input);
        }),
        iconButton("more", `The whole sheet of ${sheet.name ?? who}`, {
          onclick: whole,
          tabindex: isBlank(sheet) && -1,
        }),
        iconButton("cross", `Remove ${sheet.name ?? who}`, {
          onclick: () => remove(place),
          disabled: isBlank(sheet),
        }),
        offers(sheet, place),
        place < fighters.length && faultNotes(place, fields),
        kind === "Foe" && !isBlank(sheet) && manners(sheet, place, `${sheet.name ?? who}`),
      );
    });
    const list = h("ul", { class: "lineup" }, rows);
    return [
      h(
        "ul",
        { class: "lineup" },
        own.map(([place, sheet]) => sheet.from && picked(sheet, place)),
      ),
      isFolded
        ? h(
            "details",
            { open: typed.length > 1 || undefined },
            h("summary", {}, "Someone else on their side"),
            list,
          )
        : list,
    ];
  }

  const heroes = party.map((hero) => {
    const isTicked = ticked.includes(hero.id);
    const oninput = () =>
      set({
        party: party.map(({ id }) => id).filter((id) => (id === hero.id ? !isTicked : ticked.includes(id))),
      });
    return h(
      "li",
      { "data-key": hero.id },
      h(
        "label",
        {},
        h("input", { type: "checkbox", "aria-label": hero.name, checked: isTicked, oninput }),
        vitals(hero),
      ),
    );
  });
  const [ours, theirs] = sides;
  return [
    h(
      "div",
      {},
      caption("Heroes", lineup.keeper),
      !party.length &&
        h("p", { class: "quiet" }, "Only heroes in the party carry their wounds to the next fight."),
      h("ul", { class: "ticks" }, heroes),
      others("Hero", ours, ({ side }) => side === ours, party.length > 0),
    ),
    h(
      "div",
      {},
      caption("Foes", picker),
      others("Foe", theirs, ({ side }) => side !== ours, false),
    ),
  ];
}
