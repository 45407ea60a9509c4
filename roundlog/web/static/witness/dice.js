// One fight's dice as this page first saw them, and working them out again once their secret is revealed.

import { fromHex, hmac, sha256, toHex } from "./sha256.js";

const ALGORITHM = "hmac-sha256/1";

/**
 * @typedef {object} SeenRoll
 * @property {number} roll
 * @property {number[]} dice
 * @property {number[]} faces
 * @property {string} commitment
 * @property {string} mix
 * @property {boolean} cut Whether this page had cut the dice since the commitment.
 * @property {boolean} skips Whether unseen dice may have been drawn just before, from an older log's one secret.
 * @typedef {ReturnType<typeof unrolled>} Dice
 */

/** Plain data, so that it can be stored. */
export function unrolled() {
  return {
    seq: 0,
    commitment: "", // of the secret now in use, if there is one
    mix: "",
    words: "", // what this page cuts with
    cut: false,
    seeded: false,
    lastRoll: 0,
    skips: false,
    split: false, // hidden dice have a secret of their own, so none is ever skipped
    counter: 0, // after the last die that was checked
    /** @type {SeenRoll[]} */
    waiting: [],
    /** @type {Record<string, string>} By commitment. */
    secrets: {},
    tally: { checked: 0, uncut: 0, unseen: 0, typed: 0 },
    /** @type {string[]} */
    faults: [],
  };
}

/** @param {Dice} dice @param {Linked} entry */
export function note(dice, { seq, events }) {
  dice.seq = seq;
  for (const event of events) {
    if (event.type === "epoch_opened" && event.hidden) dice.split = true;
    else if (event.type === "epoch_opened") {
      const commitment = event.algorithm === ALGORITHM ? event.commitment : "";
      Object.assign(dice, {
        commitment,
        words: "",
        cut: false,
        seeded: dice.seeded || Boolean(event.seeded),
      });
    } else if (event.type === "dice_cut") {
      dice.mix = toHex(sha256(`${dice.mix}:${event.words}`));
      dice.cut ||= event.words === dice.words;
    } else if (event.type === "secret_revealed") {
      if (!event.hidden) dice.commitment = "";
      dice.secrets[event.commitment] = event.secret;
    } else if (event.type === "rolled" && !event.carried) noteRoll(dice, event);
  }
}

/** @param {Dice} dice @param {Rolled} rolled */
function noteRoll(dice, { roll, dice: sides, faces, source, kept = [], hidden }) {
  const { commitment, mix, cut, tally } = dice;
  const unseen = roll - dice.lastRoll - 1 + Number(source === "engine" && (hidden || !sides.length));
  [dice.lastRoll, dice.skips] = [roll, dice.skips || (unseen > 0 && !dice.split)];
  tally.unseen += unseen;
  if (source !== "engine") tally.typed++;
  else if (sides.length && !hidden) {
    const drawn = (/** @type {number[]} */ all) => all.filter((_, place) => !kept.includes(place));
    dice.waiting.push({
      roll,
      dice: drawn(sides),
      faces: drawn(faces),
      commitment,
      mix,
      cut,
      skips: dice.skips,
    });
    dice.skips = false;
  }
}

/** Whether a revealed secret has rolls that are yet to be checked. @param {Dice} dice */
export function isDue({ waiting, secrets }) {
  return waiting.some(({ commitment }) => commitment in secrets);
}

/**
 * The page counts the dice itself. It takes the host's word for the count only after a roll that `skips`.
 * @param {Dice} dice @param {Record<number, number>} draws The dice counter at each roll.
 */
export function check(dice, draws) {
  const due = dice.waiting.splice(
    0,
    1 + dice.waiting.findLastIndex(({ commitment }) => commitment in dice.secrets),
  );
  for (const { roll, dice: sides, faces, commitment, mix, cut, skips } of due) {
    const first = skips ? Math.max(dice.counter, draws[roll] ?? 0) : dice.counter;
    dice.counter = first + sides.length;
    if (!(commitment in dice.secrets)) {
      dice.tally.unseen++; // its secret stayed in the log that this fight was imported from
      continue;
    }
    const secret = fromHex(dice.secrets[commitment]);
    const fair = sides.map((each, place) => faceOf(secret, mix, first + place, each));
    if (toHex(sha256(secret)) !== commitment)
      dice.faults.push(`The secret revealed for r${roll} is not the one that was promised.`);
    else if (`${fair}` !== `${faces}`)
      dice.faults.push(`r${roll} was shown as ${faces.join(", ")}, but the secret gives ${fair.join(", ")}.`);
    dice.tally.checked++;
    dice.tally.uncut += Number(!cut);
  }
}

/** @param {Uint8Array} secret @param {string} mix @param {number} counter @param {number} sides */
export function faceOf(secret, mix, counter, sides) {
  const [all, size] = [2n ** 64n, BigInt(sides)];
  for (let attempt = 0; ; attempt++) {
    const number = new DataView(hmac(secret, `${mix}:${counter}:${attempt}`).buffer).getBigUint64(0);
    if (number < all - (all % size)) return Number(number % size) + 1;
  }
}
