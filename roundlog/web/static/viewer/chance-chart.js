// Each side's chance of winning at each blow, how sure that is, and the turning points.

import { chart } from "./chart.js";

/**
 * @param {import("./reel.js").Reel} reel
 * @param {import("./playhead.js").Playhead} head @param {import("../common/sides.js").Sides} sides
 */
export function chanceChart(reel, head, sides) {
  const description =
    "Each side's chance of winning. The board has the numbers, and Key moments the turning points.";
  const { element, draw, move } = chart("Chance of winning", description, reel, head);
  /** @type {Map<number, Point>} By place. */
  let known = new Map();

  /** @param {TurningPoints} odds */
  function redraw({ sides: names, points, swings, note, settled }) {
    // When a live fight moves on its odds are worked out afresh, and until then the sharper old ones stand.
    const earlier = settled ? [] : [...known.values()];
    known = new Map();
    for (const point of [...points, ...earlier].filter(stillStands)) {
      if (point.margin < (known.get(point.step)?.margin ?? Infinity)) known.set(point.step, point);
    }
    const shown = [...known.values()].sort((one, other) => one.step - other.step);
    const unsure = shown.filter(({ margin }) => margin);
    const margin = unsure.reduce((sum, point) => sum + point.margin, 0) / unsure.length;
    const sureness = unsure.length ? `Bands: the doubt, about ${marginOf({ margin })}` : "";
    element.ariaBusy = String(!settled);
    draw({
      series: [...new Set([...names, ...shown.flatMap(({ chances }) => Object.keys(chances))])].map(
        (name, n) => ({
          name,
          classes: `${sides.tint(name)} dash-${n % 6}`,
          points: shown.map(({ step, chances }) => [step, chances[name] ?? 0]),
          margins: shown.map((point) => point.margin),
        }),
      ),
      shaded: swings.map(({ step, lines }) => [step - lines.length, step]),
      pins: swings.map(({ step }, n) => ({ x: step, sign: `${n + 1}`, title: `Turning point ${n + 1}` })),
      remark: settled ? sureness || note : sureness ? `${sureness}. Sharpening…` : "Working out the odds…",
    });
  }

  /** A ruling keeps a blow's id, but plays it again in a later entry. @param {Point} point */
  function stillStands({ step, blow, entry }) {
    return reel.blows[step]?.id === blow && reel.blows[step].entries.every((seq) => seq <= entry);
  }

  /** A long fight has chances at only some blows, so those between get the line from one to the next.
   * @param {number} place @returns {Point | undefined} */
  function at(place) {
    if (known.has(place)) return known.get(place);
    const points = [...known.values()].sort((one, other) => one.step - other.step);
    const [before, after] = [
      points.findLast(({ step }) => step < place),
      points.find(({ step }) => step > place),
    ];
    if (!before || !after) return undefined;
    const along = (place - before.step) / (after.step - before.step);
    const sides = Object.entries(before.chances).map(([side, was]) => ({
      side,
      was,
      gain: after.chances[side] - was,
    }));
    const chances = Object.fromEntries(sides.map(({ side, was, gain }) => [side, was + along * gain]));
    const margin =
      Math.max(before.margin, after.margin) + Math.max(...sides.map(({ gain }) => Math.abs(gain))) / 2;
    return { ...before, chances, margin };
  }

  return { element, redraw, move, at };
}

/** In points. @param {{margin: number}} point */
export function marginOf({ margin }) {
  return `±${Math.min(Math.ceil(100 * margin), 100)}`;
}

/** A margin that would run past none or all is given as the range that is left.
 * @param {number} chance @param {{margin: number}} point */
export function doubtOf(chance, point) {
  const [middle, reach] = [Math.round(100 * chance), Math.ceil(100 * point.margin)];
  const [low, high] = [middle - reach, middle + reach];
  return low < 0 || high > 100 ? `(${Math.max(low, 0)}–${Math.min(high, 100)})` : marginOf(point);
}
