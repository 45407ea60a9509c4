// Where this seat answers: its open prompts, or else whom the table is waiting for.

import { outlet } from "../forms/outlet.js";
import { arrange, fill, h, redrawn } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { listed } from "../common/wording.js";
import { decision, hasNamedDeeds, optionsOf, showHealth } from "./decision.js";
import { numberPad } from "./number-pad.js";
import { statBlock } from "./selection.js";
import { outOfTurn } from "./out-of-turn.js";

const MOST_CHANGEABLE = 12;

/** @typedef {import("./decision.js").Draft} Draft */

/** @param {import("./live-fight.js").LiveFight} fight @param {(text: string) => void} say */
export function dock(fight, say) {
  const refusals = outlet();
  const [picker, body] = [h("div", { class: "picker", role: "group", "aria-label": "Answer for" }), h("div")];
  const sealed = h("div", { class: "picker", role: "group", "aria-label": "Sealed choices" });
  const held = h("div", { class: "picker", role: "group", "aria-label": "Held turns" });
  const unasked = outOfTurn(fight, refusals);
  const sheet = h("div", { class: "actor" }); // last, since it is long and would bury what follows
  const element = h(
    "section",
    { class: "dock", "aria-label": "Your move" },
    picker,
    body,
    sealed,
    held,
    unasked.element,
    refusals.element,
    sheet,
  );
  /** @type {Map<string, Draft>} This round's, by topic. */
  const drafts = new Map();
  let [chosen, drawn, promptId, round] = ["", "", "", 0];

  const drawPicker = redrawn(picker, (/** @type {{topic: string, fighter: string, seat?: string}} */ look) =>
    h(
      "button",
      { type: "button", onclick: () => ((chosen = look.topic), show()) },
      fight.nameOf(look.fighter),
      look.seat && h("span", { class: "tag" }, look.seat),
    ),
  );
  const drawSealed = redrawn(sealed, (/** @type {string} */ fighter) => {
    const retract = () => fight.send({ type: "answer", fighter, option: "retract" }, {});
    const onclick = () => refusals.attempt(retract);
    return h(
      "button",
      { type: "button", class: "bare", onclick },
      icon("undo"),
      `Change ${fight.nameOf(fighter)}’s choice`,
    );
  });

  const drawHeld = redrawn(held, (/** @type {{id: string, name: string, trigger: string}} */ holder) => {
    const trigger = () => fight.send({ type: "special", word: "trigger", fighter: holder.id });
    const onclick = () => refusals.attempt(trigger);
    return h("button", { type: "button", onclick }, `Trigger ${holder.name}: ${holder.trigger}`);
  });

  function show() {
    const { status } = fight;
    if (status.round > round) drafts.clear();
    round = status.round;
    const isOwn = (/** @type {string} */ fighter) => !fight.seatOf(fighter);
    const prompts = status.prompts.toSorted((a, b) => Number(isOwn(b.fighter)) - Number(isOwn(a.fighter)));
    const prompt = prompts.find((each) => topicOf(each) === chosen) ?? prompts.at(0);
    [chosen, promptId] = prompt ? [topicOf(prompt), prompt.id] : ["", ""];
    const looks = prompts.map((each) => ({
      topic: topicOf(each),
      fighter: each.fighter,
      seat: fight.seatOf(each.fighter),
    }));
    drawPicker(prompts.length > 1 ? looks : []);
    [...picker.children].forEach((button, n) => (button.ariaPressed = String(prompts[n] === prompt)));
    drawSealed(status.sealed.filter(isOwn).slice(-MOST_CHANGEABLE));
    const holders = fight.me.role === "gm" && prompt ? status.fighters.filter((each) => each.trigger) : [];
    drawHeld(holders.map(({ id, name, trigger }) => ({ id, name, trigger })));
    unasked.show();
    element.classList.toggle("asking", Boolean(prompt));

    // While a question stays the same, so does its form, with its focus and whatever is half typed.
    const heading = h("h2", { tabindex: -1 }, prompt ? question(prompt) : idleWords(fight));
    const look = JSON.stringify([heading.textContent, prompt && [chosen, optionsOf(prompt, status)]]);
    if (look !== drawn) draw(heading, prompt);
    drawn = look;
    showHealth(body, status.fighters);
  }

  /** @param {HTMLElement} heading @param {Prompt} [prompt] */
  function draw(heading, prompt) {
    const hadFocus = body.contains(document.activeElement);
    const top = h("div", { class: "question" }, heading, prompt && delegator(prompt));
    refusals.expire();
    arrange(body, [h("div", { class: "stack" }, top, prompt ? answerer(prompt) : afterwards(fight.status))]);
    const needsSheet = fight.me.role === "gm" && prompt?.purpose === "turn" && hasNamedDeeds(prompt.options);
    fill(sheet, needsSheet && statBlock(fight, prompt.fighter));
    /** @type {HTMLElement | null} */
    const die = body.querySelector(".faces input");
    if (hadFocus || (die && document.activeElement === document.body))
      (die ?? heading).focus({ preventScroll: true });
    if (die || !hadFocus) say(heading.textContent ?? "");
    element.scrollTop = 0;
  }

  /** @param {Prompt} prompt */
  function question({ fighter, question: asked }) {
    const seat = fight.seatOf(fighter);
    return [
      h("span", {}, fight.nameOf(fighter)),
      ": ",
      h("small", {}, asked),
      seat && [" ", h("span", { class: "tag" }, `${seat} is being asked`)],
    ];
  }

  /** The tactics know all that the GM does, so they are not offered to players. @param {Prompt} prompt */
  function delegator({ kind }) {
    if (fight.me.role !== "gm" || kind === "roll") return null;
    const onclick = () => refusals.attempt(() => fight.sendSuggestion(promptId));
    return h("button", { type: "button", class: "bare", onclick }, "Choose for me");
  }

  /** @param {Prompt} prompt */
  function answerer(prompt) {
    const [{ fighter }, topic] = [prompt, topicOf(prompt)];
    const send = (/** @type {Command} */ command) =>
      refusals.attempt(async () => {
        await fight.send({ ...command, fighter }, { prompt: promptId });
        if (!fight.status.sealed.includes(fighter)) drafts.delete(topic);
        if (chosen !== topic) return;
        drawn = ""; // the same question again, such as a second attack
        show();
      });
    if (prompt.kind === "roll") return numberPad(prompt.dice, (roll) => send({ type: "roll", ...roll }));
    const draft = drafts.get(topic) ?? { values: {} };
    drafts.set(topic, draft);
    const answer = (/** @type {string} */ option, /** @type {object} */ values) =>
      send({ type: "answer", option, values });
    return decision(optionsOf(prompt, fight.status), draft, answer, fight);
  }

  return { element, show };
}

/** What a prompt is about. Its id changes whenever anyone undoes anything, and this does not. @param {Prompt} prompt */
function topicOf({ fighter, purpose, dice }) {
  return `${fighter} ${purpose} ${dice}`;
}

/** @param {import("./live-fight.js").LiveFight} fight */
function idleWords(fight) {
  const { phase, waiting } = fight.status;
  if (phase === "ended") return "The fight is over";
  const names = waiting.map((id) => fight.nameOf(id));
  return `Waiting for ${listed(names, names.join().length > 40 ? 2 : 4) || "the GM"}`;
}

/** @param {Status} status */
function afterwards({ phase, fight }) {
  const href = hrefOf({ replay: fight });
  return phase === "ended" && h("a", { class: "button primary", href }, icon("chart"), "Review the fight");
}
