// Putting a fight together from the party, the bestiary and sheets filled in by hand.

import { Refusal, get, newId, post, postOnce, rulebook } from "../api.js";
import { form } from "../forms/controls.js";
import { isSound, placeFaults } from "../forms/faults.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { asked, isRare, sheetsForm } from "../forms/sheets.js";
import { fill, h } from "../common/dom.js";
import { goTo } from "../common/links.js";
import { masthead } from "../common/masthead.js";
import { recallData, rememberData } from "../common/memory.js";
import { listed } from "../common/wording.js";
import { forecast } from "./forecast.js";
import { ask, card } from "./parts.js";
import { foePicker, heroPicker } from "./pickers.js";

const LONGEST_TITLE = 60;
const SIDES = ["heroes", "foes"];

/** @typedef {{title?: string, party?: string[] | true, fighters?: Sheet[], [field: string]: unknown}} FightFile */

/** @param {Seat} me @param {string} rules @param {string | null} plan A prepared fight's id. @returns {Promise<View>} */
export async function newFight(me, rules, plan) {
  const query = new URLSearchParams({ rules, limit: "1" });
  /** @type {[{schema: Schema}, {characters: Character[]}, {total: number}]} */
  const [{ schema }, { characters }, { total }] = await Promise.all([
    rulebook(rules),
    get("party"),
    get(`bestiary?${query}`),
  ]);
  const party = characters.filter((each) => each.rules === rules);
  const key = `draft ${location.pathname} ${me.campaign} ${plan ?? rules}`;
  const blanks = SIDES.filter((_, n) => ![party.length, total][n]).map((side) => ({ side }));
  /** @type {{id: string, file: FightFile}} The id makes one fight of it, however often it is sent. */
  const draft = recallData(key) ?? {
    id: newId(),
    file: plan ? await plannedFile(plan) : { party: true, fighters: blanks },
  };

  const { fighters = [] } = draft.file;
  const { fighters: sheets, ...rest } = asked(schema);
  const general = fieldsOf({ properties: rest }, { value: draft.file, tucked: isRare });
  const heroes = heroPicker(party, draft.file.party);
  const foes = foePicker(
    rules,
    fighters.filter((sheet) => sheet.from),
  );
  const others = handWritten(
    sheetsForm(sheets),
    fighters.filter((sheet) => !sheet.from),
    party,
  );
  const [refusals, chance] = [outlet(), forecast()];

  function read() {
    const chosen = heroes.read();
    const all = [...others.read(), ...foes.read()]; // in this order, a fault's path fits the form
    return { ...Object(general.read()), ...(party.length && { party: chosen }), fighters: all };
  }

  /** One that starts now is called after the foes that players know of. A kept one may yet hide them. */
  function titled() {
    const seen = foes.read().flatMap(({ from, hidden }) => (hidden ? [] : `${from}`));
    const title = seen.length ? listed(seen, 3) : undefined;
    return { ...(title && title.length <= LONGEST_TITLE && { title }), ...read() };
  }

  function changed() {
    rememberData(key, Object.assign(draft, { file: read() }));
    foresee();
  }

  function foresee() {
    const file = read();
    chance.show(fields.querySelector(":invalid") || !file.fighters.length ? null : file);
  }

  /** @param {() => Promise<Record<string, string>>} work Gives the address to go on to. */
  const finish = (work) => () =>
    isSound(fields) &&
    refusals.attempt(async () => {
      const address = await work().catch(explain);
      if (!address) return;
      rememberData(key, null);
      goTo(address);
    });

  /** @param {unknown} error */
  function explain(error) {
    if (!(error instanceof Refusal)) throw error;
    // A plan may have been saved under this id before its start was refused.
    if (error.code === "id_reused" || (plan && error.code !== "no_answer"))
      rememberData(key, Object.assign(draft, { id: newId() }));
    if (error.code === "character_busy") {
      const names = party.filter(({ id, busy }) => busy && heroes.read().includes(id)).map(({ id }) => id);
      const recall = () =>
        postOnce("party/changes", { type: "recall", names }).then(() => void finish(start)());
      return void ask(
        "They are in another fight",
        "Bring them as they stand",
        recall,
        h("p", {}, error.message),
      );
    }
    if (error.code === "id_reused") {
      const hint = "It is in the list of fights. Start again only if you want a second one.";
      throw new Refusal(error.code, "This fight did start, before your latest changes.", hint);
    }
    if (!error.faults.length || placeFaults(fields, error.faults).length) throw error;
  }

  const planPath = `plans/${encodeURIComponent(plan ?? "")}`;
  const keep = () =>
    (plan ? post(planPath, read(), { method: "PUT" }) : postOnce("plans", read(), draft)).then(() => ({
      fights: "",
    }));
  async function start() {
    if (!plan) return { fight: (await postOnce("fights", titled(), draft)).fight };
    await postOnce(planPath, read(), { ...draft, method: "PUT" });
    return { fight: (await post(`${planPath}/start`, {})).fight };
  }
  const startAfresh = () =>
    confirm("Throw away what is filled in here?") && (rememberData(key, null), location.reload());

  // With no submit button, Enter in a field starts nothing.
  const fields = form(
    { class: "stack builder", oninput: changed },
    () => {},
    card(
      "The fight",
      h("button", { type: "button", class: "bare", onclick: startAfresh }, "Start afresh"),
      general.element,
    ),
    h(
      "div",
      { class: "halves" },
      party.length > 0 && card("Heroes", null, heroes.element),
      (total > 0 || foes.read().length > 0) && card("Foes", null, foes.element),
    ),
    card(party.length || total ? "Anyone else" : "Who fights", h("small", {}, "* is needed"), others.element),
    h(
      "div",
      { class: "card launch" },
      refusals.element,
      chance.element,
      h("button", { type: "button", onclick: finish(keep) }, "Keep for later"),
      h("button", { type: "button", class: "primary", onclick: finish(start) }, "Start the fight"),
    ),
  );
  foresee();
  const title = plan ? "A prepared fight" : "Next fight";
  const top = masthead({ title, detail: schema.description, home: "#fights" });
  return {
    element: h("div", { class: "lobby" }, top, h("main", {}, fields)),
    leave: () => chance.show(null),
  };
}

