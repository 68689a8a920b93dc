// "Are we ready?": the checks over the live picture, and then the seats.

import { once } from "../core/dialogs.js";
import { $, html, redraw, showIf, write } from "../core/dom.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";

/** @import { ReadyView, View } from "../core/types.js" */

/** @param {ReadyView} ready @param {View} view */
function nextStep({ remedy, checks, unseated }, { match, awaited, is_lobby: isLobby }) {
  if (awaited) return t("One at a time, from where you sit.");
  if (remedy) return remedy;
  if (checks.some(({ good }) => good === null)) return t("I am looking at the table…");
  if (!match) return t("The camera is fine. Start a match, or just roll the dice.");
  if (unseated.length) return t("The camera is fine. Now show me who sits where.");
  return isLobby ? t("Nothing counts until you press Go.") : t("All set. Roll the dice!");
}

onView((view) => {
  const ready = state.isPractising ? null : view.ready;
  redraw($("checks"), ready?.checks, () =>
    (ready?.checks ?? []).map(({ label, good }) =>
      html("li", { "data-good": String(good) }, good === null ? "… " : good ? "✓ " : "✗ ", label),
    ),
  );
  const hasRing = ready?.checks[0].good;
  showIf({
    go: view.is_lobby && !state.isPractising,
    "ready-done": !view.is_lobby,
    ready,
    "take-seats": hasRing && ready.unseated.length && !view.awaited,
  });
  if (!ready) return;
  write("remedy", nextStep(ready, view));
  write("ready-done", ready.remedy || ready.unseated.length || view.awaited ? t("Skip") : t("Close"));
});

/** @param {number[] | undefined} players */
const seat = (players) => once("seats", () => tap("AwaitHands", { match: state.view?.match?.id, players }));

$("take-seats").onclick = () => seat(state.view?.ready?.unseated);
$("arrange").onclick = () => seat(state.view?.match?.players.filter(({ level }) => !level).map(({ token }) => token));
$("go").onclick = () => once("go", () => tap("Go", { match: state.view?.match?.id }));
$("ready-done").onclick = () => once("ready", () => tap("Ready", {}));
