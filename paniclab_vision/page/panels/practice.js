// One player against the clock, on a drawn ring. It leaves the shared table alone.

import { telling } from "../core/dialogs.js";
import { $, field, showIf, tabMemory, write } from "../core/dom.js";
import { play } from "../core/sounds.js";
import { loaded, onView, paint, state } from "../core/state.js";
import { seconds, t } from "../core/words.js";
import { get } from "../hosts/host.js";
import { say, showDice } from "./banner.js";
import { showCoach, whyNot } from "./coach.js";
import { drawMarks } from "./marks.js";
import { showPicture } from "./picture.js";

/** @import { PracticeView } from "../core/types.js" */
/** @typedef {{level: string, seed: number, began: number, hints: number, misses: number[], streak: number, best?: number, took?: number, isShown?: boolean}} Attempt */

const STREAK_TO_MOVE_UP = 3;
/** @type {{attempt: Attempt, dealt: PracticeView} | null} */
let drill = null;

/** @param {Partial<Attempt>} news */
function note(news) {
  if (!drill || !state.isPractising) return;
  tabMemory.set("practice", JSON.stringify(Object.assign(drill.attempt, news)));
  paint();
}

/** @param {number} position */
function guess(position) {
  if (!drill) return;
  const { isShown, began, misses, streak, best = Number.POSITIVE_INFINITY } = drill.attempt;
  if (isShown) return whyNot(drill.dealt.verdict, position);
  const isRight = position === drill.dealt.verdict.answer?.position;
  play(isRight ? "point" : "fine");
  if (!isRight) return note({ misses: [...misses, position], streak: 0 });
  const took = (Date.now() - began) / 1000;
  note({ isShown: true, took, ...(misses.length ? {} : { streak: streak + 1, best: Math.min(best, took) }) });
}

onView(() => {
  if (drill && !state.isPractising) {
    drill = null;
    tabMemory.set("practice", "");
  }
  if (!drill) return;
  const { table, verdict, misses: reasons } = drill.dealt;
  const { isShown, took, best, hints, misses, streak, level, seed } = drill.attempt;
  const missed = reasons.find(({ position }) => position === misses.at(-1));
  const notes = verdict.hints.slice(0, hints);
  if (isShown) {
    const mayMoveUp = streak >= STREAK_TO_MOVE_UP && ["junior", "vents"].includes(level);
    const praise = [
      best && t("Best time: {time}", { time: seconds(best) }),
      mayMoveUp && t("Three in a row! Try the next ring."),
    ];
    say(
      "shown",
      verdict.summary,
      praise.filter((text) => typeof text === "string"),
      verdict,
    );
  } else if (missed)
    say("unsure", `${t("Not number {position}.", { position: missed.position })} ${missed.reason}`, notes);
  else say("rolled", t("Find the amoeba: tap its card!"), notes);
  write("call", took ? t("Found in {time}!", { time: seconds(took) }) : "");
  field("level").value = level;
  showIf({
    call: took,
    stage: true,
    drill: true,
    "drill-next": isShown,
    show: !isShown,
    hint: !isShown && hints < verdict.hints.length,
  });
  for (const id of ["welcome", "dispute", "throw", "relay", "back", "next-photo", "replay-open"]) $(id).hidden = true;
  showPicture(null);
  showDice(table, null, null);
  // Until it is found, the marks know only the guide's start card.
  const hidden = { ...verdict, answer: null, remove: [], start: table.rules === "guide" ? verdict.start : null };
  drawMarks(table, isShown ? verdict : hidden, { onCard: guess }, true);
  showCoach(seed, isShown ? verdict : null);
});

/** @param {Attempt} attempt */
async function take(attempt) {
  await loaded;
  drill = { attempt, dealt: await get("practice", { level: attempt.level, seed: attempt.seed }) };
  state.isPractising = true;
  note({ began: attempt.began || Date.now() });
}

const deal = telling(() => {
  const { value: level } = field("level");
  const { streak = 0, best } = drill?.attempt.level === level ? drill.attempt : {};
  return take({ level, seed: Math.floor(Math.random() * 1e9), began: 0, hints: 0, misses: [], streak, best });
});

/** After a reload, or in another language. */
export async function resumePractice() {
  const kept = drill?.attempt ?? JSON.parse(tabMemory.get("practice") || "null");
  if (kept) await take(kept);
}

$("practice-open").onclick = deal;
$("drill-next").onclick = deal;
$("level").onchange = deal;
$("show").addEventListener("click", () => note({ isShown: true, streak: 0 }));
$("hint").addEventListener("click", () => note({ hints: (drill?.attempt.hints ?? 0) + 1 }));
$("drill-stop").onclick = () => {
  state.isPractising = false;
  paint();
};
setInterval(() => {
  const { isShown, took, began } = drill?.attempt ?? {};
  if (began && (!isShown || took)) write("clock", seconds(took ?? (Date.now() - began) / 1000));
}, 70);
