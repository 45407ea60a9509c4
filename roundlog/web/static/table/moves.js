// A prompt's options as the moves of a menu, and what has been chosen for one of them.

import { label, listed } from "../common/wording.js";

const MOST_IN_SIGHT = 16; // targets; any more are folded away

/**
 * @typedef {Schemas["MenuItem"] & {key: string, option: string, params: Parameter[]}} Move
 * Its `params` are those that the item leaves to be asked for.
 * @typedef {Record<string, string | number | boolean | string[]>} Values
 * @typedef {{status: Status, lists: Status["lists"], actor: string}} Setting Who chooses, and among whom.
 */

/** @param {Prompt} prompt @returns {Move[]} */
export function movesOf({ options }) {
  return options.flatMap(({ name, params, items }) =>
    (items?.length ? items : [{ label: label(name) }]).map((/** @type {Schemas["MenuItem"]} */ item) => ({
      ...item,
      key: `${name} ${item.label}`,
      option: name,
      params: params
        .filter((param) => !(param.name in (item.values ?? {})))
        .map((param) => (item.asks?.includes(param.name) ? { ...param, required: true } : param)),
    })),
  );
}

/** @param {Move[]} moves @param {"main" | "minor" | "rare"} rank */
export function ranked(moves, rank) {
  return moves.filter((move) => !move.ends_turn && (move.rank ?? "main") === rank);
}

/** @param {Parameter} param */
export function namesFighters({ kind }) {
  return kind === "fighter" || kind === "fighters";
}

/** The parameter that says whom a move is aimed at. @param {Move} move */
export function targetOf({ params }) {
  return params.find((param) => (namesFighters(param) && param.required) || param.kind === "fighters");
}

/** Those whom a parameter may name: first the likely ones, by the move's intent, and then groups of others.
 * @param {Move} move @param {Parameter} param @param {Setting} setting */
export function candidates({ intent, barred = [] }, { among, without = [] }, { status, lists, actor }) {
  const allowed = new Set(lists[`${among}`]?.filter((id) => !without.includes(id) && !barred.includes(id)));
  const side = status.fighters.find(({ id }) => id === actor)?.side;
  const isDown = (/** @type {Fighter} */ each) => Number(each.status !== "up");
  const all = status.fighters.filter(({ id }) => allowed.has(id));
  const foes = { name: "Foes", fighters: all.filter((each) => each.side !== side) };
  const allies = { name: "Allies", fighters: all.filter((each) => each.side === side) };
  foes.fighters.sort((one, other) => isDown(one) - isDown(other));
  const groups = (intent === "helps" ? [allies, foes] : [foes, allies]).filter(
    ({ fighters }) => fighters.length,
  );
  const overflow = groups[0]?.fighters.splice(MOST_IN_SIGHT) ?? [];
  return overflow.length
    ? groups.toSpliced(1, 0, { name: `${overflow.length} more`, fighters: overflow })
    : groups;
}

/** Whether a flag cannot go with what else is chosen. @param {Parameter} param @param {Values} values */
export function isBarred({ not_with = {} }, values) {
  return Object.entries(not_with).some(([other, barred]) => barred.includes(`${values[other]}`));
}

/** Those of the drafted values that are legal now, and any that is the only one possible.
 * @param {Move} move @param {Values} drafted @param {Setting} setting @returns {Values} */
export function legalValues(move, drafted, setting) {
  /** @param {Parameter} param */
  function legal(param) {
    const { name, kind, required, values = [] } = param;
    const given = drafted[name] ?? (param === targetOf(move) ? move.ticked : undefined);
    if (kind === "flag") return given === true && !isBarred(param, drafted) ? true : undefined;
    if (!namesFighters(param) && kind !== "choice") return `${given ?? ""}`.trim() ? given : undefined;
    const allowed = namesFighters(param)
      ? candidates(move, param, setting).flatMap(({ fighters }) => fighters.map(({ id }) => id))
      : values;
    const only = required && allowed.length === 1 ? allowed : [];
    const chosen = [given ?? only]
      .flat()
      .map(String)
      .filter((each) => allowed.includes(each));
    if (kind !== "fighters") return chosen.at(0) ?? only.at(0);
    return chosen.length ? (move.picks ? chosen : [...new Set(chosen)]) : undefined;
  }

  const pairs = move.params.map((param) => [param.name, legal(param)]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
}

/** @param {Move} move @param {Values} values */
export function isComplete({ params }, values) {
  return params.every(({ name, required }) => !required || name in values);
}

/** @param {Move} move @param {Values} values @param {string} fighter @returns {Command} */
export function answerFor({ option, params, values: presets }, values, fighter) {
  const typed = Object.entries(values).map(([name, value]) => {
    const isNumber = params.find((param) => param.name === name)?.kind === "number";
    return [name, isNumber && /^\s*-?\d+\s*$/.test(`${value}`) ? Number(value) : value];
  });
  return { type: "answer", fighter, option, values: { ...presets, ...Object.fromEntries(typed) } };
}

/** The ids of those whom a move is aimed at, each once. @param {Move} move @param {Values} values */
export function targetsIn(move, values) {
  return [...new Set([values[targetOf(move)?.name ?? ""] ?? []].flat().map(String))];
}

/** Whom each ray or dart goes to. Those that are not shared out go round again. @param {Move} move @param {Values} values */
function sharesIn(move, values) {
  const tapped = [values[targetOf(move)?.name ?? ""] ?? []].flat().map(String);
  // A choice such as a higher level may add to them, and only the referee knows by how many.
  const isAsListed = !move.params.some(({ name, kind }) => kind === "choice" && name in values);
  const length = Math.max(tapped.length, isAsListed ? (move.picks ?? 0) : 0);
  return Array.from({ length }, (_, n) => tapped[n % tapped.length]);
}

/** Such as "Bite Brenna". @param {Move} move @param {Values} values @param {Status} status */
export function callOf(move, values, { fighters }) {
  const shares = sharesIn(move, values);
  const names = targetsIn(move, values).map((id) => {
    const name = fighters.find((each) => each.id === id)?.name ?? id;
    const count = shares.filter((each) => each === id).length;
    return count > 1 ? `${name} ×${count}` : name;
  });
  return names.length ? `${move.verb || move.label} ${listed(names, 3)}` : move.label;
}
