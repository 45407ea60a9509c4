// The party: its list, whoever is open beside it, and what waits for the GM's answer.

import { save } from "../api.js";
import { h } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { addingHeroes, heroEditor, keepingHeroes } from "./adding-heroes.js";
import { address } from "./campaign.js";
import { characterPane } from "./character.js";
import { slot } from "./lookup.js";
import { blank, button, caption, column, link, vitals } from "./parts.js";
import { proposalPane } from "./proposals.js";
import { restButtons } from "./resting.js";

/** @param {Campaign} campaign */
export function partyScreen(campaign) {
  const pane = slot();
  const mayAdd = campaign.me.role !== "spectator" && campaign.books.has(campaign.rules);

  /** @param {string} id @param {Record<string, string>} to @param {boolean} isOpen @param {Child} face */
  const choice = (id, to, isOpen, face) =>
    h("li", { "data-key": id }, h("a", { href: hrefOf(to), "aria-current": isOpen }, face));

  /** @param {Difference} difference */
  function differenceNote({ character, name, fight, then, now }) {
    const title = campaign.fights.fights.find(({ id }) => id === fight)?.title ?? fight;
    const settle = (/** @type {boolean} */ apply) =>
      campaign.pressed(() => campaign.change({ type: "settle", apply, names: [character], fight }));
    return h(
      "div",
      { class: "carrying stack", "data-key": `${character} ${fight}` },
      h("p", {}, `${title} was put right after ${name} had moved on: ${then.join(", ")}.`),
      h(
        "p",
        {},
        now.length ? `Applied now, that gives ${now.join(", ")}.` : "Applied now, that changes nothing.",
      ),
      h(
        "div",
        { class: "toolbar" },
        button(`Apply it to ${name}`, settle(true)),
        button("Let it be", settle(false)),
      ),
    );
  }

  /** @param {Character} [open] @param {Proposal} [proposal] */
  function list(open, proposal) {
    const { isGm, party, roster, proposals, differences } = campaign;
    const retired = roster.characters.filter(({ retired }) => retired);
    const members = (/** @type {Character[]} */ some) =>
      h(
        "ul",
        { class: "choices" },
        some.map((each) => choice(each.id, { party: each.id }, each === open, vitals(each))),
      );
    const offered = (/** @type {Proposal} */ each) =>
      choice(`${each.id}`, { party: "", proposal: `${each.id}` }, each === proposal, [
        h("strong", {}, `${each.sheet.name}`),
        h("small", {}, isGm ? `from ${each.seat}` : "sent"),
      ]);
    const download = campaign.pressed(() => save("party.csv", "party.csv"));
    const top = [
      h("h2", {}, "Party"),
      isGm && party.length > 0 && iconButton("save", "Save as a spreadsheet", { onclick: download }),
      mayAdd && link([icon("plus"), isGm ? "Add heroes" : "Your hero"], { party: "", add: "" }),
    ];
    const answer = !isGm && campaign.acts.findLast(({ lines }) => lines.length);
    return column(
      { name: "Party", kind: "index", top, foot: isGm && party.length > 0 && restButtons(campaign) },
      differences.map(differenceNote),
      proposals.length > 0 && [
        caption(isGm ? "Waiting for you" : "Waiting for the GM"),
        h("ul", { class: "choices waiting", "data-key": "proposals" }, proposals.map(offered)),
      ],
      members(party),
      !party.length &&
        h(
          "p",
          { class: "quiet" },
          "Heroes who are kept here carry their wounds and levels from fight to fight.",
        ),
      keepingHeroes(campaign),
      retired.length > 0 && h("details", {}, h("summary", {}, "Retired"), members(retired)),
      answer && [caption("Lately"), h("p", { class: "quiet" }, answer.lines.join("; "))],
    );
  }

  return () => {
    const asked = address();
    const { party, roster, proposals, me } = campaign;
    const named = roster.characters.find(({ id }) => id === asked.get("party"));
    const proposal = proposals.find(({ id }) => `${id}` === asked.get("proposal"));
    const isAdding = mayAdd && asked.has("add");
    const usual = party.find(({ id }) => me.plays.includes(id)) ?? party.at(0);
    const open = isAdding || proposal ? undefined : (named ?? usual);

    function detail() {
      if (isAdding) return pane("add", () => addingHeroes(campaign))();
      if (proposal) return pane(`proposal ${proposal.id}`, () => proposalPane(campaign, proposal))();
      if (!open) {
        pane("", () => {});
        const add = mayAdd && link("Add a hero", { party: "", add: "" }, "primary");
        const words =
          "Type them in or import their files. Players can also send their own, from their links.";
        return column({ name: "No heroes", kind: "detail" }, blank("No heroes yet", words, add));
      }
      const mode =
        open.sheet && campaign.books.has(open.rules) && ["edit", "copy"].find((each) => asked.has(each));
      if (mode) return pane(`${mode} ${open.id}`, () => heroEditor(campaign, open, mode === "copy"))();
      return pane(`show ${open.id}`, () => characterPane(campaign))(open);
    }

    const isOpen = isAdding || proposal || named;
    return h("div", { class: `spread ${isOpen ? "opened" : "closed"}` }, list(open, proposal), detail());
  };
}
