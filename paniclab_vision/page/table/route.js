// Drawing a route on the picture. The referee has worked out where it runs.

import { svg } from "../core/dom.js";

/** @import { LegView } from "../core/types.js" */

const STAR = "0,-1 .32,-.44 .95,-.31 .52,.17 .59,.81 0,.55 -.59,.81 -.52,.17 -.95,-.31 -.32,-.44";
const STAR_RADIUS_CARDS = 0.45;

/** A route's arrows. All the dark edges come first, so that none cuts across a line. @param {LegView[]} legs */
export const arrows = (legs) => [
  ...legs.map(({ line, is_duct: isDuct }) => !isDuct && svg("polyline", { class: "edge", points: line.join(" ") })),
  ...legs.map(({ line, is_duct: isDuct }) =>
    svg("polyline", { class: isDuct ? "trail duct" : "trail", points: line.join(" ") }),
  ),
  ...legs.map(({ arrowhead }) => svg("polygon", { class: "arrowhead", points: arrowhead.join(" ") })),
];

/** The end of the true route. @param {number[]} stop @param {number} cardSide */
export const star = (stop, cardSide) =>
  svg("polygon", {
    class: "goal",
    points: STAR,
    transform: `translate(${stop}) scale(${STAR_RADIUS_CARDS * cardSide})`,
  });
