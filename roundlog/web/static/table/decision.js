// A decision as buttons, built from the prompt's description alone.

import { chip, chipGroup, form, labelled, select, submitButton } from "../forms/controls.js";
import { fill, freshId, h } from "../common/dom.js";
import { healthOf } from "../common/fighters.js";
import { label } from "../common/wording.js";

const MOST_CHIPS = 12;
const UNSAID = new Map(Object.entries({ after: "Whoever is next", level: "Lowest" }));

/**
 * @typedef {Record<string, string | number | boolean | string[]>} Values
 * @typedef {{option?: string, values: Values}} Draft What is half chosen. It outlives the form.
 * @typedef {Parameter & {choices: [string, string][]}} Asked With each legal value and its name.
 * @typedef {{name: string, params: Asked[]}} Option
 */

/** The options, with the fighters that they may name spelt out. @param {Prompt} prompt @param {Status} status @returns {Option[]} */
export function optionsOf(prompt, { lists, fighters }) {
  const names = new Map(fighters.map(({ id, name }) => [id, name]));
  /** @param {Parameter} param @returns {[string, string][]} */
  const choices = ({ among, without, values = [] }) =>
    among
      ? lists[among].filter((id) => !without?.includes(id)).map((id) => [id, names.get(id) ?? id])
      : values.map((value) => [value, label(value)]);
  return prompt.options.map(({ name, params }) => ({
    name,
    params: params.map((param) => ({ ...param, choices: choices(param) })),
  }));
}

/** Whether some come from the fighter's sheet, as `cast fireball` does. @param {{name: string}[]} options */
export const hasNamedDeeds = (options) => options.some(({ name }) => name.includes(" "));

/** Write each fighter's health on their buttons, in place, so that a form keeps its focus. @param {Element} within @param {Fighter[]} fighters */
export function showHealth(within, fighters) {
  const byId = new Map(fighters.map((fighter) => [fighter.id, fighter]));
  for (const place of within.querySelectorAll("[data-health], [data-fighters] option")) {
    const fighter = byId.get(place.getAttribute("data-health") ?? place.getAttribute("value") ?? "");
    if (fighter)
      place.textContent = `${place.matches("option") ? `${fighter.name}, ` : ""}${healthOf(fighter)}`;
  }
}

/** @param {Option[]} options @param {Draft} draft @param {(option: string, values: Values) => void} send
 * @param {{status: Status}} fight */
export function decision(options, draft, send, fight) {
  const details = h("div", { class: "details" });
  const buttons = options.map((option) => {
    const onclick = () => {
      if (!option.params.length) return send(option.name, {});
      open(draft.option === option.name ? undefined : option);
      details.querySelector("fieldset, .field")?.scrollIntoView({ block: "nearest" });
    };
    const isSpell = option.name.startsWith("cast ");
    return h(
      "button",
      { type: "button", class: option.params.length > 0 && "opens", "data-spell": isSpell, onclick },
      label(option.name),
    );
  });

  /** @param {Option} [option] */
  function open(option) {
    draft.option = option?.name;
    options.forEach(
      (each, n) => each.params.length && buttons[n].setAttribute("aria-expanded", String(each === option)),
    );
    fill(details, option && parameters(option, draft, send));
    showHealth(details, fight.status.fighters);
  }

  const isOnlyDetails = options.length === 1 && options[0].params.length > 0;
  // Among named deeds and spells, the plain attack starts open, so it takes a target and a confirmation.
  const usual = hasNamedDeeds(options) ? "attack" : undefined;
  open(isOnlyDetails ? options[0] : options.find(({ name }) => name === (draft.option ?? usual)));
  return h("div", { class: "stack" }, !isOnlyDetails && h("div", { class: "options" }, buttons), details);
}

