// The replay viewer: a board, two charts, a scrubber and the notes beside them.

import { openDialog } from "../common/dialog.js";
import { announcer, fill, h } from "../common/dom.js";
import { History } from "../common/history.js";
import { tool } from "../common/icons.js";
import { masthead } from "../common/masthead.js";
import { phaseTrack } from "../common/phases.js";
import { Sides } from "../common/sides.js";
import { Story } from "../common/story.js";
import { addressKeeper } from "./address.js";
import { board } from "./board.js";
import { chanceChart } from "./chance-chart.js";
import { healthChart } from "./health-chart.js";
import { secondThoughts, turningPoints } from "./key-moments.js";
import { Playhead } from "./playhead.js";
import { Reel } from "./reel.js";
import { spotlight } from "./spotlight.js";
import { statistics } from "./statistics.js";
import { tabs } from "./tabs.js";
import { takeKeys, transport } from "./transport.js";
import { findings, seal } from "./verification.js";

export const NO_ODDS = { sides: [], points: [], swings: [], note: "", settled: false };
const VIEWS = { gm: "the GM’s view", player: "a player’s view", spectator: "the players’ view" };

/**
 * @param {Review} review
 * @param {object} setting
 * @param {number} [setting.entry] Where it opens, unless the address says. With none, it is served and live.
 * @param {string} [setting.home]
 * @param {Child} [setting.tools]
 */
