// What is heard when the table moves on. Nothing is replayed after a reload.

import { toast } from "../core/dialogs.js";
import { $ } from "../core/dom.js";
import { isMuted, mute, play } from "../core/sounds.js";
import { lacksVoice, speak } from "../core/speech.js";
import { onView, state } from "../core/state.js";
import { t } from "../core/words.js";

/** @import { View } from "../core/types.js" */

/** @type {View | undefined} */
let before;
/** The language of that view. A change of language is no news. */
let spokenIn = "";

/** @param {View} view @param {View} old */
function perform({ verdict, roll, secret, questions, last_call: call, rounds, awaited }, old) {
  if (secret && !(old.secret && old.roll === roll)) play("roll");
  if (questions.length > old.questions.length || (old.awaited && awaited !== old.awaited)) play("ask");
  const isNewVerdict = verdict?.spoken && (old.roll !== roll || old.verdict?.spoken !== verdict.spoken);
  const won = (/** @type {View["rounds"]} */ all) => String(all.find(({ round }) => round === call?.round)?.won ?? "");
  const isNewCall = call?.message && (call.roll !== old.last_call?.roll || won(rounds) !== won(old.rounds));
  if (isNewVerdict && verdict.spoken && document.documentElement.lang === spokenIn) speak(verdict.spoken);
  if (isNewCall && call.message) speak(call.message.replace(/([.!?؟]) .*/, "$1"), { waits: Boolean(isNewVerdict) });
}

onView((view) => {
  if (before && before !== view && !state.isPractising) perform(view, before);
  [before, spokenIn] = [view, document.documentElement.lang];
});

const showMute = () => $("mute").setAttribute("aria-pressed", String(!isMuted()));
showMute();
$("mute").onclick = () => {
  mute(!isMuted());
  showMute();
  if (lacksVoice()) toast({ message: t("This device has no voice for this language, so I cannot read aloud.") });
};
$("full-screen").hidden = !document.fullscreenEnabled;
$("full-screen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