/** @param {string} plan @returns {Promise<FightFile>} */
async function plannedFile(plan) {
  /** @type {{plans: {id: string, file: FightFile}[]}} */
  const { plans } = await get("plans");
  const found = plans.find(({ id }) => id === plan);
  if (!found) throw new Refusal("no_such_fight", "That fight has been started or discarded.", "");
  return found.file;
}

/** Sheets, whose sides are picked so that a slip makes no third one. @param {Schema} schema @param {Sheet[]} sheets @param {Character[]} party */
function handWritten(schema, sheets, party) {
  const sides = new Set([...party, ...sheets].flatMap(({ side }) => side ?? []));
  for (const side of party.length ? SIDES.slice(1) : SIDES) sides.add(side);
  const [holder, name] = [
    h("div"),
    h("input", { "aria-label": "A further side", placeholder: "A further side" }),
  ];

  /** @param {Sheet[]} fighters */
  function draw(fighters) {
    const choices = { side: [...sides].map((side) => /** @type {[string, string]} */ ([side, side])) };
    const made = fieldsOf(
      { properties: { fighters: schema } },
      { value: { fighters }, tucked: isRare, choices },
    );
    fill(holder, made.element);
    return made;
  }

  let fields = draw(sheets);
  /** @returns {Sheet[]} */
  const read = () => Object(fields.read()).fighters ?? [];
  function addSide() {
    if (!name.value.trim()) return name.focus();
    sides.add(name.value.trim());
    name.value = "";
    fields = draw(read());
  }
  const adder = h(
    "div",
    { class: "copyable" },
    name,
    h("button", { type: "button", onclick: addSide }, "Add the side"),
  );
  return { element: [holder, h("details", {}, h("summary", {}, "More than two sides"), adder)], read };
}
