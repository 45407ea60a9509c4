// A new campaign's first steps, and the first of them: choosing the game.

import { postOnce } from "../api.js";
import { cause } from "../common/advice.js";
import { h } from "../common/dom.js";
import { goTo, hrefOf } from "../common/links.js";
import { capital } from "../common/wording.js";
import { at } from "./campaign.js";
import { lookup } from "./lookup.js";
import { button, column, link, whyNot } from "./parts.js";

/** The way to a first fight, until there is one. @param {Campaign} campaign @param {string} here */
export function firstSteps(campaign, here) {
  if (!campaign.isNew) return null;
  const { rules, party } = campaign;
  /** @type {[string, string, Record<string, string>, boolean][]} */
  const steps = [
    ["game", "The game", { game: "" }, Boolean(rules)],
    ["party", "The party", { party: "" }, party.length > 0],
    ["new", "The foes", { new: rules }, false],
  ];
  const items = steps.map(([name, text, to, isDone], n) =>
    h(
      "a",
      { href: (rules || !n) && hrefOf(to), "aria-current": name === here && "step" },
      h("i", { class: isDone && "done" }, isDone ? "✓" : n + 1),
      text,
    ),
  );
  const onward = party.length ? "Next: the foes" : "Skip to the foes";
  return h(
    "nav",
    { class: "first-steps", "aria-label": "Your first fight" },
    items,
    here === "party" && link(onward, { new: rules }, party.length ? "primary" : ""),
  );
}

/** @param {Campaign} campaign */
export function gameScreen(campaign) {
  const bookOf = lookup(async (/** @type {string} */ name) => (name ? campaign.book(name) : null));
  let picked = "";

  /** @param {string} rules @param {unknown} [edition] */
  async function settle(rules, edition) {
    await campaign.choose(rules);
    if (edition && edition !== campaign.houseRules.edition)
      await campaign.send(at("house-rules", { rules }), { options: { edition } }, { method: "PATCH" });
    const { party, isGm } = campaign;
    // Where the table settles the blows, a hero is a name and HP, which the fight's own form takes.
    const needsParty = !party.length && campaign.game(rules)?.has_tactics;
    goTo(needsParty || !isGm ? { party: "", add: "" } : { new: rules });
  }

  /** @param {string} rules */
  async function pick(rules) {
    picked = rules;
    const asks = editionsOf(await campaign.book(rules)).length > 1 && campaign.isGm;
    if (!asks) await settle(rules);
  }

  /** @param {string} rules */
  async function playExample(rules) {
    goTo({ fight: (await postOnce("fights", (await campaign.book(rules)).example)).fight });
  }

  /** @param {Game} game */
  function offer({ name, title, summary, fault }) {
    const book = bookOf(picked).value;
    const editions =
      picked === name && book?.description.name === name && campaign.isGm ? editionsOf(book) : [];
    const choose = button(
      "Choose",
      campaign.pressed(() => pick(name)),
      { "aria-label": `Choose ${title}` },
    );
    const example = button(
      "Play its example",
      campaign.pressed(() => playExample(name)),
      {
        class: "bare",
        "aria-label": `Play the example of ${title}`,
      },
    );
    const edition = (/** @type {string | number} */ year, /** @type {number} */ n) =>
      button(
        `${year} rules`,
        campaign.pressed(() => settle(name, year)),
        { class: "primary", "data-focus": !n, "data-key": year },
      );
    return h(
      "li",
      { class: name === (picked || campaign.rules) && "picked", "data-key": name },
      h("h3", {}, title),
      h("p", {}, capital(cause(fault ?? summary.replace(`${title}: `, "")))),
      editions.length > 1
        ? h("div", { class: "toolbar" }, h("b", {}, "Which edition?"), editions.map(edition))
        : !fault && h("div", { class: "toolbar" }, choose, campaign.isGm && example),
    );
  }

  // Those with most to offer come first: one whose heroes come from a class, and then one that fits any game.
  const rank = (/** @type {Game} */ { has_classes, has_tactics }) => (has_classes ? 0 : has_tactics ? 2 : 1);
  return () =>
    column(
      { name: "The game", kind: "plain-column" },
      h("h2", { class: "lead" }, "Which game are you playing?"),
      whyNot(bookOf(picked)),
      h(
        "ul",
        { class: "games" },
        campaign.games.toSorted((one, other) => rank(one) - rank(other)).map(offer),
      ),
    );
}

/** @param {Rulebook} book */
function editionsOf({ schema }) {
  return schema.properties?.options.properties?.edition?.enum ?? [];
}
