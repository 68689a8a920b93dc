// The marks on the picture: what can be tapped, what is in doubt, the start and the answer.

import * as art from "../core/art.js";
import { $, redraw, svg } from "../core/dom.js";
import { paint, state } from "../core/state.js";
import { number, t } from "../core/words.js";
import { isDoubted } from "./proof.js";
import { distance, frame } from "./stage.js";

/** @import { Child } from "../core/dom.js" */
/** @import { CardView, Point, TableView, VerdictView } from "../core/types.js" */
/**
 * @typedef {object} Options
 * @property {(position: number) => void} onCard
 * @property {(die: string) => void} [onDie]
 * @property {(cardId: string) => void} [onGone]
 * @property {boolean} [isDrawn] Whether there is no picture, so that the cards and dice are drawn.
 * @property {boolean} [isNumbered] Whether a sentence on the screen may name any card by its number.
 */
/** @typedef {Options & {table: TableView, verdict: VerdictView | null, pixel: number}} Scene */

const HALF_A_FINGERTIP_PX = 23;
const SMALLEST_TEXT_PX = 12;
/** On a smaller card, a drawing of what was read could not be made out. */
const SMALLEST_LABELLED_CARD_PX = 40;
/** The gold rim lies outside the card, so that it hides none of it. */
const RIM_SCALE = 1.16;
/** @type {{center: Point, reach: number, tap: () => void}[]} */
let targets = [];

/** @param {Point[]} corners @returns {Point} */
const middleOf = (corners) =>
  /** @type {Point} */ ([0, 1].map((axis) => corners.reduce((sum, at) => sum + at[axis], 0) / corners.length));

/** @param {Point[]} corners @param {number} scale */
function enlarged(corners, scale) {
  const [x, y] = middleOf(corners);
  return corners.map(([u, v]) => [x + (u - x) * scale, y + (v - y) * scale]);
}

/**
 * Something that a tap or a key can choose.
 * @param {{key: string, label: string, classes: unknown[], center: Point, reach: number, tap: () => void}} about
 * @param {Child[]} parts
 */
function target({ key, label, classes, ...spot }, ...parts) {
  targets.push(spot);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    spot.tap();
  };
  const names = ["target", ...classes.filter(Boolean)].join(" ");
  return svg(
    "g",
    { class: names, "data-key": key, role: "button", tabindex: 0, "aria-label": label, onkeydown },
    ...parts,
  );
}

/** A card's own drawing, laid on its corners. @param {CardView} entry */
function drawnCard({ card, corners: [[x, y], [x1, y1], , [x3, y3]] }) {
  const matrix = [(x1 - x) / 100, (y1 - y) / 100, (x3 - x) / 100, (y3 - y) / 100, x, y];
  return svg("g", { class: "art", transform: `matrix(${matrix})` }, ...art.card(card));
}

/** @param {CardView} entry @param {Scene} scene */
function numberBadge({ position, label_at: [x, y] }, { table, pixel, onCard }) {
  const size = Math.max(table.card_side * 0.26, SMALLEST_TEXT_PX * pixel);
  // On a tilted photo a number can lie nearer to another card than to its own.
  targets.push({ center: [x, y], reach: 1.3 * size, tap: () => onCard(position) });
  return [
    svg("circle", { class: "badge", cx: x, cy: y, r: size * 0.8 }),
    svg("text", { x, y, "font-size": size }, number(position)),
  ];
}

/** A small drawing of what a card was read as, on its corner. @param {CardView} entry @param {number} cardSide */
function readingLabel({ card, reversed, corners: [[x, y]] }, cardSide) {
  const side = 0.46 * cardSide;
  const box = { x: x - side / 2, y: y - side / 2, width: side, height: side };
  return art.icon(art.card(card && card + (reversed ? ":reversed" : "")), box);
}

