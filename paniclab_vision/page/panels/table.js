// The shared table on this screen: its words, its picture and what can be done next.

import { isDialogOpen, once } from "../core/dialogs.js";
import { $, showIf, write } from "../core/dom.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { say, showDice } from "./banner.js";
import { showCoach, whyNot } from "./coach.js";
import { pickCard, pickDie, putBack } from "./corrections.js";
import { drawMarks } from "./marks.js";
import { showPicture } from "./picture.js";

/** @import { VerdictView, View } from "../core/types.js" */

const SHORT_CALL = 26;

/** What to tap, for a doubt that a tap can settle. @param {VerdictView | null} verdict */
function advice(verdict) {
  const doubts = verdict?.doubts ?? [];
  const position = doubts.find((doubt) => doubt.position)?.position;
  return [
    doubts.some((doubt) => doubt.die) && t("Or tap the pink die, and say what it shows."),
    position && t("Or tap card {position}, marked in pink, and say what lies there.", { position }),
    verdict?.causes.includes("no-start") && t('Or tap the start card, and choose "Start from this card".'),
  ].filter((text) => typeof text === "string");
}

/** @param {View} view */
function calledText({ last_call: call, rounds, photo, verdict }) {
  const isOpen = rounds.some(({ round, over }) => round === call?.round && !over);
  const asks = photo && isOpen && verdict?.answer && t("No point yet: tap who was first.");
  return [call?.message, asks].filter(Boolean).join(" ");
}

onView((view) => {
  if (state.isPractising) return;
  const { table, verdict, roll, secret, settings, live, photo } = view;
  const aside = state.lost ? { state: "error", trouble: state.lost } : state.aside;
  const notes = [...view.hints, ...advice(verdict), ...(verdict?.notes ?? []), ...view.notices];
  if (view.state === "looking")
    notes.push(
      t(
        "Lean the camera on something high and firm, so that it looks down on the whole ring with room for hands round it.",
      ),
    );
  const awaited = view.match?.players[(view.awaited ?? 0) - 1];
  if (aside) say(aside.state, aside.trouble.message, []);
  else if (awaited) say("rolled", t("{name}, put a hand on any card.", { name: `\u2068${awaited.name}\u2069` }), []);
  else if (view.is_lobby && !photo && table && view.state !== "shown")
    say("waiting", t("Nothing counts until you press Go."), view.notices);
  else say(view.state, view.message, notes, verdict);
  const called = calledText(view);
  write("call", called);
  $("call").classList.toggle("short", called.length < SHORT_CALL);
  write("back", live ? t("Back to the live table") : t("Next round"));
  showIf({
    call: called && !aside && !awaited,
    welcome: !live && !photo,
    stage: live || photo,
    dispute: view.is_dispute,
    show: secret && !awaited,
    hint: secret && !awaited && view.hints.length < 3,
    throw: settings.screen_dice && table && !view.is_dispute && !secret,
    back: photo && (live || view.round?.over),
    "next-photo": photo && !live && !secret && !settings.screen_dice,
    relay: verdict?.causes.includes("ring-differs"),
    "replay-open": !photo && view.replays.some((one) => one.roll === view.last_call?.roll),
    drill: false,
    "drill-next": false,
  });
  showPicture(view);
  const onDie = (/** @type {string} */ die) => state.view && pickDie(state.view, die);
  showDice(table, verdict, onDie);
  drawMarks(table, verdict, {
    onDie,
    onGone: (cardId) => state.view && putBack(state.view, cardId),
    onCard(position) {
      const now = state.view;
      if (now?.verdict?.answer) whyNot(now.verdict, position, () => pickCard(now, position));
      else if (now) pickCard(now, position);
    },
  });
  showCoach(roll, verdict);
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
