// Putting a fight together from the party, the bestiary and whoever is typed in, to start now or keep for later.

import { Refusal, get, newId, post, postOnce } from "../api.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { draft } from "../common/drafts.js";
import { iconButton } from "../common/icons.js";
import { goTo } from "../common/links.js";
import { recall, remember } from "../common/memory.js";
import { kept, live, redraw } from "../common/redraw.js";
import { listed } from "../common/wording.js";
import { select } from "../forms/controls.js";
import { placeFaults } from "../forms/faults.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { asked, isRare, sheetsForm } from "../forms/sheets.js";
import { emptyBestiary } from "./adding-creatures.js";
import { PARTY, keepingHeroes } from "./adding-heroes.js";
import { creatureBrowser } from "./browser.js";
import { address, at, moveOn } from "./campaign.js";
import { faultsOf } from "./editor.js";
import { forecast } from "./forecast.js";
import { isBlank, lineupView } from "./lineup.js";
import { lookup, slot } from "./lookup.js";
import { ask, blank, button, column, link, whyNot } from "./parts.js";
import { printed, printer } from "./printing.js";

const LONGEST_TITLE = 60;
const MOST_OFFERED = 3;
const FOES = "foes";
/** @type {[string, string][]} */
const DICE = [
  ["engine", "The engine rolls"],
  ["table", "Real dice: we type the faces"],
  ["totals", "Real dice: we type the totals"],
];

/** @param {Campaign} campaign */
export function builderScreen(campaign) {
  const pane = slot();
  const bookOf = lookup((/** @type {string} */ rules, /** @type {boolean} */ _) => campaign.book(rules));
  return () => {
    const [rules, id] = [address().get("new") || campaign.rules, address().get("plan")];
    const found = bookOf(rules, campaign.isOffline);
    const [book, plan] = [campaign.books.get(rules), campaign.plans.find((each) => each.id === id)];
    if (id && !plan)
      return blank(
        "That fight is no longer kept",
        "It has been started or discarded.",
        link("All fights", { fights: "" }),
      );
    return book ? pane(`${rules} ${id}`, () => builder(campaign, book, plan))() : whyNot(found);
  };
}

