// The replay viewer: a board, two charts, a scrubber and the notes beside them.

import { copyable, openDialog } from "../common/dialog.js";
import { announcer, fill, h } from "../common/dom.js";
import { icon, tool } from "../common/icons.js";
import { masthead } from "../common/masthead.js";
import { phaseTrack } from "../common/phases.js";
import { Sides } from "../common/sides.js";
import { Story } from "../common/story.js";
import { board, caption } from "./board.js";
import { chanceChart } from "./chance-chart.js";
import { healthChart } from "./health-chart.js";
import { keyMoments } from "./key-moments.js";
import { Playhead } from "./playhead.js";
import { Reel } from "./reel.js";
import { statistics } from "./statistics.js";
import { tabs } from "./tabs.js";
import { press, transport } from "./transport.js";
import { findings, seal } from "./verification.js";

const VIEWS = { gm: "the GM’s view", player: "a player’s view", spectator: "the players’ view" };

/**
 * @param {Review} review
 * @param {{home?: string, tools?: Child}} [setting] What a server adds around it.
 */
export function viewer(review, { home, tools } = {}) {
  const [reel, sides, voice] = [new Reel(review.steps), new Sides(), announcer()];
  const { history } = reel;
  for (const { side } of reel.at(1).fighters) sides.tint(side);
  const head = new Playhead(reel, show);
  const seek = (/** @type {number} */ seq) => head.seek(seq);
  const [phases, fighters, words] = [phaseTrack(), board(sides), caption(history)];
  const [health, controls] = [healthChart(reel, head, sides), transport(head, reel)];
  const story = new Story(history, { seek });
  const address = addressKeeper();
  /** @type {ReturnType<typeof chanceChart> | undefined} */
  let chances;

  const skip = h("input", { type: "checkbox", onchange: () => void head.skip(skip.checked) });
  const charts = h("div", { class: "charts" }, health.element);
  const moments = sheet();
  const fate = h("p", { class: "fate" });
  const notes = tabs(
    "Notes",
    [
      [
        "Story",
        h(
          "div",
          { class: "story-tab" },
          story.element,
          history.abandoned.size > 0 && h("label", {}, skip, "Skip abandoned play"),
        ),
      ],
      ["Key moments", moments],
      [
        "Statistics",
        sheet(review.stats ? statistics(review.stats.fighters, sides) : "This fight cannot all be read."),
      ],
      ["Checks", sheet(findings(review.verification, seek))],
    ],
    () => story.point(head.seq),
  );
  const share = () => openDialog(`A link to entry ${head.seq}`, copyable("Link", address.of(head.seq)));
  const element = h(
    "div",
    { class: "viewer" },
    masthead(
      { title: review.title, detail: `Replay · ${review.rules} · ${VIEWS[review.view]}`, home },
      seal(review.verification, () => notes.open(3)),
      tool("link", "Link to this moment", { onclick: share }),
      tools,
    ),
    h(
      "main",
      {},
      h(
        "div",
        { class: "stage" },
        h("div", { class: "heading" }, phases.element, fate),
        fighters.element,
        charts,
      ),
      controls.element,
      h("div", { class: "notes" }, notes.element, words.element),
    ),
    voice.element,
  );

  function show() {
    const { seq, place, path } = head;
    const estimate = history.abandoned.has(seq) ? undefined : chances?.latest();
    const scene = reel.at(seq);
    phases.show(scene);
    fill(fate, history.abandoned.has(seq) && [icon("branch"), "Abandoned play"]);
    fighters.show(scene, reel.at(path[place - 1] ?? 0), estimate);
    words.show(seq);
    story.point(seq);
    for (const part of [health, chances, controls]) part?.show();
    skip.checked = head.skipping;
    address.keep(seq, () =>
      voice.say([history.fate(seq), ...history.entries[seq - 1].lines.map((line) => line.text)].join(". ")),
    );
  }

  /** @param {TurningPoints | null} odds */
  function addOdds(odds) {
    fill(moments, keyMoments(history, odds, seek));
    if (!odds?.points.length) return;
    chances = chanceChart(odds, head, sides);
    charts.append(chances.element);
    show();
  }

  const follow = () => seek(address.entry() ?? 1);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => press(head, event);
  const listening = new AbortController();
  addEventListener("keydown", onkeydown, { signal: listening.signal });
  addEventListener("hashchange", () => address.isHere() && follow(), { signal: listening.signal });
  follow();
  addOdds(review.odds);
  requestAnimationFrame(() => story.point(head.seq)); // only once it is in the page can it scroll

  function leave() {
    listening.abort();
    head.pause();
  }

  return { element, leave, addOdds };
}

/** @param {Child} [content] */
function sheet(content) {
  return h("div", { class: "sheet", tabindex: 0 }, content);
}

/** Keeps `entry=N` in the address, beside whatever else is there. */
function addressKeeper() {
  const fields = () => new URLSearchParams(location.hash.slice(1));
  const replay = fields().get("replay");
  const isHere = () => fields().get("replay") === replay;
  let timer = 0;

  /** @param {number} seq */
  function of(seq) {
    const hash = fields();
    hash.set("entry", String(seq));
    return new URL(`#${hash}`, location.href).href;
  }

  /** Once the playhead rests, since browsers refuse a flood of changes. @param {number} seq @param {() => void} rested */
  function keep(seq, rested) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!isHere()) return;
      history.replaceState(null, "", of(seq));
      rested();
    }, 350);
  }

  return { of, keep, isHere, entry: () => Number(fields().get("entry")) || undefined };
}
