// The GM's creatures: browsing them, and reading, editing, copying or removing the one that is open.

import { get } from "../api.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { goTo, hrefOf } from "../common/links.js";
import { listed } from "../common/wording.js";
import { UNASKED, addingCreatures, emptyBestiary } from "./adding-creatures.js";
import { creatureBrowser } from "./browser.js";
import { address, at, moveOn } from "./campaign.js";
import { editor } from "./editor.js";
import { lookup, slot } from "./lookup.js";
import { ask, button, column, link, wayUp, whyNot } from "./parts.js";
import { printer } from "./printing.js";

/** @typedef {{rules: string, sheet: Sheet, needed_by: string[]}} Creature */

/** @param {Campaign} campaign */
export function bestiaryScreen(campaign) {
  const { rules } = campaign;
  const book = campaign.books.get(rules);
  let confirmedFor = ""; // the address at which the open creature was last known to be up to date
  const [browser, pane, print] = [creatureBrowser(campaign, rules), slot(), printer(campaign)];
  /** @param {unknown} name @param {Record<string, string>} [query] */
  const path = (name, query) => at(`bestiary/${encodeURIComponent(`${name}`)}`, { rules, ...query });
  const find = lookup(
    (/** @type {string} */ name, /** @type {number} */ _) =>
      /** @type {Promise<Creature>} */ (get(path(name))),
  );

  /** @param {Creature} creature @param {string} loss */
  function need({ sheet, needed_by }, loss) {
    const titles = needed_by.map((id) => campaign.plans.find((each) => each.id === id)?.file.title ?? id);
    const words = `${sheet.name} is needed by ${listed(titles)}, which you have kept for later. ${loss}`;
    return titles.length > 0 && h("p", { class: "carrying" }, words);
  }

  /** @param {Creature} creature */
  function remove(creature) {
    const { name } = creature.sheet;
    ask(
      `Remove ${name}?`,
      `Remove ${name}`,
      () => campaign.send(path(name), {}, { method: "DELETE" }).then(() => moveOn({ bestiary: "" })),
      need(creature, "That cannot start without it."),
      h("p", {}, "Fights that it was in stay as they are, and Undo can bring it back."),
    );
  }

  /** @param {Creature} creature @param {boolean} isCopy @param {Rulebook} book */
  function editing(creature, isCopy, book) {
    const { sheet } = creature;
    const name = `${sheet.name}`;
    /** @param {Sheet} edited */
    async function keep(edited) {
      if (isCopy) await campaign.send(at("bestiary", { rules }), { fighters: [edited] });
      else if (JSON.stringify(edited) !== JSON.stringify(sheet))
        await campaign.send(path(name, { whole: "true" }), edited, { method: "PATCH" });
      moveOn({ bestiary: `${edited.name}` });
    }
    return editor(campaign, {
      key: `${isCopy ? "copy" : "edit"} creature ${name}`,
      title: isCopy ? `A variant of ${name}` : `Edit ${name}`,
      book,
      base: isCopy ? { ...sheet, name: `${name} variant` } : sheet,
      unasked: UNASKED,
      back: { bestiary: name },
      verb: (edited) => (isCopy ? `Add ${edited.name ?? "the variant"}` : "Save"),
      keep,
      above: () => !isCopy && need(creature, "If you rename it, you must pick it again there."),
    });
  }

  /** @param {string | undefined} name */
  function detail(name) {
    const asked = address();
    if (book && asked.has("add")) return pane("add", () => addingCreatures(campaign, book))();
    if (!name) {
      pane("", () => {});
      return column(
        { name: "No creature", kind: "detail" },
        browser.isEmpty() && emptyBestiary(campaign, rules),
      );
    }
    const found = find(name, campaign.version);
    const creature = found.refusal?.code === "no_answer" || !found.refusal ? found.value : undefined;
    const called = `${creature?.sheet.name}`;
    const mode = ["edit", "copy"].find((each) => asked.has(each));
    // A form that opened on an old sheet would be made again under the GM's fingers once the new one came.
    if (!found.isStale) confirmedFor = location.hash;
    if (book && creature && mode && called === name && confirmedFor === location.hash)
      return pane(`${mode} ${name} ${JSON.stringify(creature.sheet)}`, () =>
        editing(creature, mode === "copy", book),
      )();
    pane("", () => {});
    const beside =
      creature &&
      h(
        "div",
        { class: "toolbar" },
        link("Edit", { bestiary: called, edit: "" }),
        link("Copy", { bestiary: called, copy: "" }),
        button("Remove…", () => remove(creature), { class: "bare" }),
      );
    return column(
      { name, kind: "detail" },
      wayUp("Bestiary", { bestiary: "" }),
      whyNot(found),
      h("div", { class: "measure" }, creature && print(rules, creature.sheet, { beside })),
    );
  }

  return () => {
    const [named, isAdding] = [address().get("bestiary"), address().has("add")];
    const open = isAdding ? undefined : named || browser.creatures().at(0)?.name;
    const top = [
      h("h2", {}, "Bestiary"),
      link([icon("plus"), "Add creatures"], { bestiary: "", add: "" }),
      !browser.isEmpty() && browser.filters(({ name }) => goTo({ bestiary: `${name}` })),
    ];
    const list = browser.list(({ name }, face) =>
      h("a", { href: hrefOf({ bestiary: `${name}` }), "aria-current": name === open }, face),
    );
    return h(
      "div",
      { class: `spread ${named || isAdding || browser.isEmpty() ? "opened" : "closed"}` },
      column({ name: "Bestiary", kind: "index", top }, list),
      detail(open),
    );
  };
}
