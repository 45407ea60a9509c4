// The home's first screen: the fights that are on, kept and over, with the party and the latest changes beside them.

import { fightPath, get, postOnce } from "../api.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";
import { goTo, hrefOf } from "../common/links.js";
import { listed } from "../common/wording.js";
import { fileButton } from "../forms/controls.js";
import { endTheNight } from "../witness/verdict.js";
import { at } from "./campaign.js";
import { lookup } from "./lookup.js";
import { ask, askFor, blank, button, caption, column, dated, link, row, vitals, whyNot } from "./parts.js";
import { restButtons } from "./resting.js";

/** @param {Campaign} campaign */
export function fightsScreen(campaign) {
  let [putAway, pages] = [false, 1];
  const shelf = lookup(
    async (/** @type {boolean} */ away, /** @type {number} */ count, /** @type {number} */ _) => {
      let { fights, next } = away ? await get("fights?put_away=true") : campaign.fights;
      for (let n = 1; n < count && next; n++) {
        const page = await get(at("fights", { put_away: `${away}`, after: next }));
        [fights, next] = [[...fights, ...page.fights], page.next];
      }
      return /** @type {Campaign["fights"]} */ ({ fights, next });
    },
  );

  /** @param {File[]} files */
  async function upload([file]) {
    goTo({ fight: (await postOnce(at("fights", { name: file.name }), file)).fight });
  }

  /** @param {string} heading @param {HTMLElement[]} rows */
  const group = (heading, rows) =>
    rows.length > 0 &&
    h("div", { "data-key": heading }, caption(heading), h("ul", { class: "listing" }, rows));

  function fightsColumn() {
    const { isGm, rules, plans } = campaign;
    const found = shelf(putAway, pages, campaign.version);
    const { fights, next } = putAway || pages > 1 ? (found.value ?? campaign.fights) : campaign.fights;
    const rows = (/** @type {boolean} */ over) =>
      fights.filter(({ phase }) => (phase === "ended") === over).map((each) => fightRow(campaign, each));
    const top = [
      h("h2", {}, putAway ? "Fights put away" : "Fights"),
      isGm && link([icon("plus"), "Next fight"], rules ? { new: rules } : { game: "" }, "primary"),
    ];
    const tools = h(
      "div",
      { class: "toolbar minor-tools" },
      link("Another game, or an example", { game: "" }, "bare"),
      fileButton("Start from a file", (files) => campaign.refusals.attempt(() => upload(files)), {
        class: "bare",
      }),
      button(putAway ? "Show the others" : "Show those put away", () => ([putAway, pages] = [!putAway, 1]), {
        class: "bare",
      }),
      button([icon("moon"), "End the night"], endTheNight, { class: "bare" }),
    );
    const hint = isGm ? "Press Next fight to put one together." : "They appear here once the GM starts one.";
    return column(
      { name: "Fights", kind: "wide", top },
      whyNot(found),
      campaign.fights.unreadable.map((id) =>
        h("p", { class: "carrying" }, `The fight “${id}” is too damaged to be read.`),
      ),
      group("Being played", rows(false)),
      !putAway &&
        group(
          "Kept for later",
          plans.map((plan) => planRow(campaign, plan)),
        ),
      group("Over", rows(true)),
      !fights.length &&
        (putAway ? blank("None has been put away", "") : !plans.length && blank("No fights yet", hint)),
      next && button("Older fights", () => pages++),
      isGm && tools,
    );
  }

  function aside() {
    const { party, acts, me, isGm } = campaign;
    const changes = acts.filter(({ lines }) => lines.length).toReversed();
    const needsHero = me.role === "player" && !me.plays.length;
    const member = (/** @type {Character} */ each) =>
      h("li", { "data-key": each.id }, h("a", { href: hrefOf({ party: each.id }) }, vitals(each)));
    const change = (/** @type {Act} */ { entry, at, lines, undone }) =>
      h("li", { "data-key": entry }, h(undone ? "s" : "p", {}, lines.join("; ")), h("small", {}, dated(at)));
    return column(
      { name: "The party at a glance", kind: "aside" },
      caption("The party"),
      h("ul", { class: "choices" }, party.map(member)),
      h(
        "div",
        { class: "toolbar" },
        restButtons(campaign),
        isGm && !party.length && link("Add the party", { party: "", add: "" }),
        needsHero && link("Make or import your hero", { party: "", add: "" }, "primary"),
      ),
      changes.length > 0 && [caption("Lately"), h("ul", { class: "changes" }, changes.map(change))],
    );
  }

  return () => h("div", { class: "spread overview" }, fightsColumn(), aside());
}

/** @param {Campaign} campaign @param {Listing} listing */
function fightRow(campaign, listing) {
  const { id: fight, title, rules, phase, started, winner, round } = listing;
  const isOver = phase === "ended";
  const result = winner === null ? "Nobody won" : `Victory to ${winner}`;
  const progress = round ? `Round ${round}` : "About to begin";
  const game = rules !== campaign.rules && campaign.game(rules)?.title;
  return row(
    fight,
    h("a", { class: "title", href: hrefOf({ fight }) }, title),
    [isOver ? result : progress, dated(started), game].filter(Boolean).join(" · "),
    campaign.isGm &&
      iconButton("more", `Rename or put away ${title}`, { onclick: () => tidy(campaign, listing) }),
    isOver &&
      button(
        "Recap",
        campaign.pressed(() => recap(listing)),
        { class: "bare", "aria-label": `Recap ${title}` },
      ),
    link("Replay", { replay: fight }, isOver ? "" : "bare", { "aria-label": `Replay ${title}` }),
    !isOver && link("Play", { fight }, "primary", { "aria-label": `Play ${title}` }),
  );
}

/** @param {Campaign} campaign @param {Plan} plan */
function planRow(campaign, { id, file: { rules = "", title = id, fighters = [] } }) {
  const path = `plans/${encodeURIComponent(id)}`;
  const names = fighters.map(
    ({ name, from, count = 1 }) => `${name ?? from}${count > 1 ? ` ×${count}` : ""}`,
  );
  const discard = () =>
    ask(
      `Discard ${title}?`,
      "Discard it",
      () => campaign.send(path, {}, { method: "DELETE" }),
      h("p", {}, "Undo can bring it back."),
    );
  return row(
    id,
    title,
    listed(names),
    iconButton("cross", `Discard ${title}`, { onclick: discard }),
    link("Open", { new: rules, plan: id }, "", { "aria-label": `Open ${title}` }),
  );
}

/** @param {Listing} listing */
async function recap({ id, title }) {
  /** @type {{lines: Line[]}} */
  const { lines } = await get(`${fightPath(id)}/recap`);
  openDialog(
    title,
    lines.map(({ text }) => h("p", {}, text)),
  );
}

/** @param {Campaign} campaign @param {Listing} listing */
function tidy(campaign, { id, title, put_away }) {
  const description = "It leaves the list. Nothing is deleted, and it can be brought back.";
  const properties = {
    title: { type: "string" },
    put_away: { type: "boolean", default: false, description },
  };
  const save = async (/** @type {{title: string, put_away?: boolean}} */ now) => {
    const change = {
      ...(now.title !== title && { title: now.title }),
      ...(!now.put_away !== !put_away && { put_away: !put_away }),
    };
    if (Object.keys(change).length) await campaign.send(fightPath(id), change, { method: "PATCH" });
  };
  askFor(`Rename or put away ${title}`, "Save", { properties, required: ["title"] }, save, {
    title,
    put_away,
  });
}
