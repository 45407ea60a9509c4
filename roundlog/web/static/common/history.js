// What became of each entry, blow and roll: in play or abandoned, void or disputed.

/**
 * @typedef {object} Passage A blow, or a line of the record such as an undo.
 * @property {number} seq The entry that last told it.
 * @property {Line} line
 * @property {Blow} [blow]
 * @property {number} [leftAt] The entry that took it out of play.
 */

export class History {
  /** @type {Entry[]} In the order written, so that entry N is at N − 1. */
  entries = [];
  /** @type {Set<number>} */
  voided = new Set();
  /** @type {Map<number, Disputed>} Those not yet ruled on, by roll. */
  disputes = new Map();
  /** @type {Map<number, {verdict: Verdict, seq: number}>} The latest ruling on each roll, and its entry. */
  #rulings = new Map();
  /** @type {Map<number, Disputed | undefined>} The dispute that each ruling's entry closed. */
  #settled = new Map();
  /** @type {Map<number, Rolled>} */
  rolls = new Map();
  /** @type {Map<number, number>} Each abandoned entry, and the entry that left it behind. */
  abandoned = new Map();

  /** @type {Map<string, Passage>} In the order of telling. A blow in play is under its id. */
  passages = new Map();
  /** @type {Map<string, string[]>} For each blow, the keys of its tellings that hold void rolls. */
  #former = new Map();

  #rulingsLast;

  /** @param {{rulingsLast?: boolean}} [manner] Whether a ruling is told after the play that it carries over. */
  constructor({ rulingsLast = false } = {}) {
    this.#rulingsLast = rulingsLast;
  }

  get last() {
    return this.entries.length;
  }

  /** Take the next entry, and say whether it was news. @param {Entry} entry */
  add(entry) {
    if (entry.seq !== this.last + 1) return false;
    const left = this.entries.at(-1)?.head ?? 0;
    this.entries.push(entry);
    this.#move(left, entry.head, entry.seq);
    for (const event of entry.events) this.#note(event, entry.seq);
    this.#tell(entry);
    return true;
  }

  /** The latest telling of a roll, with its working. @param {number} roll */
  workingOf(roll) {
    const blow = [...this.passages.values()].findLast((each) => each.blow?.rolls.includes(roll))?.blow;
    return blow?.working.find((line) => line.roll === roll);
  }

  /** @param {Entry} entry */
  #tell({ seq, lines, blows, gone, events }) {
    const notes = lines.filter((line) => !line.blow);
    const first = lines.findIndex((line) => line.blow);
    const isPutLast = this.#rulingsLast && events.some(({ type }) => type === "ruled");
    const opening = isPutLast ? [] : notes.splice(0, first < 0 ? notes.length : first);
    const note = (/** @type {Line} */ line) =>
      this.passages.set(`${seq}/${lines.indexOf(line)}`, { seq, line });
    for (const id of gone) this.#retire(id, [], seq);
    for (const blow of blows) this.#retire(blow.id, blow.rolls, seq);
    opening.forEach(note);
    for (const blow of blows) {
      const line = { kind: blow.kind, text: blow.text, roll: null, blow: blow.id };
      this.passages.set(blow.id, { seq: blow.entries.at(-1) ?? seq, line, blow });
    }
    notes.forEach(note);
  }

  /**
   * Make way for a blow that now has these rolls. An earlier telling stays on show only for its void ones.
   * @param {string} id @param {number[]} rolls @param {number} seq
   */
  #retire(id, rolls, seq) {
    const lost = (/** @type {string} */ key) =>
      this.passages.get(key)?.blow?.rolls.some((n) => !rolls.includes(n));
    const kept = (this.#former.get(id) ?? []).filter((key) => lost(key) || !this.passages.delete(key));
    const passage = this.passages.get(id);
    if (passage && lost(id)) {
      kept.push(`${id}/${seq}`);
      this.passages.set(`${id}/${seq}`, { ...passage, leftAt: seq });
    }
    this.passages.delete(id);
    this.#former.set(id, kept);
  }

  /** The verdict on a roll. Undo takes back an upholding, though the story still tells of it. @param {number} roll */
  verdict(roll) {
    const ruling = this.#rulings.get(roll);
    if (!ruling) return undefined;
    const stands = ["reroll", "correct"].includes(ruling.verdict)
      ? this.voided.has(roll)
      : !this.abandoned.has(ruling.seq);
    return stands ? ruling.verdict : undefined;
  }

  /** Why an entry is no longer in play, or "" if it is. @param {number} seq */
  fate(seq) {
    return this.fateFrom(this.abandoned.get(seq));
  }

  /** @param {number | undefined} by The entry that left something behind, if any has. @param {Blow} [blow] */
  fateFrom(by, blow) {
    if (by === undefined) return "";
    const ruled = this.entries[by - 1].events.some((event) => event.type === "ruled");
    if (ruled && blow && this.#waits(blow)) return `Waiting for the ruling at entry ${by}`;
    return `${ruled ? "Replaced by the ruling" : "Taken back"} at entry ${by}`;
  }

  /** Whether a ruling has kept all its rolls, and has yet to play some again. @param {Blow} blow */
  #waits({ rolls }) {
    if (rolls.some((roll) => this.voided.has(roll))) return false;
    const inPlay = [...this.passages.values()].flatMap(({ leftAt, blow }) => (!leftAt && blow?.rolls) || []);
    return rolls.some((roll) => !inPlay.includes(roll));
  }

  /** Walk both lines of play back to where they part. @param {number} from @param {number} to @param {number} by */
  #move(from, to, by) {
    while (from !== to) {
      if (from > to) {
        this.abandoned.set(from, by);
        from = this.entries[from - 1].onto ?? 0;
      } else {
        this.abandoned.delete(to);
        to = this.entries[to - 1].onto ?? 0;
      }
    }
  }

  /** @param {Happening} event @param {number} seq */
  #note(event, seq) {
    switch (event.type) {
      case "rolled":
        this.rolls.set(event.roll, event);
        break;
      case "disputed":
        this.disputes.set(event.roll, event);
        break;
      case "ruled":
        this.#settled.set(seq, this.disputes.get(event.roll));
        this.disputes.delete(event.roll);
        this.#rulings.set(event.roll, { verdict: event.verdict, seq });
        for (const roll of event.voided ?? []) this.voided.add(roll);
        break;
      case "dropped":
        for (const lost of event.inputs) if (lost.type === "rolled") this.voided.add(lost.roll);
        break;
      case "undone":
      case "redone":
        for (const ruling of event.reinstated ?? [])
          this.disputes.delete(this.#settled.get(ruling)?.roll ?? 0);
        for (const dispute of (event.lifted ?? []).map((ruling) => this.#settled.get(ruling))) {
          if (dispute) this.disputes.set(dispute.roll, dispute);
        }
        for (const roll of event.voided ?? []) this.voided.add(roll);
        for (const roll of event.restored ?? []) this.voided.delete(roll);
    }
  }
}
