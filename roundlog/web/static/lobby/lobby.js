// The campaign's home: its frame, its tabs, and which screen an address shows.

import { h } from "../common/dom.js";
import { icon, iconButton, tool } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { switchShade } from "../common/masthead.js";
import { kept, live, redraw } from "../common/redraw.js";
import { openVerdict, verdictStrip } from "../witness/verdict.js";
import { Witness } from "../witness/witness.js";
import { bestiaryScreen } from "./bestiary.js";
import { Campaign, address } from "./campaign.js";
import { alone } from "./doorway.js";
import { fightsScreen } from "./fights.js";
import { firstSteps, gameScreen } from "./game.js";
import { rulesScreen } from "./house-rules.js";
import { watchOwnFight } from "./latest.js";
import { slot } from "./lookup.js";
import { builderScreen } from "./new-fight.js";
import { link, warningList } from "./parts.js";
import { partyScreen } from "./party.js";
import { seatsScreen } from "./seats.js";
import { undoAndRedo } from "./undoing.js";

const SCREENS = {
  fights: fightsScreen,
  party: partyScreen,
  bestiary: bestiaryScreen,
  seats: seatsScreen,
  rules: rulesScreen,
  game: gameScreen,
  new: builderScreen,
};
const TABS = { fights: "Fights", party: "Party", bestiary: "Bestiary", seats: "Seats", rules: "Rules" };
const FOR_EVERYONE = ["fights", "party", "game"];
const NEEDING_A_GAME = ["party", "bestiary", "rules"];

/** Whether an address names a screen of the home. @param {URLSearchParams} asked */
export function isHome(asked) {
  return Object.keys(SCREENS).some((name) => asked.has(name));
}

/** @param {Seat} me @returns {Promise<View>} */
export async function lobby(me) {
  const campaign = new Campaign(me);
  await campaign.read();
  const [screen, undoing] = [slot(), undoAndRedo(campaign)];
  const witness = campaign.isGm ? undefined : new Witness(me);
  const strip = witness && verdictStrip(witness);
  witness?.review();
  const mayOpen = (/** @type {string} */ name) => campaign.isGm || FOR_EVERYONE.includes(name);

  function place() {
    const asked = Object.keys(SCREENS).find((name) => address().has(name) && mayOpen(name));
    const needsGame = NEEDING_A_GAME.includes(`${asked}`)
      ? me.role !== "spectator"
      : campaign.isNew && !asked;
    if (needsGame && !campaign.rules) return "game";
    return /** @type {keyof SCREENS} */ (asked ?? "fights");
  }

  /** @param {string} here */
  function tabs(here) {
    const waiting = campaign.isGm ? campaign.proposals.length + campaign.differences.length : 0;
    const tab = (/** @type {[string, string]} */ [name, text]) =>
      h(
        "a",
        {
          href: `#${name}`,
          "aria-current": (name === here || (name === "fights" && here === "new")) && "page",
        },
        text,
        name === "party" && waiting > 0 && h("span", { class: "count", title: "Waiting for you" }, waiting),
      );
    const open = Object.entries(TABS).filter(([name]) => mayOpen(name));
    return h("nav", { class: "home-tabs", "aria-label": "Campaign" }, open.map(tab));
  }

  /** A player who is busy with their sheet must not miss their fight. @param {string} here */
  function summons(here) {
    const own = campaign.fights.fights.find(({ yours, phase }) => yours && phase !== "ended");
    if (!own || campaign.isGm || here === "fights") return null;
    return h("a", { class: "summons", href: hrefOf({ fight: own.id }) }, `Go to your fight: ${own.title}`);
  }

  function news() {
    const { notice, isOffline } = campaign;
    return h(
      "div",
      { class: "news", role: "status" },
      isOffline && h("p", { class: "carrying" }, "The server is not answering. What you type is kept here."),
      notice &&
        h(
          "div",
          { class: "told" },
          h(
            "div",
            {},
            notice.lines.map((line) => h("p", {}, line)),
            warningList(notice.warnings),
          ),
          iconButton("cross", "Dismiss", { onclick: () => (campaign.notice = null) }),
        ),
    );
  }

  function view() {
    const here = place();
    const title = campaign.title === "main" ? "Your campaign" : campaign.title;
    document.title = `${title} · roundlog`;
    const shown = screen(`${here} ${campaign.rules}`, () => SCREENS[here](campaign));
    return h(
      "div",
      { class: "home" },
      h(
        "header",
        { class: "home-bar" },
        h("span", { class: "logo" }, icon("die")),
        h("h1", { tabindex: -1 }, title),
        undoing(),
        witness && tool("tick", "Witnessed", { onclick: () => openVerdict(witness) }),
        iconButton("shade", "Switch between light and dark", { onclick: switchShade }),
      ),
      tabs(here),
      h("div", { class: "strips" }, strip && kept(strip), firstSteps(campaign, here), summons(here)),
      h("main", { "data-key": here }, shown()),
      h("div", { class: "bulletin" }, kept(campaign.refusals.element), news()),
    );
  }

  let tab = place();
  return {
    element: live(view),
    leave: campaign.watch(),
    moved(asked) {
      if (!isHome(asked)) return false;
      // What was done on one screen is told on the next only if doing it led there.
      const [was, now] = [tab, (tab = place())];
      const opensForm = ["add", "edit", "copy"].some((each) => asked.has(each));
      if (opensForm || (was !== now && !(was === "new" && now === "fights"))) campaign.notice = null;
      campaign.refusals.clear();
      redraw();
      return true;
    },
  };
}

/** Where a player's link leads, until there is a fight that they are in. @param {Seat} me @returns {View} */
export function waitingRoom(me) {
  const words = h(
    "p",
    { class: "quiet" },
    "You have your seat. Your fight will appear here when the GM starts it.",
  );
  const needsHero = me.role === "player" && !me.plays.length;
  // Someone who has yet to make a hero is not carried off to watch the others.
  const leave = watchOwnFight(me, ({ id: fight, yours }) => {
    if (yours || !needsHero) location.replace(hrefOf({ fight }));
  });
  const ways = [
    needsHero && link("Make or import your hero", { party: "", add: "" }, "primary"),
    link("Look at the campaign", { fights: "" }),
  ];
  return { ...alone(h("h2", {}, `Welcome, ${me.name}`), words, ways), leave };
}
