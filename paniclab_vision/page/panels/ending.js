// The end of a match: the winner, an award for everybody, and a rematch.

import * as art from "../core/art.js";
import { dialog, open } from "../core/dialogs.js";
import { $, html, isCalm, named, redraw, write } from "../core/dom.js";
import { play } from "../core/sounds.js";
import { speak } from "../core/speech.js";
import { onView, state } from "../core/state.js";
import { playAgain } from "./match-setup.js";
import { badge } from "./players.js";

/** In milliseconds: the last chip lands first. */
const LAST_CHIP = 1500;
/** The match, while it has no winner. @type {string | undefined} */
let running;

onView(({ match, awards }) => {
  const hasJustEnded = match?.winner && match.id === running;
  running = match?.winner ? undefined : match?.id;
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
  if (!hasJustEnded) return;
  speak(match.message, { waits: true });
  $("cheer").replaceChildren(...art.parade());
  setTimeout(
    () => {
      if (!state.view?.match?.winner) return;
      play("win");
      open("winner");
      $("rematch").focus();
    },
    isCalm() ? 0 : LAST_CHIP,
  );
});

$("rematch").onclick = () => state.view?.match && playAgain(state.view.match);
