// The scoreboard, and which round its taps are for.

import { dialog, isDialogOpen, once, open, toast } from "../core/dialogs.js";
import { $, field, html, named, redraw, showIf, write } from "../core/dom.js";
import { onView, paint, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { credit, playerRows } from "./players.js";

/** @import { View } from "../core/types.js" */
/** @import { Aim } from "./players.js" */

/** In milliseconds. A finger that is on its way means the round, or the score, as it stood that long ago. */
const REACTION = 900;
const SECOND_UNDO = 2500;
/** @type {{view: View, until: number}[]} */
let seen = [];
/** An earlier round, until the table moves on. @type {number | null} */
let chosen = null;
let isOverruling = false;

/** @param {View} view @returns {Aim | null} */
function aimOf({ match, rounds, aim, aimed_roll: roll }) {
  const result = rounds.find(({ round }) => round === (chosen ?? aim));
  return match && result ? { match: match.id, result, roll: result.round === aim ? roll : null } : null;
}

/** @param {number} lag */
const viewBefore = (lag) => (seen.find(({ until }) => until > performance.now() - lag) ?? seen[seen.length - 1]).view;
const meant = () => aimOf(viewBefore(REACTION));

/** @param {View} view */
function note(view) {
  const last = seen.at(-1);
  if (last?.view === view) return;
  if (last?.view.aim !== view.aim || last.view.match?.id !== view.match?.id) chosen = null;
  if (last?.view.last_roll !== view.last_roll) isOverruling = false;
  if (last) last.until = performance.now();
  // What this screen did itself is no surprise to it, and a new photo means a new round at once.
  const isExpected = state.changing || !last?.view.match || last.view.photo !== view.photo;
  const recent = isExpected ? [] : seen.filter(({ until }) => until > performance.now() - SECOND_UNDO);
  seen = [...recent, { view, until: Number.POSITIVE_INFINITY }];
}

onView((view) => {
  note(view);
  const { match, live, settings, rounds } = view;
  const isRunning = Boolean(match) && !match?.winner;
  const isByCamera = live && settings.auto_score;
  const isScoring = Boolean(match) && (isOverruling || (isRunning && !isByCamera));
  const result = isScoring ? aimOf(view)?.result : undefined;
  write("match-message", match?.message ?? t("Start a match to keep the score."));
  write("aim-round", result ? t("Scoring round {round}", { round: result.round }) : "");
  field("aim-earlier").disabled = result === rounds[0];
  field("aim-later").disabled = result === rounds.at(-1);
  $("players").className = result ? "players scoring" : "players";
  redraw($("players"), [match, result], () => (match ? playerRows(match, result, meant) : []));
  $("overrule").setAttribute("aria-expanded", String(isOverruling));
  $("undo").title = view.undo ?? "";
  showIf({
    score: !state.isPractising,
    aim: result,
    undo: match?.can_undo,
    redo: match?.can_redo,
    nobody: result,
    tie: result && match?.rules === "guide",
    overrule: match && (isByCamera || !isRunning),
  });
});

$("overrule").onclick = () => {
  isOverruling = !isOverruling;
  paint();
};
for (const [id, way] of /** @type {const} */ ([
  ["aim-earlier", -1],
  ["aim-later", 1],
])) {
  $(id).onclick = () => {
    chosen = (chosen ?? state.view?.aim ?? 1) + way;
    seen = seen.slice(-1);
    paint();
  };
}
$("undo").onclick = () =>
  once("undo", async () => {
    // Two who reach for Undo together mean the same thing.
    const { match } = viewBefore(state.view?.match?.can_redo ? SECOND_UNDO : REACTION / 2);
    seen = seen.slice(-1);
    toast({ message: (await tap("Undo", { match: match?.id, revision: match?.revision })).undone });
  });
$("redo").onclick = () =>
  once("redo", () => tap("Redo", { match: state.view?.match?.id, revision: state.view?.match?.revision }));
$("nobody").onclick = () => credit(meant(), []);
$("tie").onclick = () => {
  const then = meant();
  const boxes = (state.view?.match?.players ?? [])
    .filter(({ out }) => !out)
    .map(({ name, token: value }) => ({ name, box: html("input", { type: "checkbox", value }) }));
  $("together-players").replaceChildren(...boxes.map(({ name, box }) => html("label", {}, box, named(name))));
  $("credit").onclick = () => {
    const tokens = boxes.filter(({ box }) => box.checked).map(({ box }) => Number(box.value));
    dialog("together").close();
    if (tokens.length) credit(then, tokens);
  };
  open("together");
};
addEventListener("keydown", ({ code, repeat, ctrlKey, metaKey, altKey, target }) => {
  // By the key's place, so that a Persian layout works too.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (!digit || repeat || ctrlKey || metaKey || altKey || isTyping || state.isPractising || isDialogOpen()) return;
  const player = Number(digit) || 10;
  if (player <= (state.view?.match?.players.length ?? 0)) credit(meant(), [player]);
});
