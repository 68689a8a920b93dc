// Saying the verdict and the winner's name.

import { deviceMemory } from "./dom.js";
import { isMuted } from "./sounds.js";
import { lang } from "./words.js";

/** Apple lists its joke voices, such as Bubbles, among the others and often first. */
const NOVELTY =
  /com\.apple\.(speech\.synthesis\.voice|eloquence)|^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|Good News|Grand[mp]a|Jester|Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\b/;

/** Only a voice on this device: others send the text over the network. */
export function voice() {
  const own = window.speechSynthesis?.getVoices().filter((one) => one.localService && one.lang.startsWith(lang)) ?? [];
  const plain = own.filter(({ name, voiceURI }) => !NOVELTY.test(name) && !NOVELTY.test(voiceURI));
  return plain.find((one) => one.default) ?? plain[0];
}

export const wantsSpeech = () => deviceMemory.get("speak") !== "false";

/** Whether this device would speak, but has no voice for the page's language. */
export const lacksVoice = () => wantsSpeech() && !isMuted() && !voice();

/** Say a sentence aloud. Unless it `waits`, it cuts the last one short. @param {string} text */
export function speak(text, { waits = false } = {}) {
  const chosen = voice();
  if (!wantsSpeech() || isMuted() || !chosen) return;
  if (!waits) speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: chosen, lang }));
}

// Browsers load their voices on the first request, and iOS stays silent until one call comes inside a tap.
voice();
addEventListener("click", () => window.speechSynthesis?.speak(new SpeechSynthesisUtterance("")), {
  once: true,
  capture: true,
});
