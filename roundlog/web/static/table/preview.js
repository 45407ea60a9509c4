// What a command would change, shown before the GM sends it.

import { Refusal } from "../api.js";
import { h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { refusalNote } from "../forms/outlet.js";
import { button } from "./parts.js";

const TYPING_PAUSE_MS = 120;
const FATE_TONES = { gone: "harm", "chosen again": "warn", changed: "warn", open: "warn" };

export class Previewer {
  #fight;
  #asked = "";
  #timer = 0;
  #mayUnseal = false;
  /** @type {{request: string, entry: number, preview?: Preview, refusal?: Refusal} | undefined} */
  #shown;

  /** @param {import("./live-fight.js").LiveFight} fight */
  constructor(fight) {
    this.#fight = fight;
  }

  /** A preview could run on to where a player's sealed choice is shown, so it waits to be asked for. */
  get #isWithheld() {
    return !this.#mayUnseal && this.#fight.status.sealed.some((id) => this.#fight.playerOf(id));
  }

  get isRefused() {
    return Boolean(this.#shown?.refusal);
  }

  /** The tie that sends a command only onto the fight as it was previewed, or null until there is a preview.
   * @param {Command | string | null} command */
  tieFor(command) {
    if (command && this.#isWithheld) return { expect: this.#fight.status.entry };
    const shown = this.#shown;
    return shown?.preview && shown.request === this.#requestFor(command) ? { expect: shown.entry } : null;
  }

  /** @param {Command | string | null} command Null while the form is unfinished. */
  view(command) {
    if (!command) return null;
    if (this.#isWithheld)
      return h(
        "section",
        { class: "preview" },
        h("p", { class: "quiet" }, "A player has made a sealed choice, and a preview could give it away."),
        button("Preview it all the same", () => (this.#mayUnseal = true)),
      );
    this.#ask(command);
    const { request, preview, refusal } = this.#shown ?? {};
    return h(
      "section",
      {
        class: "preview",
        "aria-label": "Preview",
        "aria-live": "polite",
        "aria-busy": request !== this.#asked,
      },
      refusal ? refusalNote(refusal) : preview && described(preview),
    );
  }

  /** @param {Command | string | null} command */
  #requestFor(command) {
    return JSON.stringify([command, this.#fight.status.entry]);
  }

  /** @param {Command | string} command */
  #ask(command) {
    const [request, { entry }] = [this.#requestFor(command), this.#fight.status];
    if (request === this.#asked) return;
    this.#asked = request;
    clearTimeout(this.#timer);
    const fetch = async () => {
      const answer = await this.#fight.preview(command).then(
        (preview) => ({ preview }),
        (refusal) => (refusal instanceof Refusal ? { refusal } : Promise.reject(refusal)),
      );
      if (request === this.#asked) this.#shown = { request, entry, ...answer };
      redraw();
    };
    this.#timer = setTimeout(fetch, this.#shown ? TYPING_PAUSE_MS : 0);
  }
}

/** @param {Preview} preview */
function described({ headline, detail, sure, standings, cases, rest }) {
  return [
    h("h3", {}, headline),
    h("p", { class: "quiet" }, detail),
    standings.length > 0 &&
      listing(
        [sure ? "How things will stand" : "How things may stand", "Now → then"],
        standings.map(({ name, now, then }) => [h("b", {}, name), [`${now} → `, h("b", {}, then)]]),
      ),
    cases.map(({ when, fates }) =>
      listing(
        [when || "Since then"],
        fates.map(({ title, fate, words }) => [
          fate === "gone" ? h("s", {}, title) : title,
          h("span", { class: `tag ${FATE_TONES[fate]}` }, words),
        ]),
      ),
    ),
    h("p", { class: "quiet" }, rest),
  ];
}

/** @param {string[]} headings @param {Child[][]} rows */
function listing(headings, rows) {
  const heading = (/** @type {string} */ text) =>
    h("th", { class: "caption", colspan: 3 - headings.length }, text);
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, headings.map(heading))),
    h(
      "tbody",
      {},
      rows.map((cells) =>
        h(
          "tr",
          {},
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
}
