// The photo finish: a round's hands, frame by frame.

import { dialog, open, telling } from "../core/dialogs.js";
import { $, button, field, html, named, redraw, showIf, write } from "../core/dom.js";
import { onView, state } from "../core/state.js";
import { seconds, t, tn } from "../core/words.js";
import { get } from "../hosts/host.js";
import { openReport } from "../menu/report.js";
import { drawMoment, frameAt } from "./moment.js";
import { credit, penaltyButtons, playerRows } from "./players.js";

/** @import { Finish } from "../core/types.js" */

/** @type {Finish | undefined} */
let finish;
/** @type {string | undefined} */
let match;
/** What the close view is on. @type {number[] | null} */
let middle = null;

const showFrame = telling(async (/** @type {number} */ index) => {
  if (!finish) return;
  field("frame").value = String(index);
  const { times, hands } = finish;
  const at = Number(field("frame").value);
  write("frame-time", seconds(times[at]));
  const landed = hands.filter((hand) => frameAt(times, hand.seconds) <= at);
  await drawMoment($("replay-picture"), finish, at, landed, field("replay-whole").checked ? null : middle);
});

/** Its row of the sheet, while the view has that. */
const shownRow = () =>
  match === state.view?.match?.id ? state.view?.rounds.find(({ round }) => round === finish?.round) : undefined;

function showResult() {
  const [board, row] = [state.view?.match, shownRow()];
  write("replay-call", row?.message ?? finish?.message ?? "");
  redraw($("replay-players"), [board, row], () => (board && row ? playerRows(board, row) : []));
  redraw($("replay-penalties"), [board?.id, row], () => (board && row ? penaltyButtons(board, row) : []));
  showIf({ "replay-nobody": row });
}

/** Open a roll's race at the frame in which it was won. */
export const openFinish = telling(async (/** @type {string} */ roll) => {
  const shown = /** @type {Finish} */ (await get(`finish/${roll}`));
  const { hands, times, answer } = shown;
  [finish, match] = [shown, state.view?.match?.id];
  $("replay-round").replaceChildren(
    ...[...(state.view?.replays ?? [])].reverse().map(({ roll: value, round }, count) => {
      const age = count ? tn("{count} roll earlier", "{count} rolls earlier", { count }) : t("The last roll");
      return html("option", { value, selected: value === roll }, round ? t("Round {round}", { round }) : age);
    }),
  );
  $("replay-hands").replaceChildren(
    ...hands.map(({ name, seconds: time, right, center }) => {
      const onclick = () => {
        middle = center;
        showFrame(frameAt(times, time));
      };
      const where = html("span", {}, right ? t("Right card") : t("Wrong card"));
      return html("li", {}, button({ class: !right && "quiet", onclick }, named(name), where, named(seconds(time))));
    }),
  );
  const right = hands.filter((hand) => hand.right);
  const [first, second] = right.length ? right : hands;
  const gap = right.length > 1 ? t("Faster by {time}", { time: seconds(second.seconds - first.seconds) }) : "";
  write("replay-gap", hands.length ? gap : t("I saw no hand touch a card in this round."));
  middle = first?.center ?? (answer && [0, 1].map((axis) => (answer[0][axis] + answer[2][axis]) / 2));
  showResult();
  field("frame").max = String(times.length - 1);
  await showFrame(first ? frameAt(times, first.seconds) : times.length - 1);
  open("replay");
  $("frame").focus({ preventScroll: true });
});

/** @param {number} frames */
const stepping = (frames) => () => showFrame(Number(field("frame").value) + frames);

onView(() => dialog("replay").open && showResult());
$("replays-open").onclick = () => openFinish(state.view?.replays.at(-1)?.roll ?? "");
$("replay-round").onchange = () => openFinish(field("replay-round").value);
$("replay-nobody").onclick = () => match && finish?.round && credit(match, finish.round, []);
$("replay-report").onclick = () => finish && openReport(finish.roll);
$("frame").oninput = stepping(0);
$("replay-whole").onchange = stepping(0);
$("earlier").onclick = stepping(-1);
$("later").onclick = stepping(1);
