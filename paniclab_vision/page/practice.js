// One player against the clock, on a drawn ring. It leaves the shared table alone.

import { showCoach, whyNot } from "./coach.js";
import { telling } from "./dialogs.js";
import { $, field, showIf, tabMemory, write } from "./dom.js";
import { get } from "./host.js";
import { seconds, word } from "./language.js";
import { drawMarks } from "./marks.js";
import { showPicture } from "./picture.js";
import { paint } from "./state.js";
import { say, showDice } from "./table.js";

/** @import { Verdict } from "./types.js" */
/** @typedef {{level: string, seed: number, began: number, hints: number, misses: number[], streak: number, best?: number, took?: number, isShown?: boolean}} Attempt */

const STREAK_TO_MOVE_UP = 3;

class Drill {
  /** @param {Attempt} attempt @param {Verdict} verdict */
  constructor(attempt, verdict) {
    this.attempt = attempt;
    this.verdict = verdict;
  }

  /** @param {Partial<Attempt>} news */
  note(news) {
    tabMemory.set("practice", JSON.stringify(Object.assign(this.attempt, news)));
    paint();
  }

  hint() {
    this.note({ hints: this.attempt.hints + 1 });
  }

  giveUp() {
    this.note({ isShown: true, streak: 0 });
  }

  stop() {
    drill = null;
    tabMemory.set("practice", "");
    paint();
  }

  /** @param {number} position */
  tap(position) {
    const { isShown, began, misses, streak, best = Number.POSITIVE_INFINITY } = this.attempt;
    if (isShown) return whyNot(this.verdict, position);
    if (position !== this.verdict.answer?.position) return this.note({ misses: [...misses, position], streak: 0 });
    const took = (Date.now() - began) / 1000;
    this.note({ isShown: true, took, ...(misses.length ? {} : { streak: streak + 1, best: Math.min(best, took) }) });
  }
}

/** @type {Drill | null} */
export let drill = null;

export function paintPractice() {
  if (!drill) return;
  const { attempt, verdict } = drill;
  const { isShown, took, best, hints, misses, streak, level, seed } = attempt;
  const missed = verdict.why_not.find(({ position }) => position === misses[misses.length - 1]);
  const notes = verdict.hints.slice(0, hints);
  if (isShown) {
    const mayMoveUp = streak >= STREAK_TO_MOVE_UP && ["junior", "vents"].includes(level);
    say(
      "shown",
      verdict.summary,
      [...(best ? [word("best", { time: seconds(best) })] : []), ...(mayMoveUp ? [word("moveUp")] : [])],
      verdict.answer?.card,
    );
  } else if (missed) say("unsure", `${word("notThis", { position: missed.position })} ${missed.reason}`, notes);
  else say("rolled", word("findIt"), notes);
  write("call", took ? word("found", { time: seconds(took) }) : "");
  write("back", word("stopPractice"));
  write("tap-hint", word(isShown ? "tapToAsk" : "findIt"));
  field("level").value = level;
  showIf({
    call: took,
    welcome: false,
    stage: true,
    show: !isShown,
    hint: !isShown && hints < verdict.hints.length,
    back: true,
  });
  showIf({ throw: false, relay: false, "replay-open": false });
  showPicture(null);
  showDice(verdict, null, null);
  // Until it is found, the marks know only the guide's start card.
  const hidden = { ...verdict, answer: null, remove: [], start: verdict.rules === "guide" ? verdict.start : null };
  drawMarks(verdict, isShown ? verdict : hidden, { onCard: (position) => drill?.tap(position) }, true);
  showCoach(seed, isShown ? verdict : null);
}

/** @param {Attempt} attempt @param {Partial<Attempt>} [news] */
async function take(attempt, news) {
  drill = new Drill(attempt, await get("practice", { level: attempt.level, seed: attempt.seed }));
  drill.note(news ? { ...news, began: Date.now() } : {});
}

const deal = telling(() => {
  const { value: level } = field("level");
  const { streak = 0, best } = drill?.attempt.level === level ? drill.attempt : {};
  return take({ level, seed: Math.floor(Math.random() * 1e9), began: 0, hints: 0, misses: [], streak, best }, {});
});

/** After a reload, or in another language. */
export async function resumePractice() {
  const kept = drill?.attempt ?? JSON.parse(tabMemory.get("practice") || "null");
  if (kept) await take(kept);
}

$("practice-open").onclick = deal;
$("drill-next").onclick = deal;
$("level").onchange = deal;
setInterval(() => {
  const { isShown, took, began } = drill?.attempt ?? {};
  if (began && (!isShown || took)) write("clock", seconds(took ?? (Date.now() - began) / 1000));
}, 70);
