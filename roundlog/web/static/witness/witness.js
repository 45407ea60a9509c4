// What this browser has seen of a campaign, kept so that the server can be held to it.

import { PURGED, Refusal, fightPath, get, newId, post } from "../api.js";
import { recall, recallData, remember, rememberData } from "../common/memory.js";
import { redraw } from "../common/redraw.js";
import { counted } from "../common/wording.js";
import { check, isDue, note, unrolled } from "./dice.js";
import { sha256, toHex } from "./sha256.js";

const MARKS_KEPT = 20;
const CUT_DIGITS = 12; // too many to guess, and few enough to sit in the story

/** @typedef {{fight: string, uid: string, entries: number, hash: string, title?: string}} Mark */

export class Witness {
  #me;
  #key;
  /** @type {{marks: Record<string, Mark>, between: Mark[], alarm: string}} Fights by uid, and the campaign's own chain. */
  #seen;
  /** @type {Map<string, import("./dice.js").Dice>} By uid, for the fights that were watched here. */
  #dice = new Map();
  /** @type {{id: string, title: string, told: Linked[]} | undefined} The fight on show, and what it has yet to hear. */
  #table;
  #work = Promise.resolve();

  /** @param {Seat} me */
  constructor(me) {
    this.#me = me;
    this.#key = `witness ${location.pathname} ${me.campaign}`;
    this.#seen = recallData(this.#key) ?? { marks: {}, between: [], alarm: "" };
    for (const uid in this.#seen.marks) {
      const dice = recallData(`dice ${uid}`);
      if (dice) this.#dice.set(uid, dice);
    }
  }

  /** How the server's history differs from what was seen, if it does. */
  get alarm() {
    return this.#seen.alarm;
  }

  /** Whether the browser has deleted what this page saw on earlier visits, and the player has yet to be told. */
  get hasLost() {
    return recall("localStorage", PURGED) !== null;
  }

  acceptLoss() {
    remember("localStorage", PURGED, null);
  }