/** @param {Option} option @param {Draft} draft @param {(option: string, values: Values) => void} send */
export function parameters({ name, params }, draft, send) {
  function read() {
    const data = new FormData(element);
    /** @type {Values} */
    const values = {};
    for (const { name, kind } of params) {
      const given = data.get(name);
      if (given && kind === "fighters") values[name] = data.getAll(name).map(String);
      else if (given) values[name] = kind === "flag" || (kind === "number" ? Number(given) : String(given));
    }
    return values;
  }

  function barFlags() {
    const data = new FormData(element);
    for (const { name, not_with } of params.filter((param) => param.kind === "flag")) {
      const box = /** @type {HTMLInputElement} */ (element.querySelector(`[name="${CSS.escape(name)}"]`));
      box.disabled = Object.entries(not_with ?? {}).some(([other, barred]) =>
        barred.includes(String(data.get(other))),
      );
      box.checked &&= !box.disabled;
    }
  }

  const oninput = () => {
    barFlags();
    draft.values = read();
  };
  const flags = params.filter((param) => param.kind === "flag");
  const isAfterthought = (/** @type {Asked} */ { kind, required }) => kind === "text" && !required;
  const drafted = (/** @type {Asked} */ param) => control(param, draft.values[param.name]);
  const element = form(
    { oninput, "aria-label": label(name) },
    () => send(name, read()),
    params.filter((param) => param.kind !== "flag" && !isAfterthought(param)).map(drafted),
    flags.length > 0 &&
      chipGroup(
        "Also",
        flags.map(({ name }) =>
          chip({ type: "checkbox", name, checked: draft.values[name] === true }, label(name)),
        ),
      ),
    params.filter(isAfterthought).map(drafted),
    submitButton(`Confirm ${name.replaceAll("_", " ")}`),
  );
  barFlags();
  return element;
}

/** @param {Asked} param @param {string[]} drafted */
function several({ name, choices, max }, drafted) {
  const chips = choices.map(([value, text]) => {
    const health = h("small", { id: freshId(), "data-health": value });
    const named = { "aria-label": text, "aria-describedby": health.id };
    return chip({ type: "checkbox", name, value, checked: drafted.includes(value), ...named }, text, health);
  });
  return chipGroup(max ? `${label(name)}, up to ${max}` : label(name), chips);
}

/** @param {Asked} param @param {Values[string] | undefined} drafted @returns {HTMLElement} */
function control(param, drafted) {
  const { name, kind, required, min = 0, max = 0 } = param;
  if (kind === "fighters") return several(param, Array.isArray(drafted) ? drafted : []);
  if (Array.isArray(drafted)) return control(param, undefined);
  if (kind === "text")
    return labelled(label(name), h("input", { name, required, maxlength: max, value: drafted }));
  if (kind === "number" && max - min >= MOST_CHIPS) {
    return labelled(
      `${label(name)}, from ${min} to ${max}`,
      h("input", { type: "number", name, required, min, max, value: drafted }),
    );
  }
  /** @type {[string, string][]} */
  const choices =
    kind === "number"
      ? Array.from({ length: max - min + 1 }, (_, n) => [`${min + n}`, `${min + n}`])
      : [...param.choices];
  if (!required && !param.default) choices.unshift(["", UNSAID.get(name) ?? "None"]);
  const obvious = param.default ?? (choices.length === 1 || !required ? choices[0][0] : undefined);
  const chosen = choices.some(([value]) => value === `${drafted}`) ? `${drafted}` : obvious;
  if (choices.length > MOST_CHIPS) {
    return labelled(
      label(name),
      select(
        { name, required, "data-fighters": kind === "fighter" },
        chosen === undefined ? [["", "Choose…"], ...choices] : choices,
        chosen,
      ),
    );
  }
  const chips = choices.map(([value, text]) => {
    const health = kind === "fighter" && value && h("small", { id: freshId(), "data-health": value });
    const named = health && { "aria-label": text, "aria-describedby": health.id };
    return chip({ type: "radio", name, value, required, checked: value === chosen, ...named }, text, health);
  });
  return chipGroup(label(name), chips);
}
