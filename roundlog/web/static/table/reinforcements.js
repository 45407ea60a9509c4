// Bringing someone in: from the bestiary or the party, as a copy of a fighter, or by a new sheet.

import { h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { kept } from "../common/redraw.js";
import { select } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { isRare, sheetsForm } from "../forms/sheets.js";
import { button, framed, pill, sendButton } from "./parts.js";

const MOST_LISTED = 30;
const NEW = "new";

/** @typedef {{key: string, name: string, note: string, command: Command, isOne?: boolean}} Recruit */

/** @param {import("./table.js").Table} table @returns {import("./table.js").Panel} */
export function reinforcementsPanel(table) {
  const { fight } = table;
  const [refusals, opened] = [outlet(), `${Date.now()}`];
  const draft = table.draft("reinforcements", {
    search: "",
    key: "",
    count: 1,
    hidden: false,
    side: "",
    sheet: { side: fight.status.fighters.findLast(({ id }) => !fight.playerOf(id))?.side },
  });
  /** @type {ReturnType<typeof fieldsOf> | undefined} */
  let sheetForm;
  /** @type {Record<string, any>[]} The latest answer, which stays in sight while the next is fetched. */
  let creatures = [];

  /** @returns {[string, Recruit[]][]} */
  function recruits() {
    const { rules, fighters } = fight.status;
    const search = draft.values.search.trim();
    const query = new URLSearchParams({ rules, search, limit: `${MOST_LISTED}` });
    creatures = fight.fetched(`bestiary?${query}`, opened)?.creatures ?? creatures;
    /** @type {Character[]} */
    const party = fight.fetched("party", opened)?.characters ?? [];
    const isFound = (/** @type {{name: string}} */ { name }) =>
      name.toLowerCase().includes(search.toLowerCase());
    const joining = (/** @type {string} */ name) => ({ name, command: { type: "join", file: name } });
    return [
      [
        "From the bestiary",
        creatures.map(({ name, hp }) => ({
          ...joining(name),
          key: `creature ${name}`,
          note: hp ? `${hp} HP` : "",
        })),
      ],
      [
        "From the party",
        party
          .filter((each) => each.rules === rules && !each.retired && !fight.fighter(each.id) && isFound(each))
          .map(({ name, hp }) => ({
            ...joining(name),
            key: `character ${name}`,
            note: `${hp} HP`,
            isOne: true,
          })),
      ],
      [
        "A copy of",
        fighters
          .filter(
            (each) => !fight.playerOf(each.id) && !party.some(({ id }) => id === each.id) && isFound(each),
          )
          .filter((each, n, all) => all.findIndex(({ sheet }) => sheet === each.sheet) === n)
          .slice(0, MOST_LISTED)
          .map(({ id, name, max_hp }) => ({
            key: `copy ${id}`,
            name,
            note: `${max_hp} HP`,
            command: { type: "copy", fighter: id },
          })),
      ],
    ];
  }

  function newSheet() {
    const file = /** @type {Schema | undefined} */ (fight.rulebook?.schema);
    const shape = file && sheetsForm(file.properties?.fighters ?? {}).items;
    sheetForm ??= shape && fieldsOf(shape, { value: draft.values.sheet, tucked: isRare });
    const oninput = () => draft.set({ sheet: Object(sheetForm?.read()) });
    return sheetForm && h("div", { oninput, onclick: oninput }, kept(sheetForm.element));
  }

  /** @param {Command} command */
  const send = (command) =>
    refusals.attempt(async () => {
      await fight.send(command, {});
      draft.clear();
      table.close();
    });

  /** @param {Recruit} [recruit] */
  function particulars(recruit) {
    const { count, hidden } = draft.values;
    const sides = [...new Set(fight.status.fighters.map(({ side }) => side))];
    return [
      !recruit?.isOne &&
        h(
          "div",
          { class: "stepper", role: "group", "aria-label": "How many" },
          iconButton("minus", "One fewer", { onclick: () => draft.set({ count: Math.max(1, count - 1) }) }),
          h("output", {}, count),
          iconButton("plus", "One more", { onclick: () => draft.set({ count: count + 1 }) }),
        ),
      pill("Hidden", hidden, () => draft.set({ hidden: !hidden })),
      recruit?.command.type === "join" &&
        select({ ...draft.field("side"), "aria-label": "Side" }, [
          ["", "Usual side"],
          ...sides.map((side) => /** @type {[string, string]} */ ([side, side])),
        ]),
    ];
  }

  function view() {
    const { key, count, hidden, side, sheet } = draft.values;
    const title = "Add to the fight";
    if (key === NEW) {
      const foot = [
        kept(refusals.element),
        button("From a list", () => draft.set({ key: "" })),
        sendButton("Add them", true),
      ];
      return framed(
        table,
        { title, foot, submit: () => send({ type: "join", fighters: [sheet] }) },
        newSheet(),
      );
    }
    const groups = recruits();
    const recruit = groups.flatMap(([, each]) => each).find((each) => each.key === key);
    const many = recruit?.isOne || count === 1 ? undefined : count;
    const submit = () =>
      recruit &&
      send({ ...recruit.command, count: many, hidden, ...(recruit.command.type === "join" && { side }) });
    const call = recruit ? `Add ${many ? `${many} × ` : ""}${recruit.name}` : "Add";
    const row = (/** @type {Recruit} */ each) =>
      button(
        [h("b", {}, each.name), h("small", { class: "price" }, each.note)],
        () => draft.set({ key: each.key }),
        {
          class: "move",
          "data-key": each.key,
          "aria-pressed": String(each === recruit),
        },
      );
    return framed(
      table,
      {
        title,
        submit,
        foot: [kept(refusals.element), particulars(recruit), sendButton(call, Boolean(recruit))],
      },
      h(
        "div",
        { class: "copyable" },
        h("input", {
          ...draft.field("search"),
          type: "search",
          maxlength: 100,
          placeholder: "Search",
          "aria-label": "Search",
        }),
        button("Someone new…", () => draft.set({ key: NEW })),
      ),
      groups.map(
        ([name, each]) =>
          each.length > 0 &&
          h("div", { class: "moves", "data-key": name }, h("h3", { class: "caption" }, name), each.map(row)),
      ),
    );
  }

  return { key: "reinforcements", view };
}
