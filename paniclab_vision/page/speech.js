// Saying the verdict and the winner's name.

import { toast } from "./dialogs.js";
import { $, deviceMemory, field } from "./dom.js";
import { lang, Trouble } from "./language.js";

/** @type {string | undefined} */
let announced;

/** Only a voice on this device: others send the text over the network. */
const voice = () => window.speechSynthesis?.getVoices().find((one) => one.localService && one.lang.startsWith(lang));

/** @param {string} text */
export function speak(text, { waits = false } = {}) {
  const chosen = voice();
  if (!field("speak").checked || !chosen) return;
  if (!waits) speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: chosen, lang }));
}

/**
 * Once for each roll and `outcome`, and not what was already there when the page opened.
 * @param {string | null} roll @param {(string | null)[]} sentences @param {unknown} outcome
 */
export function announce(roll, sentences, outcome) {
  const news = JSON.stringify([roll, outcome]);
  if (announced !== undefined && news !== announced && sentences.length) speak(sentences.filter(Boolean).join(" "));
  announced = news;
}

field("speak").checked = deviceMemory.get("speak") !== "false";
$("speak").onchange = () => {
  deviceMemory.set("speak", String(field("speak").checked));
  if (field("speak").checked && !voice()) toast(new Trouble("noVoice"));
};
// Browsers load their voices on the first request, and iOS stays silent until one call comes inside a tap.
voice();
addEventListener("click", () => window.speechSynthesis?.speak(new SpeechSynthesisUtterance("")), {
  once: true,
  capture: true,
});
