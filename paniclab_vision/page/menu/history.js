// Scores and history: the evening's standings, each player's form, and every match.

import { once, open, telling, toast } from "../core/dialogs.js";
import { $, button, field, html, isolated, named, onClick, svg, write } from "../core/dom.js";
import { save } from "../core/files.js";
import { change, state } from "../core/state.js";
import { number, seconds, t } from "../core/words.js";
import { get, getFile, post } from "../hosts/host.js";
import { replaceMatch } from "../lobby/match-setup.js";
import { handicaps } from "../match/players.js";

/** @import { Board, Form, HistoryView } from "../core/types.js" */

/** More are listed on request, since a long list is slow to draw. */
const MATCHES_AT_FIRST = 20;
/** @type {Board[]} */
let matches = [];
let listed = MATCHES_AT_FIRST;

/** For finding only: no spaces or joiners, one yeh and one kaf, and Western digits. @param {string} text */
const loosely = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\p{Cf}\s]/gu, "")
    .replace(/[يى]/g, "ی")
    .replace(/ك/g, "ک")
    .replace(/[۰-۹]/g, (digit) => String(digit.charCodeAt(0) - 0x6f0));

/** @param {Form} form */
function chart({ name, times }) {
  const slowest = Math.ceil(Math.max(...times));
  const points = times.map((time, index) => [
    34 + (160 * (index + 0.5)) / times.length,
    72 - (64 * time) / (slowest || 1),
  ]);
  return svg(
    "svg",
    { viewBox: "0 0 200 80", role: "img", "aria-label": `${name}: ${times.map((time) => seconds(time)).join(", ")}` },
    svg("path", { d: "M28 6V72H198" }),
    svg("text", { x: 24, y: 14, "text-anchor": "end" }, number(slowest)),
    svg("text", { x: 24, y: 74, "text-anchor": "end" }, number(0)),
    svg("polyline", { points: points.join(" ") }),
    ...points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  );
}

/** @param {Form} form */
const formCard = (form) =>
  html(
    "figure",
    {},
    html("figcaption", {}, html("b", {}, named(form.name))),
    form.times.length > 0 && chart(form),
    html(
      "p",
      { class: "hint" },
      form.times.length ? t("Best time: {time}", { time: seconds(Math.min(...form.times)) }) : t("No times yet."),
    ),
    form.slip && html("p", { class: "hint" }, t("Usual mistake: {slip}", { slip: form.slip })),
  );

/** @param {Board} board */
function storedRow(board) {
  const { id, players, winner, removed } = board;
  const scores = players.map((player) =>
    html(
      "span",
      {},
      player.name === winner && "★",
      named(player.name),
      html("b", {}, number(player.score)),
      html("small", {}, handicaps(player, board).join(" · ")),
    ),
  );
  /** @param {string} label @param {() => unknown} action */
  const choice = (label, action, disabled = false) =>
    button({ class: "quiet", disabled, onclick: () => once(label, action) }, label);
  const moving = (/** @type {string} */ way) => () => change(`matches/${id}/${way}`).then(showHistory);
  const isInPlay = id === state.view?.match?.id;
  return html(
    "li",
    {},
    html("div", { class: "about" }, html("span", { dir: "ltr" }, id), ...scores),
    !removed && choice(isInPlay ? t("In play") : t("Resume"), () => replaceMatch("match/resume", { id }), isInPlay),
    choice(t("Save to a file"), async () => save(await getFile(`matches/${id}/file`), `paniclab-${id}.json`)),
    removed ? choice(t("Bring back"), moving("restore")) : choice(t("Remove"), moving("remove")),
  );
}

function listMatches() {
  const wanted = loosely(field("find").value);
  const found = matches.filter(
    ({ id, players, removed }) =>
      (!removed || field("removed").checked) &&
      [id, ...players.map(({ name }) => name)].some((text) => loosely(text).includes(wanted)),
  );
  $("stored").replaceChildren(...found.slice(0, listed).map(storedRow));
  $("more").hidden = found.length <= listed;
  $("removed-label").hidden = !matches.some(({ removed }) => removed);
}

async function showHistory() {
  const { matches: stored, unopened, evening, standings, players } = /** @type {HistoryView} */ (await get("history"));
  [matches, listed] = [stored.reverse(), MATCHES_AT_FIRST];
  write(
    "evening",
    evening ? t("The evening of {date}", { date: isolated(evening) }) : t("No match has been played yet."),
  );
  const heads = [t("Name"), t("Matches won"), t("Points"), t("Matches")].map((text) =>
    html("th", { scope: "col" }, text),
  );
  const rows = standings.map(({ name, wins, points, matches: played }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, named(name)),
      ...[wins, points, played].map((count) => html("td", {}, number(count))),
    ),
  );
  $("standings").replaceChildren(...(rows.length ? [html("tr", {}, ...heads), ...rows] : []));
  $("forms").replaceChildren(...players.filter(({ times, slip }) => times.length || slip).map(formCard));
  write("left-out", unopened.map(({ error }) => error).join(" "));
  listMatches();
  open("history");
}

/** @param {string} path @param {string} type @param {string} name */
async function saveAll(path, type, name) {
  const { text, left_out: leftOut } = await get(path);
  if (leftOut.length)
    toast({ message: t("These were left out, as they cannot be opened: {names}", { names: leftOut.join(", ") }) });
  await save(new Blob([text], { type }), name);
}

$("history-open").onclick = telling(showHistory);
$("find").oninput = listMatches;
$("removed").onchange = listMatches;
$("more").onclick = () => {
  listed += 5 * MATCHES_AT_FIRST;
  listMatches();
};
$("export").onclick = () => once("export", () => saveAll("export/csv", "text/csv", "paniclab-matches.csv"));
onClick(".save-all", () => once("export", () => saveAll("export/json", "application/json", "paniclab-matches.json")));
onClick(".load", () => $("load-file").click());
$("load-file").onchange = telling(async () => {
  const [file] = field("load-file").files ?? [];
  field("load-file").value = "";
  const { message } = await post("matches", file);
  await showHistory();
  toast({ message });
});