  /** The fights whose dice were watched here, latest first. */
  get fights() {
    return [...this.#dice].map(([uid, dice]) => ({ ...this.#seen.marks[uid], dice })).reverse();
  }

  /** As the command line writes one. */
  get checkpoint() {
    const [marks, { between }] = [Object.values(this.#seen.marks), this.#seen];
    const counts = [
      counted(marks.length, "fight"),
      ...(between.length ? [counted(between.length, "campaign")] : []),
    ];
    const line = (/** @type {Mark} */ { fight, uid, entries, hash }) =>
      `${this.#me.campaign}/${fight || "(campaign)"} ${uid} ${entries} ${hash}\n`;
    return `roundlog checkpoint 1: ${counts.map((count) => count.replace(",", "")).join(", ")}\n${[...marks, ...between].map(line).join("")}`;
  }

  /** Hear the entries that the table is showing, and cut its dice once they are all in. @param {Status} status @param {Linked[]} entries */
  hear({ fight: id, title, entry, phase }, entries) {
    const table = (this.#table ??= { id, title, told: [] });
    table.told.push(...entries);
    return this.#inTurn(async () => {
      const find = () => Object.values(this.#seen.marks).find(({ fight }) => fight === id);
      if (!find()) await this.#review();
      const mark = find();
      if (!mark) return;
      const dice = this.#dice.get(mark.uid) ?? unrolled();
      this.#dice.set(mark.uid, dice);
      mark.title = title;
      const told = table.told.splice(0);
      await this.#follow(mark, told);
      // The GM reveals every fight's secret at once.
      if (told.at(-1)?.events.some(({ type }) => type === "secret_revealed")) await this.#review();
      if (this.#me.role === "player" && phase !== "ended" && dice.seq >= entry) await this.#cut(mark, dice);
    });
  }

  /** Hold every fight of the campaign to what was seen of it. */
  review() {
    return this.#inTurn(() => this.#review());
  }

  /** Start afresh from what the server shows now. */
  forget() {
    for (const uid of this.#dice.keys()) rememberData(`dice ${uid}`, null);
    rememberData(this.#key, null);
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    return (this.#work = this.#work.then(async () => {
      try {
        if (!this.alarm) await work();
      } catch (error) {
        if (!(error instanceof Refusal)) reportError(error); // a refusal waits for the next look
      }
      rememberData(this.#key, this.#seen);
      redraw();
    }));
  }

  async #review() {
    /** @type {{fights: Mark[], campaigns?: Mark[]}} */
    const { fights, campaigns: [own] = [] } = await get("campaign/checkpoint").catch((error) =>
      error.code === "no_such_fight" ? { fights: [] } : Promise.reject(error),
    );
    const shown = new Map(fights.map((mark) => [mark.uid, mark]));
    for (const mark of Object.values(this.#seen.marks)) {
      const now = shown.get(mark.uid);
      if (!now) return this.#raise(mark, "has gone from the log");
      if (now.entries < mark.entries)
        return this.#raise(mark, `had ${mark.entries} entries, and now has ${now.entries}`);
      if (now.entries === mark.entries && now.hash !== mark.hash)
        return this.#raise(mark, "has been rewritten");
      mark.fight = now.fight;
      if (mark.fight !== this.#table?.id) await this.#catchUp(mark, now.entries);
    }
    for (const mark of fights) this.#seen.marks[mark.uid] ??= mark;
    this.#reviewBetweenFights(own);
  }

  /** A page is not sent this chain's links, so it keeps several marks for `verify` to judge. @param {Mark} [now] */
  #reviewBetweenFights(now) {
    const { between } = this.#seen;
    const last = between.at(-1);
    if (last?.hash === now?.hash) return;
    if (now && (!last || (now.uid === last.uid && now.entries > last.entries)))
      this.#seen.between = [...between, now].slice(-MARKS_KEPT);
    else this.#seen.alarm = "What was done to the party between fights has been cut short or rewritten.";
  }

  /** @param {Mark} mark @param {number} last */
  async #catchUp(mark, last) {
    let after = this.#dice.get(mark.uid)?.seq ?? mark.entries;
    if (after >= last) return this.#follow(mark, []);
    while (after !== null && !this.alarm) {
      const { entries, next } = await get(`${fightPath(mark.fight)}/entries?after=${after}`);
      await this.#follow(mark, entries);
      after = next;
    }
  }

  /** @param {Mark} mark @param {Linked[]} entries */
  async #follow(mark, entries) {
    const dice = this.#dice.get(mark.uid);
    for (const entry of entries) {
      const { seq, digest, hash } = entry;
      if (seq >= mark.entries) {
        const linked =
          seq === mark.entries ? mark.hash : toHex(sha256(`${mark.uid}:${seq}:${mark.hash}:${digest}`));
        if (hash !== linked)
          return this.#raise(mark, `has been rewritten, at or before entry ${mark.entries}`);
        Object.assign(mark, { entries: seq, hash });
      }
      if (dice && seq === dice.seq + 1) note(dice, entry);
    }
    if (!dice) return;
    if (entries.length) rememberData(`dice ${mark.uid}`, dice);
    if (!isDue(dice)) return;
    check(dice, (await get(`${fightPath(mark.fight)}/draws`)).draws);
    rememberData(`dice ${mark.uid}`, dice);
  }

  /** @param {Mark} mark @param {import("./dice.js").Dice} dice */
  async #cut(mark, dice) {
    if (!dice.commitment || dice.cut) return;
    const words = (dice.words ||= newId().slice(0, CUT_DIGITS));
    rememberData(`dice ${mark.uid}`, dice);
    await post(`${fightPath(mark.fight)}/commands`, { id: words, command: { type: "cut", words } });
  }

  /** @param {Mark} mark @param {string} what */
  #raise({ title, fight }, what) {
    this.#seen.alarm = `“${title ?? fight}” ${what}.`;
  }
}
