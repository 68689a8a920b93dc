// The scoreboard, with the buttons for the round that the table is on.

import { dialog, isDialogOpen, once, open, toast } from "../core/dialogs.js";
import { $, html, named, redraw, showIf, write } from "../core/dom.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { credit, FEW_PLAYERS, penaltyButtons, playerRows } from "./players.js";

/** @import { Board, RoundView } from "../core/types.js" */

/** Do something for the round that this screen shows. @param {(match: Board, row: RoundView) => unknown} action */
const inShownRound = (action) => () => {
  const { match, round, is_lobby: isLobby } = state.view ?? {};
  if (match && round && !isLobby) action(match, round);
};

onView((view) => {
  const { match, live, settings, roll, is_lobby: isLobby } = view;
  const isScoring = match && !match.winner && !isLobby && !(live && settings.auto_score);
  const row = isScoring ? view.round : null;
  write("match-message", match?.message ?? t("Start a match to keep the score."));
  write("scored-round", row ? t("Who won round {round}?", { round: row.round }) : "");
  write("stakes", state.isPractising ? "" : (view.stakes ?? ""));
  $("players").classList.toggle("scoring", Boolean(row));
  $("players").classList.toggle("crowd", (match?.players.length ?? 0) > FEW_PLAYERS);
  redraw($("players"), [match, row], () => (match ? playerRows(match, row) : []));
  redraw($("penalties"), [match?.id, row], () => (match && row ? penaltyButtons(match, row) : []));
  $("undo").title = view.undo ?? "";
  $("next-round").classList.toggle("quiet", !row?.over);
  showIf({
    score: !state.isPractising,
    "scored-round": row,
    // With a roll in view, the next roll makes the next round.
    "next-round": row && !roll && (row.over || row.wrong.length),
    undo: match?.can_undo,
    redo: match?.can_redo,
    nobody: row,
    tie: row && view.match_rules.shares_wins,
  });
});

/** Ask who shares a round's point. @param {Board} match @param {RoundView} row */
export function openTie(match, row) {
  const boxes = match.players
    .filter(({ token }) => !row.wrong.includes(token))
    .map(({ name, token: value }) => ({ name, box: html("input", { type: "checkbox", value }) }));
  $("together-players").replaceChildren(...boxes.map(({ name, box }) => html("label", {}, box, named(name))));
  $("credit").onclick = () => {
    const players = boxes.filter(({ box }) => box.checked).map(({ box }) => Number(box.value));
    dialog("together").close();
    if (players.length) credit(match.id, row.round, players);
  };
  open("together");
}

const lastChange = () => ({ match: state.view?.match?.id, revision: state.view?.match?.revision });

$("undo").onclick = () => once("undo", async () => toast({ message: (await tap("Undo", lastChange())).undone }));
$("redo").onclick = () => once("redo", () => tap("Redo", lastChange()));
$("nobody").onclick = inShownRound(({ id }, { round }) => credit(id, round, []));
$("next-round").onclick = inShownRound(({ id }, { round }) =>
  once("next", () => tap("NextRound", { match: id, round })),
);
$("tie").onclick = inShownRound(openTie);
addEventListener("keydown", ({ code, repeat, ctrlKey, metaKey, altKey, target }) => {
  // By the key's place, so that a Persian layout works too.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (!digit || repeat || ctrlKey || metaKey || altKey || isTyping || state.isPractising || isDialogOpen()) return;
  const player = Number(digit) || 10;
  inShownRound(
    ({ id, players, winner }, { round }) => !winner && player <= players.length && credit(id, round, [player]),
  )();
});
