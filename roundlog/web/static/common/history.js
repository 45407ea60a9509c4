// What became of each entry and each roll: in play or abandoned, void or disputed.

export class History {
  /** @type {Entry[]} In the order written, so that entry N is at N − 1. */
  entries = [];
  /** @type {Set<number>} */
  voided = new Set();
  /** @type {Map<number, Disputed>} Those not yet ruled on, by roll. */
  disputes = new Map();
  /** @type {Map<number, {verdict: Verdict, seq: number}>} The latest ruling on each roll, and its entry. */
  #rulings = new Map();
  /** @type {Map<number, Rolled>} */
  rolls = new Map();
  /** @type {Map<number, number>} Each abandoned entry, and the entry that left it behind. */
  abandoned = new Map();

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
    return true;
  }

  /** The verdict on a roll. Undo takes back an upholding, though the story still tells of it. @param {number} roll */
  verdict(roll) {
    const ruling = this.#rulings.get(roll);
    if (!ruling) return undefined;
    const stands = ruling.verdict === "uphold" ? !this.abandoned.has(ruling.seq) : this.voided.has(roll);
    return stands ? ruling.verdict : undefined;
  }

  /** Why an entry is no longer in play, or "" if it is. @param {number} seq */
  fate(seq) {
    const by = this.abandoned.get(seq);
    if (by === undefined) return "";
    const ruled = this.entries[by - 1].events.some((event) => event.type === "ruled");
    return `${ruled ? "Replaced by the ruling" : "Taken back"} at entry ${by}`;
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
        this.disputes.delete(event.roll);
        this.#rulings.set(event.roll, { verdict: event.verdict, seq });
        for (const roll of event.voided ?? []) this.voided.add(roll);
        break;
      case "dropped":
        for (const lost of event.inputs) if (lost.type === "rolled") this.voided.add(lost.roll);
        break;
      case "undone":
      case "redone":
        for (const roll of event.voided ?? []) this.voided.add(roll);
        for (const roll of event.restored ?? []) this.voided.delete(roll);
    }
  }
}
