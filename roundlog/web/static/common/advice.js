// The server words its messages for a terminal too. This keeps what helps someone who is at a page.

import { capital } from "./wording.js";

const FOR_A_TERMINAL = /`(?:roundlog|pip|createdb)\b|(?:^|[\s`])--[a-z]|\/v1\b|\/openapi|Authorization:|\[\[/;
const A_LINE = /`[^`]*[ :=][^`]*`/;
const SENTENCE = /(?:`[^`]*`|"[^"\n]*"|[^\n])+?(?:[.?!](?: |$)|$)\n?|\n/gm;
/** @type {[RegExp, string][]} The decoder's own words. */
const DECODER = [
  [/Object missing required field `(\w+)`[^\n]*/g, "“$1” is missing."],
  [/Object contains unknown field `(\w+)`[^\n]*/g, "“$1” is not asked for here."],
  [
    /(?:Expected `|Invalid (?:enum )?value )[^\n]* for `(?:[^`]*\.)?(\w+)[^`]*`\.?/g,
    "“$1” cannot have that value.",
  ],
  [
    /(?:Expected `|Invalid enum value |JSON is malformed|Input data was truncated)[^\n]*/g,
    "That cannot be read.",
  ],
];
/** @type {[RegExp, string][]} What the same thing is called at a page. */
const AT_A_PAGE = [
  [/Add `free` to do it/g, "Tick Free, under More, to do it"],
  [/or to say `gm: allow` for/g, "or to use Allow for"],
  [/Send their sheets as `fighters`, or use `gm: copy`/g, "Pick someone from the list"],
  [/Bring them in([^`]*) with `gm: join[^`]*`/g, "Bring them in$1 with + Add"],
  [/Challenge a roll with `dispute rN`/g, "Open the blow in the story to flag it"],
  [/A dotted key reaches inside one[^\n]*/g, ""],
  [/all of them `during` a/g, "all of them during a"],
  [/say `hit`, `miss` and `heal`/g, "settle hits, misses and healing"],
  [/a character, a creature, or fighters from a file/g, "a character, a creature or someone new"],
  [/Their id, and whoever plays them, stay/g, "Whoever plays them still does"],
  [/Take back `allow`/g, "Take back Allow"],
  [/`gm: close` reveals/g, "End the night reveals"],
];
// Those of the GM's words that are buttons under More.
const A_WORD = /`gm: (heal|temp|revive|clear|copy|side|dice|auto|reveal|rename|unveil)(?: [a-z][^`]*)?`/g;

/**
 * Text without the sentences that give a terminal's commands, flags or routes.
 * @param {string} text @param {{typed?: boolean}} [where] Where a line was typed, how to write one is of use.
 */
export function advice(text, { typed = false } = {}) {
  const worded = DECODER.reduce((words, [theirs, ours]) => words.replace(theirs, ours), text);
  const helps = (/** @type {string} */ sentence) => {
    const ours = sentence.replace(/"[^"]*"/g, ""); // what is in quotes is someone's own text
    return !FOR_A_TERMINAL.test(ours) && (typed || !A_LINE.test(sentence.replace(/(^|\s)"[^"`]*"/g, "")));
  };
  const sentences = (typed ? worded : forAPage(worded)).match(SENTENCE) ?? [];
  return quoting(sentences.filter(helps).join("").trim() || (worded === text ? "" : worded));
}

/** The same, for a cause, which must say something even if it has to name a command. @param {string} text */
export function cause(text) {
  return advice(forAPage(text), { typed: true }) || quoting(text);
}

/** @param {string} text */
function forAPage(text) {
  const worded = AT_A_PAGE.reduce((words, [theirs, ours]) => words.replace(theirs, ours), text);
  return worded.replace(A_WORD, (_, verb) => `“${capital(verb)}”`);
}

/** @param {string} text */
function quoting(text) {
  return text.replace(/`([^`]*)`/g, "“$1”");
}
