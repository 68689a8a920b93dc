// The end of a match: the winner, an award for everybody, and a rematch.

import * as art from "../core/art.js";
import { dialog, open } from "../core/dialogs.js";
import { $, html, isCalm, named, pause, redraw, showIf, write } from "../core/dom.js";
import { play } from "../core/sounds.js";
import { speak } from "../core/speech.js";
import { onView, state } from "../core/state.js";
import { playAgain } from "../lobby/match-setup.js";
import { replayEnded } from "./call.js";
import { badge } from "./players.js";

/** The last chip lands first. */
const LAST_CHIP_MS = 1500;
/** The match, while it has no winner. @type {string | undefined} */
let running;

onView(({ match, awards }) => {
  const hasJustEnded = match?.winner && match.id === running;
  running = match?.winner ? undefined : match?.id;
  showIf({ "awards-open": match?.winner });
  if (!match?.winner) return dialog("winner").close();
  write("winner-title", match.message);
  redraw($("awards"), awards, () =>
    awards.map(({ player, title, reason }) =>
      html(
        "li",
        {},
        html("b", {}, title),
        html("span", {}, badge(player), named(match.players[player - 1].name)),
        html("small", {}, reason),
      ),
    ),
  );
  if (hasJustEnded) celebrate(match.message);
});

function openAwards() {
  $("cheer").replaceChildren(...art.parade());
  open("winner");
  $("rematch").focus();
}

/** The deciding race is replayed first. @param {string} message */
async function celebrate(message) {
  speak(message, { waits: true });
  await pause(isCalm() ? 0 : LAST_CHIP_MS);
  await replayEnded();
  if (!state.view?.match?.winner) return;
  play("win");
  openAwards();
}

$("awards-open").onclick = openAwards;
$("rematch").onclick = () => state.view?.match && playAgain(state.view.match);
