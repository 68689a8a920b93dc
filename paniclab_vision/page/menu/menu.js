// All that this moment does not need, one tap away.

import { dialog, once, open } from "../core/dialogs.js";
import { $, showIf } from "../core/dom.js";
import { change, onView } from "../core/state.js";

onView(({ match, live, replays, settings, match_rules: rules }) => {
  const isRunning = match && !match.winner;
  showIf({
    leave: isRunning,
    "replays-open": replays.length,
    arrange: isRunning && live && rules.races_by_hand && settings.auto_score,
  });
});

$("menu-open").onclick = () => open("menu");
// Before the button's own work, which may open another dialog or a file chooser.
$("menu").addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && dialog("menu").close(), {
  capture: true,
});
$("leave").onclick = () => once("leave", () => change("match/resume", { id: null }));
