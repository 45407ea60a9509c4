// One fight as this seat knows it, kept up to date by the server's changes; and sending commands to it.

import { Refusal, fightPath, get, linked, newId, persistently, post } from "../api.js";
import { redraw } from "../common/redraw.js";
import { Witness } from "../witness/witness.js";
import { follow } from "./stream.js";

// A quick answer puts the next prompt under the finger before a double tap's second half lands.
const SETTLE_MS = 350;
const STREAM_PATIENCE_MS = 3000;

export class LiveFight {
  /** @type {Map<string, Offer[]>} Each fighter's latest turn's options, which an update may recall. */
  #menus = new Map();
  /** @type {Blow[]} In the order of the fight. */
  blows = [];
  /** @type {Pick<Update, "requests" | "held" | "notice" | "undo" | "redo">} */
  story = {};
  /** @type {Seat[]} For a GM, everyone's seats. */
  seats = [];
  /** @type {boolean | undefined} Undefined until the stream has first opened or failed. */
  connected;
  #heard = { seq: 0, hash: "" };
  #unanswered = { request: "", id: "" };
  #settling = 0;
  /** @type {Set<() => void>} */
  #awaiting = new Set();
  /** @type {Map<string, {version: string, answer?: any}>} */
  #fetched = new Map();

  /** @param {Status} status @param {Seat} me */
  constructor(status, me) {
    this.status = status;
    this.me = me;
    this.witness = me.role === "gm" ? undefined : new Witness(me);
    this.path = fightPath(status.fight);
  }

  get isGm() {
    return this.me.role === "gm";
  }

