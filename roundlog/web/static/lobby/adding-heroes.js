// The ways into the party: a form, a file, or ready-made. A player's hero goes to the GM instead.

import { fightPath, get, post } from "../api.js";
import { h } from "../common/dom.js";
import { kept } from "../common/redraw.js";
import { statBlock } from "../common/stat-block.js";
import { counted } from "../common/wording.js";
import { outlet } from "../forms/outlet.js";
import { address, at, moveOn } from "./campaign.js";
import { editor } from "./editor.js";
import { readyMade, sources, wayPicker } from "./importing.js";
import { lookup, slot } from "./lookup.js";
import { button, column, link, warningList, whyNot } from "./parts.js";
import { printed } from "./printing.js";

// These are arranged on the character, or mean nothing on a hero's sheet.
const UNASKED = ["side", "count", "dice", "hidden", "secret", "auto", "origin", "cr"];
/** The side of heroes who are typed into a fight. */
export const PARTY = "party";
const AS_BYTES = "application/octet-stream";

/** @param {Campaign} campaign */
export function addingHeroes(campaign) {
  const { rules, isGm } = campaign;
  const [book, pane] = [/** @type {Rulebook} */ (campaign.books.get(rules)), slot()];
  const fromClass = campaign.game()?.has_classes;
  const title = isGm ? "Add heroes" : "Your hero";
  const ways = {
    form: fromClass ? "From a class" : "Type one in",
    file: "Import",
    ...(isGm && { ready: "Ready-made" }),
  };
  const way = () => Object.keys(ways).find((each) => each === address().get("add")) ?? "form";
  const above = () => wayPicker("party", ways, way());
  const top = () => [link("Back", { party: "" }, "bare way-up"), h("h2", {}, title), above()];

  /** The GM stays on the form, for the next hero. @param {Sheet[]} fighters */
  async function keep(fighters) {
    const { entry } = await campaign.send(at(isGm ? "party" : "proposals", { rules }), { fighters });
    if (!isGm) moveOn({ party: "", proposal: `${entry}` });
  }

  function make() {
    if (way() === "file") return importing(campaign, top);
    if (way() === "ready")
      return readyMade(campaign, book.heroes, top, (chosen) =>
        keep(chosen).then(() => moveOn({ party: "" })),
      );
    return editor(campaign, {
      key: "new hero",
      title,
      book,
      base: {},
      unasked: [...UNASKED, ...Object.keys(book.description.party_defaults)],
      fromClass,
      back: { party: "" },
      verb: ({ name }) => (isGm ? `Add ${name ?? "to the party"}` : "Send to the GM"),
      keep: (sheet) => keep([sheet]),
      above,
    });
  }

  return () => pane(way(), make)();
}

/** While there is no party, a button that makes one of the last fight's heroes. @param {Campaign} campaign */
export function keepingHeroes(campaign) {
  const { isGm, roster, fights } = campaign;
  const last = isGm && !roster.characters.length && fights.fights.find(({ phase }) => phase === "ended");
  if (!last) return null;

  const keep = async () => {
    /** @type {{ fighters: Fighter[] }} */
    const { fighters } = await get(fightPath(last.id));
    // A fight file may call the heroes' side something else.
    const side = fighters.some(({ side }) => side === PARTY) ? PARTY : (last.winner ?? fighters[0]?.side);
    await campaign.change({ type: "adopt", fight: last.id, side });
  };
  return button(`Keep the heroes of “${last.title}”`, campaign.pressed(keep));
}

/** @param {Campaign} campaign @param {Character} character @param {boolean} isCopy */
export function heroEditor(campaign, { id, name, rules, sheet: held }, isCopy) {
  /** @type {Sheet} */
  const { origin, ...sheet } = held ?? {};

  /** @param {Sheet} edited */
  async function keep(edited) {
    if (!campaign.isGm) {
      const { entry } = await campaign.send(at("proposals", { rules }), {
        fighters: [{ ...edited, origin }],
      });
      return moveOn({ party: "", proposal: `${entry}` });
    }
    if (isCopy) {
      await campaign.send(at("party", { rules }), { fighters: [edited] });
      return moveOn({ party: campaign.party.at(-1)?.id ?? id });
    }
    await printed(rules, edited); // so that a faulty sheet renames nobody
    const called = campaign.roster.characters.find((each) => each.id === id)?.name;
    const to = edited.name?.trim();
    if (to !== called) await campaign.change({ type: "rename", name: id, to });
    if (JSON.stringify({ ...edited, name }) !== JSON.stringify(sheet))
      await campaign.send(at("party", { rules, update: "true" }), { fighters: [{ ...edited, origin }] });
    moveOn({ party: id });
  }

  return editor(campaign, {
    key: `${isCopy ? "copy" : "edit"} hero ${id}`,
    title: isCopy ? `A copy of ${name}` : `Edit ${name}`,
    book: /** @type {Rulebook} */ (campaign.books.get(rules)),
    base: isCopy ? { ...sheet, name: `${name}’s twin` } : sheet,
    unasked: UNASKED,
    fromClass: campaign.game(rules)?.has_classes && Boolean(sheet.class ?? sheet.classes),
    back: { party: id },
    verb: (edited) =>
      !campaign.isGm ? "Send to the GM" : isCopy ? `Add ${edited.name ?? "the copy"}` : "Save",
    keep,
  });
}

