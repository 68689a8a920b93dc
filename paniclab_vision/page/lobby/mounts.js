// Drawings of four ways to hold a camera over the table, with things that any home has.

import { html, svg } from "../core/dom.js";
import { t } from "../core/words.js";

const WOOD = "#c98d4b";
const RING_CARDS = 12;

/** @param {string} d @param {string} fill */
const shape = (d, fill) => svg("path", { d, fill });
/** @param {string} d @param {string} stroke */
const rod = (d, stroke, width = 4) =>
  svg("path", { d, stroke, fill: "none", "stroke-width": width, "stroke-linecap": "round" });

/** The ring on the table, seen from the side, and what the lens sees of it. @param {number} middle @param {string} lens */
function ringBelow(middle, lens) {
  const cards = Array.from({ length: RING_CARDS }, (_, index) => {
    const angle = (2 * Math.PI * index) / RING_CARDS;
    const [x, y] = [middle + 25 * Math.cos(angle) - 4, 86 + 7 * Math.sin(angle) - 2];
    return svg("rect", { x, y, width: 8, height: 4, rx: 1, fill: index % 3 ? "#a6e84a" : "#ff8fa8" });
  });
  return [shape(`M${lens}L${middle + 35} 87q-35 20-70 0z`, "#6ed6ff44"), ...cards];
}

/** @param {number} x @param {number} y @param {number} degrees */
const phone = (x, y, degrees) =>
  svg(
    "g",
    { transform: `translate(${x} ${y}) rotate(${degrees})` },
    svg("rect", { x: -24, y: -6, width: 28, height: 6, rx: 2, fill: "white" }),
    svg("circle", { r: 3, fill: "#6ed6ff" }),
  );

const shelf = () => [
  ...ringBelow(72, "56 22"),
  shape("M6 4h5v92h-5zM6 22h40v5h-40z", WOOD),
  phone(56, 22, 0),
  shape("M18 7h26v9h-26z", "#ff8fa8"),
];

const chair = () => [
  ...ringBelow(78, "50 17"),
  rod("M36 24v70M36 62h-28v32M36 40h-1", WOOD, 5),
  phone(50, 17, -38),
  rod("M31 25l10 7", "#ff8fa8", 3),
];

const lamp = () => [
  ...ringBelow(66, "66 34"),
  rod("M44 0v12", "white", 2),
  shape("M35 11h18l13 19h-44z", "#ffd21a"),
  svg("circle", { cx: 66, cy: 28, r: 7, fill: "white" }),
  svg("circle", { cx: 66, cy: 33, r: 3, fill: "#6ed6ff" }),
  rod("M29 21l42 4", "#ff8fa8", 2),
];

const broom = () => [
  ...ringBelow(60, "62 25"),
  shape("M4 22h17v72h-17zM99 22h17v72h-17z", "#8676d6"),
  rod("M4 18h96", WOOD),
  shape("M98 15l20-6v14l-20-2z", "#ffd21a"),
  phone(62, 26, 0),
  rod("M46 15v11", "#ff8fa8", 3),
];

/** @param {SVGElement[]} parts @param {string} name @param {string} how */
const figure = (parts, name, how) =>
  html(
    "figure",
    {},
    svg("svg", { viewBox: "0 0 120 100", "aria-hidden": "true" }, ...parts),
    html("figcaption", {}, html("b", {}, name), html("span", {}, how)),
  );

/** The four drawings, each with its caption. */
export const mounts = () => [
  figure(shelf(), t("A shelf"), t("Let the lens stick out, and put a book on the other end.")),
  figure(chair(), t("A chair"), t("Play on the floor, and tie the phone to the chair's back.")),
  figure(lamp(), t("A lamp"), t("Fix a webcam to the shade with a rubber band, away from the bulb.")),
  figure(broom(), t("A broom"), t("Lay it across two tall boxes, and tape the camera to it.")),
];
