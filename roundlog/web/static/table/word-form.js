// The fields of one of the GM's words, each asked for as its kind needs, and the command that they come to.

import { advice } from "../common/advice.js";
import { h } from "../common/dom.js";
import { label } from "../common/wording.js";
import { select } from "../forms/controls.js";
import { amountBox } from "./amount-box.js";
import { inOrder } from "./order.js";
import { amountIn, pill, pills, toggled } from "./parts.js";

const HINTS = { amount: "5 or 2d6", change: "+2 or +1d4", dice: "d20+3" };
const NUMERIC = ["number", "amount", "change"];
const ELSEWHERE = ["Rulings", "The table"]; // these are given from the blow that they are about
const OWN_PANELS = ["values", "sheets"]; // kinds of field that need a whole sheet's form
const ASKED_FOR = ["condition", "modifier", "clear", "hurt", "heal", "temp"]; // by a player, as forgotten
const MOST_PILLS = 18;
const MOST_OPTIONAL = 3; // further fields are folded away

/** @typedef {import("./live-fight.js").LiveFight} LiveFight */

/** The words that this seat can give by a form. @param {LiveFight} fight @param {{inThePast?: boolean}} [when] */
export function wordsFor({ words, isGm }, { inThePast = false } = {}) {
  if (!isGm) return words.filter(({ verb }) => ASKED_FOR.includes(verb));
  const isPlain = (/** @type {Word} */ { fields }) =>
    fields.length > 1 && !fields.some(({ kind }) => OWN_PANELS.includes(kind));
  return words.filter((word) => !ELSEWHERE.includes(word.topic) && (!inThePast || isPlain(word)));
}

/** A word that was given, as its form would hold it. @param {LiveFight} fight @param {any} said */
export function asFilledIn(fight, said) {
  const word = wordsFor(fight, { inThePast: true }).find(
    ({ type, verb }) => type === said?.type && (type !== "special" || verb === said.word),
  );
  if (!word) return undefined;
  const idsOf = (/** @type {string} */ who) =>
    fight.fighter(who) ? who : fight.status.fighters.filter(({ side }) => side === who).map(({ id }) => id);
  const pairs = word.fields.map(({ name, kind }) => {
    const value = said.values?.[name] ?? said[name];
    if (kind === "fighters") return ["fighters", [value ?? []].flat().flatMap(idsOf)];
    return [name, typeof value === "number" ? `${value}` : value];
  });
  return { verb: word.verb, values: Object.fromEntries(pairs) };
}

/**
 * @param {LiveFight} fight @param {Word} word
 * @param {Record<string, any>} values By field. Whatever a word calls its fighters, they are under `fighters`.
 * @param {(changes: Record<string, any>) => void} set
 * @returns {{fields: Child, command: Command | null}}
 */
