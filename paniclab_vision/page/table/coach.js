// The amoeba walks its route, and "Why?" goes along it step by step.

import * as art from "../core/art.js";
import { $, field, html, isCalm, pause, redraw, showIf, svg } from "../core/dom.js";
import { play } from "../core/sounds.js";
import { paint } from "../core/state.js";
import { arrows, star } from "./route.js";

/** @import { RouteView, StepView, TableView, VerdictView } from "../core/types.js" */

/** A long route is walked faster, so that no walk takes more than this. */
const LONGEST_WALK_MS = 3500;
const SLOWEST_STEP_MS = 300;
const RUNNER_CARDS = 1.1;

/** @type {StepView[]} */
let steps = [];
/** @type {RouteView | null} */
let route = null;
let cardSide = 0;
/** Names the route that was last walked. */
let walked = "";
let at = 0;
/** Counts the walks, so that an earlier one stops. */
let walks = 0;
let isStepping = false;

/** Whether the route is being gone through step by step. */
export const isExplaining = () => isStepping && steps.length > 0;

/** Close the steps, and show the whole route. */
export function stopExplaining() {
  isStepping = false;
  stepTo(steps.length - 1);
}

function draw() {
  const step = steps[at];
  showIf({ why: step, "route-panel": step && isStepping });
  $("why").setAttribute("aria-expanded", String(isStepping));
  if (!step || !route) return;
  redraw($("step"), step, () => [html("b", {}, step.text), step.reason]);
  field("step-back").disabled = at === 0;
  field("step-on").disabled = at === steps.length - 1;
  const legs = route.legs.slice(0, at);
  const goal = at === steps.length - 1 && star(route.stops[at], cardSide);
  redraw($("trails"), at, () => [...arrows(legs), goal]);
  drawRunner(step, route.stops[at]);
}

/** At the end it fades, so that it covers neither the arrows nor the card. @param {StepView} step @param {number[]} stop */
function drawRunner({ amoeba }, [x, y]) {
  const side = RUNNER_CARDS * cardSide;
  const hasArrived = at === steps.length - 1 && !isStepping;
  Object.assign($("runner").style, { transform: `translate(${x}px, ${y}px)`, opacity: hasArrived ? 0 : 1 });
  $("runner").dataset.amoeba = amoeba ?? "";
  redraw($("runner"), amoeba, () => [
    svg(
      "g",
      { class: "pop" },
      svg("circle", { r: 0.62 * side }),
      art.icon(art.amoeba(amoeba), { x: -side / 2, y: -side / 2, width: side, height: side }),
    ),
  ]);
}

async function walk() {
  const mine = ++walks;
  const pace = Math.min(SLOWEST_STEP_MS, LONGEST_WALK_MS / steps.length);
  while (at < steps.length - 1) {
    await pause(["start", "mutate"].includes(steps[at].move) ? 2 * pace : pace);
    if (mine !== walks) return;
    at++;
    const { move } = steps[at];
    play(move === "mutate" ? "mutate" : move === "into-vent" ? "vent" : "step");
    draw();
  }
}

/**
 * Show a verdict's route. `occasion` names the roll, whose route is walked once.
 * @param {unknown} occasion @param {TableView | null} table @param {VerdictView | null} verdict
 */
export function showCoach(occasion, table, verdict) {
  steps = verdict?.steps ?? [];
  route = verdict?.route ?? null;
  cardSide = table?.card_side ?? 0;
  const now = JSON.stringify([occasion, steps.map(({ move, amoeba }) => [move, amoeba])]);
  if (now !== walked) {
    walked = now;
    isStepping = false;
    at = isCalm() ? Math.max(steps.length - 1, 0) : 0;
    walk();
  }
  draw();
}

/** @param {number} step */
function stepTo(step) {
  walks++;
  at = Math.max(Math.min(step, steps.length - 1), 0);
  draw();
}

$("why").onclick = () => {
  isStepping = !isStepping;
  stepTo(isStepping ? 0 : steps.length - 1);
  paint();
};
$("step-back").onclick = () => stepTo(at - 1);
$("step-on").onclick = () => stepTo(at + 1);
