// The call of a race, with its evidence: the deciding moment replays by itself, slowly.

import { $, button, isCalm, isolated, pause, redraw, showIf, write } from "../core/dom.js";
import { onView, state } from "../core/state.js";
import { seconds, t } from "../core/words.js";
import { get } from "../hosts/host.js";
import { openFinish } from "./finish.js";
import { drawMoment, frameAt, momentOf } from "./moment.js";
import { badge } from "./players.js";
import { questionsOfCall } from "./questions.js";

/** @import { Finish, HandView, RoundView, View } from "../core/types.js" */

/** The hands are on their way by then. */
const LEAD_IN_S = 0.45;
const LEAD_OUT_S = 0.15;
const SLOW_MOTION = 4;
/** The picture stands still on the first touch, and again at the end. */
const HOLD_MS = 1000;
/** A stalled camera's frames are far apart, and the replay must not stall with it. */
const LONGEST_FRAME_MS = 300;

/** In letters. A longer call is set smaller. */
const LONG_CALL = 30;

/** The last roll that was replayed, or that was over before this page opened. @type {string | null | undefined} */
let replayed;
/** Counts the replays, so that an earlier one stops. */
let replays = 0;
/** @type {Promise<unknown>} */
let playing = Promise.resolve();

/** Resolves once no replay is on the screen. */
export const replayEnded = () => playing;

function stopReplay() {
  replays++;
  showIf({ "slow-motion": false });
}

/** @param {string} roll */
async function replay(roll) {
  const mine = ++replays;
  const finish = /** @type {Finish} */ (await get(`finish/${roll}`));
  const { times, hands } = finish;
  const [first, second = first] = hands.filter((hand) => hand.right);
  if (!first) return;
  const touch = frameAt(times, first.seconds);
  const last = frameAt(times, second.seconds + LEAD_OUT_S);
  for (let at = frameAt(times, first.seconds - LEAD_IN_S); at <= last && mine === replays; at++) {
    const gap = Math.min(1000 * SLOW_MOTION * ((times[at + 1] ?? times[at]) - times[at]), LONGEST_FRAME_MS);
    const shown = pause(at === touch || at === last ? HOLD_MS : gap);
    const landed = hands.filter((hand) => frameAt(times, hand.seconds) <= at);
    await drawMoment($("slow-picture"), finish, at, landed, first.center);
    showIf({ "slow-motion": mine === replays });
    await shown;
  }
  if (mine === replays) stopReplay();
}

/** @param {HandView} hand @param {number} _ @param {HandView[]} all */
const isFirstRight = (hand, _, all) => hand === all.find(({ right }) => right);

/** @param {View} view @param {RoundView | undefined} row */
function callText({ last_call: call, match }, row) {
  const winner = row && match?.players[row.won[0] - 1];
  if (!winner || !call?.margin_s) return call?.message ?? "";
  return t("{name}, by {time}", { name: isolated(winner.name), time: seconds(call.margin_s) });
}

/** Replay a race once, when it is called. The next roll cuts that short. @param {View} view @param {string | undefined} filmed */
function followRaces({ last_call: call }, filmed) {
  if (replayed === undefined) replayed = call?.roll ?? null;
  if (!filmed) stopReplay();
  if (!filmed || filmed === replayed) return;
  replayed = filmed;
  // Without its frames, the call stands by its words.
  if (!isCalm()) playing = replay(filmed).catch(stopReplay);
}

onView((view) => {
  const { last_call: call, rounds, replays: kept, photo } = view;
  const isShown = !state.isPractising && !state.aside && !view.awaited && !view.is_lobby;
  const row = rounds.find(({ round }) => round === call?.round);
  const filmed = isShown && !photo ? kept.find(({ roll }) => roll === call?.roll)?.roll : undefined;
  const text = callText(view, row);
  const winners = row?.won ?? [];
  // A round that is still to be decided has its question in the call's place.
  const isAsked = row?.mark === "asking" && questionsOfCall(view).length > 0;
  write("call", text);
  $("call").classList.toggle("long", text.length > LONG_CALL);
  showIf({ "call-panel": isShown && text && !isAsked });
  $("call-panel").className = winners.length === 1 ? `player-${winners[0]}` : "";
  redraw($("call-badges"), winners, () => winners.map(badge));
  redraw($("call-moment"), filmed, () => [
    filmed &&
      button(
        { class: "look", title: t("Photo finish"), onclick: () => openFinish(filmed) },
        momentOf(filmed, isFirstRight),
      ),
  ]);
  followRaces(view, filmed);
});

$("slow-motion").onclick = stopReplay;
