// The turn: what this seat is being asked, or else whom the table is waiting for.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { kept, redraw } from "../common/redraw.js";
import { listed } from "../common/wording.js";
import { outlet } from "../forms/outlet.js";
import { dicePad } from "./dice-pad.js";
import { habitButtons } from "./habits.js";
import { laptopMenu, phoneMenu, phoneQuestion } from "./menu.js";
import { targetOf } from "./moves.js";
import { Multiattack } from "./multiattack.js";
import { button, pill, pills } from "./parts.js";
import { fighterBlock, heroPicker, sheetPanel } from "./sheet.js";
import { blowRow, noticeOf, requestRow } from "./story.js";
import { nextTurn, roundOf, undoAndRedo } from "./top-bar.js";

const MOST_CHANGEABLE = 12;
const LATEST_BLOWS = 4;

/** @param {import("./table.js").Table} table */
export function turnPane(table) {
  const { fight } = table;
  const refusals = outlet();
  // By topic, since a prompt's id changes whenever anyone undoes anything.
  const drafts = table.draft("turn", { round: 0, topics: /** @type {Record<string, any>} */ ({}) });
  let [chosen, announced] = ["", ""];
  /** @type {Multiattack | undefined} */
  let multiattack;

  /** @param {Prompt} prompt */
  function draftOf(prompt) {
    const topics = () => (drafts.values.round === fight.status.round ? drafts.values.topics : {});
    const set = (/** @type {object} */ value) =>
      drafts.set({ round: fight.status.round, topics: { ...topics(), [topicOf(prompt)]: value } });
    return { value: topics()[topicOf(prompt)] ?? {}, set };
  }

  /** A GM's own prompts come first. A player's sealed choice is theirs to make, so it is never opened unasked. */
  function present() {
    const prompts = [...new Set([...table.ownPrompts, ...fight.status.prompts])];
    const usual = prompts.find((each) => !each.sealed || !fight.playerOf(each.fighter));
    return { prompts, prompt: prompts.find((each) => topicOf(each) === chosen) ?? usual };
  }

  /** A player's prompt never takes the GM's keyboard, lest a key meant for a monster answer it. @param {Prompt} [prompt] */
  function hasKeys(prompt) {
    return prompt !== undefined && table.ownPrompts.includes(prompt);
  }

  /** @param {Prompt} prompt @param {boolean} isMain @returns {import("./menu.js").Menu} */
  function menuOf(prompt, isMain) {
    const { value: choice, set: choose } = draftOf(prompt);
    /** @type {import("./menu.js").Menu["send"]} */
    const send = (answer, rest) =>
      refusals
        .attempt(async () => {
          // A reaction or a rider comes in the middle of a multiattack, and only another move replaces it.
          if (multiattack?.answers(prompt)) multiattack = undefined;
          await fight.send(answer, { prompt: prompt.id });
          // A sealed choice is kept, in case it is taken back to be changed.
          if (!fight.status.sealed.includes(prompt.fighter)) choose({});
          chosen = "";
          if (rest && targetOf(rest.move)) multiattack = new Multiattack(fight, prompt, rest);
        })
        .then(attackOn);
    return { prompt, status: fight.status, choice, choose, send, isMain, refusals: kept(refusals.element) };
  }

  async function attackOn() {
    const next = multiattack?.next();
    if (!next) return;
    try {
      await fight.send(next.answer, { prompt: next.prompt });
    } catch (error) {
      multiattack = undefined;
      refusals.explain(error);
    }
    redraw();
  }

  /** @param {Prompt} prompt */
  function pad(prompt) {
    const drafted = draftOf(prompt);
    // Digits that were typed for one roll must never show in the next, however alike the two are.
    const rolling = drafted.value.id === prompt.id ? drafted.value : {};
    const set = (/** @type {object} */ typed) => drafted.set({ ...typed, id: prompt.id });
    const send = (/** @type {Command} */ roll) =>
      refusals.attempt(() => fight.send(roll, { prompt: prompt.id }));
    const fighter = fight.fighter(prompt.fighter);
    const isPlain = !fight.isGm && fight.me.plays.length === 1;
    const title = [!isPlain && h("small", {}, `${fighter?.name} `), prompt.title];
    const leads = hasKeys(prompt) || topicOf(prompt) === chosen;
    return dicePad({ prompt, title, fighter, rolling, set, send, leads, refusals: kept(refusals.element) });
  }

  /** @param {Prompt} prompt */
  function extras(prompt) {
    const suggest = () => refusals.attempt(() => fight.sendSuggestion(prompt.id));
    // The tactics know all that the GM does, so they are not offered to players.
    const hasTactics = fight.isGm && fight.hasTactics;
    return [
      habitButtons(fight, prompt, refusals),
      hasTactics &&
        button("Play it for me", suggest, {
          class: "bare last",
          "data-key": prompt.fighter,
          "aria-keyshortcuts": hasKeys(prompt) && "p",
        }),
    ];
  }

  /** @param {Prompt[]} prompts @param {Prompt} [prompt] */
  function picker(prompts, prompt) {
    const one = (/** @type {Prompt} */ each) => {
      const player = fight.playerOf(each.fighter);
      const face = [fight.nameOf(each.fighter), player && h("small", {}, ` ${player}`)];
      return pill(face, each === prompt, () => (chosen = topicOf(each)));
    };
    return prompts.length > Number(Boolean(prompt)) && pills("Answer for", prompts.map(one));
  }

  /** What holds up nobody: reminders, held turns, sealed choices that can be changed, and attacks to come. */
  function reminders() {
    const { status, isGm } = fight;
    /** @param {Command | string} command */
    const sending = (command) => () => refusals.attempt(() => fight.send(command, {}));
    /** @param {string} text @param {string} [action] @param {() => unknown} [onclick] */
    const line = (text, action, onclick) =>
      h(
        "li",
        {},
        h("p", {}, text),
        action && onclick && button(action, onclick, { "aria-description": text }),
      );
    // A player's phone lists such moves on this same screen.
    const canAct = (/** @type {unknown} */ id) =>
      (isGm || !table.isPhone) && status.out_of_turn.some(({ fighter }) => fighter === id);
    const lines = [
      ...status.reminders.map(({ text, fighter, command }) =>
        command && isGm
          ? line(text, "Do it", sending(command))
          : line(text, canAct(fighter) ? "Use…" : "", () => table.open(sheetPanel(table, `${fighter}`))),
      ),
      ...status.fighters
        .filter(({ trigger }) => isGm && trigger && status.phase !== "ended")
        .map(({ id, name, trigger }) =>
          line(
            `${name} waits: ${trigger}`,
            "It happens",
            sending({ type: "special", word: "trigger", fighter: id }),
          ),
        ),
      status.carrying && line("A ruling has raised a question. Later play carries on once it is answered."),
      multiattack?.left &&
        line(
          `${multiattack.left} more to come at ${fight.nameOf(multiattack.targets[0])}`,
          "Stop",
          () => (multiattack = undefined),
        ),
    ].filter(Boolean);
    const sealed = status.sealed.filter((id) => !fight.playerOf(id)).slice(-MOST_CHANGEABLE);
    const change = (/** @type {string} */ fighter) =>
      button(
        `Change ${fight.nameOf(fighter)}’s choice`,
        sending({ type: "answer", fighter, option: "retract" }),
        { class: "pill" },
      );
    return {
      strip: lines.length > 0 && h("ul", { class: "reminders", "aria-label": "Reminders" }, lines),
      sealed: sealed.length > 0 && pills("Sealed choices", sealed.map(change)),
    };
  }

  function waitingWords() {
    const { phase, winner, waiting } = fight.status;
    if (phase === "ended") return winner === null ? "Nobody wins" : `Victory to ${winner}`;
    return `Waiting for ${
      listed(
        waiting.map((id) => fight.nameOf(id)),
        3,
      ) || "the GM"
    }`;
  }

  function afterwards() {
    const href = hrefOf({ replay: fight.status.fight });
    return (
      fight.status.phase === "ended" &&
      h(
        "div",
        { class: "actions" },
        h("a", { class: "button primary", href }, icon("chart"), "Review the fight"),
        h("a", { class: "button", href: "#fights" }, "Back to the campaign"),
      )
    );
  }

  /** @param {Prompt} prompt */
  function askedOf({ fighter, purpose, title, detail }) {
    return [
      purpose !== "turn" && h("h3", { class: "asking" }, title),
      detail && h("p", { class: "quiet" }, detail),
      playerNote(fighter),
    ];
  }

  /** @param {string} fighter */
  function playerNote(fighter) {
    const player = fight.playerOf(fighter);
    return player && h("p", { class: "quiet" }, `${player} is being asked. You can answer instead.`);
  }

  function laptop() {
    const [{ prompts, prompt }, { strip, sealed }] = [present(), reminders()];
    const fighter =
      fight.fighter(prompt?.fighter) ?? (fight.status.phase === "ended" ? undefined : table.hero);
    const unasked = prompt
      ? undefined
      : fight.status.out_of_turn.find((each) => each.fighter === fighter?.id);
    const asked = prompt ?? unasked;
    /** @param {(move: import("./moves.js").Move) => string | undefined} textOf */
    const menu = (textOf) =>
      asked && [
        prompt ? askedOf(prompt) : h("h3", { class: "asking" }, "Out of turn"),
        laptopMenu({ ...menuOf(asked, hasKeys(prompt)), textOf, extra: prompt && extras(prompt) }),
      ];
    // A stat block comes late and pushes the open move down, which must then be brought into sight afresh.
    const hasBlock = prompt?.kind !== "roll" && Boolean(fighter && fight.statBlockOf(fighter));
    return [
      strip,
      h(
        "div",
        { class: "body", "data-key": `${fighter?.id} ${prompt?.kind} ${hasBlock}` },
        picker(prompts, prompt),
        !prompt && [h("h2", { class: "waiting" }, waitingWords()), afterwards()],
        sealed,
        fighter && heroPicker(table),
        prompt?.kind === "roll"
          ? [playerNote(prompt.fighter), pad(prompt)]
          : fighter && fighterBlock(table, fighter, { prompt: asked, menu }),
        !asked && kept(refusals.element),
      ),
    ];
  }

  function phone() {
    const [{ prompts, prompt }, { strip, sealed }, { status, isGm, me }] = [present(), reminders(), fight];
    if (prompt?.kind === "roll")
      return h("div", { class: "body", "data-key": "roll" }, picker(prompts, prompt), pad(prompt));
    const asked = prompt ?? status.out_of_turn.find(({ fighter }) => fighter === table.hero?.id);
    const menu = asked && menuOf(asked, hasKeys(prompt));
    const question = menu && phoneQuestion(menu);
    if (question) return question;
    // The menu itself shows whether a single action is left, but not a count such as of attacks.
    const resources =
      fight.fighter(prompt?.fighter)?.resources.filter(({ group, of }) => group !== "turn" || of !== 1) ?? [];
    const { list, foot } = menu ? phoneMenu(menu, resources) : { list: null, foot: [] };
    const whose = prompt && (isGm || me.plays.length > 1 ? `${fight.nameOf(prompt.fighter)}’s` : "Your");
    const heading = prompt ? `${whose} ${status.turn === prompt.fighter ? "turn" : "move"}` : waitingWords();
    const isNext = table.heroes.length === 1 && status.next === table.hero?.id;
    const next = status.next && (isNext ? "you are next" : `${fight.nameOf(status.next)} is next`);
    const latest = fight.blows.filter(({ kind }) => kind !== "round").slice(prompt ? -1 : -LATEST_BLOWS);
    const tools = [
      foot,
      isGm && !prompt && status.phase !== "ended" && nextTurn(table, refusals),
      me.role !== "spectator" && !prompt && status.can_undo && undoAndRedo(table, refusals),
    ]
      .flat(3)
      .filter(Boolean);
    return [
      h(
        "header",
        { class: prompt ? "call yours" : "call" },
        h("h2", {}, heading),
        h("small", {}, [roundOf(status), next].filter(Boolean).join(" · ")),
      ),
      h(
        "div",
        { class: "body flush", "data-key": `${prompt?.fighter} ${prompt?.purpose} ${menu?.choice.more}` },
        isGm &&
          h(
            "ul",
            { class: "requests" },
            fight.story.requests?.map((each) => requestRow(table, each)),
          ),
        h(
          "ol",
          { class: "latest" },
          latest.map((blow) => blowRow(table, blow)),
        ),
        noticeOf(table),
        strip,
        h(
          "div",
          { class: "inset" },
          afterwards(),
          picker(prompts, prompt),
          sealed,
          heroPicker(table),
          prompt ? askedOf(prompt) : list && h("h3", { class: "asking" }, "Out of turn"),
          list,
          prompt && h("div", { class: "minor" }, extras(prompt)),
        ),
      ),
      h("footer", { class: !tools.length && "empty" }, kept(refusals.element), tools),
    ];
  }

  function changed() {
    refusals.expire();
    const { prompt } = present();
    const words = prompt ? `${fight.nameOf(prompt.fighter)}: ${prompt.question}` : waitingWords();
    if (words !== announced) table.voice.say((announced = words));
    attackOn();
  }

  return { view: () => (table.isPhone ? phone() : laptop()), changed };
}

/** What a prompt is about. @param {Prompt} prompt */
function topicOf({ fighter, purpose, dice }) {
  return `${fighter} ${purpose} ${dice}`;
}
