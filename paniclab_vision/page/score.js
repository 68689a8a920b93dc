// The scoreboard. Every tap names the match, the round and the roll that it is for.

import * as art from "./art.js";
import { dialog, isDialogOpen, once, open } from "./dialogs.js";
import { $, button, html, named, redraw, showIf, write } from "./dom.js";
import { number, word } from "./language.js";
import { drill } from "./practice.js";
import { speak } from "./speech.js";
import { change, onView, state } from "./state.js";

/** @import { Board, Player, View } from "./types.js" */
/** @typedef {NonNullable<View["scoring"]> & {match: string}} Aim */

/** A finger that is on its way means the round as it stood this many milliseconds ago. */
const REACTION = 900;
/** @type {{aim: Aim | null, since: number}[]} */
let aims = [];
/** @type {Board | null | undefined} */
let board;

/** @param {number} count */
export const token = (count) => html("span", { class: `token token-${count}`, "aria-hidden": "true" }, number(count));

/** @param {View} view */
function noteAim({ match, scoring }) {
  const aim = match && scoring && { ...scoring, message: null, match: match.id };
  const last = aims[aims.length - 1];
  if (JSON.stringify(aim) === JSON.stringify(last?.aim)) return;
  // What this screen did itself is no surprise to it.
  aims = state.changing || !last?.aim ? [{ aim, since: 0 }] : [...aims.slice(-9), { aim, since: performance.now() }];
}

function meant() {
  const { aim } = aims.filter(({ since }) => since < performance.now() - REACTION).pop() ?? aims[0] ?? {};
  return aim && { aim, fields: { match: aim.match, round: aim.round, roll: aim.roll, replace: aim.over } };
}

/** @param {number[]} tokens */
const credit = (tokens, now = meant()) =>
  once(`won-${tokens}`, () => now && change("match/won", { ...now.fields, tokens }));

/** @param {number} token */
const fine = (token, now = meant()) =>
  once(
    `wrong-${token}`,
    () => now && change(now.aim.wrong.includes(token) ? "match/pardon" : "match/wrong", { ...now.fields, token }),
  );

/** @param {Player} player @param {Board} match @param {View["scoring"]} scoring */
function playerRow({ name, token: count, score, out, target, no_fines: noFines, delay }, match, scoring) {
  const isClosed = Boolean(match.winner) && !scoring?.roll;
  /** @param {"won" | "wrong"} key @param {boolean} disabled @param {() => void} onclick */
  const tap = (key, disabled, onclick) =>
    button(
      {
        class: key === "wrong" && "quiet",
        "data-key": `${key}-${count}`,
        "aria-label": `${name}: ${word(key)}`,
        "aria-pressed": String(Boolean(scoring?.[key].includes(count))),
        disabled,
        onclick,
      },
      word(key),
    );
  const fair = [
    target !== match.target && word("toTarget", { target }),
    noFines && word("noFines"),
    delay && word("delayed", { count: number(delay, 1) }),
  ];
  return html(
    "li",
    { class: out && "out" },
    token(count),
    html(
      "span",
      { class: "name", title: name },
      named(name),
      ...fair.map((text) => Boolean(text) && html("small", {}, " ", named(String(text)))),
    ),
    html("span", { class: "points" }, number(score)),
    tap("won", isClosed || (out && !scoring?.over), () => credit([count])),
    tap("wrong", isClosed, () => fine(count)),
  );
}

/** @param {Board | null} match */
function cheer(match) {
  if (!match?.winner) return dialog("winner").close();
  write("winner-title", match.message);
  if (board?.id !== match.id || board.winner) return;
  $("cheer").replaceChildren(...art.parade());
  open("winner");
  speak(match.message, { waits: true });
}

onView((view) => {
  const { match, scoring } = view;
  const isRunning = Boolean(match) && !match?.winner;
  noteAim(view);
  write("match-message", match?.message ?? view.match_error ?? word("noMatch"));
  redraw($("players"), [match, scoring], () => match?.players.map((player) => playerRow(player, match, scoring)) ?? []);
  redraw(
    $("strip-scores"),
    match?.players,
    () => match?.players.map(({ name, score }) => html("span", {}, named(name), html("b", {}, number(score)))) ?? [],
  );
  showIf({ strip: match && !drill, undo: match?.can_undo, redo: match?.can_redo, nobody: isRunning, leave: isRunning });
  showIf({
    tie: isRunning && match?.rules === "guide",
    arrange: isRunning && view.live && match?.rules === "official",
  });
  $("match-open").className = isRunning ? "quiet" : "";
  cheer(match);
  board = match;
});

for (const way of ["undo", "redo"]) {
  $(way).onclick = () => once(way, () => change(`match/${way}`, { match: board?.id, revision: board?.revision }));
}
$("nobody").onclick = () => credit([]);
$("leave").onclick = () => once("leave", () => change("match/resume", { id: null }));
$("tie").onclick = () => {
  const then = meant();
  const boxes = (board?.players ?? [])
    .filter(({ out }) => !out)
    .map(({ name, token: value }) => ({ name, box: html("input", { type: "checkbox", value }) }));
  $("together-players").replaceChildren(...boxes.map(({ name, box }) => html("label", {}, box, named(name))));
  $("credit").onclick = () => {
    const tokens = boxes.filter(({ box }) => box.checked).map(({ box }) => Number(box.value));
    dialog("together").close();
    if (tokens.length) credit(tokens, then);
  };
  open("together");
};
addEventListener("keydown", ({ code, repeat, ctrlKey, metaKey, altKey, target }) => {
  // By the key's place, so that a Persian layout works too.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (!digit || repeat || ctrlKey || metaKey || altKey || isTyping || drill || isDialogOpen()) return;
  const player = Number(digit) || 10;
  if (player <= (board?.players.length ?? 0)) credit([player]);
});
