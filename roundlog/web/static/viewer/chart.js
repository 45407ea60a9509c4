// A line chart from 0 to 100% over the blows in play, with a cursor that can be clicked or dragged along it.

import { fill, h, svg } from "../common/dom.js";

const LEFT = 38;
const RIGHT = 12;
const TOP = 20;
const BOTTOM = 20;
const PIN = 16;
const LABEL = 34;

/**
 * @typedef {object} Series
 * @property {string} [name] For the legend.
 * @property {string} classes
 * @property {([number, number] | null)[]} points A null breaks the line.
 * @property {number[]} [margins] How far each point may be out, which is drawn as a band.
 *
 * @typedef {object} Plot Across, everything is a blow's place.
 * @property {Series[]} series
 * @property {[number, number][]} shaded
 * @property {{x: number, sign: string, title: string}[]} pins
 * @property {Child} remark
 */

/**
 * @param {string} title @param {string} description
 * @param {import("./reel.js").Reel} reel @param {import("./playhead.js").Playhead} head
 */
export function chart(title, description, reel, head) {
  const canvas = svg("svg", { role: "img", "aria-label": description });
  const frame = h("div", { class: "plot", onpointerdown: point, onpointermove: point }, canvas);
  const [legend, remark] = [h("ul", { class: "legend" }), h("small")];
  const caption = h("figcaption", {}, h("h2", {}, title), remark, legend);
  const element = h("figure", { class: "chart" }, caption, frame);
  const cursor = svg("line", { class: "cursor", y1: TOP - 4 });
  /** @type {Plot} */
  let plot = { series: [], shaded: [], pins: [], remark: "" };
  let [width, height, at] = [0, 0, 0];

  const across = (/** @type {number} */ x) => tenths(LEFT + ((width - LEFT - RIGHT) * x) / (reel.last || 1));
  const up = (/** @type {number} */ share) => tenths(TOP + (height - TOP - BOTTOM) * (1 - share));

  /** @param {PointerEvent} event */
  function point(event) {
    if (event.type === "pointerdown" && event.button === 0) frame.setPointerCapture(event.pointerId);
    if (!frame.hasPointerCapture(event.pointerId)) return;
    const along = (event.clientX - frame.getBoundingClientRect().left - LEFT) / (width - LEFT - RIGHT);
    head.go(Math.round(reel.last * along));
  }

  /** Those whose labels have room. */
  function labelledRounds() {
    let free = 0;
    const starts = reel.blows.flatMap(({ id, round }, x) => (id === `${round}` ? { x, round } : []));
    return starts.filter(({ x }) => across(x) >= free && (free = across(x) + LABEL));
  }

  /** Nudge each pin clear of the last, unless that takes it far from its moment. */
  function placedPins() {
    let free = 0;
    return [...plot.pins]
      .sort((one, other) => one.x - other.x)
      .flatMap((pin) => {
        const left = Math.max(across(pin.x), free);
        if (left > across(pin.x) + 2 * PIN) return [];
        free = left + PIN + 1;
        return { ...pin, left };
      });
  }

  /** @param {Series} series */
  function band({ classes, points, margins }) {
    if (!margins) return null;
    const edge = (/** @type {number} */ way) =>
      points.flatMap((p, n) =>
        p ? `${across(p[0])},${up(Math.min(Math.max(p[1] + way * margins[n], 0), 1))}` : [],
      );
    return svg("polygon", {
      class: `band ${classes}`,
      points: [...edge(1), ...edge(-1).reverse()].join(" "),
    });
  }

  function paint() {
    if (!width) return;
    const floor = up(0);
    fill(
      canvas,
      plot.shaded.map(([from, to]) =>
        svg("rect", {
          class: "shaded",
          x: across(from),
          width: across(to) - across(from),
          y: TOP,
          height: floor - TOP,
        }),
      ),
      [0, 0.5, 1].map((share) => [
        svg("line", { class: "grid", x1: LEFT, x2: width - RIGHT, y1: up(share), y2: up(share) }),
        svg("text", { x: LEFT - 6, y: up(share) + 4, "text-anchor": "end" }, `${100 * share}%`),
      ]),
      labelledRounds().map(({ x, round }) => [
        svg("line", { class: "grid", x1: across(x), x2: across(x), y1: TOP, y2: floor + 4 }),
        svg(
          "text",
          { x: across(x), y: floor + 16, "text-anchor": "middle" },
          round ? `R${round}` : "Surprise",
        ),
      ]),
      plot.series.map(band),
      plot.series.map(({ classes, points }) => {
        const moves = points.map((p, n) =>
          p ? `${points[n - 1] ? "L" : "M"}${across(p[0])} ${up(p[1])}` : "",
        );
        return svg("path", { class: `series ${classes}`, d: moves.join("") });
      }),
      cursor,
      placedPins().map(({ left, sign, title }) =>
        svg(
          "g",
          { class: "pin", transform: `translate(${left} 9)` },
          svg("title", {}, title),
          svg("circle", { r: PIN / 2 }),
          svg("text", { y: 3.5, "text-anchor": "middle" }, sign),
        ),
      ),
    );
    cursor.setAttribute("y2", String(floor));
    move(at);
  }

  /** @param {number} x */
  function move(x) {
    at = x;
    cursor.setAttribute("transform", `translate(${across(x)} 0)`);
  }

  /** @param {Plot} next */
  function draw(next) {
    plot = next;
    fill(remark, plot.remark);
    const sample = (/** @type {string} */ classes) =>
      svg(
        "svg",
        { viewBox: "0 0 24 6", "aria-hidden": true },
        svg("path", { class: `series ${classes}`, d: "M0 3h24" }),
      );
    fill(
      legend,
      plot.series.map(({ classes, name }) => name && h("li", {}, sample(classes), h("span", {}, name))),
    );
    paint();
  }

  new ResizeObserver(([{ contentRect }]) => {
    ({ width, height } = contentRect);
    paint();
  }).observe(frame);

  return { element, draw, move };
}

/** @param {number} pixels */
function tenths(pixels) {
  return Math.round(10 * pixels) / 10;
}