  /** @param {(news: Blow[]) => void} changed Called before each redraw. @returns {() => void} Stops it. */
  follow(changed) {
    this.witness?.review();
    let seatsReadAt = "";
    /** @param {Blow[]} news */
    const show = (news) => {
      // Seats can be made elsewhere, and whose choices are sealed from the GM depends on them.
      const moment = `${this.status.round} ${this.status.sealed.length}`;
      if (moment !== seatsReadAt) this.readSeats().catch(ignoreRefusal);
      seatsReadAt = moment;
      changed(news);
      redraw();
      for (const check of this.#awaiting) check();
    };
    return follow(this.path, {
      route: "changes",
      after: () => this.#heard.seq,
      hash: () => this.#heard.hash,
      told: (events) =>
        show(events.flatMap((each) => ("role" in each ? this.#reseat(each) : this.#take(each)))),
      linked: (connected) => {
        if (!connected) this.witness?.review(); // the server may no longer have the entry to go on from
        if (connected === this.connected) return;
        this.connected = connected;
        show([]);
      },
      glance: () =>
        get(this.path).then((status) => {
          if (document.hidden) this.status = status;
          show([]);
        }, ignoreRefusal),
    });
  }

  /** The GM has changed whom this seat plays. All that it now sees follows. @param {Seat} seat @returns {Blow[]} */
  #reseat(seat) {
    this.me = seat;
    return [];
  }

  /** @param {Update} update @returns {Blow[]} Those that are news. */
  #take({ status, recall, patch = [], fresh, blows = [], keep, order = [], links = [], ...story }) {
    if (status) [this.status, this.#menus] = [status, new Map()];
    if (recall) {
      // The stream takes this as a dropped connection, and so starts afresh.
      if (!this.#menus.has(recall)) throw new DOMException("That menu was never sent.", "NotFoundError");
      this.status = patched(this.status, [["prompts", 0, "options"], this.#menus.get(recall)]);
    }
    for (const change of patch) this.status = patched(this.status, /** @type {[any[], ...any[]]} */ (change));
    const [first] = this.status.prompts;
    if (first?.purpose === "turn") this.#menus.set(first.fighter, first.options);
    const known = new Map([...this.blows, ...blows].map((blow) => [blow.id, blow]));
    const before = this.blows.map(({ id }) => id);
    const ids = keep == null ? before : [...before.slice(0, keep), ...order];
    this.blows = fresh ? blows : ids.flatMap((id) => known.get(id) ?? []);
    this.story = story;
    this.#heard = links.at(-1) ?? this.#heard;
    this.witness?.hear(this.status, links);
    return fresh ? [] : blows;
  }

  /** @param {string | null | undefined} id */
  fighter(id) {
    return this.status.fighters.find((each) => each.id === id);
  }

  /** @param {string} id */
  nameOf(id) {
    return this.fighter(id)?.name ?? id;
  }

  /** The name of the player who plays a fighter, if this is the GM. @param {string} id */
  playerOf(id) {
    return this.seats.find(({ plays }) => plays.includes(id))?.name;
  }

  async readSeats() {
    if (this.isGm) this.seats = (await get("seats")).seats;
    redraw();
  }

  /**
   * What a route answers, for a view to use. It is undefined at first, and is fetched again when `version` changes.
   * @param {string} path @param {string} [version] @returns {any}
   */
  fetched(path, version = "") {
    const held = this.#fetched.get(path) ?? { version: "never" };
    const wanted = `${version} ${this.connected !== false}`; // so that what failed is tried on reconnecting
    if (held.version !== wanted) {
      this.#fetched.set(path, Object.assign(held, { version: wanted }));
      get(path).then((answer) => {
        if (held.version === wanted) held.answer = answer;
        redraw();
      }, ignoreRefusal);
    }
    return held.answer;
  }

  /** @param {Fighter} fighter @returns {StatBlock | undefined} */
  statBlockOf({ id, sheet }) {
    const path = `${this.path}/stat-blocks?${new URLSearchParams({ fighters: id })}`;
    return sheet ? this.fetched(path, sheet)?.blocks[id] : undefined;
  }

  /** @returns {Word[]} */
  get words() {
    return this.fetched(`${this.path}/words`)?.words ?? [];
  }

  /** @returns {Answer<"/v1/rules/{name}"> | undefined} */
  get rulebook() {
    return linked(this.fetched(`rules/${encodeURIComponent(this.status.rules)}`));
  }

  get hasTactics() {
    /** @type {Answer<"/v1/rules"> | undefined} */
    const installed = this.fetched("rules");
    return installed?.rules.find(({ name }) => name === this.status.rules)?.has_tactics ?? false;
  }

  /**
   * Send a typed command or a line, tied to the prompt that it answers or else to the entry that it follows.
   * It resolves once the page shows what came of it.
   * @param {Command | string} command @param {{prompt?: string, expect?: number}} [tie]
   */
  async send(command, tie = { expect: this.status.entry }) {
    const body = { ...bodyOf(command), ...tie };
    const request = JSON.stringify(body);
    // Pressing again after no answer came is a retry, and so keeps its id.
    if (request !== this.#unanswered.request) this.#unanswered = { request, id: newId() };
    const [{ id }, headers] = [this.#unanswered, { Prefer: "return=minimal" }];
    this.#settle();
    const { entry } = await persistently((signal) =>
      post(`${this.path}/commands`, { id, ...body }, { signal, headers }),
    );
    this.#unanswered = { request: "", id: "" };
    await this.#reach(entry);
  }

  /** @param {Command | string} command @returns {Promise<Preview>} */
  preview(command) {
    return post(`${this.path}/preview`, bodyOf(command));
  }

  /** Give the answer that the tactics would. @param {string} prompt */
  async sendSuggestion(prompt) {
    await this.send(await get(`${this.path}/suggestion?${new URLSearchParams({ prompt })}`), { prompt });
  }

  /** @param {number} entry @returns {Promise<void>} */
  #reach(entry) {
    return new Promise((resolve) => {
      const done = () => (this.#awaiting.delete(check), resolve());
      const check = () => void (this.status.entry >= entry && done());
      this.#awaiting.add(check);
      setTimeout(done, STREAM_PATIENCE_MS);
      check();
    });
  }

  #settle() {
    document.body.classList.add("settling");
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
  }
}

/**
 * A copy with the value at a path set. With no value, that field is deleted. With a count and items, they
 * take the place of so many in a list.
 * Nothing is changed in place, since a form that is being sent still holds the prompt that it answers.
 * @param {any} within @param {[any[], ...any[]]} change @returns {any}
 */
function patched(within, [[key, ...deeper], ...value]) {
  const copy = Array.isArray(within) ? [...within] : { ...within };
  if (deeper.length) copy[key] = patched(within[key], [deeper, ...value]);
  else if (value.length === 2) copy.splice(key, value[0], ...value[1]);
  else if (value.length) copy[key] = value[0];
  else delete copy[key];
  return copy;
}

/** @param {Command | string} command */
function bodyOf(command) {
  return typeof command === "string" ? { line: command } : { command };
}

/** @param {unknown} error */
function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}
