// The live table: the order, the story so far, and this seat's move.

import { fightPath, get } from "../api.js";
import { outlet, reconnected } from "../forms/outlet.js";
import { watchOwnFight } from "../lobby/latest.js";
import { seats } from "../lobby/seats.js";
import { openDialog } from "../common/dialog.js";
import { announcer, fill, h, redrawn } from "../common/dom.js";
import { cardsOf, fighterCard } from "../common/fighters.js";
import { icon, iconButton, tool } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { masthead } from "../common/masthead.js";
import { phaseTrack } from "../common/phases.js";
import { Sides } from "../common/sides.js";
import { Story } from "../common/story.js";
import { endTheNight, verdictStrip } from "../witness/verdict.js";
import { remedies } from "./amendments.js";
import { dock } from "./dock.js";
import { gmWord } from "./gm-word.js";
import { habits } from "./habits.js";
import { LiveFight } from "./live-fight.js";
import { nudger } from "./nudge.js";
import { dispute, openDisputes, rule } from "./rulings.js";
import { selection } from "./selection.js";

const MOST_LINES_SPOKEN = 20;
const MOST_ROOMY_CARDS = 8;
const NARROW = matchMedia("(max-width: 899px)");

/** @param {string} id @param {Seat} me @returns {Promise<View>} */
export async function table(id, me) {
  const fight = new LiveFight(await get(fightPath(id)), me);
  await fight.readSeats();
  const selected = selection(fight);
  const [phases, voice, disputes, order, tools] = [
    phaseTrack(),
    announcer(),
    openDisputes(fight),
    lineUp(fight, selected.tappable),
    toolbar(fight, selected.element),
  ];
  const answers = dock(fight, voice.say);
  const story = new Story(fight.history, {
    beside: (roll) => besideRoll(fight, roll),
    under: (blow) => remedies(fight, blow),
  });
  const unread = h(
    "button",
    { type: "button", class: "primary news", hidden: true, onclick: () => story.toEnd() },
    "More has happened ↓",
  );
  story.element.addEventListener("scroll", () => (unread.hidden ||= story.atEnd));
  const link = h("span", { class: "link", role: "status" }, "Connecting");
  const banner = h("div", { class: "banner", role: "status" });
  const carrying = h(
    "p",
    { class: "carrying" },
    "A ruling has raised a new question. Later play carries on once it is answered.",
  );
  const { title, rules } = fight.status;
  const element = h(
    "div",
    { class: "table" },
    masthead(
      { title, detail: [link, ` · ${me.role === "gm" ? "GM" : me.name} · ${rules}`], home: "#fights" },
      me.role === "gm" && tool("moon", "End the night", { onclick: endTheNight }),
      tool("chart", "Replay", { href: hrefOf({ replay: id }) }),
    ),
    banner,
    fight.witness && verdictStrip(fight.witness, id),
    h(
      "main",
      {},
      phases.element,
      order.element,
      h("div", { class: "telling" }, h("div", { class: "told" }, story.element, unread), disputes.element, carrying),
      answers.element,
      tools.element,
    ),
    voice.element,
  );

  const heading = element.querySelector("h1");
  const nudge = nudger(element, answers.element);
  let wasAsked = true;

  /** @param {Entry[]} news */
  function show(news) {
    const lines = news.flatMap((entry) => entry.lines).slice(-MOST_LINES_SPOKEN);
    if (lines.length) voice.say(lines.map((line) => line.text).join(". "));
    phases.show(fight.status);
    for (const part of [order, selected, disputes, answers, tools]) part.show();
    carrying.hidden = !fight.status.carrying;
    story.follow();
    // Whoever has just acted wants to see what came of it.
    if (news.some(({ by, lines }) => by === me.name && lines.length)) {
      story.fold();
      story.toEnd();
    }
    const asked = fight.status.prompts.some(({ fighter }) => !fight.seatOf(fighter));
    if (asked && !wasAsked) {
      story.toEnd(); // to the blow that is to be answered
      if (me.role === "player") nudge();
    }
    wasAsked = asked;
    unread.hidden = story.atEnd || (unread.hidden && !lines.length);
    const { title } = fight.status;
    if (heading && heading.textContent !== title) heading.textContent = title;
    document.title = `${me.role === "player" && fight.status.prompts.length ? "Your move · " : ""}${title} · roundlog`;
  }

  fight.watchers.add(show);
  show([]);
  const stopStream = fight.follow((connected) => {
    const state = connected ? "Live" : "Reconnecting";
    if (connected) reconnected();
    if (link.textContent !== state) link.textContent = link.dataset.state = state;
  });
  const stopWatching = watchOwnFight(me, (latest) => {
    if (latest.id === id || latest.phase === "ended") return fill(banner);
    const href = hrefOf({ fight: latest.id });
    fill(banner, h("a", { href }, `Another fight is on: ${latest.title}`, icon("on")));
  });
  return { element, leave: () => (stopStream(), stopWatching()) };
}

