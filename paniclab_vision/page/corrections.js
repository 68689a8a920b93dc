// Tap a card or a die to say what it really is. A correction is {dice, set, start}, as in the API.

import * as art from "./art.js";
import { setup } from "./api.js";
import { $, html } from "./dom.js";
import { number, word } from "./words.js";

export const NONE = { dice: "", set: [], start: null };
export const isCorrected = ({ dice, set }) => Boolean(dice || set.length);

/** The four dice as they lie: the box's lab die shows a colour and an arrow. */
export function facesOf({ deck, dice }) {
  if (deck === "shapes") return { "shape-1": dice.shapes[0], "shape-2": dice.shapes[1], color: dice.color, direction: dice.direction };
  const { lab, arrow, ...traits } = dice;
  return { ...traits, lab: lab && arrow && `${lab}-${arrow}` };
}

export const faceName = (face) => face?.split("-").map((part) => setup.faces[part]).join(" ") ?? word("unseen");

function offer(title, choices) {
  $("picker-title").textContent = title;
  $("choices").replaceChildren(
    ...choices.map(({ parts, label, isNow, choose }) =>
      html("button", { "aria-pressed": String(Boolean(isNow)), autofocus: Boolean(isNow), onclick: choose }, parts && art.icon(parts), label)),
  );
  $("picker").showModal();
}

/** Corrections count positions as they were before any card was taken out. */
function uncorrected(position, { set }) {
  const gone = set.filter((text) => text.endsWith("=none")).map((text) => parseInt(text)).sort((a, b) => a - b);
  return gone.reduce((at, removed) => at + (removed <= at), position);
}

export function pickCard(table, position, now, correct) {
  const entry = table.ring[position - 1];
  const at = uncorrected(position, now);
  const setTo = (name) => () => correct({ ...now, set: [...now.set.filter((text) => parseInt(text) !== at), `${at}=${name}`] });
  const names = Object.entries(setup.cards[table.deck]).flatMap(([name, label]) =>
    name.startsWith("lab") ? [[name, label], [`${name}:reversed`, `${label}, ${word("reversed")}`]] : [[name, label]]);
  const read = entry.card + (entry.reversed ? ":reversed" : "");
  offer(`${word("whichCard")} ${number(position)}`, [
    ...(table.rules === "guide" ? [{ label: word("startHere"), choose: () => correct({ ...now, start: position }) }] : []),
    ...names.map(([name, label]) => ({ parts: art.card(name), label, isNow: name === read, choose: setTo(name) })),
    { label: word("noCard"), choose: setTo("none") },
  ]);
}

export function pickDie(table, die, now, correct) {
  const dice = setup.dice[table.deck];
  const read = facesOf(table);
  const faces = die === "lab" ? dice.lab.flatMap((lab) => dice.arrow.map((arrow) => `${lab}-${arrow}`)) : dice[die];
  const parts = new Set(faces.flatMap((face) => face.split("-")));
  const others = now.dice.split(/[ -]/).filter((part) => part && !parts.has(part));
  // One typed shape would stand for both shape dice, so the other goes along.
  const typed = (face) => (die.startsWith("shape-") ? Object.values({ ...read, [die]: face }).slice(0, 2) : [face]);
  offer(word("whichFace"), faces.map((face) => ({
    parts: art.face(face),
    label: faceName(face),
    isNow: face === read[die],
    choose: () => correct({ ...now, dice: [...others, ...typed(face)].filter(Boolean).join(" ") }),
  })));
}
