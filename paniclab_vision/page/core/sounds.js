// Short sounds, made of a few notes each.

import { deviceMemory } from "./dom.js";

/** Semitones above 440 Hz, the seconds between them, and their voice. @satisfies {Record<string, [number[], number, OscillatorType]>} */
const TUNES = {
  roll: [[-9, -5, -7, -2], 0.05, "square"],
  step: [[3], 0.05, "sine"],
  vent: [[7, 0, -7, -14], 0.05, "sine"],
  mutate: [[0, 6, 1, 7, 2, 8], 0.04, "triangle"],
  point: [[3, 7, 10, 15], 0.09, "triangle"],
  penalty: [[-9, -14], 0.18, "sawtooth"],
  ask: [[3, 8], 0.14, "sine"],
  win: [[3, 3, 7, 10, 7, 10, 15, 15], 0.13, "triangle"],
};
/** @type {AudioContext | undefined} */
let speaker;
let sleep = 0;
/** The speaker stays open for the longest tune. */
const LONGEST_TUNE_MS = 1400;

let muted = deviceMemory.get("mute") === "true";

export const isMuted = () => muted;

/** @param {boolean} wanted */
export function mute(wanted) {
  muted = wanted;
  deviceMemory.set("mute", String(wanted));
  if (wanted) window.speechSynthesis?.cancel();
}

/** An open speaker costs a slow phone a twentieth of its time, so it is closed between sounds. */
async function wake() {
  clearTimeout(sleep);
  sleep = setTimeout(() => speaker?.suspend(), LONGEST_TUNE_MS);
  await speaker?.resume().catch(() => {});
}

/** @param {keyof typeof TUNES} name */
export async function play(name) {
  if (muted || !speaker) return;
  await wake();
  const [notes, gap, type] = TUNES[name];
  for (const [index, note] of notes.entries()) {
    const at = speaker.currentTime + index * gap;
    const tone = new OscillatorNode(speaker, { type, frequency: 440 * 2 ** (note / 12) });
    const volume = new GainNode(speaker, { gain: 0 });
    volume.gain.setValueAtTime(type === "sine" || type === "triangle" ? 0.15 : 0.04, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 2 * gap);
    tone.connect(volume).connect(speaker.destination);
    tone.start(at);
    tone.stop(at + 2 * gap);
  }
}

// A browser keeps a page silent until it has been tapped.
addEventListener(
  "click",
  () => {
    speaker ??= window.AudioContext && new AudioContext();
    wake();
  },
  { capture: true },
);
