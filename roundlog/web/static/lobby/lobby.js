// The campaign: its fights and, for the GM, a way to start one and to seat the players.

import { get } from "../api.js";
import { outlet } from "../forms/outlet.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { masthead } from "../common/masthead.js";
import { counted } from "../common/wording.js";
import { alone } from "./doorway.js";
import { watchLatest } from "./latest.js";
import { seats } from "./seats.js";
import { starters } from "./starting.js";

/** @typedef {{fights: Listing[], next: string | null}} Page */

/** @param {Seat} me @param {{seatAtOnce: boolean}} wishes @returns {Promise<View>} */
export async function lobby(me, { seatAtOnce }) {
  /** @type {Page} */
  const page = await get("fights");
  const [latest] = page.fights;
  if (me.role !== "gm" && (seatAtOnce || !latest)) return waitingRoom(me, latest);
  const fights = latest && card("Fights", fightList(page));
  const forGm = async () => {
    const present = latest
      ? await get(`fights/${encodeURIComponent(latest.id)}`).then(
          (status) => status.fighters,
          () => [],
        )
      : [];
    const [start, seating] = await Promise.all([starters(), seats(me, present)]);
    return [h("div", { class: "stack" }, fights, card("Start a fight", start)), card("Seats", seating)];
  };
  const element = h(
    "div",
    { class: "lobby" },
    masthead({ title: "roundlog", detail: `Campaign ${me.campaign} · ${me.role === "gm" ? "GM" : me.name}` }),
    me.role === "gm" ? h("main", { class: "columns" }, await forGm()) : h("main", {}, fights),
  );
  return { element };
}

/** @param {Seat} me @param {Listing | undefined} latest @returns {View} */
function waitingRoom(me, latest) {
  const leave = watchLatest(({ id: fight }) => location.replace(`#${new URLSearchParams({ fight })}`));
  const words = latest
    ? "Taking you to the fight…"
    : "You have your seat. The fight will appear here when the GM starts it.";
  return { ...alone(h("h2", {}, `Welcome, ${me.name}`), h("p", { class: "quiet" }, words)), leave };
}

/** @param {string} title @param {Child} content */
function card(title, content) {
  return h("section", { class: "card stack", "aria-label": title }, h("h2", {}, title), content);
}

/** @param {Page} first */
function fightList(first) {
  const [list, refusals] = [h("ul", { class: "listing" }), outlet()];
  let { next } = first;
  const older = h("button", { type: "button", onclick: () => refusals.attempt(more) }, "Older fights");
  const more = async () => add(await get(`fights?after=${encodeURIComponent(next ?? "")}`));

  /** @param {Page} page */
  function add(page) {
    list.append(...page.fights.map(fightRow));
    next = page.next;
    older.hidden = !next;
  }

  add(first);
  return [list, older, refusals.element];
}

/** @param {Listing} listing */
function fightRow({ id: fight, title, rules, entry, round, phase, winner }) {
  const over = phase === "ended";
  const state = over ? (winner === null ? "Nobody won" : `Victory to ${winner}`) : `In round ${round}`;
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("a", { class: "title", href: `#${new URLSearchParams({ fight })}` }, title),
      h("small", {}, `${state} · ${rules} · ${counted(entry, "entry", "entries")}`),
    ),
    h(
      "a",
      {
        class: "button bare",
        href: `#${new URLSearchParams({ replay: fight })}`,
        "aria-label": `Replay ${title}`,
      },
      icon("chart"),
      h("span", { class: "roomy" }, "Replay"),
    ),
    !over &&
      h(
        "a",
        {
          class: "button primary",
          href: `#${new URLSearchParams({ fight })}`,
          "aria-label": `Play ${title}`,
        },
        "Play",
      ),
  );
}
