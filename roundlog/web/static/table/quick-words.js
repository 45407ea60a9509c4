// The foot of the GM's order: hurt, heal or put a condition on those who are ticked, and add reinforcements.

import { h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { kept } from "../common/redraw.js";
import { capital, listed } from "../common/wording.js";
import { form, select } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { amountBox } from "./amount-box.js";
import { afterRedraw, amountIn, button, pill, pills, sendButton, toggled } from "./parts.js";
import { reinforcementsPanel } from "./reinforcements.js";
import { wordPanel } from "./words.js";

const VERBS = { hurt: "h", heal: "e", condition: "c" }; // each with its key

/** @param {import("./table.js").Table} table */
export function quickWords(table) {
  const { fight } = table;
  const refusals = outlet();
  const word = table.draft("quick word", {
    verb: "",
    who: /** @type {string[]} */ ([]),
    amount: "",
    kind: "",
    name: "",
    rounds: "",
  });
  const who = () => word.values.who.filter((id) => fight.fighter(id));
  const names = () =>
    listed(
      who().map((id) => fight.nameOf(id)),
      3,
    );

  /** @param {string} verb @param {string} name The values that the server suggests for a word's field. */
  const suggested = (verb, name) =>
    fight.words.find((each) => each.verb === verb)?.fields.find((each) => each.name === name)?.values ?? [];

  /** @param {Command} command */
  const send = (command) =>
    refusals.attempt(async () => {
      await fight.send({ ...command, fighter: who() }, {});
      word.clear();
    });

  /** @param {string} id */
  function toggle(id) {
    const { verb } = word.values;
    word.set({ verb: verb || "hurt", who: toggled(verb ? who() : [], id) });
  }

  /** After a click on anyone's HP, the amount or the condition can be typed straight away. @param {string} id */
  function pick(id) {
    toggle(id);
    afterRedraw(() =>
      /** @type {HTMLElement | null} */ (document.querySelector(".quick-words [data-focus]"))?.focus(),
    );
  }

  function amountForm() {
    const { verb, amount, kind } = word.values;
    const kinds = verb === "hurt" ? suggested("hurt", "kind") : [];
    const submit = () =>
      send({ type: verb, amount: amountIn(amount), ...(kinds.includes(kind) && { kind }) });
    const box = { "aria-label": "Amount", placeholder: "5 or 2d6", "data-focus": true };
    return form(
      { class: "amount", "data-key": verb },
      submit,
      amountBox({ ...word.field("amount"), ...box }),
      kinds.length > 0 &&
        select({ ...word.field("kind"), "aria-label": "Kind of damage" }, [
          ["", "Any kind"],
          ...kinds.map(asPair),
        ]),
      sendButton(names() ? `${capital(verb)} ${names()}` : "Tick whom", Boolean(names() && amount.trim())),
    );
  }

  function conditions() {
    const { name, rounds } = word.values;
    const lasting = rounds.trim() ? { rounds: amountIn(rounds) } : {};
    const put = (/** @type {string} */ name) => send({ type: "condition", name, ...lasting });
    const inUse = fight.status.fighters.flatMap(({ conditions }) => conditions.map((each) => each.name));
    const known = [...new Set([...suggested("condition", "name"), ...inUse])];
    const one = (/** @type {string} */ each) =>
      button(each, () => put(each), { class: "pill", "aria-disabled": !names() });
    const more = () => (table.open(wordPanel(table, "condition", who())), word.clear());
    return form(
      { class: "stack", "data-key": "condition" },
      () => put(name),
      h("p", { class: "quiet" }, names() ? `For ${names()}` : "Tick whom it is for."),
      pills("Conditions", known.map(one), pill("More…", false, more)),
      h(
        "div",
        { class: "named-condition" },
        h("input", {
          ...word.field("name"),
          placeholder: "Another",
          "aria-label": "Another condition",
          maxlength: 100,
          // Or else a typed "prone" would be taken for the keys that play a move and end a turn.
          "data-focus": !table.isPhone,
        }),
        h("input", {
          ...word.field("rounds"),
          placeholder: "Rounds",
          "aria-label": "Rounds",
          inputmode: "numeric",
        }),
        sendButton("Put on", Boolean(names() && name.trim())),
      ),
    );
  }

  function view() {
    const { verb } = word.values;
    const shut = () => (word.set({ verb: "", who: [] }), refusals.clear());
    const verbs = Object.entries(VERBS).map(([each, key]) =>
      button(capital(each), () => word.set({ verb: each }), {
        "aria-pressed": String(each === verb),
        "aria-keyshortcuts": key,
      }),
    );
    return h(
      "footer",
      { class: "quick-words" },
      kept(refusals.element),
      verb && (verb === "condition" ? conditions() : amountForm()),
      h(
        "div",
        { class: "verbs", "data-key": "verbs" },
        verbs,
        verb
          ? iconButton("cross", "Cancel", { onclick: shut, "aria-keyshortcuts": "Escape" })
          : button("+ Add", () => table.open(reinforcementsPanel(table))),
      ),
    );
  }

  const isOpen = () => fight.isGm && word.values.verb !== "";
  const has = (/** @type {string} */ id) => isOpen() && word.values.who.includes(id);
  return { view, toggle, pick, has, isOpen, changed: refusals.expire };
}

/** @param {string} value @returns {[string, string]} */
function asPair(value) {
  return [value, value];
}
