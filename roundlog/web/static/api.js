// Talking to the server with this seat's token. Addresses are relative, so the app can be mounted anywhere.

import { h } from "./common/dom.js";
import { recall, remember } from "./common/memory.js";
import { toHex } from "./witness/sha256.js";

const KEY = `token ${location.pathname}`;
const GM_KEY = `gm ${KEY}`;
// Other programs that serve on the same host can be sent a cookie. So a GM's token goes in one only
// for Safari, which would lose it otherwise, and only on this computer or over HTTPS.
const SPARES_GM = isSecureContext && navigator.vendor.startsWith("Apple");
/** Where the server keeps a spare copy of each stored token. */
const SPARES = new Map([[KEY, "seat/token"]]);
if (SPARES_GM) SPARES.set(GM_KEY, "seat/gm");
/** The key of a note that the browser has deleted this site's storage. */
export const PURGED = `purged ${location.pathname}`;
const RETRIES_MS = [400, 1200, 3000];
const PATIENCE_MS = 12_000;

// A tab keeps its own seat, and a new tab prefers a GM's: so a GM can try a player's link and lose nothing.
let token = recall("sessionStorage", KEY) ?? recall("localStorage", GM_KEY) ?? recall("localStorage", KEY);
remember("sessionStorage", KEY, token);

export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {string} hint @param {Fault[]} [faults] */
  constructor(code, message, hint, faults = []) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.faults = faults;
  }
}

export function hasToken() {
  return token !== null;
}

/** Take back a seat from the server's cookie, if the browser has deleted this site's storage. */
export async function recoverSeat() {
  let recovered = null;
  for (const [key, path] of SPARES) {
    if (recall("localStorage", key) !== null) continue;
    const spare = await fetch(path).then(
      (response) => (response.ok ? response.text() : ""),
      () => "",
    );
    if (!spare) continue;
    remember("localStorage", key, (recovered = spare));
    if (key === KEY) remember("localStorage", PURGED, "yes");
  }
  if (token === null) useToken(recovered);
}

/** @param {string} key @param {"PUT" | "DELETE"} method @param {string | null} held */
function setSpare(key, method, held) {
  const path = SPARES.get(key);
  // Without the spare copy the seat still works, and the next visit tries again.
  return path && fetch(path, { method, headers: authorised(held) }).catch(() => {});
}

/** @param {string | null} held */
function authorised(held) {
  return { Authorization: `Bearer ${encodeURIComponent(held ?? "")}` };
}

/** @param {string | null} next */
export function useToken(next) {
  token = next;
  remember("sessionStorage", KEY, next);
}

/** The GM's token, if this browser has one and this tab has taken another seat. */
export function gmToken() {
  const kept = recall("localStorage", GM_KEY);
  return kept === token ? null : kept;
}

/** Whose token this is. Once the server has vouched for it, it is kept for later visits. */
export async function whoAmI() {
  const asked = token;
  /** @type {Seat} */
  const me = await get("me");
  const key = me.role === "gm" ? GM_KEY : KEY;
  remember("localStorage", key, asked);
  await setSpare(key, "PUT", asked);
  return me;
}

/** @param {string | null} refused */
async function forget(refused) {
  for (const key of [KEY, GM_KEY]) {
    await setSpare(key, "DELETE", refused);
    if (recall("localStorage", key) === refused) remember("localStorage", key, null);
  }
  if (refused !== token) return; // another link has been opened since
  useToken(null);
  dispatchEvent(new Event("unseated"));
}

/** Not `crypto.randomUUID`, which a page served over plain HTTP does not have. */
export function newId() {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

/** A successful response, or a `Refusal`. @param {string} path @param {RequestInit} [init] */
export async function request(path, init = {}) {
  const used = token;
  const headers = { ...authorised(used), ...init.headers };
  const response = await fetch(`v1/${path}`, { cache: "no-store", ...init, headers }).catch(lost);
  if (response.ok) return response;
  const { code, detail, hint, faults } = await response.json().catch(lost); // a proxy's page, say
  if (code === "bad_token") await forget(used);
  throw new Refusal(code, detail, hint, faults);
}

/** @param {string} path @param {RequestInit} [init] @returns {Promise<any>} */
export async function get(path, init) {
  return (await request(path, init)).json().catch(lost);
}

/** @param {string} path @param {object | string | Blob} body A fight file may be TOML. @param {RequestInit} [init] */
export function post(path, body, init = {}) {
  const raw = typeof body === "string" || body instanceof Blob;
  const headers = { "Content-Type": raw ? "application/toml" : "application/json", ...init.headers };
  return get(path, { method: "POST", ...init, headers, body: raw ? body : JSON.stringify(body) });
}

/**
 * Try again while no answer comes. Only for a request with an id, which the server acts on once.
 * @template T @param {(signal: AbortSignal) => Promise<T>} send
 */
export async function persistently(send) {
  for (const wait of RETRIES_MS) {
    try {
      return await send(AbortSignal.timeout(PATIENCE_MS));
    } catch (error) {
      if (!(error instanceof Refusal && ["no_answer", "log_busy", "store_fault"].includes(error.code)))
        throw error;
      await new Promise((resume) => setTimeout(resume, wait));
    }
  }
  return send(AbortSignal.timeout(PATIENCE_MS));
}

/** @type {Map<string, string>} The ids of requests that have had no answer. */
const unanswered = new Map();

/**
 * A request that is acted on once, even if it is made again after its answer was lost.
 * @param {string} path @param {object | string | File} body @param {{id?: string, type?: string, method?: string}} [how]
 */
export async function postOnce(path, body, { id, type, method = "POST" } = {}) {
  const asked = JSON.stringify([path, body instanceof File ? [body.name, body.lastModified] : body]);
  unanswered.set(asked, id ?? unanswered.get(asked) ?? newId());
  const headers = { "Idempotency-Key": `${unanswered.get(asked)}`, ...(type && { "Content-Type": type }) };
  const answer = await persistently((signal) => post(path, body, { method, signal, headers }));
  unanswered.delete(asked);
  return answer;
}

/** @param {string} id */
export function fightPath(id) {
  return `fights/${encodeURIComponent(id)}`;
}

/** What a rule system's fight files may hold, with its example. @param {string} name */
export async function rulebook(name) {
  return linked(await get(`rules/${encodeURIComponent(name)}`));
}

/** Point each table that a rulebook's schema only names at its definition. @param {any} book */
export function linked(book) {
  const { definitions } = book?.schema ?? {};
  /** @param {any} part */
  function link(part) {
    if (typeof part !== "object" || !part) return;
    Object.values(part).forEach(link);
    if (part.type === "object" && !part.properties) part.whole = definitions[part.title];
  }
  if (definitions) link(book.schema);
  delete book?.schema.definitions; // so that it is linked only once
  return book;
}

/** Download something that needs the token. @param {string} path @param {string} name */
export async function save(path, name) {
  download(await (await request(path)).blob().catch(lost), name);
}

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @returns {never} */
function lost() {
  throw new Refusal("no_answer", "The server is not answering.", "Check the connection, and try again.");
}
