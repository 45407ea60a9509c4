// A fight's event stream, which mends itself after a dropped connection or a sleep.

import { Refusal, get, request } from "../api.js";

const SILENCE_MS = 40_000; // the server says something every 15 seconds
const GLANCE_MS = 5000;
const LONGEST_WAIT_MS = 5000;

/**
 * @param {string} path
 * @param {object} listener
 * @param {() => number} listener.after The last entry seen.
 * @param {"stream" | "changes"} [listener.route]
 * @param {() => string} [listener.hash] That entry's hash, on a route whose events are not entries.
 * @param {(events: any[]) => void} listener.told
 * @param {(connected: boolean) => void} listener.linked
 * @param {() => void} listener.glance Called now and then while the tab is hidden, and so has no stream.
 * @returns {() => void} Stops it.
 */
export function follow(path, { route = "stream", after, hash: hashOf, told, linked, glance }) {
  const listening = new AbortController();
  let attempt = new AbortController();
  let [failures, timer, hash] = [0, 0, ""];

  async function connect() {
    attempt.abort();
    const own = (attempt = new AbortController());
    clearTimeout(timer);
    // A browser has six connections to a server for all its tabs, and a stream would hold one for good.
    if (document.hidden) return void (timer = setTimeout(() => (glance(), connect()), GLANCE_MS));
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => own.abort(), SILENCE_MS);
    };
    try {
      heard();
      const parting = after() && (await partingFrom(path, after(), hashOf?.() ?? hash, own.signal));
      if (parting) return void dispatchEvent(new Event(parting));
      const response = await request(`${path}/${route}?after=${after()}`, { signal: own.signal });
      await read(response, (events) => {
        heard();
        failures = 0;
        linked(true);
        hash = events.at(-1)?.hash ?? hash;
        if (events.length) told(events);
      });
    } catch (error) {
      if (error instanceof Refusal && error.code === "no_such_fight")
        return void dispatchEvent(new Event("vanished"));
      if (!(error instanceof Refusal || error instanceof TypeError || error instanceof DOMException))
        throw error;
    }
    if (own !== attempt || listening.signal.aborted) return;
    linked(false);
    clearTimeout(timer);
    timer = setTimeout(connect, Math.min(LONGEST_WAIT_MS, 300 * 2 ** failures++) * (0.5 + Math.random() / 2));
  }

  // After a sleep the old connection may look open and be dead, so it is never trusted.
  document.addEventListener("visibilitychange", connect, { signal: listening.signal });
  addEventListener("online", connect, { signal: listening.signal });
  addEventListener("offline", () => attempt.abort(), { signal: listening.signal });
  connect();

  return () => {
    listening.abort();
    attempt.abort();
    clearTimeout(timer);
  };
}

/** How the server's fight has left the one that was heard, if it has, as when the GM goes back to a backup.
 * @param {string} path @param {number} seq @param {string} hash That entry's, if known. @param {AbortSignal} signal */
async function partingFrom(path, seq, hash, signal) {
  try {
    const { entries } = await get(`${path}/entries?after=${seq - 1}&limit=1`, { signal });
    return entries.length && (!hash || entries[0].hash === hash) ? "" : "rewritten";
  } catch (error) {
    if (error instanceof Refusal && error.code === "no_such_entry") return "rewritten";
    throw error;
  }
}

/** Hand over the whole events in each piece that arrives, even if there are none.
 * @param {Response} response @param {(events: any[]) => void} arrived */
async function read(response, arrived) {
  const reader = /** @type {ReadableStream<BufferSource>} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let partial = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (partial + piece.value).split("\n");
    partial = lines.pop() ?? "";
    arrived(
      lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice("data:".length))),
    );
  }
}
