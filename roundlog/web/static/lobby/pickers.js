// Choosing who fights: heroes by ticking them, and foes by searching the bestiary.

import { chip } from "../forms/controls.js";
import { arrange, h } from "../common/dom.js";
import { healthOf } from "../common/fighters.js";
import { icon, iconButton } from "../common/icons.js";
import { creatureSearch } from "./bestiary.js";
import { row } from "./parts.js";

const MANNERS = { hidden: "Hidden", secret: "Secret numbers", auto: "Plays itself" };

/** @param {Character[]} party @param {string[] | true} [chosen] True is everyone who can. */
export function heroPicker(party, chosen = []) {
  const boxes = party.map(({ id, busy, status }) => {
    const checked = chosen === true ? !busy && status !== "dead" : chosen.includes(id);
    return h("input", { type: "checkbox", value: id, checked });
  });
  const rows = party.map((hero, n) => {
    const notes = [
      `${healthOf(hero)} HP`,
      hero.status !== "up" && hero.status,
      ...hero.conditions,
      hero.busy && "in an unfinished fight",
    ];
    const words = h("div", {}, h("strong", {}, hero.name), h("small", {}, notes.filter(Boolean).join(" · ")));
    return h("li", {}, h("label", { class: "ticking" }, boxes[n], words));
  });
  return {
    element: h("ul", { class: "listing" }, rows),
    read: () => boxes.filter((box) => box.checked).map((box) => box.value),
  };
}

/** @param {string} rules @param {Sheet[]} chosen */
export function foePicker(rules, chosen) {
  const list = h("ul", { class: "listing chosen", "aria-label": "Chosen foes" });
  /** @type {Map<string, ReturnType<typeof foeRow>>} */
  const foes = new Map();

  /** @param {Sheet} sheet */
  function add(sheet) {
    const name = `${sheet.from}`;
    foes.get(name)?.count.stepUp();
    if (!foes.has(name))
      foes.set(
        name,
        foeRow(sheet, () => (foes.delete(name), redraw())),
      );
    redraw();
  }

  function redraw() {
    arrange(
      list,
      [...foes.values()].map(({ element }) => element),
    );
    list.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const search = creatureSearch({ rules }, ({ name, hidden, secret, auto }) => {
    const onclick = () => add({ from: name, side: "foes", hidden, secret, auto });
    return h("button", { type: "button", "aria-label": `Add ${name}`, onclick }, icon("plus"), "Add");
  });
  chosen.forEach(add);
  return { element: [list, search.element], read: () => [...foes.values()].map(({ read }) => read()) };
}

/** @param {Sheet} sheet @param {() => void} remove */
function foeRow(sheet, remove) {
  const name = `${sheet.from}`;
  const count = h("input", {
    type: "number",
    min: 1,
    required: true,
    value: Number(sheet.count ?? 1),
    "aria-label": `How many of ${name}`,
  });
  const fewer = () => {
    if (!(count.valueAsNumber > 1)) return remove();
    count.stepDown();
    count.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const chips = Object.entries(MANNERS).map(([name, text]) =>
    chip({ type: "checkbox", name, checked: Boolean(sheet[name]) }, text),
  );
  const element = row(
    name,
    null,
    iconButton("minus", `One fewer of ${name}`, { onclick: fewer }),
    count,
    h("fieldset", { class: "chips", "aria-label": name }, chips),
  );
  const read = () => {
    /** @type {Sheet} */
    const made = { ...sheet, count: count.valueAsNumber > 1 ? count.valueAsNumber : undefined };
    for (const box of element.querySelectorAll("input[name]")) {
      const { name, checked } = /** @type {HTMLInputElement} */ (box);
      // Unticking must overrule the bestiary, and leaving it out would not.
      Object.assign(made, { [name]: checked || (sheet[name] === undefined ? undefined : false) });
    }
    return made;
  };
  return { element, count, read };
}