/** @param {CardView} entry @param {Scene} scene */
function cardMark(entry, scene) {
  const { table, verdict, pixel, isDrawn } = scene;
  const { position, card, corners, center, corrected } = entry;
  const isAnswer = verdict?.answer?.position === position;
  const isStart = verdict?.start?.position === position || (entry.card_id && entry.card_id === table.chosen_start);
  const isInDoubt = verdict?.doubts.some((doubt) => doubt.position === position);
  const isLeaving = verdict?.remove?.includes(position);
  const isLarge = table.card_side / pixel > SMALLEST_LABELLED_CARD_PX;
  const name = state.setup.cards[table.deck][card ?? ""] ?? t("not seen");
  return target(
    {
      key: `card-${position}`,
      label: corrected
        ? t("Card {position}: {name}, corrected", { position, name })
        : t("Card {position}: {name}", { position, name }),
      classes: [isInDoubt && "doubt", isStart && "start", isAnswer && "answer", corrected && "corrected"],
      center,
      reach: Math.max(0.95 * table.card_side, HALF_A_FINGERTIP_PX * pixel),
      tap: () => scene.onCard(position),
    },
    isDrawn && drawnCard(entry),
    svg("polygon", { class: "outline", points: (isAnswer ? enlarged(corners, RIM_SCALE) : corners).join(" ") }),
    isLeaving && svg("path", { class: "cross", d: `M${corners[0]}L${corners[2]}M${corners[1]}L${corners[3]}` }),
    ...(scene.isNumbered || isInDoubt || isLeaving ? numberBadge(entry, scene) : []),
    !isDrawn &&
      (corrected || (isLarge && verdict?.causes.includes("ring-differs"))) &&
      readingLabel(entry, table.card_side),
  );
}

/** @param {string} die @param {Scene} scene */
function dieMark(die, { table, verdict, pixel, onDie }) {
  const { center, size } = table.dice_at[die];
  const [cx, cy] = center;
  if (!onDie) {
    const box = { x: cx - size / 2, y: cy - size / 2, width: size, height: size };
    return svg(
      "g",
      {},
      svg("rect", { ...box, rx: size / 6, fill: "white" }),
      art.icon(art.face(table.faces[die]), box),
    );
  }
  const reach = Math.max(size * 1.1, HALF_A_FINGERTIP_PX * pixel);
  const classes = [isDoubted(verdict, die) && "doubt", table.corrected_dice.includes(die) && "corrected"];
  return target(
    { key: `spot-${die}`, label: t("What does this die show?"), classes, center, reach, tap: () => onDie(die) },
    svg("circle", { class: "reach", cx, cy, r: reach }),
    svg("circle", { class: "outline", cx, cy, r: size * 1.1 }),
  );
}

/** @param {import("../core/types.js").TakenOut} gone @param {Scene} scene */
const takenOutMark = ({ card_id: cardId, corners }, { table, onGone }) =>
  target(
    {
      key: `gone-${cardId}`,
      label: t("A card was taken out here"),
      classes: ["corrected", "gone"],
      center: middleOf(corners),
      reach: table.card_side,
      tap: () => onGone?.(cardId),
    },
    svg("polygon", { class: "outline", points: corners.join(" ") }),
  );

/** The rest of the picture is dimmed, so that the answer shines. @param {Scene} scene */
function shade({ table, verdict }) {
  if (!verdict?.answer) return null;
  const hole = enlarged(table.ring[verdict.answer.position - 1].corners, RIM_SCALE);
  return svg("path", { class: "shade", d: `M0 0H${table.size[0]}V${table.size[1]}H0zM${hole.join("L")}z` });
}

/** @param {Scene} scene */
function startFlag({ table, verdict }) {
  const stop = verdict?.route?.stops[0];
  const transform = `translate(${stop}) scale(${0.8 * table.card_side})`;
  return stop && svg("path", { class: "flag", d: "M-.05 0v-1l.8.3-.7.3v.4z", transform });
}

/** Draw the marks, with empty layers for the routes. @param {TableView | null} table @param {VerdictView | null} verdict @param {Options} options */
export function drawMarks(table, verdict, options) {
  const pixel = frame(table, !options.isDrawn && !state.view?.photo);
  redraw($("marks"), [table, verdict, pixel, options.isNumbered], () => {
    targets = [];
    if (!table) return [];
    const scene = { ...options, table, verdict, pixel };
    // Lines grow with the cards.
    $("marks").style.setProperty("--card", `${table.card_side / pixel}px`);
    return [
      shade(scene),
      ...Object.keys(table.dice_at).map((die) => dieMark(die, scene)),
      ...table.ring.map((entry) => cardMark(entry, scene)),
      ...table.taken_out.map((gone) => takenOutMark(gone, scene)),
      svg("g", { id: "trails" }),
      startFlag(scene),
      svg("g", { id: "astray" }),
      svg("g", { id: "runner", class: "runner" }),
    ];
  });
}

// A tap goes to the nearest thing within reach, and a miss does nothing.
$("marks").onclick = ({ clientX, clientY, currentTarget }) => {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
    /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM()?.inverse(),
  );
  const near = targets.filter(({ center, reach }) => distance(center, [x, y]) <= reach);
  near.sort((one, other) => distance(one.center, [x, y]) - distance(other.center, [x, y]))[0]?.tap();
};
new ResizeObserver(() => requestAnimationFrame(paint)).observe($("stage"));
