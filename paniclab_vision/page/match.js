// The scoreboard, and setting up a match.

import * as art from "./art.js";
import { get, send, setup } from "./api.js";
import { $, html, redraw, telling } from "./dom.js";
import { number, word } from "./words.js";

const MOST_PLAYERS = 10;
let board, drawn, changes = 0, isBusy = false;

const token = (count) => html("span", { class: `token token-${count}`, "aria-hidden": "true" }, String(count));

/** One change at a time, so that a double tap does not score twice. */
export const change = telling(async (path, fields = {}) => {
  if (isBusy) return;
  isBusy = true;
  changes++;
  try {
    render((await send(path, fields)).match);
    $("setup").close();
  } finally {
    isBusy = false;
  }
});

export async function refreshMatch() {
  const before = changes;
  try {
    const { match } = await get("match");
    if (before === changes && !isBusy) render(match);
  } catch (error) {
    render(null);
    drawn = null;
    $("match-message").textContent = error.message;
  }
}

function playerRow({ name, token: count, score, out }, isOver) {
  const button = (key, look, fields) => html("button", {
    class: look,
    "data-key": `${key}-${count}`,
    "aria-label": `${name}: ${word(key)}`,
    disabled: out || isOver,
    onclick: (event) => event.detail < 2 && change(`match/${key}`, fields),
  }, word(key));
  return html("li", { class: out && "out" },
    token(count),
    html("span", { class: "name" }, html("bdi", {}, name)),
    html("span", { class: "points" }, number(score)),
    button("won", false, { tokens: [count] }),
    button("wrong", "quiet", { token: count }));
}

function render(next) {
  const key = JSON.stringify([next, word("score")]);
  if (key === drawn) return;
  const hasJustWon = next?.winner && board?.id === next.id && !board.winner;
  [board, drawn] = [next, key];
  const isRunning = Boolean(board) && !board.winner;
  $("match-message").textContent = board?.message ?? word("noMatch");
  redraw($("players"), (board?.players ?? []).map((player) => playerRow(player, !isRunning)));
  $("undo").hidden = !board?.can_undo;
  $("nobody").hidden = $("leave").hidden = !isRunning;
  $("tie").hidden = !isRunning || board.rules !== "guide";
  $("match-open").className = isRunning ? "quiet" : "";
  $("rules-label").hidden = isRunning || setup.live;
  if (hasJustWon) {
    $("winner-title").textContent = board.message;
    $("cheer").replaceChildren(...art.parade());
    $("winner").showModal();
  }
}

function addName(value = "") {
  const count = $("names").children.length + 1;
  const label = `${word("player")} ${number(count)}`;
  const input = html("input", { value, maxlength: 40, dir: "auto", placeholder: label, "aria-label": label, autocomplete: "off" });
  $("names").append(html("li", {}, token(count), input));
  $("add-player").hidden = count === MOST_PLAYERS;
  return input;
}

function storedRow({ id, players, error }) {
  if (error) return html("li", {}, error);
  const scores = players.map(({ name, score }) => html("bdi", {}, ` · ${name} ${number(score)}`));
  const resume = html("button", { type: "button", class: "quiet", onclick: () => change("match/resume", { id }) }, word("resume"));
  return html("li", {}, html("span", {}, html("bdi", {}, id), ...scores), resume);
}

$("match-open").onclick = telling(async () => {
  const { matches } = await get("matches");
  $("names").replaceChildren();
  for (const { name } of board?.players ?? [{}, {}]) addName(name);
  $("match-rules").value = board?.rules ?? ($("dice").querySelector('[data-key="die-direction"]') ? "guide" : "official");
  $("stored").replaceChildren(...matches.filter((match) => !match.winner && match.id !== board?.id).slice(-5).reverse().map(storedRow));
  $("setup").showModal();
});
$("add-player").onclick = () => addName().focus();
$("setup-form").onsubmit = (event) => {
  if (event.submitter !== $("begin")) return;
  event.preventDefault();
  const players = [...$("names").querySelectorAll("input")].map((input) => input.value.trim()).filter(Boolean);
  change("match", { players, rules: $("match-rules").value, target: Number($("target").value) });
};
$("tie").onclick = () => {
  const choices = board.players.filter(({ out }) => !out).map(({ name, token: value }) =>
    html("label", {}, html("input", { type: "checkbox", value }), html("bdi", {}, name)));
  $("together-players").replaceChildren(...choices);
  $("together").showModal();
};
$("credit").onclick = () => {
  const tokens = [...$("together-players").querySelectorAll(":checked")].map((box) => Number(box.value));
  if (tokens.length) change("match/won", { tokens });
};
$("undo").onclick = () => change("match/undo");
$("nobody").onclick = () => change("match/won", { tokens: [] });
$("leave").onclick = () => change("match/resume", { id: null });
