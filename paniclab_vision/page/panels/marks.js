// The marks on the picture: what was read, what can be tapped, and the answer.

import * as art from "../core/art.js";
import { $, redraw, svg } from "../core/dom.js";
import { paint, state } from "../core/state.js";
import { number, t } from "../core/words.js";
import { isDoubted } from "./banner.js";
import { distance, frame, tileSide } from "./stage.js";

/** @import { CardView, Point, Pointer, TableView, VerdictView } from "../core/types.js" */
/** @typedef {{onCard: (position: number) => void, onDie?: (die: string) => void, onGone?: (cardId: string) => void}} Taps */
/** @typedef {{unit: number, pixel: number, inward: (position: number, steps: number) => Point}} Geometry */

const STAR = "0,-1 .32,-.44 .95,-.31 .52,.17 .59,.81 0,.55 -.59,.81 -.52,.17 -.95,-.31 -.32,-.44";
// In the screen's pixels: half a fingertip, and the smallest number that can be read.
const FINGER = 23;
const SMALLEST_TEXT = 12;
/** @type {{center: Point, reach: number, tap: () => void}[]} */
let targets = [];
/** Of the marks now drawn. @type {Geometry | undefined} */
export let geometry;

/** @param {Point[]} corners @returns {Point} */
const middleOf = (corners) =>
  /** @type {Point} */ ([0, 1].map((axis) => corners.reduce((sum, at) => sum + at[axis], 0) / corners.length));

/** @param {Point[]} corners @param {number} by */
function enlarged(corners, by) {
  const [x, y] = middleOf(corners);
  return corners.map(([u, v]) => [x + (u - x) * by, y + (v - y) * by]);
}

/** @param {TableView} table @param {number} pixel @returns {Geometry} */
function measure(table, pixel) {
  const middle = middleOf(table.ring.map(({ center }) => center));
  const unit = tileSide(table);
  return {
    unit,
    pixel,
    inward(position, steps) {
      const [x, y] = table.ring[position - 1].center;
      const share = Math.min((steps * unit) / distance([x, y], middle), 0.9);
      return [x + (middle[0] - x) * share, y + (middle[1] - y) * share];
    },
  };
}

/**
 * @param {{key: string, label: string, looks: unknown[], center: Point, reach: number, tap: () => void}} about
 * @param {import("../core/dom.js").Child[]} parts
 */
function target({ key, label, looks, ...spot }, ...parts) {
  targets.push(spot);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    spot.tap();
  };
  const look = ["target", ...looks.filter(Boolean)].join(" ");
  return svg(
    "g",
    { class: look, "data-key": key, role: "button", tabindex: 0, "aria-label": label, onkeydown },
    ...parts,
  );
}

/** A card's own drawing, laid on its corners. @param {CardView} entry */
function drawnCard({ card, corners: [[x, y], [x1, y1], , [x3, y3]] }) {
  const matrix = [(x1 - x) / 100, (y1 - y) / 100, (x3 - x) / 100, (y3 - y) / 100, x, y];
  return svg("g", { class: "art", transform: `matrix(${matrix})` }, ...art.card(card));
}

