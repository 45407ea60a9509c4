// Everyone's health over the fight, with its disputes, rulings and abandoned play.

import { vigour } from "../common/fighters.js";
import { chart } from "./chart.js";

const DASHES = 6;
const MOST_NAMED = 10;
const PINS = new Map([
  ["disputed", { sign: "?", title: "A dispute" }],
  ["ruled", { sign: "§", title: "A ruling" }],
]);

/**
 * @typedef {import("./reel.js").Reel} Reel
 * @param {Reel} reel @param {import("./playhead.js").Playhead} head @param {import("../common/sides.js").Sides} sides
 */
export function healthChart(reel, head, sides) {
  const description =
    "Each fighter's share of full HP over the fight. The board has the numbers at each entry.";
  const { element, draw, move } = chart("Health", description, (x) => head.go(Math.round(x)));
  const lives = [...reel.lives.values()];
  const cast = lives.map((life) => /** @type {Fighter} */ (life[0].fighter));
  const named = cast.length <= MOST_NAMED;
  const sideNames = [...new Set(cast.map(({ side }) => side))];
  const keys = named
    ? cast.map(({ name, side }, n) => ({ name, classes: `${sides.tint(side)} dash-${n % DASHES}` }))
    : sideNames.map((name, n) => ({ name, classes: `${sides.tint(name)} dash-${n % DASHES}` }));
  /** @type {number[] | undefined} */
  let drawn;

  function show() {
    if (drawn !== head.path) {
      const path = (drawn = head.path);
      const series = lives.map((life, n) => ({
        classes: named ? keys[n].classes : `${keys[sideNames.indexOf(cast[n].side)].classes} thin`,
        points: trace(life, path),
      }));
      draw({ span: path.length - 1, series, ...landmarks(reel, path) }, keys);
    }
    move(head.place);
  }

  return { element, show };
}

/** Level until each blow, and then a slope over the one entry that dealt it.
 * @param {{seq: number, fighter: Fighter | null}[]} life @param {number[]} path */
function trace(life, path) {
  /** @type {([number, number] | null)[]} */
  const points = [];
  /** @type {number | null} */
  let level = null;
  let next = 0;
  path.forEach((seq, x) => {
    let now = level;
    for (; life[next]?.seq <= seq; next++) {
      const { fighter } = life[next];
      now = fighter && vigour(fighter);
    }
    if (now === level && x < path.length - 1) return;
    if (level !== null) points.push([x - 1, level]);
    points.push(now === null ? null : [x, now]);
    level = now;
  });
  return points;
}

/** @param {Reel} reel @param {number[]} path */
function landmarks({ history, rounds }, path) {
  /** @type {Pick<import("./chart.js").Plot, "rounds" | "shaded" | "pins">} */
  const found = { rounds: [], shaded: [], pins: [] };
  path.forEach((seq, x) => {
    if (rounds[seq] > (found.rounds.at(-1)?.round ?? -1)) found.rounds.push({ x, round: rounds[seq] });
    const stretch = found.shaded.at(-1);
    if (history.abandoned.has(seq)) {
      if (stretch?.[1] === x - 1) stretch[1] = x;
      else found.shaded.push([Math.max(x - 1, 0), x]);
    }
    const pin = history.entries[seq - 1].events.map(({ type }) => PINS.get(type)).find(Boolean);
    if (pin) found.pins.push({ x, sign: pin.sign, title: `${pin.title}, at entry ${seq}` });
  });
  return found;
}
