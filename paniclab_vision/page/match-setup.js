// Setting up a match, fair to all.

import { dialog, once, open } from "./dialogs.js";
import { $, button, field, html } from "./dom.js";
import { number, word } from "./language.js";
import { token } from "./score.js";
import { change, state } from "./state.js";

const MOST_PLAYERS = 10;
const DELAYS = [0, 0.2, 0.4, 0.6, 0.8, 1];
/** @type {(() => {name: string, target: number | null, no_fines: boolean, delay: number})[]} */
let rows = [];

/** Ask first, if that would put aside a match in play. @param {string} path @param {object} fields */
export function replaceMatch(path, fields) {
  const go = () =>
    once("replace", async () => {
      dialog("confirm").close();
      await change(path, fields);
      for (const id of ["setup", "record"]) dialog(id).close();
    });
  const match = state.view?.match;
  if (!match || match.winner) return go();
  $("confirm-yes").onclick = go;
  open("confirm");
}

/** @param {Partial<import("./types.js").Player>} player */
function addRow({ name, target, no_fines: noFines, delay = 0 } = {}) {
  const count = rows.length + 1;
  const label = word("player", { count });
  const own = target !== state.view?.match?.target && target;
  const input = html("input", {
    value: name,
    maxlength: 40,
    dir: "auto",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
  });
  const ownTarget = html("input", { type: "number", min: 1, max: 99, value: own });
  const spared = html("input", { type: "checkbox", checked: Boolean(noFines) });
  const delays = [...new Set([...DELAYS, delay])].map((value) =>
    html(
      "option",
      { value, selected: value === delay },
      value ? word("seconds", { count: number(value, 1) }) : word("none"),
    ),
  );
  const wait = html("select", {}, ...delays);
  const fair = html(
    "div",
    { class: "fair", role: "group", "aria-label": word("fairFor", { count }), hidden: !(own || noFines || delay) },
    html("label", {}, word("ownTarget"), ownTarget),
    html("label", {}, spared, word("noFinesLabel")),
    html("label", {}, word("delay"), wait),
  );
  const toggle = button({ class: "quiet", "aria-expanded": String(!fair.hidden) }, word("fair"));
  toggle.onclick = () => {
    fair.hidden = !fair.hidden;
    toggle.setAttribute("aria-expanded", String(!fair.hidden));
  };
  rows.push(() => ({
    name: input.value.trim(),
    target: Number(ownTarget.value) || null,
    no_fines: spared.checked,
    delay: Number(wait.value),
  }));
  $("names").append(html("li", {}, token(count), input, toggle, fair));
  $("add-player").hidden = count === MOST_PLAYERS;
  return input;
}

$("match-open").onclick = () => {
  const { match, table } = state.view ?? {};
  rows = [];
  $("names").replaceChildren();
  for (const player of match?.players ?? [{}, {}]) addRow(player);
  field("match-rules").value = table?.deck === "shapes" ? "guide" : (match?.rules ?? "official");
  field("target").value = String(match?.target ?? 5);
  open("setup");
  $("names").querySelector("input")?.focus();
};
$("add-player").onclick = () => addRow().focus();
$("setup-form").onsubmit = (event) => {
  event.preventDefault();
  const players = rows.map((read) => read());
  // A blank row between names is refused, since dropping it would renumber the tokens after it.
  while (players.length && !players[players.length - 1].name) players.pop();
  const fields = { rules: field("match-rules").value, target: Number(field("target").value) };
  replaceMatch("match", { players: players.map(({ name }) => name), handicaps: players, ...fields });
};
