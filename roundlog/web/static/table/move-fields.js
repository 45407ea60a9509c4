// The controls for a move's parameters, built from their descriptions alone.

import { h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { label } from "../common/wording.js";
import { select } from "../forms/controls.js";
import { amountBox } from "./amount-box.js";
import { candidates, isBarred, namesFighters, targetOf } from "./moves.js";
import { button, noteTags, toggled } from "./parts.js";

const MOST_CHIPS = 9;

/**
 * @typedef {import("./moves.js").Values} Values
 * @typedef {object} Choosing A move that is being filled in.
 * @property {import("./moves.js").Move} move
 * @property {Values} values
 * @property {(changes: Values) => void} set
 * @property {import("./moves.js").Setting} setting
 * @property {boolean} [leads] Whether its first control takes the keyboard's focus.
 * @property {boolean} [alone] Whether its parameters are shown one at a time.
 */

/** The parameters that must be given, those that may be, and those that are rarely wanted. @param {Choosing["move"]} move */
export function sortedParams({ params, rare = [] }) {
  const isNeeded = (/** @type {Parameter} */ { required, kind }) => required || kind === "fighters";
  const optional = params.filter((each) => !isNeeded(each));
  const isMoot = (/** @type {Parameter} */ each) =>
    each.kind === "choice" && each.default && !each.values?.[1];
  return {
    needed: params.filter(isNeeded),
    usual: optional.filter((each) => !rare.includes(each.name) && !isMoot(each)),
    rare: optional.filter(({ name }) => rare.includes(name)),
  };
}

/** @param {Choosing["move"]} move @param {string} name A parameter's name, or one of its values. */
export function wordFor({ labels }, name) {
  return labels?.[name] ?? label(name);
}

/** The optional parameters, with the rare ones folded away. @param {Choosing} choosing */
export function optionalFields(choosing) {
  const { usual, rare } = sortedParams(choosing.move);
  const fields = (/** @type {Parameter[]} */ params) => params.map((param) => field(param, choosing));
  const isUsed = rare.some(({ name }) => name in choosing.values);
  const more = h("details", { open: isUsed || null }, h("summary", {}, "More"), h("div", {}, fields(rare)));
  return (
    usual.length + rare.length > 0 && h("div", { class: "optional" }, fields(usual), rare.length > 0 && more)
  );
}

/** @param {Parameter} param @param {Choosing} choosing @returns {Child} */
export function field(param, choosing) {
  const { name, kind, required, values: known = [], min, max } = param;
  const { move, values, set, leads, alone } = choosing;
  const title = wordFor(move, name);
  const isFirst = leads && (alone || param === sortedParams(move).needed[0]);
  const typed = {
    value: `${values[name] ?? ""}`,
    oninput: (/** @type {any} */ event) => set({ [name]: event.target.value }),
  };
  if (kind === "flag") {
    const box = { checked: name in values, disabled: isBarred(param, values) };
    return pick({ type: "checkbox", ...box, oninput: () => set({ [name]: !values[name] }) }, title);
  }
  if (namesFighters(param) && (required || kind === "fighters")) return fighterPicks(param, choosing);
  if (kind === "choice" && known.length <= MOST_CHIPS) return choicePicks(param, choosing);
  if (kind === "choice" || kind === "fighter") {
    const fighters =
      kind === "fighter" ? candidates(move, param, choosing.setting).flatMap((each) => each.fighters) : [];
    /** @type {[string, string][]} */
    const options = [
      ["", param.default ? wordFor(move, param.default) : required ? "Choose…" : "–"],
      ...fighters.map(({ id, name }) => /** @type {[string, string]} */ ([id, name])),
      ...known.map((value) => /** @type {[string, string]} */ ([value, wordFor(move, value)])),
    ];
    return h(
      "label",
      { class: "param", "data-key": name },
      h("span", {}, title),
      select({ ...typed, "data-focus": isFirst }, options),
    );
  }
  // Never `type="number"`, whose value a mouse wheel changes.
  const shape =
    kind === "number"
      ? {
          inputmode: (min ?? 0) >= 0 && "numeric",
          pattern: String.raw`\s*-?\d+\s*`,
          placeholder: `${min} to ${max}`,
        }
      : { maxlength: max, placeholder: known[0] && `such as ${known[0]}`, autocapitalize: "none" };
  const box = { ...typed, ...shape, "data-focus": isFirst };
  const input = param.amount ? amountBox({ ...box, "aria-label": title }) : h("input", box);
  return h("label", { class: "param typed", "data-key": name }, h("span", {}, title), input);
}

/** A radio button or a checkbox that looks like a button. @param {Attributes} attributes @param {...Child} face */
function pick(attributes, ...face) {
  return h("label", { class: "pick" }, h("input", attributes), h("span", {}, face));
}

/** @param {Parameter} param @param {Choosing} choosing */
function choicePicks({ name, required, default: usual, values: known = [] }, { move, values, set, leads }) {
  const chosen = values[name] ?? usual;
  // One that may be left unsaid is a checkbox, so that it can be unticked again.
  const type = required || usual ? "radio" : "checkbox";
  const picks = known.map((value, n) => {
    const oninput = () => set({ [name]: value === chosen ? "" : value });
    const isFirst = leads && required && !n && sortedParams(move).needed[0].name === name;
    return pick(
      { type, name, checked: value === chosen, oninput, "data-focus": isFirst },
      wordFor(move, value),
    );
  });
  const title = wordFor(move, name);
  return h(
    "div",
    { class: "param", role: "group", "aria-label": title, "data-key": name },
    h("span", {}, title),
    picks,
  );
}

/** @param {Parameter} param @param {Choosing} choosing */
function fighterPicks(param, { move, values, set, setting, leads }) {
  const { name, kind, max } = param;
  const chosen = [values[name] ?? []].flat().map(String);
  const [likely, ...others] = candidates(move, param, setting);
  const isTarget = param === targetOf(move);
  const shares = kind === "fighters" && isTarget ? (move.picks ?? 0) : 0;
  const isFull = kind === "fighters" && chosen.length >= Math.max(max ?? (shares || Infinity), shares);
  const lead = leads && isTarget && (chosen[0] ?? likely?.fighters[0].id);

  // After a click on a target, an amount can be typed straight away.
  const onmouseup = (/** @type {any} */ { target }) =>
    leads && target.form.querySelector(":scope > .typed input")?.focus();

  /** @param {Fighter} fighter */
  function one({ id, name: called, vitality, standing, hidden, chips }) {
    const state = [standing || vitality, ...chips.map((chip) => chip.label)].join(" · ");
    const face = [
      h("b", {}, called),
      hidden && h("span", { class: "tag" }, "hidden"),
      h("small", { class: standing ? "state down" : "state" }, state),
      h("span", { class: "beside" }, noteTags(move.beside?.[id])),
    ];
    const count = chosen.filter((each) => each === id).length;
    const named = {
      "aria-label": hidden ? `${called}, hidden` : called,
      title: state,
      "data-focus": id === lead,
    };
    if (shares) return share(id, called, face, count, named);
    const oninput = () => set({ [name]: kind === "fighter" ? id : toggled(chosen, id) });
    const type = kind === "fighter" ? "radio" : "checkbox";
    return pick(
      { type, name, checked: count > 0, disabled: isFull && !count, oninput, onmouseup, ...named },
      face,
    );
  }

  /** @param {string} id @param {string} called @param {Child} face @param {number} count @param {Attributes} named */
  function share(id, called, face, count, named) {
    const fewer = () => set({ [name]: chosen.toSpliced(chosen.lastIndexOf(id), 1) });
    const add = () => isFull || set({ [name]: [...chosen, id] });
    return h(
      "span",
      { class: count ? "pick shared taken" : "pick shared" },
      button([face, count > 0 && h("b", { class: "times" }, `×${count}`)], add, named),
      count > 0 && iconButton("minus", `One fewer at ${called}`, { onclick: fewer }),
    );
  }

  const short = chosen.length && chosen.length < shares ? "; the rest go round again" : "";
  const limit = shares
    ? `${chosen.length} of ${Math.max(shares, chosen.length)} shared out${short}`
    : max && `up to ${max}`;
  /** @param {{name: string, fighters: Fighter[]}} group */
  const folded = ({ name, fighters }) =>
    h(
      "details",
      { open: fighters.some(({ id }) => chosen.includes(id)) || null },
      h("summary", {}, name),
      h("div", {}, fighters.map(one)),
    );
  return h(
    "div",
    { class: "targets", role: "group", "aria-label": wordFor(move, name), "data-key": name },
    !isTarget && h("span", { class: "quiet" }, wordFor(move, name)),
    likely && h("h3", { class: "caption" }, likely.name),
    likely?.fighters.map(one),
    others.map(folded),
    limit && h("small", { class: "limit", role: "status" }, limit),
  );
}
