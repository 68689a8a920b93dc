// Setting up a match, fair to all.

import { dialog, once, open, telling } from "../core/dialogs.js";
import { $, button, field, html, isolated, named, onClick, redraw, showIf, write } from "../core/dom.js";
import { change, loaded, onView, paint, state } from "../core/state.js";
import { lang, number, parseNumber, seconds, t } from "../core/words.js";
import { get } from "../hosts/host.js";
import { badge } from "../match/players.js";

/** @import { Board, PlayerView, Regulars } from "../core/types.js" */
/** @typedef {{name: string, target?: number | null, no_fines?: boolean, delay?: number, level?: string | null}} Entrant */

/** As in the rulebook. */
const MOST_PLAYERS = 10;
const USUAL_TARGET = 5;
/** Earlier players who are offered, so that their buttons fill two lines at most. */
const MOST_REGULARS = 12;
const DELAYS_S = [0, 0.2, 0.4, 0.6, 0.8, 1, 1.5, 2, 3, 4, 5];
/** @type {(() => Entrant)[]} */
let rows = [];
/** @type {Regulars} */
let regulars = { players: [], last: null };
/** The match that was in play when they were last asked for. @type {string | null | undefined} */
let askedIn;

/** Ask first, if that would put aside a match in play. @param {string} path @param {object} fields */
export async function replaceMatch(path, fields) {
  const go = () =>
    once("replace", async () => {
      dialog("confirm").close();
      await change(path, fields);
      for (const id of ["setup", "history"]) dialog(id).close();
    });
  await loaded;
  const match = state.view?.match;
  if (!match || match.winner) return go();
  $("confirm-yes").onclick = go;
  open("confirm");
}

/** @param {Entrant[]} entrants @param {string} rules @param {number} target @param {object} more */
const begin = (entrants, rules, target, more) =>
  replaceMatch("match", {
    players: entrants.map(({ name }) => name),
    handicaps: entrants,
    target,
    ...(rules ? { rules } : { by_deck: true }),
    ...more,
  });

/** @param {Board} match */
const entrantsOf = ({ players, target }) =>
  players.map((player) => ({ ...player, target: player.target === target ? null : player.target }));

/** A rematch names its match, so two devices begin only one. It needs no lobby. @param {Board} match */
export const playAgain = (match) =>
  begin(entrantsOf(match), match.by_deck ? "" : match.rules, match.target, {
    counts_penalties: match.counts_penalties,
    rematch_of: match.id,
    awaits_go: !state.view?.match,
  });

/** What is no number counts as 0, which the referee refuses with the numbers that it takes. @param {HTMLInputElement} input */
const pointsIn = (input) => parseNumber(input.value) || 0;

/** @param {Entrant} entrant @param {number} index */
function row({ name, target, no_fines: noFines, delay = 0 }, index) {
  const count = index + 1;
  const label = t("Player {count}", { count });
  const input = html("input", {
    value: name,
    maxlength: 40,
    dir: "auto",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    oninput: offerRegulars,
  });
  const ownTarget = html("input", { class: "number", inputmode: "numeric", value: target && number(target) });
  const spared = html("input", { type: "checkbox", checked: Boolean(noFines) });
  const delays = [...new Set([...DELAYS_S, delay])].map((value) =>
    html("option", { value, selected: value === delay }, value ? seconds(value, 1) : t("nothing")),
  );
  const wait = html("select", {}, ...delays);
  const fair = html(
    "div",
    {
      class: "fair",
      role: "group",
      "aria-label": t("Make it fair for player {count}", { count }),
      hidden: !(target || noFines || delay),
    },
    html("label", {}, t("Points to win"), ownTarget),
    html("label", {}, spared, t("No penalties")),
    html("label", {}, t("Slow down by"), wait),
  );
  const toggle = button({ class: "quiet", "aria-expanded": String(!fair.hidden) }, t("Make it fair"));
  toggle.onclick = () => {
    fair.hidden = !fair.hidden;
    toggle.setAttribute("aria-expanded", String(!fair.hidden));
  };
  const onclick = () => list(entered().filter((_, at) => at !== index));
  const remove = button({ class: "quiet arrow", "aria-label": t("Remove player {count}", { count }), onclick }, "×");
  rows.push(() => ({
    name: input.value.trim(),
    target: ownTarget.value.trim() ? pointsIn(ownTarget) : null,
    no_fines: spared.checked,
    delay: Number(wait.value),
  }));
  return html("li", {}, badge(count), input, toggle, remove, fair);
}

