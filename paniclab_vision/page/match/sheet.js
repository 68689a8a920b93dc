// The score sheet: its last rows beside the scoreboard, and a dialog in which any row can be changed.

import { dialog, open, telling } from "../core/dialogs.js";
import { $, button, html, named, onClick, redraw, showIf } from "../core/dom.js";
import { onView, state } from "../core/state.js";
import { number, t } from "../core/words.js";
import { get, getFile } from "../hosts/host.js";
import { openFinish } from "./finish.js";
import { momentOf } from "./moment.js";
import { badge, credit, penaltyButtons, playerRows } from "./players.js";
import { openTie } from "./score.js";

/** @import { Board, RoundView, Sheet } from "../core/types.js" */

/** @type {Sheet} */
let sheet = { match: null, rounds: [] };
/** The number of the row that is open. It stays open whatever the table does meanwhile. */
let opened = 0;
let requests = 0;
/** The open row's picture, which is fetched only once. @type {{key: string, element: Element | false}} */
let picture = { key: "", element: false };

/** @param {RoundView} row */
const markText = ({ mark }) =>
  mark &&
  {
    unscored: t("Not scored"),
    asking: t("To be decided"),
    disputed: t("The camera disagrees"),
    proposed: t("Penalty?"),
  }[mark];

/** @param {RoundView} row */
function pictureOf({ picture: roll, replay }) {
  const key = `${roll} ${replay}`;
  if (key === picture.key) return picture.element;
  picture = { key, element: false };
  if (replay) {
    const look = { class: "look", title: t("Look closely"), onclick: () => openFinish(replay) };
    picture.element = button(
      look,
      momentOf(replay, (hand) => hand.right),
    );
  } else if (roll) {
    const image = html("img", { alt: t("The table") });
    image.onload = () => URL.revokeObjectURL(image.src);
    getFile(`rolls/${roll}/picture`).then(
      (file) => image.setAttribute("src", URL.createObjectURL(file)),
      () => image.remove(),
    );
    picture.element = image;
  }
  return picture.element;
}

/** @param {Board} match @param {RoundView} row */
const details = (match, row) =>
  html(
    "div",
    { class: "details" },
    pictureOf(row),
    html(
      "div",
      {},
      row.seen && html("p", { class: "hint" }, row.seen),
      html("ol", { class: "players scoring" }, ...playerRows(match, row)),
      html(
        "div",
        { class: "row" },
        ...penaltyButtons(match, row),
        button({ class: "quiet", onclick: () => credit(match.id, row.round, []) }, t("Nobody won")),
        state.view?.match_rules.shares_wins &&
          button({ class: "quiet", onclick: () => openTie(match, row) }, t("At the same moment")),
      ),
    ),
  );

/** @param {Board} match @param {RoundView} row */
function sheetRow(match, row) {
  const isOpen = row.round === opened;
  const onclick = () => {
    opened = isOpen ? 0 : row.round;
    drawSheet();
  };
  const heading = button(
    { class: "quiet heading", "data-key": `row-${row.round}`, "aria-expanded": String(isOpen), onclick },
    html("b", {}, t("Round {round}", { round: row.round })),
    ...row.won.map(badge),
    html("span", {}, named(row.message ?? t("In play"))),
    row.mark && html("mark", {}, markText(row)),
  );
  return html("li", {}, heading, isOpen && details(match, row));
}

function drawSheet() {
  const match = state.view?.match;
  if (!match || match.id !== sheet.match) return dialog("sheet").close();
  redraw($("sheet-rows"), [match, sheet, opened], () => sheet.rounds.map((row) => sheetRow(match, row)).reverse());
}

async function fetchSheet() {
  const mine = ++requests;
  const fetched = await get("sheet");
  if (mine === requests) sheet = fetched;
  drawSheet();
}

const openSheet = telling(async (/** @type {number} */ round) => {
  opened = round;
  await fetchSheet();
  open("sheet");
  $("sheet-rows").querySelector("[aria-expanded=true]")?.parentElement?.scrollIntoView({ block: "nearest" });
});

/** A row in the strip: its number, its winner's badge, and a sign if it wants a look. @param {RoundView} row */
function stub(row) {
  const label = [t("Round {round}", { round: row.round }), row.message, markText(row)].filter(Boolean).join(" ");
  return button(
    {
      class: row.mark ? "quiet marked" : "quiet",
      "aria-label": label,
      title: label,
      onclick: () => openSheet(row.round),
    },
    html("small", {}, number(row.round)),
    row.won.length ? badge(row.won[0]) : html("b", {}, row.mark ? "?" : "–"),
  );
}

/** What the sheet was last fetched for, so that a new frame alone fetches nothing. */
let fetchedFor = "";

onView(({ match, rounds, is_lobby: isLobby }) => {
  const played = rounds.filter(({ over }) => over);
  redraw($("last-rounds"), played, () => played.map(stub).reverse());
  showIf({ "sheet-open": match && !isLobby, "sheet-menu": match && !isLobby, "last-rounds": played.length });
  const news = JSON.stringify([match, rounds]);
  if (dialog("sheet").open && news !== fetchedFor) telling(fetchSheet)();
  fetchedFor = news;
});

onClick("#sheet-open, #sheet-menu", () => openSheet(state.view?.round?.round ?? 0));
