// The words at the top, and the dice.

import * as art from "../core/art.js";
import { $, button, html, redraw, write } from "../core/dom.js";
import { state } from "../core/state.js";
import { t } from "../core/words.js";

/** @import { TableView, VerdictView } from "../core/types.js" */

const LONG_MESSAGE = 60;

/** @param {string} kind @param {string} message @param {string[]} notes @param {VerdictView | null} [verdict] */
export function say(kind, message, notes, verdict) {
  const card = verdict?.answer?.card;
  // A child needs only the card. The way there is for whoever wants to check it.
  const headline = card ? verdict.spoken : message;
  $("banner").dataset.state = kind;
  $("banner").classList.toggle("long", headline.length > LONG_MESSAGE);
  write("banner-text", headline);
  write("banner-more", card ? message : "");
  redraw($("banner-art"), card, () => [card && art.icon(art.card(card))]);
  redraw($("notes"), notes, () => notes.map((note) => html("li", {}, note)));
}

/** @param {string | null} face */
export const faceName = (face) =>
  face
    ?.split("-")
    .map((part) => state.setup.faces[part])
    .join(" ") ?? t("not seen");

/** @param {VerdictView | null} verdict @param {string} die */
export const isDoubted = (verdict, die) => verdict?.doubts.some((doubt) => doubt.die?.replace("arrow", "lab") === die);

/** @param {TableView | null} table @param {VerdictView | null} verdict @param {((die: string) => void) | null} onDie */
export function showDice(table, verdict, onDie) {
  $("dice").hidden = !table;
  const corrected = state.view?.settings.screen_dice ? [] : (table?.corrected_dice ?? []);
  redraw($("dice"), [table?.faces, corrected, verdict?.doubts, !onDie, state.setup.lang], () =>
    Object.entries(table?.faces ?? {}).map(([die, face]) => {
      const look = isDoubted(verdict, die) ? "doubt" : corrected.includes(die) && "corrected";
      const attributes = { "data-key": `die-${die}`, class: look, disabled: !onDie, onclick: () => onDie?.(die) };
      return button(attributes, art.icon(art.face(face)), corrected.includes(die) && "✎ ", faceName(face));
    }),
  );
}
