// The board after any blow or entry, put back together from its changes. No rules are run.

import { vigour } from "../common/fighters.js";

const KEPT_EVERY = 64;

/** @type {Scene} */
const NOTHING = {
  round: 0,
  phase: "setup",
  winner: null,
  seconds: null,
  turn: null,
  order: [],
  waiting: [],
  fighters: [],
};

/** The blows in play, each known by its place among them. */
export class Reel {
  /** @type {Blow[]} */
  blows = [];
  /** @type {Map<string, number>} By a blow's id. */
  places = new Map();
  /** @type {Set<number>} Where another turn has begun. */
  turns = new Set();
  /** @type {Map<string, (number | null)[]>} Each side's mean share of full health, by place. */
  health = new Map();
  /** @type {Review["steps"]} Every entry, so that entry N is at N − 1. */
  steps = [];
  #afterBlows = new Boards([]);
  #afterEntries = new Boards([]);

  /** Take the fight as it now stands. @param {Review} review */
  load({ steps: entries, blows, story }) {
    [this.blows, this.steps] = [story.blows, entries];
    this.places = new Map(blows.map(({ blow }, place) => [blow, place]));
    [this.#afterBlows, this.#afterEntries] = [new Boards(blows), new Boards(entries)];
    [this.turns, this.health] = [new Set(), new Map()];
    let [place, before] = [0, NOTHING];
    for (const scene of this.#afterBlows) {
      if (scene.turn !== before.turn || scene.round !== before.round) this.turns.add(place);
      for (const [side, fighters] of bySide(scene.fighters)) {
        const shares = this.health.get(side) ?? Array(blows.length).fill(null);
        shares[place] = fighters.reduce((sum, fighter) => sum + vigour(fighter), 0) / fighters.length;
        this.health.set(side, shares);
      }
      [place, before] = [place + 1, scene];
    }
  }

  get last() {
    return this.blows.length - 1;
  }

  /** @param {number} place */
  after(place) {
    return this.#afterBlows.after(place + 1);
  }

  /** @param {number} seq */
  afterEntry(seq) {
    return this.#afterEntries.after(seq);
  }

  /** The blow that an entry told, or else the nearest that an earlier one did. @param {number} seq */
  placeOf(seq) {
    const step = this.steps.findLast((each) => each.seq <= seq && this.places.has(each.blow ?? ""));
    return this.places.get(step?.blow ?? "") ?? 0;
  }

  /** One fighter's share of full health, by place. @param {string} id */
  healthOf(id) {
    return Array.from(this.#afterBlows, ({ fighters }) => {
      const fighter = fighters.find((each) => each.id === id);
      return fighter ? vigour(fighter) : null;
    });
  }
}

class Boards {
  #changes;
  #kept = [NOTHING];

  /** @param {BoardChange[]} changes */
  constructor(changes) {
    this.#changes = changes;
    let count = 0;
    for (const scene of this) if (++count % KEPT_EVERY === 0) this.#kept.push(scene);
  }

  *[Symbol.iterator]() {
    let scene = NOTHING;
    for (const change of this.#changes) yield (scene = advance(scene, change));
  }

  /** @param {number} count */
  after(count) {
    const kept = Math.floor(count / KEPT_EVERY);
    return this.#changes.slice(kept * KEPT_EVERY, count).reduce(advance, this.#kept[kept]);
  }
}

/** @param {Fighter[]} fighters */
function bySide(fighters) {
  /** @type {Map<string, Fighter[]>} */
  const sides = new Map();
  for (const fighter of fighters)
    if (!sides.get(fighter.side)?.push(fighter)) sides.set(fighter.side, [fighter]);
  return sides;
}

/** @param {Scene} before @param {BoardChange} change @returns {Scene} */
function advance(before, { scene: changed, struck, fighters }) {
  const scene = { ...before, ...changed };
  for (const list of /** @type {const} */ (["order", "waiting"])) {
    if (struck?.[list]) scene[list] = scene[list].filter((id) => !struck[list]?.includes(id));
  }
  if (fighters) {
    const present = new Map(before.fighters.map((fighter) => [fighter.id, fighter]));
    for (const [id, change] of Object.entries(fighters)) {
      if (change) present.set(id, /** @type {Fighter} */ ({ ...present.get(id), ...change }));
      else present.delete(id);
    }
    scene.fighters = [...present.values()];
  }
  return scene;
}
