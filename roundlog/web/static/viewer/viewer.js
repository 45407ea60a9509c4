// The replay viewer: a board, two charts, a scrubber and the notes beside them.

import { openDialog } from "../common/dialog.js";
import { announcer, fill, h } from "../common/dom.js";
import { tool } from "../common/icons.js";
import { masthead } from "../common/masthead.js";
import { phaseTrack } from "../common/phases.js";
import { Sides } from "../common/sides.js";
import { addressKeeper } from "./address.js";
import { board } from "./board.js";
import { chanceChart } from "./chance-chart.js";
import { healthChart } from "./health-chart.js";
import { secondThoughts, turningPoints } from "./key-moments.js";
import { Playhead } from "./playhead.js";
import { Reel } from "./reel.js";
import { spotlight } from "./spotlight.js";
import { statistics } from "./statistics.js";
import { storyList } from "./story.js";
import { tabs } from "./tabs.js";
import { takeKeys, transport } from "./transport.js";
import { findings, seal } from "./verification.js";

/** @type {TurningPoints} */
export const NO_ODDS = { fight: "", sides: [], points: [], swings: [], note: "", settled: false, done: 0 };
const VIEWS = { gm: "the GM’s view", player: "a player’s view", spectator: "the players’ view" };

/**
 * @param {Review} review
 * @param {object} setting
 * @param {number} [setting.entry] Where it opens, unless the address says. With none, it is served and live.
 * @param {string} [setting.home]
 * @param {Child} [setting.tools]
 * @param {Child} [setting.warning] What a player's witness has to say.
 */
export function viewer(review, { entry, home, tools, warning }) {
  const [reel, sides, voice, address] = [new Reel(), new Sides(), announcer(), addressKeeper()];
  const head = new Playhead(reel, show);
  const [health, chances] = [healthChart(reel, head, sides), chanceChart(reel, head, sides)];
  const fighters = board(sides, (id) =>
    health.redraw(moment().scene.fighters.find((each) => each.id === id)),
  );
  const [phases, spot, controls] = [phaseTrack(), spotlight(sides), transport(head, reel)];
  const story = storyList(reel, (place) => head.go(place));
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
    () => story.point(head.place),
  );
  let announced = "";
  const share = () => address.share("A link to this moment", moment().where);
  const element = h(
    "div",
    { class: "viewer" },
    masthead(
      { title: review.title, detail: `Replay · ${VIEWS[review.view]}`, home },
      verdict,
      tool("link", "Link to this moment", { onclick: share }),
      tools,
    ),
    warning,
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

  /** What is on show. At an entry, a change in HP would pass for a blow or for healing, so it has no `before`. */
  function moment() {
    if (head.aside) {
      const seq = head.aside;
      const told = { key: `${seq}`, text: reel.steps[seq - 1].text ?? "", fate: `As it stood at entry ${seq}` };
      return { ...told, cast: [], scene: reel.afterEntry(seq), where: { entry: seq } };
    }
    const { id, actor, targets, text } = reel.blows[head.place];
    const cast = [...new Set([actor, ...targets])].flatMap((each) => each ?? []);
    const [scene, before] = [reel.after(head.place), reel.after(head.place - 1)];
    return { key: id, text, fate: "", cast, scene, before, where: { blow: id } };
  }

  function show() {
    const now = moment();
    phases.show(now.scene);
    fighters.show(now, head.aside ? undefined : chances.at(head.place));
    spot.show(now);
    story.point(head.place);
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

  /** @param {string} id A blow's. */
  function seek(id) {
    head.go(reel.places.get(id) ?? head.place);
  }

  /** Show the board as it stood just after an entry, whatever has been ruled since. @param {number} wanted */
  function seekEntry(wanted) {
    const seq = Math.min(Math.max(1, Math.trunc(wanted)), reel.steps.length);
    head.go(reel.placeOf(seq), reel.steps[seq - 1].text ? seq : undefined);
  }

  function goToAddress() {
    const where = address.read();
    if (where.blow && reel.places.has(where.blow)) return seek(where.blow);
    const seq = where.entry ?? (entry === 1 ? undefined : entry); // a first entry can hold a whole fight
    if (seq) seekEntry(seq);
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
    fill(record, secondThoughts(reel, seek, seekEntry));
    fill(figures, next.stats ? statistics(next.stats.fighters, sides) : "This fight cannot all be read.");
    if (next.verification) showChecks(next.verification);
  }

  /** @param {NonNullable<Verification>} verification */
  function showChecks(verification) {
    fill(checks, findings(verification, seekEntry));
    fill(
      verdict,
      seal(verification, () => notes.open(3)),
    );
  }

  /** Say why there are no findings. @param {string} why */
  function showUnchecked(why) {
    fill(checks, why);
    fill(verdict);
  }

  /** The fight has moved on. Whoever is at its end goes with it, and anyone else stays put. @param {Review} next */
  function update(next) {
    const [follows, { id }, { aside }] = [isLive() && isFollowing(), reel.blows[head.place], head];
    load(next);
    head.place = follows ? reel.last : (reel.places.get(id) ?? Math.min(head.place, reel.last));
    head.aside = aside && aside <= reel.steps.length ? aside : undefined;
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
  showUnchecked("The fight is being checked…");
  load(review);
  goToAddress();
  showOdds(review.odds ?? (entry ? { ...NO_ODDS, note: "This replay has no odds.", settled: true } : NO_ODDS));
  requestAnimationFrame(show); // only once it is in the page can anything scroll

  function leave() {
    listening.abort();
    head.pause();
  }

  return { element, leave, update, showOdds, showChecks, showUnchecked };
}

/** @param {Child} [content] */
function sheet(content) {
  return h("div", { class: "sheet", tabindex: 0 }, content);
}
