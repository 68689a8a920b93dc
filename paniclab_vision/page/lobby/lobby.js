// The lobby: choose the camera, aim it, names, hands, Go. It shows the steps, and one thing to do next.

import * as art from "../core/art.js";
import { once, open } from "../core/dialogs.js";
import { $, html, isolated, redraw, showIf, write } from "../core/dom.js";
import { lacksVoice } from "../core/speech.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { mounts } from "./mounts.js";

/** @import { View } from "../core/types.js" */

/** Whether the screen is getting ready for play. @param {View} view */
export const isInLobby = (view) => !state.isPractising && !view.photo && Boolean(view.ready || view.is_lobby);

/** The next step in words. Null where the table has something better to say, as for a trial roll. @param {View} view */
export function lobbyHeadline(view) {
  const { ready, match, awaited, notices } = view;
  /** @param {string} kind @param {string} text */
  const headline = (kind, text) => ({ kind, text, notes: view.roll ? [] : notices });
  const name = awaited && match?.players[awaited - 1].name;
  if (name) return headline("rolled", t("{name}, put a hand on any card.", { name: isolated(name) }));
  if (!isInLobby(view) || !ready || view.state === "unsure") return null;
  if (ready.remedy) return headline("looking", ready.remedy);
  if (!view.is_lobby && view.roll) return null;
  if (!match) return headline("waiting", t("I can see the table. Who is playing?"));
  if (ready.unseated.length) return headline("waiting", t("Now show me who sits where."));
  return view.is_lobby ? headline("waiting", t("Ready! Press Go, and roll the dice.")) : null;
}

/** @param {View} view */
function showSteps({ ready, match, awaited, camera_away: away }) {
  const done = {
    camera: !away,
    aim: ready && !ready.remedy,
    names: match,
    hands: match && ready && !ready.unseated.length && !awaited,
  };
  const next = Object.entries(done).find(([, isDone]) => !isDone)?.[0];
  for (const [name, isDone] of Object.entries(done)) {
    $(`lobby-${name}`).classList.toggle("done", Boolean(isDone));
    $(`lobby-${name}`).setAttribute("aria-current", name === next ? "step" : "false");
  }
  $("lobby-hands").toggleAttribute("disabled", !match || !ready?.checks[0].good);
}

onView((view) => {
  const { match, awaited, is_lobby: awaitsGo } = view;
  const isShown = isInLobby(view);
  const ready = isShown ? view.ready : null;
  const hasRing = ready?.checks[0].good;
  const needsSeats = hasRing && ready.unseated.length > 0 && !awaited;
  const told = (ready?.checks ?? []).filter(({ good }) => good !== null);
  redraw($("checks"), told, () =>
    told.map(({ label, good }) => html("li", { "data-good": String(good) }, art.sign(good ? "tick" : "cross"), label)),
  );
  for (const id of ["mounts", "mounts-small"]) redraw($(id), null, mounts);
  showSteps(view);
  $("go").classList.toggle("quiet", Boolean(needsSeats || ready?.remedy));
  write("ready-done", match ? t("Skip") : t("Play without a score"));
  showIf({
    lobby: isShown && !(view.secret && !awaitsGo),
    "mounts-small": ready && !hasRing,
    "touch-note": awaitsGo && hasRing && !needsSeats && !awaited && view.match_rules.races_by_hand,
    "lobby-no-voice": awaitsGo && hasRing && !needsSeats && !awaited && lacksVoice(),
    "take-seats": needsSeats,
    "cancel-seats": awaited && !state.isPractising,
    go: isShown && awaitsGo && !awaited,
    "ready-done": hasRing && !awaitsGo && !awaited && !view.roll,
  });
});

/** Let these players put a hand on a card in turn. With none, stop asking. @param {number[]} players */
const awaitHands = (players) =>
  once(`seats-${players}`, () => tap("AwaitHands", { match: state.view?.match?.id, players }));
const everybody = () => state.view?.match?.players.filter(({ level }) => !level).map(({ token }) => token) ?? [];

$("take-seats").onclick = () => awaitHands(state.view?.ready?.unseated ?? []);
$("lobby-hands").onclick = () => awaitHands(everybody());
$("arrange").onclick = () => awaitHands(everybody());
$("cancel-seats").onclick = () => awaitHands([]);
$("lobby-aim").onclick = () => open("aim");
$("go").onclick = () => once("go", () => tap("Go", { match: state.view?.match?.id }));
$("ready-done").onclick = () => once("ready", () => tap("Ready", {}));
