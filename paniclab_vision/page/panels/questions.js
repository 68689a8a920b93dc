// What the camera leaves to the table. Play goes on meanwhile, so each shows its round and its moment.

import { once } from "../core/dialogs.js";
import { $, button, html, named, redraw, svg } from "../core/dom.js";
import { onView, paint, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { get } from "../hosts/host.js";
import { openFinish } from "./finish.js";
import { drawMoment, frameAt } from "./moment.js";

/** @import { Board, Finish, Question, View } from "../core/types.js" */

const MOST_SHOWN = 3;
/** The revision at which "did you change places?" was declined. */
let declined = -1;

/** @param {Question} asked @param {string} roll */
function moment({ hour }, roll) {
  const picture = svg("svg", { class: "moment", "aria-hidden": "true" });
  get(`finish/${roll}`)
    .then((/** @type {Finish} */ finish) => {
      const { hands, times, answer } = finish;
      const meant = hands.filter((hand) => (hour ? hand.hour === hour : hand.right));
      const marked = (meant.length ? meant : hands).map((hand) => (hour ? { ...hand, name: "?" } : hand));
      const at = marked.length ? frameAt(times, marked[0].seconds + 0.1) : times.length - 1;
      return drawMoment(picture, finish, at, marked, marked[0]?.center ?? answer?.[0] ?? null);
    })
    .catch(() => picture.remove());
  return button({ class: "look", title: t("Look closely"), onclick: () => openFinish(roll) }, picture);
}

/** @param {Question} asked @param {Board} board @param {View} view */
function answers({ kind, round, tokens, hour }, { id: match, players, revision }, { rounds }) {
  /** @param {Node | string} label @param {() => unknown} action */
  const answer = (label, action, isQuiet = false) =>
    button({ class: isQuiet && "quiet", onclick: () => once("answer", action) }, label);
  const name = (/** @type {number} */ token) => named(players[token - 1].name);
  const win = (/** @type {number[]} */ chosen) => () =>
    tap("Win", { match, round, tokens: chosen, replace: kind === "offer" });
  const seat = (/** @type {number | null} */ token) => () =>
    tap("Seat", { match, token, hour: hour ?? 0, is_answer: true });
  const decline = () => {
    declined = revision;
    paint();
  };
  switch (kind) {
    case "seat":
      return [
        ...tokens.map((token) => answer(name(token), seat(token), players[token - 1].seat !== null)),
        answer(t("Not a player"), seat(null), true),
      ];
    case "touched":
      return [answer(t("Yes"), win(tokens)), answer(t("No"), win([]), true)];
    case "offer":
      return [
        answer(t("Move it"), win(tokens)),
        answer(t("Leave it"), win(rounds.find((one) => one.round === round)?.won ?? []), true),
      ];
    case "moved":
      return [
        answer(t("Yes, just now"), () => tap("ChangePlaces", { match })),
        answer(t("No, the seats were wrong"), decline, true),
      ];
    default:
      return [...tokens.map((token) => answer(name(token), win([token]))), answer(t("Nobody"), win([]), true)];
  }
}

onView((view) => {
  const { match } = view;
  const open = view.questions.filter(
    ({ kind }) => !state.isPractising && (kind !== "moved" || declined !== match?.revision),
  );
  const shown = open.slice(0, MOST_SHOWN);
  redraw($("questions"), [match?.id, shown, view.seats], () =>
    shown.map(
      (asked) =>
        match &&
        html(
          "section",
          { class: "panel asking", "aria-label": asked.text },
          asked.roll && asked.kind !== "moved" && moment(asked, asked.roll),
          html("h2", {}, asked.text),
          html("div", { class: "row" }, ...answers(asked, match, view)),
        ),
    ),
  );
});
