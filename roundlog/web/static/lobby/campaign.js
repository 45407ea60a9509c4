// The campaign as the server last described it, and the one way that the home changes it.

import { Refusal, get, postOnce, rulebook } from "../api.js";
import { draft } from "../common/drafts.js";
import { hrefOf } from "../common/links.js";
import { redraw } from "../common/redraw.js";
import { outlet, reconnected } from "../forms/outlet.js";

const EVERY_MS = 3000;
const RECENT = 12;

export class Campaign {
  /** It goes up whenever the campaign is read again, so that what was looked up before is asked for anew. */
  version = 0;
  isOffline = false;
  /** @type {Pick<Act, "lines" | "warnings"> | null} What this page last did. */
  notice = null;
  /** Where the refusals of buttons that belong to no form are explained. */
  refusals = outlet();
  title = "";
  /** The rule system, or "" until one is chosen. */
  rules = "";
  /** @type {Game[]} */ games = [];
  /** @type {Roster} */ roster = {
    characters: [],
    can_undo: null,
    short_rests: false,
    words: [],
    undo: null,
    redo: null,
  };
  /** @type {Answer<"/v1/fights">} */ fights = { fights: [], unreadable: [], next: null };
  /** @type {Act[]} */ acts = [];
  /** @type {Proposal[]} */ proposals = [];
  /** @type {Plan[]} */ plans = [];
  /** @type {Difference[]} */ differences = [];
  /** @type {Map<string, Rulebook>} */ books = new Map();
  /** @type {Record<string, unknown>} */ houseRules = {};
  /** Until a party settles it, the GM's choice of game is only this browser's. */
  #choice = draft("game", { rules: "" });
  #readings = 0;

  /** @param {Seat} me */
  constructor(me) {
    this.me = me;
    this.isGm = me.role === "gm";
  }

  get party() {
    return this.roster.characters.filter(({ retired }) => !retired);
  }

  /** Whether it has yet to have a fight. */
  get isNew() {
    return this.isGm && !this.fights.fights.length && !this.plans.length;
  }

  /** @param {string} [rules] */
  game(rules = this.rules) {
    return this.games.find(({ name }) => name === rules);
  }

  /** @param {string} rules */
  async choose(rules) {
    this.#choice.set({ rules });
    await this.read();
  }

  /** @param {string} rules */
  async book(rules) {
    if (!this.books.has(rules)) this.books.set(rules, await rulebook(rules));
    return /** @type {Rulebook} */ (this.books.get(rules));
  }

  async read() {
    const reading = ++this.#readings;
    const forGm = (/** @type {string} */ path) => (this.isGm ? get(path) : Object());
    const [me, about, roster, fights, { acts }, { proposals }, { plans = [] }, { differences = [] }, games] =
      await Promise.all([
        get("me"),
        get("campaign"),
        get("party?retired=true"),
        get("fights"),
        get(`campaign/acts?latest=${RECENT}`),
        get("proposals"),
        forGm("plans"),
        forGm("party/differences"),
        this.games.length ? this.games : get("rules").then(({ rules }) => rules),
      ]);
    const hasParty = roster.characters.some((/** @type {Character} */ each) => !each.retired);
    // A choice that outlived its use would be taken up by the next new log at this address.
    const { rules: chosen } = this.#choice.values;
    if (chosen && (hasParty || (chosen === about.rules && fights.fights.length))) this.#choice.clear();
    const rules = this.#choice.values.rules || about.rules || "";
    const isInstalled = games.some((/** @type {Game} */ { name, fault }) => name === rules && !fault);
    const [{ options = {} } = {}] = isInstalled
      ? await Promise.all([get(at("house-rules", { rules })), this.book(rules)])
      : [];
    if (reading !== this.#readings) return;
    Object.assign(this, { me, roster, fights, acts, proposals, plans, differences, games, rules });
    [this.title, this.houseRules] = [about.title, options];
    this.version++;
    redraw();
  }

  /**
   * Send a change, say what it did, and read the campaign again.
   * @param {string} path @param {object | string | File} [body] @param {Parameters<typeof postOnce>[2]} [how]
   * @returns {Promise<Act>}
   */
  async send(path, body = {}, how) {
    const act = await postOnce(path, body, how).catch(async (error) => {
      if (error.code === "stale_entry") await this.read(); // the button's label was out of date
      throw error;
    });
    // The change is made, so a failure to read must not look like a failure to make it.
    await this.read().catch((error) => this.#lose(error));
    return (this.notice = act);
  }

  /** @param {Command} command */
  change(command) {
    return this.send("party/changes", command);
  }

  /** A button's handler. @param {() => Promise<unknown>} work */
  pressed(work) {
    return () => this.refusals.attempt(work);
  }

  /** Follow what other seats do. It polls, since a browser has few connections to spare for streams. */
  watch() {
    let [timer, hasStopped] = [0, false];
    const look = async () => {
      if (!document.hidden) await this.#catchUp().catch((error) => this.#lose(error));
      if (!hasStopped) timer = setTimeout(look, EVERY_MS);
    };
    timer = setTimeout(look, EVERY_MS);
    return () => {
      hasStopped = true;
      clearTimeout(timer);
    };
  }

  async #catchUp() {
    const [{ acts }, fights] = await Promise.all([get("campaign/acts?latest=1"), get("fights")]);
    const hasMoved =
      acts.at(-1)?.entry !== this.acts.at(-1)?.entry ||
      JSON.stringify(fights) !== JSON.stringify(this.fights);
    if (!hasMoved && !this.isOffline) return;
    await this.read();
    this.isOffline = false;
    reconnected();
  }

  /** @param {unknown} error */
  #lose(error) {
    if (!(error instanceof Refusal)) throw error;
    this.isOffline ||= error.code === "no_answer";
    redraw();
  }
}

/** A route with a query. @param {string} path @param {Record<string, string>} query */
export function at(path, query) {
  return `${path}?${new URLSearchParams(query)}`;
}

/** What the page's address asks for. */
export function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Go on from a form that is done with, so that Back does not return to it. @param {Record<string, string>} to */
export function moveOn(to) {
  location.replace(hrefOf(to));
}
