// Each side's chance of winning over the fight, with its turning points.

import { percent } from "../common/wording.js";
import { chart } from "./chart.js";

/**
 * @param {TurningPoints} odds With at least one point.
 * @param {import("./playhead.js").Playhead} head @param {import("../common/sides.js").Sides} sides
 */
export function chanceChart({ sides: names, points, swings }, head, sides) {
  const start = points[0].step;
  const margin = percent(Math.max(...points.map((point) => point.margin)));
  const description = `Each side's chance of winning, to within ${margin}. Key moments lists the turning points.`;
  const { element, draw, move } = chart("Chance of winning", description, (x) => {
    const away = (/** @type {{step: number}} */ point) => Math.abs(point.step - start - x);
    head.seek(points.reduce((best, point) => (away(point) < away(best) ? point : best)).entry);
  });
  const keys = names.map((name, n) => ({ name, classes: `${sides.tint(name)} dash-${n % 6}` }));
  const pins = swings.map(({ step }, n) => ({
    x: step - start,
    sign: `${n + 1}`,
    title: `Turning point ${n + 1}`,
  }));
  draw(
    {
      span: points[points.length - 1].step - start,
      series: keys.map(({ name, classes }) => ({
        classes,
        points: points.map(({ step, chances }) => [step - start, chances[name] ?? 0]),
      })),
      rounds: points
        .filter(({ round }, n) => round !== points[n - 1]?.round)
        .map(({ step, round }) => ({ x: step - start, round })),
      shaded: [],
      pins: pins.sort((one, other) => one.x - other.x),
    },
    keys,
  );

  /** The latest estimate at the playhead. */
  const latest = () => points.findLast((point) => point.entry <= head.seq);

  return { element, latest, show: () => move((latest()?.step ?? start) - start) };
}
