// The show: what is heard and what flies when the table moves on. Nothing is replayed after a reload.

import { $, html, isCalm, redraw } from "../core/dom.js";
import { isMuted, mute, play } from "../core/sounds.js";
import { speak } from "../core/speech.js";
import { onView, state } from "../core/state.js";

/** @import { View } from "../core/types.js" */

/** @type {View | undefined} */
let before;

/** @param {Element} element */
function middle(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return `${left + width / 2}px ${top + height / 2}px`;
}

/** From the table to its owner, or back. @param {number} player @param {boolean} isWon */
function fly(player, isWon) {
  const owner = document.querySelector(`#players li:nth-child(${player}) .points`);
  if (!owner || isCalm()) return;
  const chip = html("span", { class: "flying", "aria-hidden": "true" });
  document.body.append(chip);
  const path = [
    { translate: middle($("table")), scale: 2.5 },
    { translate: middle(owner), scale: 0.6 },
  ];
  chip.animate(path, { duration: 1100, easing: "ease-in-out", direction: isWon ? "normal" : "reverse" }).onfinish =
    () => chip.remove();
}

/** @param {View} view @param {View} old */
function perform({ match, verdict, roll, secret, questions, last_call: call, rounds, awaited }, old) {
  if (secret && !(old.secret && old.roll === roll)) play("roll");
  if (questions.length > old.questions.length || (old.awaited && awaited !== old.awaited)) play("ask");
  for (const { token: player, score } of match && match.id === old.match?.id ? match.players : []) {
    const change = score - (old.match?.players[player - 1].score ?? score);
    if (!change) continue;
    fly(player, change > 0);
    play(change > 0 ? "point" : "fine");
  }
  const isNewVerdict = verdict?.spoken && (old.roll !== roll || old.verdict?.spoken !== verdict.spoken);
  const won = (/** @type {View["rounds"]} */ all) => String(all.find(({ round }) => round === call?.round)?.won ?? "");
  const isNewCall = call?.message && (call.roll !== old.last_call?.roll || won(rounds) !== won(old.rounds));
  if (isNewVerdict && verdict.spoken && document.documentElement.lang === spokenIn) speak(verdict.spoken);
  if (isNewCall && call.message) speak(call.message.replace(/([.!?؟]) .*/, "$1"), { waits: Boolean(isNewVerdict) });
}

let spokenIn = "";

onView((view) => {
  const { rounds, round: shown, last_call: call, secret, match } = view;
  // With no roll to go by, the chips are those of the round that is being scored.
  const isByHand = !view.roll && !view.live;
  const scored = isByHand ? shown : rounds.find(({ round }) => round === call?.round);
  const chips = state.isPractising || secret || match?.winner ? [] : (scored?.chips ?? []);
  redraw($("chips"), chips, () =>
    chips.map(
      ({ text, change }) => text && html("li", { class: change < 0 && "back" }, html("span", { class: "chip" }), text),
    ),
  );
  if (before && before !== view && !state.isPractising) perform(view, before);
  [before, spokenIn] = [view, document.documentElement.lang];
});

const showMute = () => $("mute").setAttribute("aria-pressed", String(!isMuted()));
showMute();
$("mute").onclick = () => {
  mute(!isMuted());
  showMute();
};
$("full-screen").hidden = !document.fullscreenEnabled;
$("full-screen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
