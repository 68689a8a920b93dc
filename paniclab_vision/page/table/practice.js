// One player against the clock, on a drawn ring. It leaves the shared table alone.

import { telling } from "../core/dialogs.js";
import { $, field, showIf, tabMemory, write } from "../core/dom.js";
import { play } from "../core/sounds.js";
import { loaded, onView, paint, state } from "../core/state.js";
import { seconds, t } from "../core/words.js";
import { get } from "../hosts/host.js";
import { say, sayAnswer } from "./banner.js";
import { showCoach } from "./coach.js";
import { keepStill } from "./crops.js";
import { chooseCard, showFork } from "./fork.js";
import { drawMarks } from "./marks.js";
import { showPicture } from "./picture.js";
import { showProof } from "./proof.js";

/** @import { PracticeView } from "../core/types.js" */
/** @typedef {{level: string, seed: number, began: number, hints: number, misses: number[], streak: number, best?: number, took?: number, isShown?: boolean}} Attempt */

const STREAK_TO_MOVE_UP = 3;
const CLOCK_TICK_MS = 70;
const TABLE_ONLY = ["welcome", "dispute", "curtain", "throw", "relay", "back", "next-photo", "tap-prompt"];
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
  if (isShown) return chooseCard(drill.dealt.table, position);
  const isRight = position === drill.dealt.verdict.answer?.position;
  play(isRight ? "point" : "penalty");
  if (!isRight) return note({ misses: [...misses, position], streak: 0 });
  const took = (Date.now() - began) / 1000;
  note({ isShown: true, took, ...(misses.length ? {} : { streak: streak + 1, best: Math.min(best, took) }) });
}

/** @param {Attempt} attempt @param {PracticeView} dealt */
function showHeadline({ isShown, took, best, hints, misses, streak, level }, { table, verdict, nudges }) {
  const missed = misses.at(-1);
  const given = verdict.hints.slice(0, hints);
  const mayMoveUp = streak >= STREAK_TO_MOVE_UP && ["junior", "vents"].includes(level);
  const praise = [
    took && t("Found in {time}!", { time: seconds(took) }),
    best && t("Best time: {time}", { time: seconds(best) }),
    mayMoveUp && t("Three in a row! Try a harder ring."),
  ].filter((text) => typeof text === "string");
  if (isShown) sayAnswer(table, verdict, praise);
  else if (missed) say("unsure", `${t("Not that one.")} ${nudges[missed - 1]}`, given);
  else say("rolled", t("Find the amoeba: tap its card!"), given);
}

onView(() => {
  if (drill && !state.isPractising) {
    drill = null;
    tabMemory.set("practice", "");
  }
  if (!drill) return;
  const { table, verdict } = drill.dealt;
  const { isShown, hints, misses, level, seed } = drill.attempt;
  const shown = isShown ? verdict : null;
  field("level").value = level;
  showIf({ stage: true, drill: true, "drill-next": isShown, show: !isShown });
  showIf({ hint: !isShown && hints < verdict.hints.length });
  for (const id of TABLE_ONLY) $(id).hidden = true;
  $("stage").classList.remove("frozen");
  showPicture(null);
  keepStill(null);
  showHeadline(drill.attempt, drill.dealt);
  showProof(isShown ? table : null, shown, null);
  // Until it is found, the marks know only a start card that the dice do not tell.
  const secret = {
    ...verdict,
    answer: null,
    route: null,
    remove: [],
    start: table.starts_at_lab ? null : verdict.start,
  };
  const isNumbered = !isShown && (hints > 1 || misses.length > 0);
  drawMarks(table, shown ?? secret, { onCard: guess, isDrawn: true, isNumbered });
  showCoach(seed, table, shown);
  showFork(seed, table, shown, null);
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
}, CLOCK_TICK_MS);
