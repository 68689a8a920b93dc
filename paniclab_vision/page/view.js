// Show a table, live or photographed: the banner, the marks, the dice and the route.

import * as art from "./art.js";
import { facesOf, faceName, isCorrected, pickCard, pickDie } from "./corrections.js";
import { $, html, redraw, telling, toast } from "./dom.js";
import { drawMarks } from "./marks.js";
import { lang, number, word } from "./words.js";

let drawn, announced;

export function say(state, message, notes = []) {
  $("banner").dataset.state = state;
  if ($("banner").textContent !== message) $("banner").textContent = message;
  $("notes").replaceChildren(...notes.map((note) => html("li", {}, note)));
}

/** Only a voice on this device: others send the text over the network. */
export const voice = () => window.speechSynthesis?.getVoices().find((one) => one.localService && one.lang.startsWith(lang));

function speak(text) {
  if (!$("speak").checked || !voice()) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: voice(), lang }));
}

/** `occasion` names the photo or the roll: its verdict is animated and spoken once. */
export function showTable({ occasion, table, verdict, corrections, correct, report }) {
  const key = JSON.stringify([lang, occasion, table, verdict, corrections]);
  if (key === drawn) return;
  drawn = key;
  const news = verdict?.start && JSON.stringify([occasion, verdict.steps.map((step) => [step.move, step.amoeba])]);
  const animate = Boolean(news) && news !== announced;
  if (animate) speak(verdict.summary);
  announced = news || announced;

  const onDie = (die) => pickDie(table, die, corrections, telling(correct));
  const onCard = (position) => pickCard(table, position, corrections, telling(correct));
  $("dice-panel").hidden = !table?.deck;
  redraw($("dice"), Object.entries(table?.deck ? facesOf(table) : {}).map(([die, face]) => {
    const isDoubt = verdict?.doubts.some((doubt) => doubt.die?.replace("arrow", "lab") === die);
    const attributes = { "data-key": `die-${die}`, class: isDoubt && "doubt", onclick: () => onDie(die) };
    return html("button", attributes, art.icon(art.face(face)), faceName(face));
  }));
  $("route-panel").hidden = !verdict?.steps.length;
  redraw($("route"), (verdict?.steps ?? []).map((step) => html("li", {}, html("b", {}, number(step.position)), step.text)));
  drawMarks(table, verdict, { pickCard: onCard, pickDie: onDie, animate });

  $("relay").hidden = !verdict?.causes.includes("ring-differs");
  $("report").hidden = !verdict;
  let asked = false;
  $("report").onclick = telling(async () => {
    if (isCorrected(corrections) || asked) toast(`${word("saved")} ${(await report()).saved}`);
    else toast(word("reportHow"));
    asked = true;
  });
}
