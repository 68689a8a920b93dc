// The headline, the answer's card beside it, and the notes under the table.

import { $, html, redraw, write } from "../core/dom.js";
import { cropsVersion, realCard } from "./crops.js";

/** @import { TableView, VerdictView } from "../core/types.js" */

/** In letters. A longer headline is set smaller. */
const LONG_HEADLINE = 48;

/** Set the headline. `kind` gives it its colour. @param {string} kind @param {string} headline @param {string[]} [notes] */
export function say(kind, headline, notes = []) {
  show(kind, headline, notes);
  write("banner-more", "");
  redraw($("banner-art"), null, () => []);
}

/**
 * Show the answer: its card, enlarged, and its name. The picture tells the way there, and a
 * screen reader gets that in words.
 * @param {TableView} table @param {VerdictView} verdict @param {string[]} notes
 */
export function sayAnswer(table, verdict, notes) {
  const entry = table.ring[(verdict.answer?.position ?? 0) - 1];
  show("shown", verdict.spoken, notes);
  write("banner-more", verdict.summary);
  redraw($("banner-art"), [entry.card, entry.card_id, cropsVersion()], () => [realCard(entry)]);
}

/** @param {string} kind @param {string} headline @param {string[]} notes */
function show(kind, headline, notes) {
  // New advice must not lie above where the last was scrolled to.
  if ($("banner-text").textContent !== headline) $("doing").scrollTop = 0;
  $("banner").dataset.state = kind;
  $("banner").classList.toggle("long", headline.length > LONG_HEADLINE);
  write("banner-text", headline);
  redraw($("notes"), notes, () => notes.map((note) => html("li", {}, note)));
}
