// Each side's health over the fight, with its disputes and rulings, and any one fighter's on request.

import { nameTag } from "../common/fighters.js";
import { chart } from "./chart.js";
import { remarksOn } from "./story.js";

const [REQUEST, RULING] = [
  { sign: "?", title: "A request" },
  { sign: "§", title: "A ruling" },
];
const CAN_POINT = matchMedia("(hover: hover)").matches;

/**
 * @param {import("./reel.js").Reel} reel
 * @param {import("./playhead.js").Playhead} head @param {import("../common/sides.js").Sides} sides
 */
export function healthChart(reel, head, sides) {
  const description = "Each side's share of full HP over the fight. The board has the numbers at each blow.";
  const { element, draw, move } = chart("Health", description, reel, head);

  /** @param {Fighter} [fighter] */
  function redraw(fighter) {
    /** @type {import("./chart.js").Series[]} */
    const series = [...reel.health].map(([name, shares], n) => ({
      name,
      classes: `${sides.tint(name)} dash-${n % 6}${fighter ? " thin" : ""}`,
      points: trace(shares),
    }));
    if (fighter) {
      const classes = `${sides.tint(fighter.side)} pointed`;
      series.push({ classes, points: trace(reel.healthOf(fighter.id)) });
    }
    const pins = reel.blows.flatMap((blow, x) =>
      remarksOn(blow).map(({ isRuling }) => ({ ...(isRuling ? RULING : REQUEST), x })),
    );
    draw({
      series,
      pins,
      shaded: [],
      remark: fighter ? [nameTag(fighter.name), ", in bold"] : `${CAN_POINT ? "Point at" : "Tap"} a fighter for their line`,
    });
  }

  return { element, redraw, move };
}

/** Only where the line bends. @param {(number | null)[]} shares @returns {([number, number] | null)[]} */
function trace(shares) {
  return shares.flatMap((share, x) => {
    if (share === shares[x - 1] && share === shares[x + 1]) return [];
    return [share === null ? null : /** @type {[number, number]} */ ([x, share])];
  });
}
