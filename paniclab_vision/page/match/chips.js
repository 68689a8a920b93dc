// Who takes a chip and who gives one back. It follows the score, so it is right after an overruling too.

import { $, html, isCalm, isolated, redraw } from "../core/dom.js";
import { play } from "../core/sounds.js";
import { onView, state } from "../core/state.js";
import { t, tn } from "../core/words.js";
import { badge } from "./players.js";

/** @import { Board, View } from "../core/types.js" */
/** @typedef {{player: number, count: number}} Move A negative count is given back. */

const FLIGHT_MS = 1100;

/** @type {View | undefined} */
let before;
/** The last change to the score, until play goes on. @type {Move[]} */
let moves = [];

/** @param {Element} element */
function middle(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return `${left + width / 2}px ${top + height / 2}px`;
}

/** Fly a chip from the table to its owner, or back. @param {Move} move */
function fly({ player, count }) {
  const owner = document.querySelector(`#players li:nth-child(${player}) .points`);
  play(count > 0 ? "point" : "penalty");
  if (!owner || isCalm()) return;
  const chip = html("span", { class: "flying", "aria-hidden": "true" });
  document.body.append(chip);
  const path = [
    { translate: middle($("table")), scale: 2.5 },
    { translate: middle(owner), scale: 0.6 },
  ];
  const flight = chip.animate(path, {
    duration: FLIGHT_MS,
    easing: "ease-in-out",
    direction: count > 0 ? "normal" : "reverse",
  });
  flight.onfinish = () => chip.remove();
}

/** @param {Board | null} old @param {Board | null} now @returns {Move[]} */
function movesBetween(old, now) {
  if (!old || now?.id !== old.id) return [];
  const all = now.players.map(({ token, score }) => ({ player: token, count: score - old.players[token - 1].score }));
  return all.filter(({ count }) => count).sort((one, other) => other.count - one.count);
}

/** @param {Move} move @param {Board} match */
function instruction({ player, count }, match) {
  const { name, level } = match.players[player - 1];
  const values = { name: isolated(name), count: Math.abs(count) };
  if (level) return count > 0 ? t("Put a chip aside for {name}.", values) : t("Take a chip back from {name}.", values);
  return count > 0
    ? tn("{name}, take a chip.", "{name}, take {count} chips.", values)
    : tn("{name}, give a chip back.", "{name}, give {count} chips back.", values);
}

/** @param {Move} move @param {Board} match */
const line = (move, match) =>
  html(
    "li",
    { class: move.count < 0 && "back" },
    badge(move.player),
    html("span", { class: "chip", "data-sign": move.count > 0 ? "+" : "−" }),
    html("span", {}, instruction(move, match)),
  );

onView((view) => {
  const { match, match_rules: rules } = view;
  const place = (/** @type {View} */ one) => JSON.stringify([one.match?.id, one.last_roll, one.round?.round]);
  const news = before ? movesBetween(before.match, match) : [];
  if (news.length || (before && place(before) !== place(view))) moves = news;
  before = view;
  if (!state.isPractising) news.forEach(fly);
  const shown = rules.uses_chips && !state.isPractising ? moves : [];
  // A row of the sheet is changed in a dialog, which covers the page's own list.
  for (const list of document.querySelectorAll(".chips"))
    redraw(list, shown, () => (match ? shown.map((move) => line(move, match)) : []));
});
