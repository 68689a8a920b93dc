// The coach: the amoeba walks its route step by step, and any card can be asked about.

import * as art from "../core/art.js";
import { $, field, html, isCalm, pause, redraw, showIf, svg } from "../core/dom.js";
import { play } from "../core/sounds.js";
import { number, t } from "../core/words.js";
import { offer } from "./corrections.js";
import { geometry } from "./marks.js";

/** @import { StepView, VerdictView } from "../core/types.js" */

/** @type {StepView[]} */
let steps = [];
let route = "";
let at = 0;
/** Counts the walks, so that an earlier one stops. */
let walks = 0;
let isExplaining = false;

function draw() {
  const step = steps[at];
  showIf({ why: step, "route-panel": step && isExplaining });
  $("why").setAttribute("aria-expanded", String(isExplaining));
  if (!step || !geometry) return;
  const { unit, inward } = geometry;
  redraw($("route"), [steps, at], () =>
    steps.map(({ position }, index) => html("li", { class: index === at && "now" }, html("b", {}, number(position)))),
  );
  redraw($("step"), step, () => [html("b", {}, step.text), step.reason]);
  redraw($("step-art"), step.amoeba, () => [art.icon(art.amoeba(step.amoeba))]);
  field("step-back").disabled = at === 0;
  field("step-on").disabled = at === steps.length - 1;

  // Each lap runs further in, so that laps do not hide each other.
  const points = steps.map(({ position }, index) => inward(position, 1.5 + (0.5 * index) / steps.length));
  redraw($("trails"), at, () =>
    steps.slice(1, at + 1).map(({ move }, index) =>
      svg("polyline", {
        class: move === "out-of-vent" ? "trail duct" : "trail",
        points: `${points[index]} ${points[index + 1]}`,
      }),
    ),
  );
  const [x, y] = inward(step.position, at === steps.length - 1 ? 2.9 : 1.6);
  Object.assign($("runner").style, {
    transform: `translate(${x}px, ${y}px)`,
    opacity: step.move === "dissolved" ? 0.3 : 1,
  });
  $("runner").dataset.amoeba = step.amoeba ?? "";
  redraw($("runner"), step.amoeba, () => [
    svg(
      "g",
      { class: "pop" },
      art.icon(art.amoeba(step.amoeba), { x: -0.8 * unit, y: -0.8 * unit, width: 1.6 * unit, height: 1.6 * unit }),
    ),
  ]);
}

async function walk() {
  const mine = ++walks;
  const pace = Math.min(300, 3500 / steps.length);
  while (at < steps.length - 1) {
    await pause(["start", "mutate"].includes(steps[at].move) ? 2 * pace : pace);
    if (mine !== walks) return;
    at++;
    const { move } = steps[at];
    play(move === "mutate" ? "mutate" : move === "into-vent" ? "vent" : "step");
    draw();
  }
}

/** `occasion` names the roll: its route is walked once. @param {unknown} occasion @param {VerdictView | null} verdict */
export function showCoach(occasion, verdict) {
  steps = verdict?.steps ?? [];
  const now = JSON.stringify([occasion, steps.map(({ move, amoeba }) => [move, amoeba])]);
  if (now !== route) {
    route = now;
    at = isCalm() ? Math.max(steps.length - 1, 0) : 0;
    walk();
  }
  draw();
}

/** @param {number} way */
function stepBy(way) {
  walks++;
  at = Math.min(Math.max(at + way, 0), steps.length - 1);
  draw();
}

$("why").onclick = () => {
  isExplaining = !isExplaining;
  draw();
  $("route-panel").scrollIntoView({ block: "nearest" });
};
$("step-back").onclick = () => stepBy(-1);
$("step-on").onclick = () => stepBy(1);

/** @param {VerdictView} verdict @param {number} position @param {() => void} [correct] */
export function whyNot(verdict, position, correct) {
  const reason = verdict.why_not.find((one) => one.position === position)?.reason;
  const choices = correct
    ? [{ label: t("The card is misread: correct it"), isWide: true, choose: correct, staysOpen: true }]
    : [];
  offer(
    reason ? t("Why not number {position}?", { position }) : t("Why number {position}?", { position }),
    choices,
    reason ?? verdict.steps[verdict.steps.length - 1].reason,
  );
}
