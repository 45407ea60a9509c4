// The browser's storage, which a private window or a strict setting may refuse to open.

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/** @param {Shelf} shelf @param {string} key */
export function recall(shelf, key) {
  try {
    return window[shelf].getItem(`roundlog ${key}`);
  } catch {
    return null;
  }
}

/** @param {Shelf} shelf @param {string} key @param {string | null} value Null forgets it. */
export function remember(shelf, key, value) {
  try {
    if (value === null) window[shelf].removeItem(`roundlog ${key}`);
    else window[shelf].setItem(`roundlog ${key}`, value);
  } catch {
    // It lasts only as long as the page, then.
  }
}

/** @param {string} key @returns {any} Null if nothing is kept. */
export function recallData(key) {
  return JSON.parse(recall("localStorage", key) ?? "null");
}

/** @param {string} key @param {object | null} data */
export function rememberData(key, data) {
  remember("localStorage", key, data && JSON.stringify(data));
}
