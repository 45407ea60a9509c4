// The fight's state at any entry, put back together from its changes. No rules are run.

import { History } from "../common/history.js";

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

export class Reel {
  history = new History();
  /** @type {number[]} By entry. */
  rounds = [0];
  /** @type {Set<number>} The entries at which another turn has begun. */
  turns = new Set();
  /** @type {Map<string, {seq: number, fighter: Fighter | null}[]>} Each change to each fighter's health or presence. */
  lives = new Map();
  #steps;
  #kept = [NOTHING];

  /** @param {Step[]} steps */
  constructor(steps) {
    this.#steps = steps;
    let scene = NOTHING;
    for (const step of steps) {
      const before = scene;
      scene = advance(scene, step);
      this.history.add(step);
      this.rounds.push(scene.round);
      if (scene.turn !== before.turn || scene.round !== before.round) this.turns.add(step.seq);
      if (step.seq % KEPT_EVERY === 0) this.#kept.push(scene);
      this.#noteLives(step, scene);
    }
  }

  get last() {
    return this.#steps.length;
  }

  /** @param {number} seq */
  at(seq) {
    const kept = Math.floor(seq / KEPT_EVERY);
    return this.#steps.slice(kept * KEPT_EVERY, seq).reduce(advance, this.#kept[kept]);
  }

  /** The entries to step through. @param {boolean} inPlayOnly */
  path(inPlayOnly) {
    const inPlay = (/** @type {Step} */ step) => step.onto !== null && !this.history.abandoned.has(step.seq);
    return this.#steps.filter((step) => !inPlayOnly || inPlay(step)).map((step) => step.seq);
  }

  /** @param {Step} step @param {Scene} scene */
  #noteLives({ seq, fighters = {} }, scene) {
    for (const [id, change] of Object.entries(fighters)) {
      if (change && !("hp" in change || "max_hp" in change || "health" in change)) continue;
      if (!this.lives.has(id)) this.lives.set(id, []);
      this.lives.get(id)?.push({ seq, fighter: scene.fighters.find((fighter) => fighter.id === id) ?? null });
    }
  }
}

/** @param {Scene} before @param {Step} step @returns {Scene} */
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
