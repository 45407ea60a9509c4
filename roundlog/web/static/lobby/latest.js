// Noticing that the campaign has a new fight for this seat.

import { Refusal, get } from "../api.js";

const EVERY_MS = 4000;
const [AT_FIRST, THEREAFTER] = [30, 3]; // how many fights to look through

/**
 * Calls back with the newest fight that a seat is in, one that is still on if it can, whenever that changes.
 * @param {Seat} me @param {(fight: Listing) => void} found @returns {() => void} Stops it.
 */
export function watchOwnFight(me, found) {
  let [known, limit, stopped, timer] = ["", AT_FIRST, false, 0];

  async function look() {
    try {
      /** @type {{fights: Listing[]}} */
      const { fights } = document.hidden ? { fights: [] } : await get(`fights?limit=${limit}`);
      if (fights.length) limit = THEREAFTER;
      const own = fights.filter(({ yours }) => yours || !me.plays.length);
      const fight = own.find(({ phase }) => phase !== "ended") ?? own.at(0);
      const news = `${fight?.id} ${fight?.yours}`;
      if (fight && news !== known && !stopped) {
        known = news;
        found(fight);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    if (!stopped) timer = setTimeout(look, EVERY_MS);
  }

  look();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
