// "Tap the card you chose": the child's route beside the true one, the fork, and the slip's name.

import * as art from "../core/art.js";
import { $, button, html, redraw, showIf, svg, write } from "../core/dom.js";
import { paint } from "../core/state.js";
import { t } from "../core/words.js";
import { isExplaining, stopExplaining } from "./coach.js";
import { cropsVersion, realCard } from "./crops.js";
import { arrows } from "./route.js";

/** @import { SlipView, TableView, VerdictView } from "../core/types.js" */

const FORK_SIGN_CARDS = 0.42;

/** The card that was tapped, and which of its slips is drawn. @type {{cardId: string, slip: number} | null} */
let chosen = null;
/** Names the verdict that it was tapped on. */
let chosenOn = "";

/** Whether a chosen card is being explained. */
export const hasFork = () => chosen !== null;

/** Explain a card, or stop doing so at a second tap on it. @param {TableView} table @param {number} position */
export function chooseCard(table, position) {
  const cardId = table.ring[position - 1].card_id;
  chosen = chosen?.cardId === cardId ? null : { cardId, slip: 0 };
  stopExplaining();
  paint();
}

/** @param {SlipView} slip @param {TableView} table */
function mistakenRoute({ route, fork }, table) {
  const radius = FORK_SIGN_CARDS * table.card_side;
  return [
    ...arrows(route.legs),
    svg("polygon", { class: "fork-card", points: table.ring[fork - 1].corners.join(" ") }),
    svg(
      "g",
      { class: "fork", "data-position": fork, transform: `translate(${route.stops[0]}) scale(${radius})` },
      svg("circle", { r: 1 }),
      svg("path", { d: "M0 -.55v.6M0 .5v.02" }),
    ),
  ];
}

/** A slip's name, beside the card where it happens. Of several, a tap draws that one. @param {SlipView[]} slips @param {TableView} table */
const slipNames = (slips, table) =>
  slips.map(({ name, fork }, index) => {
    const parts = [realCard(table.ring[fork - 1]), html("b", {}, name)];
    const onclick = () => {
      if (chosen) chosen.slip = index;
      paint();
    };
    const about = {
      class: "slip",
      "data-key": `slip-${index}`,
      "aria-pressed": String(index === chosen?.slip),
      onclick,
    };
    return slips.length > 1 ? button(about, ...parts) : html("p", { class: "slip" }, ...parts);
  });

/**
 * Show the chosen card's route and reason. `occasion` names the roll.
 * @param {unknown} occasion @param {TableView | null} table @param {VerdictView | null} verdict
 * @param {((position: number) => void) | null} correct
 */
export function showFork(occasion, table, verdict, correct) {
  const now = JSON.stringify([occasion, verdict?.steps.map(({ move, amoeba }) => [move, amoeba])]);
  if (now !== chosenOn || isExplaining()) chosen = null;
  chosenOn = now;
  const entry = table?.ring.find(({ card_id: cardId }) => cardId === chosen?.cardId);
  showIf({ fork: entry, misread: correct });
  if (!table || !verdict?.answer) return;
  const wrong = verdict.why_not.find(({ position }) => position === entry?.position);
  const slips = wrong?.slips ?? [];
  const slip = slips[chosen?.slip ?? 0];
  redraw($("astray"), [entry?.corners, slip], () => [
    entry && wrong && svg("polygon", { class: "chosen", points: entry.corners.join(" ") }),
    ...(slip ? mistakenRoute(slip, table) : []),
  ]);
  if (!entry) return;
  $("fork").classList.toggle("right", !wrong);
  redraw($("fork-card"), [entry.card_id, !wrong, cropsVersion()], () => [
    realCard(entry),
    art.sign(wrong ? "cross" : "tick"),
  ]);
  redraw($("slips"), [slips, chosen, cropsVersion()], () => slipNames(slips, table));
  const reason = wrong?.reason ?? `${t("Right!")} ${verdict.steps[verdict.steps.length - 1].reason}`;
  write("fork-reason", reason);
  // Where a slip is named, that is the reason, and a small screen needs its room for the ring.
  $("fork-reason").classList.toggle("unseen", slips.length > 0);
  $("misread").onclick = () => correct?.(entry.position);
}

$("fork-close").onclick = () => {
  chosen = null;
  paint();
};
