// What has been typed for a roll. A number ends only when the typist says so: the pad never guesses where one
// die's face stops and the next begins, since 1 and 15 would then be read as 11 and 5.

/** @typedef {{boxes: string[], place: number}} Typed The text for each die, or one for a total; and which is being typed. */

/** @param {number} count @returns {Typed} */
export function blank(count) {
  return { boxes: Array(count).fill(""), place: 0 };
}

/** @param {Typed} typed @param {string} key A digit, "erase" or "next". @returns {Typed} */
export function press({ boxes, place }, key) {
  if (key === "next") return { boxes, place: boxes[place] ? Math.min(place + 1, boxes.length - 1) : place };
  if (key !== "erase") return { boxes: boxes.with(place, boxes[place] + key), place };
  return boxes[place]
    ? { boxes: boxes.with(place, boxes[place].slice(0, -1)), place }
    : { boxes, place: Math.max(0, place - 1) };
}

/** Why a text is no face of a die, or with no `sides` no total; or "". @param {string} text @param {number} [sides] */
export function faultIn(text, sides) {
  const typed = text.trim();
  if (typed === "" || typed === "-") return "";
  if (!/^-?\d{1,6}$/.test(typed)) return `“${typed}” is not a number that dice could give.`;
  if (sides === undefined || (Number(typed) >= 1 && Number(typed) <= sides)) return "";
  if (sides === 10 && Number(typed) === 0) return "The 0 on a d10 is a 10, so type 10.";
  return `A d${sides} has no ${typed}. Give one die’s face, before bonuses.`;
}

/** The numbers, once every box holds a sound one. @param {string[]} boxes @param {number[]} dice Empty for a total. */
export function numbersIn(boxes, dice) {
  const isSound = boxes.every((text, n) => /\d/.test(text) && !faultIn(text, dice[n]));
  return isSound ? boxes.map(Number) : null;
}
