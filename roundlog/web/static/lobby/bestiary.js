// The GM's creatures: searching them, adding more, and striking one out.

import { get } from "../api.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { sheetTable } from "../common/sheet.js";
import { counted } from "../common/wording.js";
import { addSheets } from "./adding.js";
import { action, ask, card, row } from "./parts.js";

const SHOWN = 6;

/** @param {() => string | undefined} usualRules @param {() => Promise<unknown>} changed */
export function bestiary(usualRules, changed) {
  const refresh = () => Promise.all([search.refresh(), changed()]);
  const search = creatureSearch({}, ({ name }, rules) => {
    const strike = () =>
      get(`bestiary/${encodeURIComponent(`${name}`)}?${new URLSearchParams({ rules })}`, {
        method: "DELETE",
      }).then(refresh);
    const onclick = () =>
      ask(`Remove ${name}?`, "Remove it", strike, h("p", {}, "Fights that it was in stay as they are."));
    return iconButton("cross", `Remove ${name}`, { onclick });
  });
  const add = () => addSheets("bestiary", usualRules(), refresh);
  return { element: card("Bestiary", action("Add creatures", add), search.element), refresh: search.refresh };
}

/** @param {{rules?: string}} among @param {(creature: Sheet, rules: string) => HTMLElement} tool Enter presses the first one found. */
export function creatureSearch(among, tool) {
  const [list, note, refusals] = [
    h("ul", { class: "listing", "aria-label": "Creatures" }),
    h("small", { role: "status" }),
    outlet(),
  ];
  const system = h("select", { "aria-label": "Rules", hidden: true, oninput: () => refresh() });
  let found = Promise.resolve();
  const box = h("input", {
    type: "search",
    placeholder: "Search the bestiary",
    "aria-label": "Search the bestiary",
    oninput: (event) => (event.stopPropagation(), refresh()),
    onkeydown: (event) => event.key === "Enter" && among.rules && found.then(takeFirst),
  });

  function takeFirst() {
    /** @type {HTMLElement | null} */ (list.querySelector("li > button"))?.click();
    box.select();
  }

  /** @returns {Promise<void>} */
  async function look() {
    const search = box.value.trim();
    const rules = among.rules ?? system.value;
    const query = new URLSearchParams({ ...(rules && { rules }), search, limit: `${SHOWN}` });
    /** @type {{creatures: Sheet[], total: number, systems: string[]}} */
    const { creatures, total, systems } = await get(`bestiary?${query}`);
    if (search !== box.value.trim()) return;
    if (!among.rules) {
      fill(
        system,
        systems.map((name) => h("option", { selected: name === rules }, name)),
      );
      system.hidden = systems.length < 2;
      if (system.value !== rules) return look();
    }
    const line = (/** @type {Sheet} */ each) =>
      row(
        action(`${each.name}`, () => openSheet(each), { class: "title" }),
        `${each.hp} HP${each.cr ? ` · CR ${each.cr}` : ""}`,
        tool(each, rules),
      );
    fill(list, creatures.map(line));
    box.hidden = !total && !search;
    note.textContent = total
      ? total > SHOWN
        ? `And ${counted(total - SHOWN, "other")}: search to narrow them down.`
        : ""
      : search
        ? "No creature has that in its name."
        : "Keep your monsters here, from a spreadsheet, a file or a pasted stat block.";
  }

  const refresh = () => (found = look().then(refusals.clear, refusals.explain));
  refresh();
  return { element: [system, box, list, note, refusals.element], refresh };
}

/** @param {Sheet} sheet */
function openSheet({ name, ...sheet }) {
  openDialog(`${name}`, sheetTable(sheet));
}
