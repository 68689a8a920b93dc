// What the referee leaves to the players, each with its picture. Only the last round's questions
// stand under its headline. Earlier ones wait behind a button, since play has gone on.

import { dialog, once, open } from "../core/dialogs.js";
import { $, button, html, named, redraw } from "../core/dom.js";
import { onView, paint, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { openFinish } from "./finish.js";
import { momentOf } from "./moment.js";
import { badge, FEW_PLAYERS } from "./players.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Board, HandView, Question, View } from "../core/types.js" */

const hasRoomForTwo = matchMedia("(min-width: 1100px) and (min-height: 900px)");
/** The round whose questions are in the dialog. */
let openedRound = 0;

/** The questions that belong under the headline. @param {View} view */
export function questionsOfCall({ questions, rounds, last_call: call, round, photo }) {
  const number = photo ? round?.round : call?.round;
  const own = questions.filter((asked) => asked.round === number);
  // One "whose hand?" stands for every round that waits for that hand.
  const isWaiting = !own.length && rounds.some((row) => row.round === number && row.mark === "asking");
  return isWaiting ? questions.filter(({ kind }) => kind === "seat") : own;
}

/** The hand that is asked about. @param {Question} asked @param {string} roll */
function moment({ kind, hour, position, players }, roll) {
  /** @param {HandView} hand */
  function isMeant(hand) {
    if (kind === "penalty") return hand.position === position && hand.player === players[0];
    return hour ? hand.hour === hour : hand.right;
  }
  const picture = momentOf(roll, isMeant, hour ? "?" : undefined);
  return button({ class: "look", title: t("Look closely"), onclick: () => openFinish(roll) }, picture);
}

/** @param {Question} asked @param {Board} board @param {View} view */
function answers({ kind, round, players, side }, board, { roll }) {
  const match = board.id;
  /** @param {string} look @param {() => unknown} action @param {Child[]} label */
  const answer = (look, action, ...label) => button({ class: look, onclick: () => once("answer", action) }, ...label);
  /** @param {number} player @param {() => unknown} action */
  const person = (player, action) => answer("person", action, badge(player), named(board.players[player - 1].name));
  const win = (/** @type {number[]} */ chosen) => () => tap("Win", { match, round, players: chosen });
  const claim = (/** @type {number | null} */ player) => () => tap("Claim", { match, round, player, hour: side ?? 0 });
  const penalty = (/** @type {boolean} */ counts) => () =>
    tap("Penalise", { match, round, player: players[0], counts });
  const same = (/** @type {boolean} */ isSame) => () => tap("SameRoll", { roll: roll ?? "", is_same: isSame });
  switch (kind) {
    case "seat":
      return [...players.map((one) => person(one, claim(one))), answer("quiet", claim(null), t("Not a player"))];
    case "touched":
      return [answer("", win(players), badge(players[0]), t("Yes")), answer("quiet", win([]), t("No"))];
    case "penalty":
      return [answer("", penalty(true), badge(players[0]), t("Penalty")), answer("quiet", penalty(false), t("No"))];
    case "same-roll":
      return [answer("", same(true), t("The same roll")), answer("", same(false), t("A new roll"))];
    default:
      return [...players.map((one) => person(one, win([one]))), answer("quiet", win([]), t("Nobody"))];
  }
}

/** @param {Element} list @param {Question[]} shown @param {View} view */
function drawQuestions(list, shown, view) {
  const { match } = view;
  redraw(list, [match?.id, shown, view.roll], () =>
    shown.map(
      (asked) =>
        match &&
        html(
          "section",
          { class: `panel asking${asked.players.length > FEW_PLAYERS ? " crowd" : ""}`, "aria-label": asked.text },
          asked.replay && moment(asked, asked.replay),
          html("h2", {}, asked.text),
          html("div", { class: "row" }, ...answers(asked, match, view)),
        ),
    ),
  );
}

/** @param {number} round */
function waitingButton(round) {
  const onclick = () => {
    openedRound = round;
    open("question");
    paint();
  };
  return button({ class: "waiting", onclick }, t("Decide round {round}", { round }));
}

onView((view) => {
  const questions = state.isPractising ? [] : view.questions;
  const current = state.isPractising ? [] : questionsOfCall(view);
  const inline = current.slice(0, hasRoomForTwo.matches ? 2 : 1);
  // The last round's other questions take their turn, one tap later.
  const earlier = questions.filter((asked) => !current.includes(asked)).map(({ round }) => round);
  const inDialog = questions.filter(({ round }) => round === openedRound && dialog("question").open);
  drawQuestions($("questions"), inline, view);
  drawQuestions($("earlier-questions"), inDialog, view);
  redraw($("waiting"), earlier[0], () => [earlier.length > 0 && waitingButton(earlier[0])]);
  if (!inDialog.length) dialog("question").close();
});