/** @param {Campaign} campaign @param {Rulebook} book @param {Plan} [plan] */
function builder(campaign, book, plan) {
  const rules = book.description.name;
  const hasTactics = Boolean(campaign.game(rules)?.has_tactics);
  // A table keeps to its dice. One that settles blows itself has real ones, so its players can say what hits.
  const usualDice = `dice ${location.pathname} ${rules}`;
  const dice = recall("localStorage", usualDice) ?? (hasTactics ? "engine" : "totals");
  /** @type {FightFile} */
  const start = plan?.file ?? { rules, party: true, dice };
  // The id makes one fight of it, however often it is sent.
  const typed = draft(`fight ${plan ? `${plan.id} ${plan.saved}` : rules}`, { id: "", file: start });
  const [browser, chances, refusals, settings] = [
    creatureBrowser(campaign, rules),
    forecast(campaign),
    outlet(),
    slot(),
  ];
  const others = asked(book.schema, ["rules", "title", "dice", "fighters", ...book.description.homebrew]);
  /** @type {Fault[]} */
  let faults = [];
  let fresh = 0;

  const party = () => campaign.party.filter((each) => each.rules === rules);
  const ours = () => party().at(0)?.side ?? PARTY;
  const fighters = () => typed.values.file.fighters ?? [];

  function ticked() {
    const { party: chosen = [] } = typed.values.file;
    const fights = (/** @type {Character} */ { id, name, busy, status }) =>
      chosen === true ? !busy && status !== "dead" : chosen.includes(id) || chosen.includes(name);
    return party()
      .filter(fights)
      .map(({ id }) => id);
  }

  /** @param {FightFile} changes */
  function set(changes) {
    typed.set({ id: typed.values.id || newId(), file: { ...typed.values.file, ...changes } });
    faults = [];
  }

  /** @returns {FightFile} */
  function read() {
    const heroes = ticked();
    return {
      ...typed.values.file,
      party: heroes.length ? heroes : undefined,
      fighters: fighters().filter((each) => !isBlank(each)),
    };
  }

  /** One that starts now is called after the foes that players know of. A kept one may yet hide them. */
  function titled() {
    const file = read();
    const seen = (file.fighters ?? []).filter(({ side, hidden }) => side !== ours() && !hidden);
    const names = listed(
      seen.map(({ name, from }) => `${name ?? from ?? ""}`),
      3,
    );
    const plain = `Fight ${campaign.fights.fights.length + 1}`;
    return { ...file, title: file.title ?? (names && names.length <= LONGEST_TITLE ? names : plain) };
  }

  /** @param {Sheet} creature */
  function pick({ name, hidden, secret, auto }) {
    const place = fighters().findIndex(({ from }) => from === name);
    const known = fighters()[place];
    const more = known && fighters().with(place, { ...known, count: (Number(known.count) || 1) + 1 });
    set({ fighters: more ?? [...fighters(), { from: name, side: FOES, hidden, secret, auto }] });
  }

  /** @param {Sheet} creature @param {number} place */
  function pickInstead(creature, place) {
    const { name: _, ...said } = fighters()[place];
    const { name: from, hidden, secret, auto } = creature;
    const known = fighters().findIndex((each) => each.from === from && each.side === said.side);
    if (known < 0) return set({ fighters: fighters().with(place, { from, hidden, secret, auto, ...said }) });
    const count = (Number(fighters()[known].count) || 1) + (Number(said.count) || 1);
    const more = fighters().with(known, { ...fighters()[known], count });
    set({ fighters: more.toSpliced(place, 1) });
  }

  /** @type {Map<string, Sheet[]>} By what was typed, since several rows may ask at once. */
  const searched = new Map();

  /** @param {string} typed */
  function creaturesLike(typed) {
    const search = typed.trim().toLowerCase();
    if (search.length < 3 || browser.isEmpty()) return [];
    if (!searched.has(search)) {
      searched.set(search, []);
      get(at("bestiary", { search, rules, limit: `${MOST_OFFERED}` })).then(
        ({ creatures }) => (searched.set(search, creatures), redraw()),
        () => {}, // the list beside the fight says why
      );
    }
    return searched.get(search) ?? [];
  }

  /** What is typed goes straight into the draft, so closing the dialog loses nothing. @param {number} place */
  function open(place) {
    const { items = {} } = sheetsForm(book.schema.properties?.fighters ?? {});
    const { element, read } = fieldsOf(items, { value: fighters()[place], tucked: isRare });
    element.addEventListener(
      "input",
      () => (set({ fighters: fighters().with(place, Object(read())) }), redraw()),
    );
    const check = () =>
      printed(rules, fighters()[place]).catch((error) => {
        throw error instanceof Refusal ? Object.assign(error, { faults: faultsOf(error, book) }) : error;
      });
    const dialog = ask(
      fighters()[place].name ?? "A fighter",
      "Done",
      check,
      h("div", { class: "sheet-form" }, element),
    );
    const own = faults
      .filter(({ path }) => path[0] === place)
      .map(({ path, message }) => ({ path: path.slice(1), message }));
    placeFaults(/** @type {HTMLFormElement} */ (dialog.querySelector("form")), own);
  }

  /** @param {Sheet} creature */
  function look(creature) {
    const print = printer(campaign);
    openDialog(
      "From the bestiary",
      live(() => h("div", {}, print(rules, creature))),
    );
  }

  /** An option that is left alone is not sent, and so shows what the house rules make it. */
  function settingFields() {
    const properties = structuredClone(others);
    for (const [name, value] of Object.entries(rules === campaign.rules ? campaign.houseRules : {}))
      Object.assign(properties.options.properties?.[name] ?? {}, { default: value });
    const { element, read } = fieldsOf(
      { properties },
      { value: typed.values.file, tucked: (name) => ["script", "effects"].includes(name) },
    );
    element.addEventListener("input", () => {
      set({ ...Object.fromEntries(Object.keys(others).map((name) => [name, undefined])), ...Object(read()) });
      redraw();
    });
    return element;
  }

  /** @param {() => Promise<void>} work */
  const finish = (work) => () => {
    set({ fighters: read().fighters }); // so that a fault's place in the file is its place in the draft
    return refusals.attempt(() => work().then(() => typed.clear(), explain));
  };

  /** @param {unknown} error */
  function explain(error) {
    if (!(error instanceof Refusal)) throw error;
    // A plan may have been saved under this id before its start was refused.
    if (error.code === "id_reused" || (plan && error.code !== "no_answer")) typed.set({ id: newId() });
    if (error.code === "character_busy") {
      const names = party()
        .filter(({ id, busy }) => busy && ticked().includes(id))
        .map(({ id }) => id);
      const bring = () =>
        campaign.change({ type: "recall", names }).then(() => void setTimeout(finish(begin)));
      return void ask(
        "They are in another fight",
        "Bring them as they stand",
        bring,
        h("p", {}, error.message),
      );
    }
    if (error.code === "id_reused") {
      const hint = "It is in the list of fights. Start again only if you want a second one.";
      throw new Refusal(error.code, "This fight did start, before your latest changes.", hint);
    }
    const inRows = error.faults.filter(({ path }) => path[0] === "fighters" && typeof path[1] === "number");
    faults = inRows.map(({ path, message }) => ({ path: path.slice(1), message }));
    if (!faults.length || faults.length < error.faults.length) throw error;
  }

  const planPath = `plans/${encodeURIComponent(plan?.id ?? "")}`;

  async function keep() {
    await campaign.send(plan ? planPath : "plans", read(), {
      id: typed.values.id,
      method: plan ? "PUT" : "POST",
    });
    moveOn({ fights: "" });
  }

  async function begin() {
    const { id } = typed.values;
    if (plan) await postOnce(planPath, read(), { id, method: "PUT" });
    goTo({
      fight: (await (plan ? post(`${planPath}/start`, {}) : postOnce("fights", titled(), { id }))).fight,
    });
  }

  function fightColumn() {
    const file = read();
    const sides = new Set([
      ...(file.party ? [ours()] : []),
      ...(file.fighters ?? []).map(({ side }) => side),
    ]);
    const afresh = () =>
      ask(
        "Start this fight afresh?",
        "Start afresh",
        async () => (typed.clear(), fresh++, (faults = [])),
        h("p", {}, "What is filled in here is thrown away."),
      );
    const top = [
      h("input", {
        class: "fight-title",
        "aria-label": "Title",
        placeholder: "Next fight",
        maxlength: 100,
        value: file.title ?? "",
        oninput: ({ target }) => set({ title: target.value || undefined }),
      }),
      select(
        {
          "aria-label": "Dice",
          value: file.dice ?? "engine",
          oninput: ({ target }) => (
            remember("localStorage", usualDice, target.value),
            set({ dice: target.value })
          ),
        },
        DICE,
      ),
    ];
    const toBestiary = () =>
      document.querySelector(".building .aside")?.scrollIntoView({ behavior: "smooth" });
    const picker =
      !browser.isEmpty() && button("Pick from the bestiary", toBestiary, { class: "bare narrow-only" });
    const lineup = {
      book,
      hasTactics,
      hasRealDice: (file.dice ?? "engine") !== "engine",
      party: party(),
      ticked: ticked(),
      fighters: fighters(),
      faults,
      picker,
      keeper: keepingHeroes(campaign),
      creaturesLike,
      pick: pickInstead,
      set,
      open,
    };
    return [
      column(
        { name: "The fight", kind: "wide", top },
        lineupView({ ...lineup, sides: [ours(), FOES] }),
        h(
          "details",
          {},
          h("summary", {}, "Surprise, house rules and more"),
          kept(settings(`${fresh}`, settingFields)),
        ),
        typed.values.id && h("div", { class: "toolbar" }, button("Start afresh…", afresh, { class: "bare" })),
      ),
      h(
        "footer",
        { class: "launch" },
        kept(refusals.element),
        hasTactics && chances(sides.size > 1 ? file : null, ours()),
        button("Keep for later", finish(keep)),
        button("Start the fight", finish(begin), { class: "primary" }),
      ),
    ];
  }

  /** @param {Sheet} creature */
  function tally({ name }) {
    const picked = fighters().find(({ from }) => from === name);
    return picked && h("span", { class: "tag good" }, `×${picked.count ?? 1}`);
  }

  function bestiaryColumn() {
    const item = (/** @type {Sheet} */ creature, /** @type {Child} */ face) => [
      button([face, tally(creature)], () => pick(creature), {
        class: "choice",
        "aria-label": `Add ${creature.name}`,
      }),
      iconButton("more", `Read ${creature.name}`, { onclick: () => look(creature) }),
    ];
    const top = [h("h2", {}, "Pick foes"), !browser.isEmpty() && browser.filters(pick)];
    return column(
      { name: "Bestiary", kind: "aside", top },
      browser.isEmpty() ? emptyBestiary(campaign, rules) : browser.list(item),
    );
  }

  return () => {
    const [fight, launch] = fightColumn();
    return h(
      "div",
      { class: "building" },
      h("div", { class: "spread overview" }, fight, bestiaryColumn()),
      launch,
    );
  };
}
