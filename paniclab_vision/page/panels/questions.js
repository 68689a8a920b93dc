// What the referee leaves to the table. Play goes on meanwhile, so each question shows its round and its moment.

import { once } from "../core/dialogs.js";
import { $, button, html, named, redraw } from "../core/dom.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { openFinish } from "./finish.js";
import { momentOf } from "./moment.js";

/** @import { Board, HandView, Question, View } from "../core/types.js" */

const MOST_SHOWN = 3;
/** These leave the screen at the next roll, so they come first. */
const PASSING = ["same-roll", "penalty"];

/** The hand that is asked about. @param {Question} asked @param {string} roll */
function moment({ hour, position }, roll) {
  /** @param {HandView} hand */
  const isMeant = (hand) => (hour ? hand.hour === hour : position ? hand.position === position : hand.right);
  const picture = momentOf(roll, isMeant, hour ? "?" : undefined);
  return button({ class: "look", title: t("Look closely"), onclick: () => openFinish(roll) }, picture);
}

/** @param {Question} asked @param {Board} board @param {View} view */
function answers({ kind, round, players, side }, board, { roll }) {
  const match = board.id;
  /** @param {Node | string} label @param {() => unknown} action */
  const answer = (label, action, isQuiet = false) =>
    button({ class: isQuiet && "quiet", onclick: () => once("answer", action) }, label);
  const name = (/** @type {number} */ player) => named(board.players[player - 1].name);
  const win = (/** @type {number[]} */ chosen) => () => tap("Win", { match, round, players: chosen });
  const claim = (/** @type {number | null} */ player) => () => tap("Claim", { match, round, player, hour: side ?? 0 });
  const penalty = (/** @type {boolean} */ counts) => () =>
    tap("Penalise", { match, round, player: players[0], counts });
  const same = (/** @type {boolean} */ isSame) => () => tap("SameRoll", { roll: roll ?? "", is_same: isSame });
  switch (kind) {
    case "seat":
      return [
        ...players.map((player) => answer(name(player), claim(player), board.players[player - 1].seat !== null)),
        answer(t("Not a player"), claim(null), true),
      ];
    case "touched":
      return [answer(t("Yes"), win(players)), answer(t("No"), win([]), true)];
    case "penalty":
      return [answer(t("Count the penalty"), penalty(true)), answer(t("No"), penalty(false), true)];
    case "same-roll":
      return [answer(t("The same roll"), same(true)), answer(t("A new roll"), same(false))];
    default:
      return [...players.map((player) => answer(name(player), win([player]))), answer(t("Nobody"), win([]), true)];
  }
}

onView((view) => {
  const { match, questions } = view;
  const isPassing = (/** @type {Question} */ { kind }) => PASSING.includes(kind);
  const ordered = [...questions.filter(isPassing), ...questions.filter((asked) => !isPassing(asked))];
  const shown = state.isPractising ? [] : ordered.slice(0, MOST_SHOWN);
  redraw($("questions"), [match?.id, shown, view.seats, view.photo], () =>
    shown.map(
      (asked) =>
        match &&
        html(
          "section",
          { class: "panel asking", "aria-label": asked.text },
          asked.replay && moment(asked, asked.replay),
          html("h2", {}, asked.text),
          html("div", { class: "row" }, ...answers(asked, match, view)),
        ),
    ),
  );
});
