// The live table: the order, the turn and the story, side by side on a laptop and as tabs on a phone.

import { fightPath, get } from "../api.js";
import { announcer, h } from "../common/dom.js";
import { draft } from "../common/drafts.js";
import { icon } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { kept, live, redraw } from "../common/redraw.js";
import { Sides } from "../common/sides.js";
import { reconnected } from "../forms/outlet.js";
import { watchOwnFight } from "../lobby/latest.js";
import { verdictStrip } from "../witness/verdict.js";
import { catchBack } from "./going-back.js";
import { listenForKeys } from "./keys.js";
import { LiveFight } from "./live-fight.js";
import { morePanel } from "./more.js";
import { nudger } from "./nudge.js";
import { orderPane } from "./order.js";
import { heroPicker, sheetView } from "./sheet.js";
import { storyPane } from "./story.js";
import { phoneBar, topBar } from "./top-bar.js";
import { turnPane } from "./turn.js";

const MOST_BLOWS_SPOKEN = 10;
const PHONE = matchMedia("(max-width: 899px)");
PHONE.onchange = redraw;

/**
 * @typedef {"Turn" | "Order" | "Story" | "Sheet"} Tab
 * @typedef {{key: string, view: () => Child, blow?: string, fighter?: string}} Panel
 * Something shown in place of the turn, with the blow or the fighter that it is about.
 */

/** What every part of the page shares: the fight, and what is being looked at. */
export class Table {
  /** @type {Panel | null} */
  panel = null;
  /** @type {Tab} */
  tab = "Turn";
  /** Which of their fighters a player has turned to, if they have several. */
  heroId = "";
  sides = new Sides();
  voice = announcer();
  /** @type {Map<string, any>} */
  #drafts = new Map();

  /** @param {LiveFight} fight */
  constructor(fight) {
    this.fight = fight;
    for (const { side } of fight.status.fighters) this.sides.tint(side);
  }

  get isPhone() {
    return PHONE.matches;
  }

  /** The open prompts that this seat is expected to answer. A GM can answer the players' too. */
  get ownPrompts() {
    return this.fight.status.prompts.filter(({ fighter }) => !this.fight.playerOf(fighter));
  }

  /** The fighters whom a player plays. */
  get heroes() {
    const { status, me, isGm } = this.fight;
    return isGm ? [] : status.fighters.filter(({ id }) => me.plays.includes(id));
  }

  /** The fighter whose name and health head a player's phone. */
  get hero() {
    const { fight, heroes } = this;
    if (fight.isGm) return undefined;
    const asked = fight.fighter(fight.status.prompts.at(0)?.fighter);
    return asked ?? heroes.find(({ id }) => id === this.heroId) ?? heroes.at(0);
  }

  /** @param {Panel} panel */
  open(panel) {
    this.panel = panel;
  }

  close() {
    this.panel = null;
  }

  /** @template {Record<string, any>} Values @param {string} name @param {Values} blank
   * @returns {import("../common/drafts.js").Draft<Values>} */
  draft(name, blank) {
    if (!this.#drafts.has(name)) this.#drafts.set(name, draft(`${this.fight.status.fight} ${name}`, blank));
    return this.#drafts.get(name);
  }
}

/** @param {string} id @param {Seat} me @returns {Promise<View>} */
export async function table(id, me) {
  const fight = new LiveFight(await get(fightPath(id)), me);
  await fight.readSeats();
  const table = new Table(fight);
  const [order, turn, story] = [orderPane(table), turnPane(table), storyPane(table)];
  const [top, verdict] = [topBar(table), fight.witness && verdictStrip(fight.witness, id)];
  /** @type {Listing | undefined} */
  let otherFight;

  /** @param {Tab} tab @param {string} name @param {Child} content */
  function pane(tab, name, content) {
    const isAway = table.isPhone ? table.panel || table.tab !== tab : tab === "Turn" && table.panel;
    const attributes = { class: `pane ${tab.toLowerCase()}-pane`, inert: Boolean(isAway), tabindex: -1 };
    return h("section", { ...attributes, "data-key": tab, "aria-label": name }, content);
  }

  function view() {
    const { status, me, connected } = fight;
    const { panel, hero, isPhone } = table;
    const isAsked = me.role === "player" && status.prompts.length > 0;
    document.title = `${isAsked ? "Your move · " : ""}${status.title} · roundlog`;
    return h(
      "div",
      { class: isPhone ? "table phone" : "table laptop" },
      isPhone ? phoneBar(table) : top.view(),
      h(
        "div",
        { class: "banner", role: "status" },
        connected === false && h("p", {}, "Reconnecting…"),
        otherFight &&
          h(
            "a",
            { href: hrefOf({ fight: otherFight.id }) },
            `Another fight is on: ${otherFight.title}`,
            icon("on"),
          ),
      ),
      verdict && kept(verdict),
      h(
        "main",
        { tabindex: -1 },
        pane("Order", "Order", order.view()),
        pane("Turn", "Turn", turn.view()),
        panel && h("section", { class: "pane panel", "data-key": panel.key, tabindex: -1 }, panel.view()),
        pane("Story", "Story", story.view()),
        isPhone &&
          hero &&
          pane("Sheet", "Sheet", h("div", { class: "body" }, heroPicker(table), sheetView(table, hero))),
      ),
      isPhone && tabs(table),
      kept(table.voice.element),
    );
  }

  const element = live(view);
  const nudge = nudger(element);
  let wasAsked = true;

  const stopStream = fight.follow((news) => {
    if (fight.connected) reconnected();
    const spoken = news.slice(-MOST_BLOWS_SPOKEN).map(({ text }) => text);
    if (spoken.length) table.voice.say(spoken.join(". "));
    const isAsked = table.ownPrompts.length > 0;
    if (isAsked && !wasAsked && fight.me.role === "player") {
      table.tab = "Turn";
      nudge();
    }
    wasAsked = isAsked;
    for (const part of [order, turn, top]) part.changed();
  });
  const stopWatching = watchOwnFight(me, (latest) => {
    otherFight = latest.id === id || latest.phase === "ended" ? undefined : latest;
    redraw();
  });
  const stopKeys = listenForKeys(element);
  const stopCatching = catchBack(() => {
    /** @type {HTMLElement | null} */
    const back = element.querySelector(".pane:not([inert]) .back");
    if (back) return () => back.click();
    return table.isPhone && table.tab !== "Turn" ? () => ((table.tab = "Turn"), redraw()) : undefined;
  });
  return { element, leave: () => (stopStream(), stopWatching(), stopKeys(), stopCatching()) };
}

/** @param {Table} table */
function tabs(table) {
  const { fight, hero, panel } = table;
  const waits = { Turn: table.ownPrompts.length, Story: fight.isGm && fight.story.requests?.length };
  /** @param {Tab} tab */
  const button = (tab) => {
    const isCurrent = table.tab === tab && !panel;
    const onclick = () => (table.close(), (table.tab = tab));
    const isWaiting = !isCurrent && Reflect.get(waits, tab);
    return h(
      "button",
      { type: "button", "aria-current": isCurrent && "page", class: isWaiting && "waiting", onclick },
      tab,
    );
  };
  const more = {
    "aria-current": panel?.key === "more" && "page",
    onclick: () => table.open(morePanel(table)),
  };
  return h(
    "nav",
    { class: "table-tabs", "aria-label": "Parts of the table" },
    [button("Turn"), button("Order"), button("Story"), hero && button("Sheet")],
    h("button", { type: "button", ...more }, "More"),
  );
}