/** @param {CardView} entry @param {TableView} table @param {VerdictView | null} verdict @param {Geometry} shape @param {Taps} taps @param {boolean} isDrawn */
function cardMark(entry, table, verdict, { unit, pixel, inward }, taps, isDrawn) {
  const { position, card, corners, center, corrected } = entry;
  const isAnswer = verdict?.answer?.position === position;
  const isStart = verdict?.start?.position === position || (entry.card_id && entry.card_id === table.chosen_start);
  const text = Math.max(unit * 0.26, SMALLEST_TEXT * pixel);
  const [x, y] = inward(position, 0.56 + (0.8 * text) / unit);
  const [u, v] = inward(position, 0.85 + (1.6 * text) / unit).map((value) => value - unit * 0.23);
  const name = state.setup.cards[table.deck][card ?? ""] ?? t("not seen");
  const showsReading = !isDrawn && (corrected || (verdict?.status === "unsure" && unit / pixel > 40));
  // On a tilted photo a number can lie nearer to another card than to its own.
  targets.push({ center: [x, y], reach: 1.3 * text, tap: () => taps.onCard(position) });
  return target(
    {
      key: `card-${position}`,
      label: corrected
        ? t("Card {position}: {name}, corrected", { position, name })
        : t("Card {position}: {name}", { position, name }),
      looks: [
        verdict?.doubts.some((doubt) => doubt.position === position) && "doubt",
        isStart && "start",
        isAnswer && "answer",
        corrected && "corrected",
      ],
      center,
      reach: Math.max(0.95 * unit, FINGER * pixel),
      tap: () => taps.onCard(position),
    },
    isDrawn && drawnCard(entry),
    // The gold rim lies outside the card, so that it hides none of it.
    svg("polygon", { class: "outline", points: (isAnswer ? enlarged(corners, 1.14) : corners).join(" ") }),
    verdict?.remove?.includes(position) &&
      svg("path", { class: "cross", d: `M${corners[0]}L${corners[2]}M${corners[1]}L${corners[3]}` }),
    !isAnswer && svg("circle", { class: "badge", cx: x, cy: y, r: text * 0.8 }),
    !isAnswer && svg("text", { x, y, "font-size": text }, number(position)),
    showsReading &&
      art.icon(art.card(card && card + (entry.reversed ? ":reversed" : "")), {
        x: u,
        y: v,
        width: unit * 0.46,
        height: unit * 0.46,
      }),
  );
}

/** @param {TableView} table @param {VerdictView | null} verdict @param {Geometry} shape @param {Taps} taps */
const dieMarks = (table, verdict, { pixel }, { onDie }) =>
  Object.entries(table.dice_at).map(([die, { center, size }]) => {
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
    const reach = Math.max(size * 1.1, FINGER * pixel);
    const looks = [isDoubted(verdict, die) && "doubt", table.corrected_dice.includes(die) && "corrected"];
    return target(
      { key: `spot-${die}`, label: t("What does this die show?"), looks, center, reach, tap: () => onDie(die) },
      svg("circle", { class: "reach", cx, cy, r: reach }),
      svg("circle", { class: "outline", cx, cy, r: size * 1.1 }),
    );
  });

/** @param {Pointer} start @param {Pointer} answer @param {Geometry} shape */
function answerMarks(start, answer, { unit, pixel, inward }) {
  const size = Math.max(0.62, (20 * pixel) / unit);
  const at = (/** @type {Pointer} */ { position }, /** @type {number} */ steps) =>
    `translate(${inward(position, steps)}) scale(${unit * size})`;
  return [
    svg("path", { class: "flag", d: "M0 0v-1l.8.3-.7.3v.4z", transform: at(start, 1.6) }),
    svg(
      "g",
      { class: "star", transform: at(answer, 0.7 + size) },
      svg("polygon", { points: STAR }),
      svg("text", { "font-size": 0.66 }, number(answer.position)),
    ),
  ];
}

/** @param {TableView | null} table @param {VerdictView | null} verdict @param {Taps} taps @param {boolean} [isDrawn] With no picture under it. */
export function drawMarks(table, verdict, taps, isDrawn = false) {
  const pixel = frame(table, !isDrawn && !state.view?.photo);
  redraw($("marks"), [table, verdict, pixel], () => {
    targets = [];
    geometry = undefined;
    if (!table) return [];
    const shape = measure(table, pixel);
    geometry = shape;
    $("marks").style.setProperty("--rim", `${(0.12 * shape.unit) / pixel}px`);
    const answer = verdict?.answer && table.ring[verdict.answer.position - 1];
    return [
      answer &&
        svg("path", {
          class: "shade",
          d: `M0 0H${table.size[0]}V${table.size[1]}H0zM${enlarged(answer.corners, 1.1).join("L")}z`,
        }),
      svg("g", { id: "trails" }),
      ...dieMarks(table, verdict, shape, taps),
      ...table.ring.map((entry) => cardMark(entry, table, verdict, shape, taps, isDrawn)),
      ...table.taken_out.map(({ card_id: cardId, corners }) =>
        target(
          {
            key: `gone-${cardId}`,
            label: t("A card was taken out here"),
            looks: ["corrected", "gone"],
            center: middleOf(corners),
            reach: shape.unit,
            tap: () => taps.onGone?.(cardId),
          },
          svg("polygon", { class: "outline", points: corners.join(" ") }),
        ),
      ),
      ...(answer && verdict?.start ? answerMarks(verdict.start, answer, shape) : []),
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
