// The marks on the picture: what was read, the answer, and the amoeba running its route.

import * as art from "./art.js";
import { setup } from "./api.js";
import { $, pause, redraw, svg } from "./dom.js";
import { number, word } from "./words.js";

const STAR = "0,-1 .32,-.44 .95,-.31 .52,.17 .59,.81 0,.55 -.59,.81 -.52,.17 -.95,-.31 -.32,-.44";
const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const points = (corners) => corners.join(" ");
let runs = 0;

function geometry(ring) {
  const middle = [0, 1].map((axis) => ring.reduce((sum, { center }) => sum + center[axis], 0) / ring.length);
  const sides = ring.map(({ corners }) => distance(corners[0], corners[2]) / Math.SQRT2).sort((a, b) => a - b);
  const unit = sides[sides.length >> 1];
  const inward = (position, steps) => {
    const { center } = ring[position - 1];
    const share = Math.min((steps * unit) / distance(center, middle), 0.9);
    return center.map((value, axis) => value + (middle[axis] - value) * share);
  };
  return { unit, inward };
}

function target(key, label, classes, onclick, ...parts) {
  const onkeydown = (event) => {
    if (event.key === "Enter") {
      event.preventDefault();
      onclick();
    }
  };
  const attributes = { class: `target ${classes}`, "data-key": key, role: "button", tabindex: 0, "aria-label": label };
  return svg("g", { ...attributes, onclick, onkeydown }, ...parts);
}

function cardMark(entry, table, verdict, { unit, inward }, pickCard) {
  const { position, card, corners } = entry;
  const isDoubt = verdict?.doubts.some((doubt) => doubt.position === position);
  const classes = [isDoubt && "doubt", verdict?.start?.position === position && "start", verdict?.answer?.position === position && "answer"];
  const [x, y] = inward(position, 0.8);
  const small = inward(position, 1.27).map((value) => value - unit * 0.23);
  return target(
    `card-${position}`,
    `${word("card")} ${number(position)}: ${setup.cards[table.deck][card] ?? word("unseen")}`,
    classes.filter(Boolean).join(" "),
    () => pickCard(position),
    svg("polygon", { class: "outline", points: points(corners) }),
    verdict?.remove?.includes(position) && svg("path", { class: "cross", d: `M${corners[0]}L${corners[2]}M${corners[1]}L${corners[3]}` }),
    svg("circle", { class: "badge", cx: x, cy: y, r: unit * 0.21 }),
    svg("text", { x, y, "font-size": unit * 0.26 }, number(position)),
    !verdict?.answer && art.icon(art.card(card && card + (entry.reversed ? ":reversed" : "")), { x: small[0], y: small[1], width: unit * 0.46, height: unit * 0.46 }),
  );
}

function answerMarks(verdict, { unit, inward }) {
  const at = (position, steps, scale) => `translate(${inward(position, steps)}) scale(${unit * scale})`;
  const { position } = verdict.answer;
  return [
    svg("path", { class: "flag", d: "M0 0v-1l.8.3-.7.3v.4z", transform: at(verdict.start.position, 1.35, 0.6) }),
    svg("g", { class: "star", transform: at(position, 1.15, 0.62) }, svg("polygon", { points: STAR }), svg("text", { "font-size": 0.62 }, number(position))),
  ];
}

/** `animate` runs the route; otherwise it is drawn at once. */
export function drawMarks(table, verdict, { pickCard, pickDie, animate }) {
  const marks = $("marks");
  const run = ++runs;
  if (!table?.ring.length) return marks.replaceChildren();
  const [width, height] = table.size;
  const shape = geometry(table.ring);
  const answer = verdict?.answer && table.ring[verdict.answer.position - 1];
  const trails = svg("g");
  const dice = Object.entries(table.dice_at).map(([die, { center, size }]) => {
    const isDoubt = verdict?.doubts.some((doubt) => doubt.die?.replace("arrow", "lab") === die);
    const outline = svg("circle", { class: "outline", cx: center[0], cy: center[1], r: size * 1.1 });
    return target(`spot-${die}`, word("whichFace"), isDoubt ? "doubt" : "", () => pickDie(die), outline);
  });
  marks.setAttribute("viewBox", `0 0 ${width} ${height}`);
  redraw(marks, [
    answer && svg("path", { class: "shade", d: `M0 0H${width}V${height}H0zM${answer.corners.join("L")}z` }),
    trails,
    ...table.ring.map((entry) => cardMark(entry, table, verdict, shape, pickCard)),
    ...dice,
    ...(answer ? answerMarks(verdict, shape) : []),
  ]);
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (answer) runRoute(verdict.steps, trails, shape, animate && !isCalm, () => run === runs);
}

async function runRoute(steps, trails, { unit, inward }, animate, isCurrent) {
  const pace = Math.min(380, 5000 / steps.length);
  const runner = svg("g", { class: "runner" });
  const box = { x: -unit * 0.55, y: -unit * 0.55, width: unit * 1.1, height: unit * 1.1 };
  runner.style.setProperty("--pace", `${pace}ms`);
  if (animate) $("marks").append(runner);
  let before;
  for (const [index, step] of steps.entries()) {
    const here = inward(step.position, 1.35 + (0.5 * index) / steps.length);
    if (animate) {
      const [x, y] = inward(step.position, index === steps.length - 1 ? 2.2 : 0.3);
      runner.style.transform = `translate(${x}px, ${y}px)`;
      runner.style.opacity = step.move === "out-of-vent" ? 0.35 : 1;
      if (before) await pause(pace);
      if (!isCurrent()) return;
      runner.dataset.amoeba = step.amoeba ?? "";
      runner.replaceChildren(art.icon(art.amoeba(step.amoeba), box));
      [...$("route").children].forEach((line, at) => line.classList.toggle("now", at === index));
    }
    if (before) trails.append(svg("polyline", { class: step.move === "out-of-vent" ? "trail duct" : "trail", points: points([before, here]) }));
    before = here;
    if (animate && ["start", "mutate"].includes(step.move)) await pause(pace * 1.5);
  }
  if (steps.at(-1).move === "dissolved") runner.style.opacity = 0;
}
