// The shared table on this screen: its words, its picture and what can be done next.

import { isDialogOpen, once } from "../core/dialogs.js";
import { $, showIf, write } from "../core/dom.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { isInLobby, lobbyHeadline } from "../lobby/lobby.js";
import { say, sayAnswer } from "./banner.js";
import { isExplaining, showCoach } from "./coach.js";
import { pickCard, pickDie, putBack } from "./corrections.js";
import { keepStill } from "./crops.js";
import { chooseCard, hasFork, showFork } from "./fork.js";
import { drawMarks } from "./marks.js";
import { showPicture } from "./picture.js";
import { showProof } from "./proof.js";

/** @import { VerdictView, View } from "../core/types.js" */

const MOST_HINTS = 3;

/** What to tap, for a doubt that a tap can settle. @param {VerdictView | null} verdict */
function advice(verdict) {
  const doubts = verdict?.doubts ?? [];
  return [
    doubts.some((doubt) => doubt.die) && t("Or tap the pink die, and tell me what it shows."),
    doubts.some((doubt) => doubt.position) && t("Or tap the pink card, and tell me what lies there."),
    verdict?.causes.includes("no-start") && t('Or tap the start card, and choose "Start from this card".'),
  ].filter((text) => typeof text === "string");
}

/** @param {View} view */
function showHeadline(view) {
  const { table, verdict } = view;
  const aside = state.lost ? { state: "error", trouble: state.lost } : state.aside;
  const inLobby = lobbyHeadline(view);
  const notes = [...view.hints, ...advice(verdict), ...(verdict?.notes ?? []), ...view.notices];
  if (aside) say(aside.state, aside.trouble.message);
  else if (inLobby) say(inLobby.kind, inLobby.text, inLobby.notes);
  else if (table && verdict?.answer) sayAnswer(table, verdict, notes);
  else say(view.state, view.message, notes);
}

/** A picture that no longer moves must not look live. @param {View} view */
function showCurtain({ camera_away: away, photo, live, state: kind }) {
  const isFrozen = live && !photo && (away || state.lost);
  $("stage").classList.toggle("frozen", Boolean(isFrozen));
  // The headline says why, unless it has an answer to show.
  write("curtain-text", away && kind !== "no-camera" ? away : t("No live picture"));
  showIf({ curtain: isFrozen, "photo-wait": state.aside?.isPhoto });
}

/** @param {View} view */
function showActions(view) {
  const { table, verdict, secret, settings, live, photo, awaited } = view;
  const isRacing = secret && !awaited && !view.is_lobby;
  write("back", live ? t("Back to the camera") : t("Next round"));
  // The next photo is the next thing to do only once this one is done with.
  $("next-photo").classList.toggle("quiet", Boolean(verdict?.answer) && !view.round?.over);
  showIf({
    show: isRacing,
    hint: isRacing && view.hints.length < MOST_HINTS,
    throw: settings.screen_dice && table && !view.is_dispute && !secret && !view.is_lobby && !view.match?.winner,
    back: photo && (live || (view.round?.over && !settings.screen_dice && !view.match?.winner)),
    "next-photo": photo && !live && !secret && !settings.screen_dice,
    relay: verdict?.causes.includes("ring-differs"),
    "tap-prompt": photo && verdict?.answer && !hasFork() && !isExplaining(),
    drill: false,
    "drill-next": false,
  });
}

/** With an answer on the screen a tap asks about a card, and otherwise corrects it. @param {number} position */
function onCard(position) {
  const { view } = state;
  if (view?.table && view.verdict?.answer) chooseCard(view.table, position);
  else if (view) pickCard(view, position);
}

onView((view) => {
  if (state.isPractising) return;
  const { table, verdict, roll, live, photo } = view;
  const hasPicture = live || photo || state.aside?.isPhoto;
  const onDie = (/** @type {string} */ die) => state.view && pickDie(state.view, die);
  const namesNumbers = view.hints.length > 1 || verdict?.causes.includes("ring-differs") || view.ready?.remedy;
  const hasDice = roll && Object.values(table?.faces ?? {}).length && view.state !== "waiting";
  showIf({ welcome: !hasPicture, stage: hasPicture, dispute: view.is_dispute });
  showPicture(view);
  keepStill(view);
  showHeadline(view);
  showCurtain(view);
  showProof(hasDice || (live && !isInLobby(view) && !view.settings.screen_dice) ? table : null, verdict, onDie);
  const onGone = (/** @type {string} */ cardId) => state.view && putBack(state.view, cardId);
  drawMarks(table, verdict, { onCard, onDie, onGone, isNumbered: Boolean(namesNumbers) });
  showCoach(roll, table, verdict);
  showFork(roll, table, verdict, (position) => state.view && pickCard(state.view, position));
  showActions(view);
});

/** The secret photo that this screen is timing. The camera's rolls are timed by its own clock. */
let timed = { key: "", timeout: 0 };

onView(({ roll, secret, photo, settings }) => {
  const key = roll && secret && photo && settings.timer ? `${roll} ${settings.timer}` : "";
  if (key === timed.key) return;
  clearTimeout(timed.timeout);
  // If it is refused, the table has moved on.
  const show = () => tap("Show", { roll }).catch(() => {});
  timed = { key, timeout: key ? setTimeout(show, 1000 * settings.timer) : 0 };
});

/** A button for the shared table. @param {string} id @param {(view: View, roll: string) => unknown} action */
const onTap = (id, action) =>
  $(id).addEventListener("click", () => {
    const { view, isPractising } = state;
    if (view && !isPractising) once(id, () => action(view, view.roll ?? ""));
  });

onTap("show", (_, roll) => tap("Show", { roll }));
onTap("hint", ({ hints }, roll) => tap("Hint", { roll, hints: hints.length }));
onTap("throw", ({ last_roll: after }) => tap("Throw", { after }));
onTap("back", ({ match, round, live }, roll) =>
  tap("NextRound", { roll, ...(live ? {} : { match: match?.id, round: round?.round }) }),
);
onTap("relay", ({ match, round }) => tap("Relay", { match: match?.id, round: round?.round }));
addEventListener("keydown", (event) => {
  const isOnControl = event.target instanceof Element && event.target.closest("button, input, select, [role=button]");
  if (event.code !== "Space" || isOnControl || $("show").hidden || isDialogOpen()) return;
  event.preventDefault();
  $("show").click();
});
