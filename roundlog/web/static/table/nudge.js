// Making a player's turn felt. A page on plain HTTP may not notify, but it may buzz, chime and flash.

import { recall, remember } from "../common/memory.js";

const BUZZ_MS = [120, 80, 120];
const CHIME_MS = 1000;
const NOTES_HZ = [660, 880];

/** @type {AudioContext | undefined} A browser lets one sound only if a touch began it. */
let speaker;

export function wantsChime() {
  return recall("localStorage", "chime") !== "off";
}

/** @param {boolean} wanted */
export function setChime(wanted) {
  remember("localStorage", "chime", wanted ? null : "off");
}

/** @param {HTMLElement} page Touching it allows sound. */
export function nudger(page) {
  page.addEventListener("click", () => wantsChime() && (speaker ??= new AudioContext()).resume());
  return () => {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
    if (speaker && wantsChime()) chime(speaker);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const glow = { boxShadow: "inset 0 0 3rem var(--accent)" };
      page.querySelector(".turn-pane")?.animate([{}, glow, {}], { duration: 600, iterations: 2 });
    }
  };
}

/** @param {AudioContext} audio */
function chime(audio) {
  // An iPhone's silent switch mutes every kind of session but this, which also pauses other audio meanwhile.
  const session = navigator.audioSession ?? { type: "" };
  session.type = "playback";
  setTimeout(() => (session.type = "auto"), CHIME_MS);
  NOTES_HZ.forEach((frequency, place) => {
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0.15 })];
    const start = audio.currentTime + 0.14 * place;
    volume.gain.setTargetAtTime(0, start, 0.08);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.5);
  });
}
