// Browsing the bestiary by name, type and challenge, a page at a time.

import { get } from "../api.js";
import { h } from "../common/dom.js";
import { capital, counted } from "../common/wording.js";
import { select } from "../forms/controls.js";
import { at } from "./campaign.js";
import { lookup } from "./lookup.js";
import { button, whyNot } from "./parts.js";

const PAGE = 40;

/** @param {Campaign} campaign @param {string} rules */
export function creatureBrowser(campaign, rules) {
  const wanted = { search: "", type: "", challenge: "", limit: PAGE };
  const find = lookup(
    (/** @type {typeof wanted} */ asked, /** @type {number} */ _) =>
      /** @type {Promise<Answer<"/v1/bestiary">>} */ (
        get(at("bestiary", { ...asked, rules, limit: `${asked.limit}` }))
      ),
  );
  const found = () => find({ ...wanted }, campaign.version);
  const isFiltered = () => Boolean(wanted.search || wanted.type || wanted.challenge);
  /** @param {"search" | "type" | "challenge"} name @returns {Attributes} */
  const tied = (name) => ({
    value: wanted[name],
    oninput: ({ target }) => Object.assign(wanted, { [name]: target.value, limit: PAGE }),
  });

  return {
    /** @returns {Sheet[]} */
    creatures: () => found().value?.creatures ?? [],
    isEmpty: () => !isFiltered() && !found().isStale && found().value?.total === 0,

    /** @param {(first: Sheet) => void} entered Enter in the search box takes the first that is found. */
    filters(entered) {
      const { types = [], challenges = [] } = found().value?.filters ?? {};
      /** @param {KeyboardEvent & {target: HTMLInputElement}} event */
      async function onkeydown(event) {
        if (event.key !== "Enter") return;
        event.preventDefault();
        await found().settled;
        const [first] = found().value?.creatures ?? [];
        if (first) entered(first);
        event.target.select();
      }
      /** @param {"type" | "challenge"} name @param {readonly string[]} values @param {(value: string) => string} word */
      const picker = (name, values, word) =>
        values.length > 0 &&
        select({ "aria-label": capital(name), ...tied(name) }, [
          ["", `Any ${name === "type" ? name : "CR"}`],
          ...values.map((each) => /** @type {[string, string]} */ ([each, word(each)])),
        ]);
      const text = "Search the bestiary";
      return h(
        "div",
        { class: "filters" },
        h("input", { type: "search", placeholder: text, "aria-label": text, onkeydown, ...tied("search") }),
        picker("type", types, capital),
        picker("challenge", challenges, (each) => `CR ${each}`),
      );
    },

    /** @param {(creature: Sheet, face: Child) => Child} item */
    list(item) {
      const { creatures = [], total = 0 } = found().value ?? {};
      const rest = total - creatures.length;
      const rows = creatures.map((/** @type {Sheet} */ each) => {
        const notes = [each.type, `${each.hp} HP`].filter(Boolean).join(" · ");
        const face = [
          h("span", { class: "named" }, h("strong", {}, each.name), h("small", {}, notes)),
          each.cr !== undefined && h("span", { class: "tag" }, `CR ${each.cr}`),
        ];
        return h("li", { "data-key": each.name }, item(each, face));
      });
      return [
        whyNot(found()),
        h("ul", { class: "choices", "aria-label": "Creatures" }, rows),
        rest > 0 && button(`Show more of the other ${rest}`, () => (wanted.limit *= 3), { class: "bare" }),
        h(
          "small",
          { role: "status" },
          isFiltered() &&
            !found().isStale &&
            (total ? `${counted(total, "creature")} found` : "No creature fits that."),
        ),
      ];
    },
  };
}