export function viewer(review, { entry, home, tools }) {
  const [history, sides, voice, address] = [new History(), new Sides(), announcer(), addressKeeper()];
  const reel = new Reel(history);
  const head = new Playhead(reel, show);
  const [health, chances] = [healthChart(reel, history, head, sides), chanceChart(reel, head, sides)];
  const fighters = board(sides, (id) =>
    health.redraw(moment().scene.fighters.find((each) => each.id === id)),
  );
  const [phases, spot, controls] = [phaseTrack(), spotlight(sides), transport(head, reel)];
  const story = new Story(history, { seek, numberOf: (key) => (reel.places.get(key) ?? -1) + 1 });
  const [swings, record, figures, checks] = [h("div"), h("div", { class: "through" }), sheet(), sheet()];
  const [verdict, live] = [h("span", { class: "through" }), h("p", { class: "live" })];
  const notes = tabs(
    "Notes",
    [
      ["Story", story.element],
      ["Key moments", sheet([swings, record])],
      ["Statistics", figures],
      ["Checks", checks],
    ],
    () => story.point(moment().key),
  );
  let announced = "";
  const share = () => address.share("A link to this moment", moment().where);
  const element = h(
    "div",
    { class: "viewer" },
    masthead(
      { title: review.title, detail: `Replay · ${review.rules} · ${VIEWS[review.view]}`, home },
      verdict,
      tool("link", "Link to this moment", { onclick: share }),
      tools,
    ),
    h(
      "main",
      {},
      h(
        "div",
        { class: "stage" },
        h("div", { class: "heading" }, phases.element, live),
        fighters.element,
        h("div", { class: "charts" }, health.element, chances.element),
      ),
      h("div", { class: "console" }, spot.element, controls.element),
      notes.element,
    ),
    voice.element,
  );

  /** What is on show. Aside from play, a change in HP would pass for a blow or for healing, so it has no `before`. */
  function moment() {
    const key = head.aside ?? reel.blows[head.place].id;
    const { seq, line, blow, leftAt } = /** @type {import("../common/history.js").Passage} */ (
      history.passages.get(key)
    );
    const cast = [...new Set([blow?.actor, ...(blow?.targets ?? [])])].flatMap((id) => id ?? []);
    const told = { key, cast, text: line.text, fate: history.fateFrom(leftAt, blow) };
    return head.aside
      ? { ...told, scene: reel.afterEntry(seq), where: { entry: seq } }
      : { ...told, scene: reel.after(head.place), before: reel.after(head.place - 1), where: { blow: key } };
  }

  function show() {
    const now = moment();
    phases.show(now.scene);
    fighters.show(now, head.aside ? undefined : chances.at(head.place));
    spot.show(now);
    story.point(now.key);
    for (const chart of [health, chances]) chart.move(head.place);
    controls.show();
    fill(
      live,
      isLive() && (isFollowing() ? "Live" : h("button", { type: "button", onclick: toEnd }, "Go live")),
    );
    address.keep(now.where, () => announce(now));
  }

  /** Once, though a moment is shown again whenever the odds sharpen. @param {ReturnType<typeof moment>} now */
  function announce({ key, fate, text }) {
    const words = [fate, text].filter(Boolean).join(". ");
    if (announced !== key + words) voice.say(words);
    announced = key + words;
  }

  /** @param {string} key A passage of the story. */
  function seek(key) {
    const [place, passage] = [reel.places.get(key), history.passages.get(key)];
    if (place !== undefined) head.go(place);
    else if (passage) head.go(reel.placeFrom(passage.seq), key);
  }

  /** Its own line, such as an undo's, or else the first blow that it had a part in. @param {number} seq */
  function seekEntry(seq) {
    const told = [...history.passages].filter(
      ([, each]) => each.seq === seq || each.blow?.entries.includes(seq),
    );
    const [key] = told.find(([key, { blow }]) => !blow || reel.places.has(key)) ?? told[0] ?? [];
    if (key) seek(key);
    else head.go(reel.placeFrom(seq));
  }

  function goToAddress() {
    const where = address.read();
    if (where.blow && reel.places.has(where.blow)) return seek(where.blow);
    if (where.entry ?? entry) seekEntry(where.entry ?? entry ?? 1);
    else head.go(isLive() ? reel.last : 0);
    if (where.blow) {
      const why = "It may have been taken back since the link was made, or be hidden in this view.";
      queueMicrotask(() => openDialog("That blow is not in this replay", h("p", {}, why)));
    }
  }

  const isLive = () => !entry && reel.after(reel.last).phase !== "ended";
  const isFollowing = () => head.place === reel.last && !head.aside;
  const toEnd = () => head.go(reel.last);

  /** @param {Review} next */
  function load(next) {
    reel.load(next);
    for (const side of reel.health.keys()) sides.tint(side);
    health.redraw();
    fill(record, secondThoughts(history, reel, seek));
    fill(figures, next.stats ? statistics(next.stats.fighters, sides) : "This fight cannot all be read.");
    fill(checks, findings(next.verification, seekEntry));
    fill(
      verdict,
      seal(next.verification, () => notes.open(3)),
    );
  }

  /** The fight has moved on. Whoever is at its end goes with it, and anyone else stays put. @param {Review} next */
  function update(next) {
    const [follows, { id }, { aside }] = [isLive() && isFollowing(), reel.blows[head.place], head];
    load(next);
    head.place = follows ? reel.last : (reel.places.get(id) ?? Math.min(head.place, reel.last));
    head.aside = aside && history.passages.has(aside) ? aside : undefined;
    showOdds(NO_ODDS);
  }

  /** @param {TurningPoints} odds */
  function showOdds(odds) {
    chances.redraw(odds);
    chances.element.classList.toggle("empty", odds.settled && !odds.points.length);
    fill(swings, turningPoints(odds, reel, seek));
    show();
  }

  const listening = new AbortController();
  takeKeys(head, listening.signal);
  addEventListener("hashchange", () => address.isHere() && goToAddress(), { signal: listening.signal });
  load(review);
  goToAddress();
  showOdds(review.odds ?? (entry ? { ...NO_ODDS, note: "This replay has no odds.", settled: true } : NO_ODDS));
  requestAnimationFrame(show); // only once it is in the page can anything scroll

  function leave() {
    listening.abort();
    head.pause();
  }

  return { element, leave, update, showOdds };
}

/** @param {Child} [content] */
function sheet(content) {
  return h("div", { class: "sheet", tabindex: 0 }, content);
}
