// Noticing that the campaign has a new fight.

import { Refusal, get } from "../api.js";

const EVERY_MS = 4000;

/** Calls back with the newest fight, whenever that is another one. @param {(latest: Listing) => void} found @returns {() => void} Stops it. */
export function watchLatest(found) {
  let [known, stopped, timer] = ["", false, 0];

  async function look() {
    try {
      const [latest] = document.hidden ? [] : (await get("fights?limit=1")).fights;
      if (latest && latest.id !== known && !stopped) {
        known = latest.id;
        found(latest);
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
