// What the camera leaves to the table: whose hand that was, and who was first. Play goes on meanwhile.

import { once } from "./dialogs.js";
import { $, button, html, named, redraw } from "./dom.js";
import { openFinish } from "./finish.js";
import { word } from "./language.js";
import { drill } from "./practice.js";
import { change, onView } from "./state.js";

/** @import { Board, View } from "./types.js" */

/** @param {string} text @param {import("./dom.js").Child[]} answers */
const question = (text, ...answers) =>
  html(
    "section",
    { class: "panel", "aria-label": text },
    html("h2", {}, text),
    html("div", { class: "row" }, ...answers),
  );

/** One answer at a time: the next question opens under the same finger. @param {string} path @param {object} fields */
const answering = (path, fields) => () => once("answer", () => change(path, fields));

/** @param {View["seat_questions"][0]} asked @param {Board} match */
function whoseHand({ hour }, match) {
  const seat = (/** @type {number | null} */ token) =>
    answering("match/seat", { match: match.id, token, hour, claims: true });
  return question(
    word("whoseHand", { hour: Math.round(hour) % 12 || 12 }),
    ...match.players.map(({ name, token, seat: taken }) =>
      button({ class: taken && "quiet", onclick: seat(token) }, named(name)),
    ),
    button({ class: "quiet", onclick: seat(null) }, word("notPlaying")),
  );
}

/** @param {Board["close_calls"][0]} call @param {Board} match @param {string | undefined} roll */
function whoFirst({ round, tokens }, match, roll) {
  const credit = (/** @type {number[]} */ chosen) => answering("match/won", { match: match.id, round, tokens: chosen });
  return question(
    word("closeCall", { round }),
    ...tokens.map((token) => button({ onclick: credit([token]) }, named(match.players[token - 1].name))),
    button({ class: "quiet", onclick: credit([]) }, word("nobodyShort")),
    roll && button({ class: "quiet", onclick: () => openFinish(roll) }, word("look")),
  );
}

onView(({ match, seat_questions: seats, last_call: call }) => {
  const close = match?.close_calls.filter(({ round }) => !seats.some((asked) => asked.round === round)) ?? [];
  const roll = call?.replays.find(({ round }) => round === close[0]?.round)?.roll;
  redraw($("questions"), [match?.id, seats[0], close[0], roll, Boolean(drill)], () =>
    match && !drill ? [seats[0] && whoseHand(seats[0], match), close[0] && whoFirst(close[0], match, roll)] : [],
  );
});
