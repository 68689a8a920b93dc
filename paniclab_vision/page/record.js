// The record: the evening's standings, each player's form, and every match.

import { open, telling, toast } from "./dialogs.js";
import { $, button, download, field, html, named, svg } from "./dom.js";
import { get, getFile, post } from "./host.js";
import { number, seconds, Trouble, word } from "./language.js";
import { replaceMatch } from "./match-setup.js";
import { state } from "./state.js";

/** @import { Board } from "./types.js" */
/** @typedef {{name: string, times: number[], slip: string | null}} Form */
/** @typedef {{matches: Board[], evening: string | null, players: Form[], standings: {name: string, matches: number, wins: number, points: number}[]}} Chronicle */

const PAGE = 20;
/** @type {Board[]} */
let matches = [];
let listed = PAGE;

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
    { viewBox: "0 0 200 80", role: "img", "aria-label": `${name}: ${times.map(seconds).join(", ")}` },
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
      form.times.length ? word("best", { time: seconds(Math.min(...form.times)) }) : word("noTimes"),
    ),
    form.slip && html("p", { class: "hint" }, word("usualSlip", { slip: form.slip })),
  );

/** @param {Board} board */
function storedRow({ id, players, winner, error }) {
  if (error) return html("li", {}, error);
  const scores = players.map(({ name, score }) =>
    html("span", {}, name === winner && "★", named(name), html("b", {}, number(score))),
  );
  const save = telling(async () => download(await getFile(`matches/${id}/file`), `paniclab-${id}.json`));
  const isInPlay = id === state.view?.match?.id;
  return html(
    "li",
    {},
    html("div", { class: "about" }, html("span", { dir: "ltr" }, id), ...scores),
    button(
      { class: "quiet", disabled: isInPlay, onclick: () => replaceMatch("match/resume", { id }) },
      word(isInPlay ? "inPlay" : "resume"),
    ),
    button({ class: "quiet", onclick: save }, word("save")),
  );
}

function listMatches() {
  const wanted = loosely(field("find").value);
  const found = matches.filter(({ id, players = [] }) =>
    [id, ...players.map(({ name }) => name)].some((text) => loosely(text).includes(wanted)),
  );
  $("stored").replaceChildren(...found.slice(0, listed).map(storedRow));
  $("more").hidden = found.length <= listed;
}

async function openRecord() {
  const record = /** @type {Chronicle} */ (await get("record"));
  [matches, listed] = [record.matches.reverse(), PAGE];
  $("evening").replaceChildren(
    ...(record.evening ? [`${word("evening")} `, html("bdi", { dir: "ltr" }, record.evening)] : [word("noRecord")]),
  );
  const heads = /** @type {const} */ (["name", "wins", "points", "matches"]).map((key) =>
    html("th", { scope: "col" }, word(key)),
  );
  const rows = record.standings.map(({ name, wins, points, matches: played }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, named(name)),
      ...[wins, points, played].map((count) => html("td", {}, number(count))),
    ),
  );
  $("standings").replaceChildren(...(rows.length ? [html("tr", {}, ...heads), ...rows] : []));
  $("forms").replaceChildren(...record.players.map(formCard));
  listMatches();
  open("record");
}

$("record-open").onclick = telling(openRecord);
$("find").oninput = listMatches;
$("more").onclick = () => {
  listed += 5 * PAGE;
  listMatches();
};
$("export").onclick = telling(async () => download(await getFile("matches.csv"), "paniclab-matches.csv"));
$("load").onclick = () => $("load-file").click();
$("load-file").onchange = telling(async () => {
  const [file] = field("load-file").files ?? [];
  try {
    await post("matches", file);
  } finally {
    field("load-file").value = "";
  }
  await openRecord();
  toast(new Trouble("loaded"));
});
