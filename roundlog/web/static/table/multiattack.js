// The rest of a multiattack on one foe, sent attack by attack as the attacker is asked again.

import { answerFor, isComplete, legalValues, movesOf, targetsIn } from "./moves.js";

/** @typedef {import("./moves.js").Move} Move */

export class Multiattack {
  #fight;
  #move;
  #values;
  #rest;
  #turn;
  #answered;

  /**
   * @param {import("./live-fight.js").LiveFight} fight
   * @param {Prompt} prompt The one that the first attack answered.
   * @param {{move: Move, values: import("./moves.js").Values}} first
   */
  constructor(fight, prompt, { move, values }) {
    this.#fight = fight;
    this.#move = move;
    this.#values = values;
    this.#rest = [...(move.then ?? [])];
    this.#turn = { fighter: prompt.fighter, purpose: prompt.purpose, round: fight.status.round };
    this.#answered = prompt.id;
  }

  get left() {
    return this.#rest.length;
  }

  get targets() {
    return targetsIn(this.#move, this.#values);
  }

  /** Whether a prompt is the kind that its attacks answer. @param {Prompt} prompt */
  answers({ fighter, purpose }) {
    return fighter === this.#turn.fighter && purpose === this.#turn.purpose;
  }

  /** The next attack, if it can be made now. It stops for good at an undo, or if the target falls. */
  next() {
    const [{ status, story }, { fighter, round }] = [this.#fight, this.#turn];
    const isStanding = this.targets.every((id) => this.#fight.fighter(id)?.status === "up");
    if (!isStanding || story.notice || status.turn !== fighter || status.round !== round) this.#rest = [];
    const prompt = status.prompts.find((each) => this.answers(each));
    if (!prompt || prompt.id === this.#answered || !this.left) return null;
    const presets = this.#rest.shift();
    const move = { ...this.#move, values: presets };
    const values = legalValues(move, this.#values, { status, lists: status.lists, actor: fighter });
    const isOffered = movesOf(prompt).some(({ option }) => option === move.option);
    if (!isOffered || !isComplete(move, values)) return ((this.#rest = []), null);
    this.#answered = prompt.id;
    return { prompt: prompt.id, answer: answerFor(move, values, fighter) };
  }
}
