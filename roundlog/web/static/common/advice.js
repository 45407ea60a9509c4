// The server words its messages for a terminal too. This keeps what helps someone who is at a page.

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
  return quoting(
    (worded.match(SENTENCE) ?? []).filter(helps).join("").trim() || (worded === text ? "" : worded),
  );
}

/** The same, for a cause, which must say something even if it has to name a command. @param {string} text */
export function cause(text) {
  return advice(text, { typed: true }) || quoting(text);
}

/** @param {string} text */
function quoting(text) {
  return text.replace(/`([^`]*)`/g, "“$1”");
}