/** Files of heroes, each shown as it was read before anything is kept. @param {Campaign} campaign @param {() => Child} top */
function importing(campaign, top) {
  const { rules, isGm } = campaign;
  const refusals = outlet();
  const help = campaign.game()?.has_classes
    ? "A Foundry actor’s export, a D&D Beyond character’s JSON, a spreadsheet, or TOML."
    : "A spreadsheet with a row for each hero, or TOML or JSON.";
  const given = sources("heroes", help, isGm);

  /** @param {import("./importing.js").Source} source */
  async function read({ name, body }) {
    /** @type {Answer<"/v1/party/preview", "post">} */
    const { heroes, warnings } = await post(at("party/preview", { rules, name }), body, {
      headers: { "Content-Type": AS_BYTES },
    });
    const blocks = await Promise.all(heroes.map(({ sheet }) => printed(rules, sheet)));
    return { warnings, heroes: heroes.map((hero, n) => ({ ...hero, block: blocks[n].block })) };
  }
  const reading = lookup(
    (/** @type {string[]} */ _, /** @type {number} */ __) => Promise.all(given.all().map(read)),
    300,
  );

  /** Only a file that was shown as an update may replace a sheet. @param {Awaited<ReturnType<typeof read>>[]} files */
  async function keep(files) {
    const lines = [];
    for (const [n, source] of given.all().entries()) {
      const update = `${files[n].heroes.some(({ updates }) => updates)}`;
      const path = isGm
        ? at("party", { rules, name: source.name, update })
        : at("proposals", { rules, name: source.name });
      lines.push(...(await campaign.send(path, source.body, { type: AS_BYTES })).lines);
      given.drop(source);
    }
    campaign.notice = { lines, warnings: [] };
    moveOn({ party: "" });
  }

  /** @param {Awaited<ReturnType<typeof read>>["heroes"][number]} hero */
  function shown({ block, updates, changes }) {
    const known = campaign.roster.characters.find(({ id }) => id === updates);
    const effect = changes.length ? `It changes: ${changes.join(", ")}.` : "It changes nothing.";
    const under =
      known &&
      h(
        "p",
        { class: "callout" },
        `This updates ${known.name}, who keeps their wounds and history. ${effect}`,
      );
    return statBlock(block, { under });
  }

  return () => {
    const found = reading(
      given.all().map(({ key }) => key),
      campaign.version,
    );
    const files = found.refusal ? [] : (found.value ?? []);
    const heroes = files.flatMap((each) => each.heroes);
    const verb = heroes.every(({ updates }) => updates)
      ? "Update"
      : heroes.some(({ updates }) => updates)
        ? "Add and update"
        : "Add";
    const whom = heroes.length > 1 ? counted(heroes.length, "hero", "heroes") : heroes.at(0)?.block.name;
    const text = !isGm ? "Send to the GM" : heroes.length ? `${verb} ${whom}` : "Add to the party";
    const foot = [
      kept(refusals.element),
      button(text, () => refusals.attempt(() => keep(files)), {
        class: "primary",
        disabled: found.isStale || !heroes.length,
      }),
    ];
    return column(
      { name: "Import", kind: "detail", top: top(), foot },
      given.view(),
      whyNot(found),
      given.all().length > 0 &&
        !found.refusal &&
        h(
          "p",
          { class: "quiet", role: "status" },
          found.isStale ? "Reading…" : "This is what was read. Nothing is kept yet.",
        ),
      h(
        "div",
        { class: "read-sheets" },
        files.map(({ heroes, warnings }) =>
          h("div", { class: "stack" }, warningList(warnings), heroes.map(shown)),
        ),
      ),
    );
  };
}
