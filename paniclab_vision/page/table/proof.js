// The proof of a verdict: each real die beside what was read, and the amoeba's changes on its way.

import * as art from "../core/art.js";
import { $, button, html, redraw, showIf } from "../core/dom.js";
import { state } from "../core/state.js";
import { t } from "../core/words.js";
import { cropsVersion, realCard, realDie } from "./crops.js";

/** @import { StepView, TableView, VerdictView } from "../core/types.js" */

/** A die's face in words. @param {string | null} face */
export function faceName(face) {
  if (!face) return t("not seen");
  const [color, arrow] = face.split("-").map((part) => state.setup.faces[part]);
  return arrow ? t("{color} lab, {arrow} arrow", { color, arrow }) : color;
}

/** Whether the verdict is in doubt because of that die. @param {VerdictView | null} verdict @param {string} die */
export const isDoubted = (verdict, die) => verdict?.doubts.some((doubt) => doubt.die?.replace("arrow", "lab") === die);

/**
 * Show the dice, and under them the changes.
 * @param {TableView | null} table @param {VerdictView | null} verdict @param {((die: string) => void) | null} onDie
 */
export function showProof(table, verdict, onDie) {
  const corrected = table?.corrected_dice ?? [];
  const steps = verdict?.steps ?? [];
  showIf({ proof: table, changes: steps.some(({ amoeba }) => amoeba) });
  redraw($("dice"), [table?.faces, corrected, verdict?.doubts, !onDie, state.setup.lang, cropsVersion()], () =>
    Object.entries(table?.faces ?? {}).map(([die, face]) =>
      button(
        {
          "data-key": `die-${die}`,
          class: isDoubted(verdict, die) ? "doubt" : corrected.includes(die) && "corrected",
          title: faceName(face),
          disabled: !onDie,
          onclick: () => onDie?.(die),
        },
        realDie(die),
        art.icon(art.face(face)),
        html("span", { class: "unseen" }, faceName(face)),
      ),
    ),
  );
  redraw($("changes"), [steps, cropsVersion()], () => (table && steps.length ? changes(table, steps) : []));
}

/** The amoeba as it was rolled, each room with what it makes of it, and the card. @param {TableView} table @param {StepView[]} steps */
function changes(table, steps) {
  const cardAt = (/** @type {StepView} */ { position }) => realCard(table.ring[position - 1]);
  /** @param {string} kind @param {StepView} step @param {import("../core/dom.js").Child[]} parts */
  const item = (kind, step, ...parts) =>
    html("li", { class: kind, title: step.text }, ...parts, html("span", { class: "unseen" }, step.text));
  const amoeba = (/** @type {StepView} */ step) => art.icon(art.amoeba(step.amoeba), { "data-amoeba": step.amoeba });
  const through = (/** @type {StepView} */ step) => html("span", { class: "through" }, cardAt(step), art.sign("arrow"));
  const [first, last] = [steps[0], steps[steps.length - 1]];
  return [
    item("start", first, amoeba(first)),
    ...steps.filter(({ move }) => move === "mutate").map((step) => item("mutation", step, through(step), amoeba(step))),
    item("end", last, art.sign(last.move === "dissolved" ? "puff" : "equals"), cardAt(last)),
  ];
}
