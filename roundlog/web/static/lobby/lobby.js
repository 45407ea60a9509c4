// The campaign's home: its party and its fights and, for the GM, the next fight, the bestiary and the seats.

import { get } from "../api.js";
import { h } from "../common/dom.js";
import { icon, tool } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { masthead } from "../common/masthead.js";
import { capital } from "../common/wording.js";
import { endTheNight, openVerdict, verdictStrip } from "../witness/verdict.js";
import { Witness } from "../witness/witness.js";
import { bestiary } from "./bestiary.js";
import { alone } from "./doorway.js";
import { fightList, prepared } from "./fights.js";
import { watchOwnFight } from "./latest.js";
import { party } from "./party.js";
import { card } from "./parts.js";
import { seats } from "./seats.js";
import { starters } from "./starting.js";

/** @param {Seat} me @returns {Promise<View>} */
export async function lobby(me) {
  /** @type {import("./fights.js").Page} */
  const page = await get("fights");
  const heroes = await party(
    me,
    page.fights.find(({ winner }) => winner !== null),
  );
  const title = me.campaign === "main" ? "Your campaign" : capital(me.campaign.replaceAll("-", " "));
  const fights = fightList(me, page, heroes.refresh);
  if (me.role !== "gm") {
    const witness = new Witness(me);
    const strip = verdictStrip(witness);
    witness.review();
    const top = masthead(
      { title, detail: me.name },
      tool("tick", "Witnessed", { onclick: () => openVerdict(witness) }),
    );
    return {
      element: h(
        "div",
        { class: "lobby" },
        top,
        strip,
        h("main", { class: "columns" }, fights, heroes.element),
      ),
    };
  }
  const usualRules = () => heroes.rules() ?? page.fights.at(0)?.rules;
  const [start, plans, seating] = await Promise.all([starters(), prepared(), seats(me)]);
  const next = h("a", { class: "button primary" }, icon("plus"), "Next fight");
  const otherWays = h(
    "details",
    { open: !usualRules() },
    h("summary", {}, "From an example, a file or other rules"),
    start,
  );
  const offerNext = () => {
    next.hidden = !usualRules();
    next.href = hrefOf({ new: usualRules() ?? "" });
  };
  // The party's Undo takes back changes to the bestiary too, so each follows the other.
  const creatures = bestiary(usualRules, heroes.refresh);
  heroes.watchers.add(offerNext).add(seating.refresh).add(creatures.refresh);
  offerNext();
  const columns = [
    [card("Start a fight", next, plans, otherWays), heroes.element, fights],
    [creatures.element, card("Seats", null, seating.element)],
  ];
  const top = masthead({ title, detail: "GM" }, tool("moon", "End the night", { onclick: endTheNight }));
  const main = h(
    "main",
    { class: "columns" },
    columns.map((cards) => h("div", { class: "stack" }, cards)),
  );
  return { element: h("div", { class: "lobby" }, top, main) };
}

/** Where a player's link leads, until there is a fight that they are in. @param {Seat} me @returns {View} */
export function waitingRoom(me) {
  const words = h(
    "p",
    { class: "quiet" },
    "You have your seat. Your fight will appear here when the GM starts it.",
  );
  const leave = watchOwnFight(me, ({ id: fight }) => location.replace(hrefOf({ fight })));
  const home = h("a", { class: "button", href: "#fights" }, "Look at the campaign");
  return { ...alone(h("h2", {}, `Welcome, ${me.name}`), words, home), leave };
}
