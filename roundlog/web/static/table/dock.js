// Where this seat answers: its open prompts, or else whom the table is waiting for.

import { outlet } from "../forms/outlet.js";
import { arrange, h, redrawn } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { listed } from "../common/wording.js";
import { decision, optionsOf } from "./decision.js";
import { diceNamed, numberPad } from "./number-pad.js";

/** @typedef {import("./decision.js").Draft} Draft */

/** @param {import("./live-fight.js").LiveFight} fight @param {(text: string) => void} say */
export function dock(fight, say) {
  const refusals = outlet();
  const [picker, body] = [h("div", { class: "picker", role: "group", "aria-label": "Answer for" }), h("div")];
  const element = h("section", { class: "dock", "aria-label": "Your move" }, picker, body, refusals.element);
  /** @type {Map<string, Draft>} By prompt. */
  const drafts = new Map();
  let [chosen, drawn] = ["", ""];

  const drawPicker = redrawn(picker, (/** @type {{id: string, name: string}} */ { id, name }) =>
    h("button", { type: "button", onclick: () => ((chosen = id), show()) }, name),
  );

  function show() {
    const { prompts } = fight.status;
    for (const id of drafts.keys()) if (!prompts.some((each) => each.id === id)) drafts.delete(id);
    const prompt = prompts.find(({ id }) => id === chosen) ?? prompts.at(0);
    chosen = prompt?.id ?? "";
    drawPicker(
      prompts.length > 1 ? prompts.map(({ id, fighter }) => ({ id, name: fight.nameOf(fighter) })) : [],
    );
    [...picker.children].forEach((button, n) => (button.ariaPressed = String(prompts[n] === prompt)));
    element.classList.toggle("asking", Boolean(prompt));

    // While a prompt stays the same, so does its form, with its focus and whatever is half typed.
    const look = JSON.stringify(prompt ? [prompt.id, optionsOf(prompt, fight.status)] : idleWords(fight));
    if (look === drawn) return;
    drawn = look;
    const hadFocus = body.contains(document.activeElement);
    const heading = h("h2", { tabindex: -1 }, prompt ? question(prompt) : idleWords(fight));
    const top = h("div", { class: "question" }, heading, prompt && delegator(prompt));
    refusals.expire();
    arrange(body, [h("div", { class: "stack" }, top, prompt ? answerer(prompt) : afterwards(fight.status))]);
    if (hadFocus) heading.focus({ preventScroll: true });
    else say(heading.textContent ?? "");
    element.scrollTop = 0;
  }

  /** @param {Prompt} prompt */
  function question({ fighter, kind, purpose, dice }) {
    const asked =
      kind === "roll"
        ? `roll ${diceNamed(dice)} for ${purpose}`
        : purpose === "turn"
          ? "what now?"
          : `${purpose.replaceAll("_", " ")}?`;
    return [h("span", {}, fight.nameOf(fighter)), ": ", h("small", {}, asked)];
  }

  /** The tactics know all that the GM does, so they are not offered to players. @param {Prompt} prompt */
  function delegator({ id, kind }) {
    if (fight.me.role !== "gm" || kind === "roll") return null;
    const onclick = () => refusals.attempt(() => fight.sendSuggestion(id));
    return h("button", { type: "button", class: "bare", onclick }, "Choose for me");
  }

  /** @param {Prompt} prompt */
  function answerer(prompt) {
    const { id, fighter } = prompt;
    const send = (/** @type {Command} */ command) =>
      refusals.attempt(() => fight.send({ ...command, fighter }, { prompt: id }));
    if (prompt.kind === "roll") return numberPad(prompt.dice, (roll) => send({ type: "roll", ...roll }));
    const draft = drafts.get(id) ?? { values: {} };
    drafts.set(id, draft);
    return decision(optionsOf(prompt, fight.status), draft, (option, values) =>
      send({ type: "answer", option, values }),
    );
  }

  return { element, show };
}

/** @param {import("./live-fight.js").LiveFight} fight */
function idleWords(fight) {
  const { phase, waiting } = fight.status;
  if (phase === "ended") return "The fight is over";
  return `Waiting for ${listed(waiting.map((id) => fight.nameOf(id))) || "the GM"}`;
}

/** @param {Status} status */
function afterwards({ phase, fight }) {
  const href = `#${new URLSearchParams({ replay: fight })}`;
  return phase === "ended" && h("a", { class: "button primary", href }, icon("chart"), "Review the fight");
}