const entered = () => rows.map((read) => read());

/** @param {Entrant[]} entrants */
function list(entrants) {
  rows = [];
  $("names").replaceChildren(...entrants.map(row));
  offerRegulars();
}

function offerRegulars() {
  const names = entered().map(({ name }) => name);
  const free = names.includes("") ? names.indexOf("") : names.length;
  const others = regulars.players
    .filter(({ name }) => !names.includes(name) && free < MOST_PLAYERS)
    .slice(0, MOST_REGULARS);
  /** @param {PlayerView} player */
  const pick = ({ name, no_fines, delay }) => list(Object.assign(entered(), { [free]: { name, no_fines, delay } }));
  redraw($("regulars"), [others, free], () =>
    others.map((player) => button({ onclick: () => pick(player) }, "+ ", named(player.name))),
  );
  showIf({ "add-player": names.length < MOST_PLAYERS, "opponent-hint": field("opponent").value });
}

async function askForRegulars() {
  regulars = await get("regulars");
  paint();
}

/** Ask who is playing, with the last match's choices filled in. */
export const openSetup = telling(async () => {
  await loaded;
  await askForRegulars();
  const last = state.view?.match ?? regulars.last;
  const entrants = last ? entrantsOf(last) : [];
  field("opponent").value = entrants.find(({ level }) => level)?.level ?? "";
  field("match-rules").value = !last || last.by_deck || last.rules === "official" ? "" : last.rules;
  field("counts-penalties").checked = Boolean(last?.counts_penalties);
  field("target").value = number(last?.target ?? USUAL_TARGET);
  const isUnusual = field("opponent").value || field("match-rules").value || last?.counts_penalties;
  $("setup-more").toggleAttribute("open", Boolean(isUnusual));
  list(last ? entrants.filter(({ level }) => !level) : [{ name: "" }, { name: "" }]);
  open("setup");
  (last ? $("begin") : $("names").querySelector("input"))?.focus();
});

onView(({ match, live }) => {
  if (!match && askedIn !== null) askForRegulars().catch(() => {});
  askedIn = match?.id ?? null;
  const last = match ?? regulars.last;
  const names = new Intl.ListFormat(lang).format(last?.players.map(({ name }) => isolated(name)) ?? []);
  write("again", match ? t("Rematch") : t("Play again: {names}", { names }));
  $("again").onclick = () => last && playAgain(last);
  $("again").classList.toggle("big", Boolean(match || live));
  $("match-open").classList.toggle("quiet", Boolean(last) || !live);
  showIf({ again: last && (!match || match.winner), "match-open": !match || match.winner });
});

onClick(".match-open", openSetup);
$("opponent").onchange = offerRegulars;
$("add-player").onclick = () => {
  list([...entered(), { name: "" }]);
  $("names").lastElementChild?.querySelector("input")?.focus();
};
$("setup-form").onsubmit = (event) => {
  event.preventDefault();
  const entrants = entered();
  // A blank row between names is refused, since dropping it would renumber the players after it.
  while (entrants.length && !entrants.at(-1)?.name) entrants.pop();
  const { value: level } = field("opponent");
  if (level) entrants.push({ name: t("Referee"), level });
  begin(entrants, field("match-rules").value, pointsIn(field("target")), {
    counts_penalties: field("counts-penalties").checked,
    awaits_go: true,
  });
};