export function wordForm(fight, word, values, set) {
  const fighters = inOrder(fight.status);
  /** @type {string[]} */
  const chosen = (values.fighters ?? []).filter((/** @type {string} */ id) => fight.fighter(id));
  const asked = word.fields.filter(({ kind }) => !OWN_PANELS.includes(kind));

  /** @param {Word["fields"][number]} field */
  function read({ name, kind }) {
    const given = kind === "fighters" ? chosen : values[name];
    if (Array.isArray(given)) return given.length || kind === "words" ? given : undefined;
    if (kind === "flag") return given === true || undefined;
    const text = typeof given === "string" ? given.trim() : "";
    return text ? (NUMERIC.includes(kind) ? amountIn(text) : text) : undefined;
  }

  /** @param {Word["fields"][number]} field @returns {string[]} */
  function suggestions({ kind, values: known = [] }) {
    if (kind === "side") return [...new Set(fighters.map(({ side }) => side))];
    if (kind !== "effect") return known;
    const effects = chosen.flatMap((id) => [
      ...(fight.fighter(id)?.conditions.map(({ name }) => name) ?? []),
      ...(fight.fighter(id)?.modifiers.map(({ purpose }) => purpose) ?? []),
    ]);
    return [...new Set(effects)];
  }

  /** @param {Word["fields"][number]} field @returns {Child} */
  function control(field) {
    const { name, kind, required, help } = field;
    const known = suggestions(field);
    const typed = {
      value: typeof values[name] === "string" ? values[name] : "",
      oninput: (/** @type {any} */ event) => set({ [name]: event.target.value }),
    };
    const labelled = (/** @type {Child} */ input) =>
      h(
        "div",
        { class: "field", "data-key": name },
        h("label", { class: "field" }, label(name), input),
        help && h("small", {}, advice(help)),
      );
    if (kind === "fighters") return fighterPills(fighters, chosen, (fighters) => set({ fighters }));
    if (kind === "flag")
      return h(
        "div",
        { class: "flag" },
        pill(label(name), values[name] === true, () => set({ [name]: !values[name] })),
      );
    if (kind === "words") {
      const ticked = Array.isArray(values[name]) ? values[name] : [];
      return pills(
        label(name),
        known.map((each) =>
          pill(label(each), ticked.includes(each), () => set({ [name]: toggled(ticked, each) })),
        ),
      );
    }
    if (kind === "fighter")
      return labelled(
        select(typed, [
          ["", "–"],
          ...fighters.map(({ id, name }) => /** @type {[string, string]} */ ([id, name])),
        ]),
      );
    if (kind === "choice" || kind === "purpose")
      return labelled(
        select(typed, [
          ["", "–"],
          ...known.map((each) => /** @type {[string, string]} */ ([each, label(each)])),
        ]),
      );
    const isListed = required && known.length > 0 && known.length <= MOST_PILLS;
    const list = `known-${name}`;
    const shape = {
      inputmode: kind === "number" && "numeric",
      placeholder: Reflect.get(HINTS, kind),
      autocapitalize: "none",
    };
    if (kind === "amount") return labelled(amountBox({ ...typed, ...shape, "aria-label": label(name) }));
    return [
      isListed &&
        pills(
          `Known: ${name}`,
          known.map((each) => pill(each, values[name] === each, () => set({ [name]: each }))),
        ),
      labelled([
        h("input", { ...typed, ...shape, list }),
        h(
          "datalist",
          { id: list },
          known.map((value) => h("option", { value })),
        ),
      ]),
    ];
  }

  const given = Object.fromEntries(
    asked.map((field) => [field.name, read(field)]).filter(([, value]) => value !== undefined),
  );
  const { fighter, reason, ...own } = given;
  const command =
    word.type === "special"
      ? { type: "special", word: word.verb, fighter, reason, values: own }
      : { ...given, type: word.type };
  const optional = asked.filter(({ required }) => !required);
  const rare = optional.filter(({ name }, n) => n >= MOST_OPTIONAL || name === "reason");
  const grid = (/** @type {Word["fields"]} */ fields) =>
    h("div", { class: "fields", "data-key": word.verb }, fields.map(control));
  return {
    fields: [
      grid(asked.filter((each) => !rare.includes(each))),
      rare.length > 0 &&
        h(
          "details",
          { open: rare.some(({ name }) => name in given) || null },
          h("summary", {}, "More"),
          grid(rare),
        ),
    ],
    command: asked.every(({ name, required }) => !required || name in given) ? command : null,
  };
}

/** @param {Fighter[]} fighters @param {string[]} chosen @param {(chosen: string[]) => void} choose */
function fighterPills(fighters, chosen, choose) {
  const sides = [...new Set(fighters.map(({ side }) => side))].map((side) => {
    const ids = fighters
      .filter((each) => each.side === side && !["dead", "left"].includes(each.status))
      .map(({ id }) => id);
    const isAll = ids.every((id) => chosen.includes(id));
    const rest = chosen.filter((id) => !ids.includes(id));
    return ids.length > 1 && pill(`All of ${side}`, isAll, () => choose(isAll ? rest : [...rest, ...ids]));
  });
  const each = fighters.map(({ id, name, hidden }) =>
    pill([name, hidden && h("small", {}, " hidden")], chosen.includes(id), () => choose(toggled(chosen, id))),
  );
  return pills("Fighters", each, sides);
}
