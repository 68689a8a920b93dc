// Crop the picture to the ring, and keep the marks on it.

import { $ } from "../core/dom.js";

/** @import { Point, TableView } from "../core/types.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Round the ring, in card sides. A live picture leaves room for arms and seats. */
const LIVE_MARGIN_CARDS = 0.9;
const PHOTO_MARGIN_CARDS = 0.3;
/** @type {Box | undefined} */
let crop;

/** @param {Point} one @param {Point} other */
export const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

/** @param {TableView} table @param {number} margin In card sides. @returns {Box} */
function around(table, margin) {
  const points = [
    ...table.ring.flatMap(({ corners }) => corners),
    ...Object.values(table.dice_at).map(({ center }) => center),
  ];
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const room = margin * table.card_side;
  return {
    left: Math.min(...xs) - room,
    top: Math.min(...ys) - room,
    right: Math.max(...xs) + room,
    bottom: Math.max(...ys) + room,
  };
}

/**
 * Fit the ring into the stage, and return how many of the picture's pixels make one of the screen's.
 * @param {TableView | null} table @param {boolean} isLive
 */
export function frame(table, isLive) {
  const pictures = [$("picture"), $("video")];
  if (!table) {
    crop = undefined;
    for (const { style } of pictures)
      Object.assign(style, { left: 0, top: 0, width: "100%", height: "100%", objectFit: "contain" });
    return 1;
  }
  const wanted = around(table, isLive ? LIVE_MARGIN_CARDS : PHOTO_MARGIN_CARDS);
  const last = crop;
  const sides = /** @type {(keyof Box)[]} */ (Object.keys(wanted));
  // A live picture must not jump at every look.
  crop =
    isLive && last && sides.every((side) => Math.abs(last[side] - wanted[side]) < 0.5 * table.card_side)
      ? last
      : wanted;
  const { clientWidth: width, clientHeight: height } = $("stage");
  const pixel = Math.max((crop.right - crop.left) / (width || 1), (crop.bottom - crop.top) / (height || 1));
  const [left, top] = [(crop.left + crop.right - width * pixel) / 2, (crop.top + crop.bottom - height * pixel) / 2];
  $("marks").setAttribute("viewBox", `${left} ${top} ${width * pixel} ${height * pixel}`);
  const [x, y, across, down] = [-left, -top, ...table.size].map((length) => `${length / pixel}px`);
  for (const { style } of pictures)
    Object.assign(style, { left: x, top: y, width: across, height: down, objectFit: "fill" });
  return pixel;
}
