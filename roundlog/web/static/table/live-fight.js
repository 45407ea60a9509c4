// One fight as this seat knows it, kept up to date; and sending commands to it.

import { Refusal, fightPath, get, newId, persistently, post } from "../api.js";
import { History } from "../common/history.js";
import { Witness } from "../witness/witness.js";
import { follow } from "./stream.js";

// A quick answer puts the next prompt under the finger before a double tap's second half lands.
const SETTLE_MS = 350;

export class LiveFight {
  history = new History({ rulingsLast: true }); // where everyone is looking
  /** @type {Set<(news: Entry[]) => void>} Each is called when the status or the story has moved on. */
  watchers = new Set();
  /** @type {Seat[]} For a GM, everyone's seats. */
  seats = [];
  #unanswered = { request: "", id: "" };
  #settling = 0;

  /** @param {Status} status @param {Seat} me */
  constructor(status, me) {
    this.status = status;
    /** @type {Status | undefined} */
    this.before = undefined;
    this.me = me;
    this.witness = me.role === "gm" ? undefined : new Witness(me);
    this.path = fightPath(status.fight);
  }

  /** @param {(connected: boolean) => void} linked @returns {() => void} Stops it. */
  follow(linked) {
    const opening = this.status.entry;
    this.witness?.review();
    return follow(this.path, {
      linked: (connected) => {
        linked(connected);
        if (!connected) this.witness?.review(); // the server may no longer have the entry to go on from
      },
      glance: () =>
        get(this.path).then(
          (status) => this.#update(status, []),
          (error) => error instanceof Refusal || Promise.reject(error),
        ),
      after: () => this.history.last,
      told: (entries) => {
        const news = entries
          .map(({ status, ...entry }) => ({ ...entry, lines: withoutHashes(entry) }))
          .filter((entry) => this.history.add(entry) && entry.seq > opening);
        this.#update(entries.findLast((entry) => entry.status)?.status, news);
        this.witness?.hear(this.status, entries);
      },
    });
  }

  /** @param {string} id */
  nameOf(id) {
    return this.status.fighters.find((fighter) => fighter.id === id)?.name ?? id;
  }

  /** The name of the player who plays a fighter, if this is the GM. @param {string} id */
  seatOf(id) {
    return this.seats.find(({ plays }) => plays.includes(id))?.name;
  }

  async readSeats() {
    if (this.me.role !== "gm") return;
    this.seats = (await get("seats")).seats;
    this.#update(null, []);
  }

  /**
   * Send a typed command or a line, tied to the prompt that it answers or else to the entry that it follows.
   * @param {Command | string} command @param {{prompt?: string, expect?: number}} [tie]
   */
  async send(command, tie = { expect: this.status.entry }) {
    const body = { ...bodyOf(command), ...tie };
    const request = JSON.stringify(body);
    // Pressing again after no answer came is a retry, and so keeps its id.
    if (request !== this.#unanswered.request) this.#unanswered = { request, id: newId() };
    const { id } = this.#unanswered;
    this.#settle();
    const outcome = await persistently((signal) =>
      post(`${this.path}/commands`, { id, ...body }, { signal }),
    );
    this.#unanswered = { request: "", id: "" };
    this.#update(outcome.status, []);
  }

  /** @param {Command | string} command @returns {Promise<Preview>} */
  preview(command) {
    return post(`${this.path}/preview`, bodyOf(command));
  }

  /** Give the answer that the tactics would. @param {string} prompt */
  async sendSuggestion(prompt) {
    await this.send(await get(`${this.path}/suggestion?${new URLSearchParams({ prompt })}`), { prompt });
  }

  /** @param {Status | null | undefined} status @param {Entry[]} news */
  #update(status, news) {
    if (status && status.entry > this.status.entry) [this.before, this.status] = [this.status, status];
    for (const watcher of this.watchers) watcher(news);
  }

  #settle() {
    document.body.classList.add("settling");
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
  }
}

/** The page checks the dice by itself, so nobody need read a commitment. @param {Entry} entry */
function withoutHashes(entry) {
  if (isRoutineCut(entry)) return [];
  if (!entry.events.some((event) => "commitment" in event)) return entry.lines;
  return entry.lines.map((line) =>
    line.kind === "record" ? { ...line, text: line.text.replace(/ \([\da-f]{12}\)$/, "") } : line,
  );
}

/** Every player's page cuts the dice unasked, and telling each would crowd out the fight. @param {Entry} entry */
function isRoutineCut({ events }) {
  return events.length === 1 && events[0].type === "dice_cut" && /^[\da-f]{12}$/.test(events[0].words);
}

/** @param {Command | string} command */
function bodyOf(command) {
  return typeof command === "string" ? { line: command } : { command };
}
