// The coach: the amoeba walks its route step by step, and any card can be asked about.

import * as art from "./art.js";
import { offer } from "./corrections.js";
import { $, field, html, pause, redraw, svg } from "./dom.js";
import { number, word } from "./language.js";
import { geometry } from "./marks.js";

/** @import { Step, Verdict } from "./types.js" */

/** @type {Step[]} */
let steps = [];
let route = "";
let at = 0;
/** Counts the walks, so that an earlier one stops. */
let walks = 0;

function draw() {
  const step = steps[at];
  $("route-panel").hidden = !step;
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
  const [x, y] = inward(step.position, at === steps.length - 1 ? 2.5 : 1.5);
  Object.assign($("runner").style, {
    transform: `translate(${x}px, ${y}px)`,
    opacity: step.move === "dissolved" ? 0.3 : 1,
  });
  $("runner").dataset.amoeba = step.amoeba ?? "";
  redraw($("runner"), step.amoeba, () => [
    art.icon(art.amoeba(step.amoeba), { x: -unit / 2, y: -unit / 2, width: unit, height: unit }),
  ]);
}

async function walk() {
  const mine = ++walks;
  const pace = Math.min(380, 5000 / steps.length);
  while (at < steps.length - 1) {
    await pause(["start", "mutate"].includes(steps[at].move) ? 2 * pace : pace);
    if (mine !== walks) return;
    at++;
    draw();
  }
}

/** `occasion` names the roll: its route is walked once. @param {unknown} occasion @param {Verdict | null} verdict */
export function showCoach(occasion, verdict) {
  steps = verdict?.steps ?? [];
  const now = JSON.stringify([occasion, steps.map(({ move, amoeba }) => [move, amoeba])]);
  if (now !== route) {
    route = now;
    at = matchMedia("(prefers-reduced-motion: reduce)").matches ? Math.max(steps.length - 1, 0) : 0;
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

$("step-back").onclick = () => stepBy(-1);
$("step-on").onclick = () => stepBy(1);

/** @param {Verdict} verdict @param {number} position @param {() => void} [correct] */
export function whyNot(verdict, position, correct) {
  const reason = verdict.why_not.find((one) => one.position === position)?.reason;
  const choices = correct ? [{ label: word("misread"), isWide: true, choose: correct, staysOpen: true }] : [];
  offer(
    word(reason ? "whyNot" : "whyThis", { position }),
    choices,
    reason ?? verdict.steps[verdict.steps.length - 1].reason,
  );
}