/** Everyone in this round's order, and then those who are not in it.
 * @param {LiveFight} fight @param {(card: HTMLElement, fighter: Fighter) => HTMLElement} tappable */
function lineUp(fight, tappable) {
  const sides = new Sides();
  const element = h("ol", { class: "fighters line-up", "aria-label": "Order", tabindex: 0 });
  const draw = redrawn(element, (/** @type {import("../common/fighters.js").Card} */ card) =>
    tappable(fighterCard(card, sides), card.fighter),
  );
  /** @type {string | null} */
  let followed = null;

  function show() {
    const { status, before, me } = fight;
    const last = status.fighters.length + 1;
    for (const { side } of status.fighters) sides.tint(side);
    draw(cardsOf(status, before, me.plays).sort((one, other) => (one.place || last) - (other.place || last)));
    element.classList.toggle("tight", NARROW.matches || status.fighters.length > MOST_ROOMY_CARDS);
    const asked = me.role === "player" ? status.prompts.at(0)?.fighter : null;
    const wasFollowed = followed;
    followed = asked ?? status.turn;
    if (followed !== wasFollowed) bringIntoView();
  }

  function bringIntoView() {
    element.querySelector(`[data-fighter="${CSS.escape(followed ?? "")}"]`)?.scrollIntoView({ block: "nearest" });
  }

  NARROW.onchange = show;
  new ResizeObserver(bringIntoView).observe(element); // a prompt squeezes it

  return { element, show };
}

/** @param {LiveFight} fight @param {number} roll */
function besideRoll(fight, roll) {
  if (fight.me.role === "gm")
    return iconButton("scales", `Rule on r${roll}`, { onclick: () => rule(fight, roll) });
  return (
    fight.me.role === "player" &&
    iconButton("flag", `Dispute r${roll}`, { onclick: () => dispute(fight, roll) })
  );
}

/** @param {LiveFight} fight @param {HTMLElement} above */
function toolbar(fight, above) {
  const { role } = fight.me;
  const refusals = outlet();
  /** @param {import("../common/icons.js").IconName} name @param {string} text @param {() => Promise<unknown>} work */
  const button = (name, text, work) => {
    // Not `disabled`, which would throw a keyboard's focus away after the last undo.
    const onclick = () => made.ariaDisabled === "true" || refusals.attempt(work);
    const made = h("button", { type: "button", class: "bare", onclick }, icon(name), text);
    return made;
  };
  const undo = button("undo", "Undo", () => fight.send({ type: "undo" }));
  const redo = button("redo", "Redo", () => fight.send({ type: "redo" }));
  const invite = async () => {
    const dialog = openDialog("Seats", (await seats(fight.me, fight.status.fighters)).element);
    dialog.addEventListener("close", () => refusals.attempt(() => fight.readSeats()));
  };
  const buttons =
    role === "gm"
      ? [undo, redo, button("word", "GM’s word", () => gmWord(fight)), button("people", "Seats", invite)]
      : [undo, button("die", "Your seat", () => habits(fight))];
  const element = h(
    "div",
    { class: "toolbar", hidden: role === "spectator" },
    above,
    refusals.element,
    h("div", {}, buttons),
  );
  let entry = 0;

  function show() {
    undo.ariaDisabled = String(!fight.status.can_undo);
    redo.ariaDisabled = String(!fight.status.can_redo);
    if (entry !== fight.status.entry) refusals.expire();
    entry = fight.status.entry;
  }

  return { element, show };
}
