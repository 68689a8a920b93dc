// The live table: its picture, its state, and showing the answer.

import { get, post } from "./api.js";
import { NONE } from "./corrections.js";
import { $, html, pause, telling } from "./dom.js";
import { refreshMatch } from "./match.js";
import { hasPhoto } from "./photo.js";
import { say, showTable } from "./view.js";
import { number, word } from "./words.js";

const TIMERS = [0, 3, 5, 10, 15, 30, 60];
let last = null;

function render(live) {
  if (live.state !== last?.state) refreshMatch();
  last = live;
  if (hasPhoto()) return;
  say(live.state, live.message, [...(live.verdict?.notes ?? []), ...live.notices]);
  $("stage").hidden = !live.picture;
  $("show").hidden = !live.secret;
  $("replay-open").hidden = !live.has_replay;
  if (document.activeElement !== $("timer")) $("timer").value = live.timer ?? 0;
  showTable({
    occasion: live.roll,
    table: live.table,
    verdict: live.verdict,
    corrections: live.corrections ?? NONE,
    correct: async (corrections) => render(await post("live/correct", corrections)),
    report: () => post("live/report"),
  });
}

async function followState() {
  for (;;) {
    await get("live").then(render, (error) => say("error", error.message));
    await pause(150);
  }
}

async function followPicture() {
  const picture = $("picture");
  for (let shown; ; await pause(50)) {
    const wanted = last?.picture && `/api/live/picture?n=${last.picture}`;
    if (hasPhoto()) shown = null;
    else if (wanted && wanted !== shown && !document.hidden) {
      picture.src = shown = wanted;
      await picture.decode().catch(() => {});
    }
  }
}

export function nameTimers() {
  const name = (seconds) => (seconds ? `${number(seconds)} ${word("seconds")}` : word("timerOff"));
  $("timer").replaceChildren(...TIMERS.map((value) => html("option", { value }, name(value))));
}

export function followLive() {
  const show = telling(async () => render(await post("live/show")));
  const isSecret = () => last?.secret && !hasPhoto();
  const setTimer = telling((seconds) => post("live/timer", { seconds }));
  $("timer-label").hidden = false;
  $("timer").onchange = () => setTimer((localStorage.timer = $("timer").value));
  if (Number(localStorage.timer)) setTimer(localStorage.timer);
  $("show").onclick = show;
  $("table").addEventListener("click", (event) => {
    if (isSecret() && !event.target.closest("button, input, .target")) show();
  });
  addEventListener("keydown", (event) => {
    if (event.code !== "Space" || !isSecret() || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    // Or the release of Space would press the focused button too.
    document.activeElement.blur();
    show();
  });
  followState();
  followPicture();
}
