// The shared table on this screen: its words, its dice, its picture and what can be done next.

import * as art from "./art.js";
import { showCoach, whyNot } from "./coach.js";
import { faceName, facesOf, isDoubted, pickCard, pickDie, putBack } from "./corrections.js";
import { isDialogOpen, once, toast } from "./dialogs.js";
import { $, button, html, redraw, showIf, write } from "./dom.js";
import { post } from "./host.js";
import { Trouble, word } from "./language.js";
import { drawMarks } from "./marks.js";
import { showPicture } from "./picture.js";
import { drill, paintPractice } from "./practice.js";
import { announce } from "./speech.js";
import { change, onView, state } from "./state.js";

/** @import { Table, Verdict, View } from "./types.js" */

const LONG_MESSAGE = 70;
/** @type {string | null} */
let askedToReport = null;

/** @param {string} kind @param {string} message @param {string[]} notes @param {string | null} [card] */
export function say(kind, message, notes, card) {
  $("banner").dataset.state = kind;
  $("banner").classList.toggle("long", message.length > LONG_MESSAGE);
  write("banner-text", message);
  redraw($("banner-art"), card, () => [card && art.icon(art.card(card))]);
  redraw($("notes"), notes, () => notes.map((note) => html("li", {}, note)));
}

/** @param {Table | null} table @param {Verdict | null} verdict @param {((die: string) => void) | null} onDie */
export function showDice(table, verdict, onDie) {
  $("dice-panel").hidden = !table;
  const corrected = table?.corrected_dice ?? [];
  redraw($("dice"), [table?.dice, corrected, verdict?.doubts, !onDie, state.view?.roll], () =>
    Object.entries(table ? facesOf(table) : {}).map(([die, face]) => {
      const isMarked = corrected.includes(die) && !state.view?.settings.screen_dice;
      const look = isDoubted(verdict, die) ? "doubt" : isMarked && "corrected";
      const attributes = { "data-key": `die-${die}`, class: look, disabled: !onDie, onclick: () => onDie?.(die) };
      return button(attributes, art.icon(art.face(face)), isMarked && "✎ ", faceName(face));
    }),
  );
}

/** What to tap, for a doubt that a tap can settle. @param {Verdict | null} verdict */
function advice(verdict) {
  const doubts = verdict?.doubts ?? [];
  const position = doubts.find((doubt) => doubt.position)?.position;
  return [
    doubts.some((doubt) => doubt.die) && word("tapDie"),
    position && word("tapCard", { position }),
    verdict?.causes.includes("no-start") && word("tapStart"),
  ].filter((text) => typeof text === "string");
}

/** @param {View} view */
function calledText({ last_call: call, scoring, photo, roll, state: kind, match, verdict }) {
  if (!photo) return call && (kind === "waiting" || call.roll === roll) ? call.message : null;
  if (!match || scoring?.roll !== roll || !verdict?.answer) return null;
  return scoring.over ? scoring.message : [scoring.message, word("nobodyYet")].filter(Boolean).join(" ");
}

onView((view) => {
  const { table, verdict, roll, secret, settings } = view;
  showIf({ sources: !drill, drill });
  if (drill) {
    paintPractice();
    return;
  }
  const aside = state.lost ? { state: "error", trouble: state.lost } : state.aside;
  const notes = [...view.hints, ...advice(verdict), ...(verdict?.notes ?? []), ...view.notices];
  if (view.state === "looking") notes.push(word("aim"));
  if (aside) say(aside.state, aside.trouble.message, []);
  else say(view.state, view.message, notes, verdict?.answer?.card);
  const called = calledText(view);
  write("call", called ?? "");
  write("back", word(view.live ? "back" : "nextRound"));
  write("tap-hint", word(verdict?.answer ? "tapToAsk" : "tapToCorrect"));
  showIf({
    call: called && !aside,
    welcome: !view.live && !view.photo,
    stage: view.live || view.photo,
    show: secret,
    hint: secret && view.hints.length < 3,
    throw: settings.screen_dice && table && !(view.live && view.photo),
    back: view.photo && (view.live || view.scoring?.over),
    relay: verdict?.causes.includes("ring-differs"),
    report: verdict && state.setup.reports,
    "replay-open": view.last_call?.replays.length,
  });
  showPicture(view);
  const onDie = (/** @type {string} */ die) => state.view && pickDie(state.view, die);
  showDice(table, verdict, onDie);
  drawMarks(table, verdict, {
    onDie,
    onGone: (tag) => state.view && putBack(state.view, tag),
    onCard(position) {
      const now = state.view;
      if (now?.verdict?.answer) whyNot(now.verdict, position, () => pickCard(now, position));
      else if (now) pickCard(now, position);
    },
  });
  showCoach(roll, verdict);
  announce(roll, verdict?.start ? [called, verdict.summary] : [], [verdict?.answer?.card, view.scoring?.won]);
});

function show() {
  if (drill) drill.giveUp();
  else if (state.view?.secret) once("show", () => change("table/show", { roll: state.view?.roll }));
}

$("show").onclick = show;
$("hint").onclick = () =>
  once("hint", () =>
    drill ? drill.hint() : change("table/hint", { roll: state.view?.roll, hints: state.view?.hints.length }),
  );
$("throw").onclick = () => once("throw", () => change("table/throw", { roll: state.view?.last_roll }));
$("back").onclick = () =>
  once("back", () => (drill ? drill.stop() : change("table/clear", { roll: state.view?.roll })));
$("relay").onclick = () => once("relay", () => change("match/relay", { match: state.view?.match?.id }));
$("report").onclick = () =>
  once("report", async () => {
    const { roll = null, table } = state.view ?? {};
    const isCorrected =
      table?.corrected_dice?.length || table?.taken_out?.length || table?.ring.some((entry) => entry.corrected);
    if (isCorrected || askedToReport === roll) {
      const { saved } = await post("table/report", { roll });
      toast({
        get message() {
          return word("saved", { path: `\u2066${saved}\u2069` });
        },
      });
    } else toast(new Trouble("reportHow"));
    askedToReport = roll;
  });
addEventListener("keydown", (event) => {
  if (event.code !== "Space" || $("show").hidden || isDialogOpen()) return;
  event.preventDefault();
  // Or the release of Space would press the focused button too.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  show();
});
