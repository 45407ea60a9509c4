// The short form for a hero who comes from a class and a level. The server works out the rest.

import { get, post } from "../api.js";
import { cause } from "../common/advice.js";
import { h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { capital } from "../common/wording.js";
import { at } from "./campaign.js";
import { lookup } from "./lookup.js";
import { button } from "./parts.js";

const LISTS = {
  armor: "Armour",
  weapons: "Weapons",
  masteries: "Weapon masteries",
  spells: "Spells",
  features: "Feats and choices",
};
const PLAIN = ["name", "class", "classes", "level", "subclass", "species", "abilities", "hp", "ac"];

/** @typedef {Answer<"/v1/heroes/draft", "post">} Hero */

/** A hero with HP and AC suggested where none was typed. @param {Campaign} campaign @param {Sheet} sheet @returns {Promise<Hero>} */
export async function workedOut({ houseRules: { edition } }, sheet) {
  const hero = await post("heroes/draft", { sheet: { edition, ...sheet } });
  // A sheet that names no edition follows the campaign's.
  return { ...hero, sheet: { ...sheet, hp: hero.sheet.hp, ac: hero.sheet.ac } };
}

/** @param {Campaign} campaign */
export function heroFields(campaign) {
  const optionsOf = lookup((/** @type {string} */ edition, /** @type {boolean} */ _) =>
    get(at("heroes/options", { edition })),
  );
  /** @type {Fault[]} Those that met the last try to keep the hero. */
  let refused = [];

  /** @param {Sheet} sheet @param {string} field @param {string} warning */
  const isAbout = (sheet, field, warning) =>
    listOf(sheet[field]).some((each) => warning.toLowerCase().includes(`"${each.toLowerCase()}"`));
  const WARNED = [...Object.keys(LISTS), "class", "subclass", "species"];

  /** @param {{sheet: Sheet, set: (values: Sheet) => void, hero?: Hero, warnings: readonly string[], faults: Fault[], fresh: number}} state */
  function view({ sheet, set: keep, hero, warnings, faults, fresh }) {
    const edition = sheet.edition ?? campaign.houseRules.edition;
    /** @type {Partial<Answer<"/v1/heroes/options">>} */
    const options = optionsOf(`${edition ?? 2014}`, campaign.isOffline).value ?? {};
    const set = (/** @type {Sheet} */ values) => {
      refused = refused.filter(({ path }) => !(path[0] in values));
      keep(values);
    };

    /** @param {string} name @param {string} text @param {Attributes} attributes @param {{among?: readonly string[], help?: string, before?: Child, id?: string}} [more] */
    function field(name, text, attributes, { among, help, before, id = `hero-${name}` } = {}) {
      const fault = [...refused, ...faults].find(
        ({ path }) => path[0] === name && (name !== "abilities" || id.endsWith(`${path[1]}`)),
      );
      const notes = [
        fault && h("p", { class: "fault" }, capital(cause(fault.message))),
        WARNED.includes(name) &&
          warnings
            .filter((each) => isAbout(sheet, name, each))
            .map((each) =>
              h("p", { class: "carrying" }, cause(each.replace(`${sheet.name ?? "Unnamed"}: `, ""))),
            ),
        help && h("p", { class: "hint" }, help),
      ];
      const input = h("input", {
        id,
        list: among && `${id}-among`,
        "aria-invalid": Boolean(fault),
        "aria-describedby": `${id}-notes`,
        "data-focus": fault && fault === refused[0],
        onkeydown: among && moveOn,
        ...attributes,
      });
      return h(
        "div",
        { class: `field hero-${name}`, "data-key": id },
        h("label", { for: id }, text),
        before ? h("div", { class: "tokens" }, before, input) : input,
        among &&
          h(
            "datalist",
            { id: `${id}-among` },
            among.map((value) => h("option", { value })),
          ),
        h("div", { id: `${id}-notes` }, notes),
      );
    }

    /** @param {unknown} value @param {(text: string) => void} write @returns {Attributes} */
    const text = (value, write) => ({
      value: `${value ?? ""}`,
      oninput: ({ target }) => write(target.value),
    });
    /** @param {unknown} value @param {(number: number | string | null) => void} write What is no number goes as typed, to be refused. */
    const number = (value, write) => ({
      inputmode: "numeric",
      ...text(value, (given) => write(/^\d+$/.test(given) ? Number(given) : given || null)),
    });
    const own = (/** @type {string} */ name) => text(sheet[name], (given) => set({ [name]: given || null }));

    /** @param {string} name @param {readonly string[]} [among] */
    function tokens(name, among = []) {
      const held = listOf(sheet[name]);
      const put = (/** @type {string[]} */ all) => set({ [name]: all.length ? [...new Set(all)] : null });
      const take = (/** @type {HTMLInputElement} */ input) => {
        const given = input.value
          .split(",")
          .map((each) => each.trim())
          .filter(Boolean);
        input.value = "";
        if (given.length) put([...held, ...given]);
      };
      const token = (/** @type {string} */ each) =>
        h(
          "span",
          { class: "token", "data-key": each },
          each,
          iconButton("cross", `Remove ${each}`, {
            onclick: () => put(held.filter((other) => other !== each)),
          }),
        );
      /** @type {Attributes} */
      const attributes = {
        placeholder: "Add…",
        autocapitalize: "none",
        // Picking from the list is no keystroke, and so takes the name at once.
        oninput: ({ target, inputType }) =>
          (target.value.includes(",") || [undefined, "insertReplacementText"].includes(inputType)) &&
          take(target),
        onkeydown: (event) => event.key === "Enter" && (event.preventDefault(), take(event.target)),
        onblur: ({ target }) => take(target),
      };
      return field(name, LISTS[/** @type {keyof LISTS} */ (name)], attributes, {
        among,
        before: held.map(token),
      });
    }

    /** @type {[string, unknown][]} */
    const classes = sheet.classes ? Object.entries(sheet.classes) : [[sheet.class ?? "", sheet.level]];
    /** @param {[string, unknown][]} all */
    const setClasses = (all) =>
      all.length > 1
        ? set({
            class: null,
            level: null,
            classes: Object.fromEntries(all.map(([name, level]) => [name, level ?? ""])),
          })
        : set({ class: all[0][0] || null, level: all[0][1] ?? null, classes: null });
    const classRows = classes.map(([name, level], n) => {
      const isOneOfSeveral = classes.length > 1;
      const rename = (/** @type {string} */ given) => {
        // A table cannot hold one name twice, so a repeat is told apart until it is typed over.
        const isRepeat = classes.some(([other], place) => place !== n && other === given);
        setClasses(classes.with(n, [isRepeat ? `${given} ` : given, level]));
      };
      return h(
        "div",
        { class: "class-row" },
        field(
          isOneOfSeveral ? "classes" : "class",
          n ? `Class ${n + 1}` : "Class",
          { ...text(name, rename), autocapitalize: "none" },
          { among: Object.keys(options.classes ?? {}), id: `hero-class-${n}` },
        ),
        field(
          "level",
          n ? `Level ${n + 1}` : "Level",
          { placeholder: "1", ...number(level, (given) => setClasses(classes.with(n, [name, given]))) },
          { id: `hero-level-${n}` },
        ),
        isOneOfSeveral &&
          iconButton("cross", `Remove class ${n + 1}`, {
            onclick: () => setClasses(classes.toSpliced(n, 1)),
          }),
      );
    });

    const abilities = ["str", "dex", "con", "int", "wis", "cha"].map((name) => {
      const write = (/** @type {unknown} */ score) => {
        const scores = Object.entries({ ...sheet.abilities, [name]: score }).filter(
          ([, each]) => each !== null,
        );
        set({ abilities: scores.length ? Object.fromEntries(scores) : null });
      };
      return field(
        "abilities",
        name.toUpperCase(),
        { placeholder: "10", ...number(sheet.abilities?.[name], write) },
        { id: `hero-${name}` },
      );
    });
    const suggested = (/** @type {"hp" | "ac"} */ name) =>
      field(
        name,
        name.toUpperCase(),
        { placeholder: hero?.[name].value, ...number(sheet[name], (given) => set({ [name]: given })) },
        {
          help: hero && `Suggested: ${hero[name].value} (${hero[name].working})`,
        },
      );
    const subclass = text(listOf(sheet.subclass).join(","), (given) =>
      set({ subclass: given ? given.split(",") : null }),
    );
    const canAddClass = classes.every(([name]) => name);
    const pair = (/** @type {Child[]} */ ...fields) => h("div", { class: "pair" }, fields);
    return h(
      "div",
      { class: "stack hero-form", "data-key": fresh },
      pair(
        field("name", "Name", { required: true, "data-focus": !sheet.name, ...own("name") }),
        field("species", "Species", own("species"), { among: options.species }),
      ),
      classRows,
      pair(
        field("subclass", "Subclass", subclass, {
          among: classes.flatMap(([name]) => options.classes?.[name.toLowerCase()] ?? []),
        }),
        canAddClass && button("Another class", () => setClasses([...classes, ["", 1]]), { class: "bare" }),
      ),
      h("div", { class: "scores" }, abilities),
      pair(tokens("armor", options.armor), tokens("weapons", options.weapons)),
      pair(suggested("hp"), suggested("ac")),
      edition === 2024 && tokens("masteries", options.weapons),
      pair(tokens("spells", Object.keys(options.spells ?? {})), tokens("features", options.features)),
      Boolean(hero?.to_choose.length) &&
        h("p", { class: "hint" }, `At this level a player chooses: ${hero?.to_choose.join("; ")}.`),
    );
  }

  return {
    view,
    /** Show these faults, and say whether each has a field here. @param {Fault[]} faults */
    show(faults) {
      refused = faults;
      return (
        faults.length > 0 && faults.every(({ path: [name] }) => name in LISTS || PLAIN.includes(`${name}`))
      );
    },
    /** The warnings that are shown at no field. @param {Sheet} sheet @param {readonly string[]} warnings */
    unplaced: (sheet, warnings) =>
      warnings.filter((each) => !WARNED.some((name) => isAbout(sheet, name, each))),
  };
}

/** A sheet may give a list of one as that one. @param {string | string[] | undefined} value */
function listOf(value) {
  return [value ?? []].flat();
}

/** Enter ends a pick from a list. It goes to the next field, or it would add a hero who is half made. @param {KeyboardEvent} event */
function moveOn(event) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const input = /** @type {HTMLInputElement} */ (event.target);
  const inputs = [...(input.form?.querySelectorAll("input") ?? [])];
  inputs[inputs.indexOf(input) + 1]?.focus();
}
