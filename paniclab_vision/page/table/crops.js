// The real cards and dice, cut from the picture. They are the evidence beside what was read.

import * as art from "../core/art.js";
import { html } from "../core/dom.js";
import { currentPicture, repaintOnPicture } from "./picture.js";

/** @import { CardView, Point, TableView, View } from "../core/types.js" */

/** Sharp at the size of the answer on a television. */
const CROP_PX = 256;
/** A phone's memory is spared a copy of a whole large photo. */
const LONGEST_SIDE_PX = 2400;
/** A little of the table shows round a card, so that it looks photographed and not drawn. */
const CARD_MARGIN = 0.06;
/** In the die's own widths. Its top face lies off its middle under a leaning camera. */
const DIE_REACH = 0.75;

const still = document.createElement("canvas");
/** The table as it lay in `still`. @type {TableView | null} */
let laid = null;
let takenFor = "";
let version = 0;

/** Changes whenever the crops do. */
export const cropsVersion = () => version;

/**
 * Keep the picture of a roll as it is now. A live one is kept from before the hands come down.
 * @param {View | null} view Null for a drawn table.
 */
export function keepStill(view) {
  const table = view?.roll || view?.photo ? view.table : null;
  const key = JSON.stringify([view?.roll, view?.photo, table?.faces]);
  if (key === takenFor) return;
  const source = table && currentPicture();
  if (laid || source) version++;
  laid = source ? table : null;
  takenFor = table && !source ? "" : key;
  if (!table) return;
  if (!source) return repaintOnPicture();
  const scale = Math.min(LONGEST_SIDE_PX / Math.max(...table.size), 1);
  [still.width, still.height] = table.size.map((length) => length * scale);
  still.getContext("2d")?.drawImage(source, 0, 0, still.width, still.height);
}

/**
 * Cut out a parallelogram, and set it upright.
 * @param {TableView} table @param {Point} center @param {number[]} across @param {number[]} down
 */
function crop(table, [x, y], across, down) {
  const canvas = html("canvas", { class: "real", width: CROP_PX, height: CROP_PX, "aria-hidden": "true" });
  const toPicture = new DOMMatrix([...across, ...down, x, y]).translate(-0.5, -0.5).scale(1 / CROP_PX);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(toPicture.inverse());
  pen.imageSmoothingQuality = "high";
  pen.drawImage(still, 0, 0, ...table.size);
  return canvas;
}

/** A card as the picture has it, or a drawing of it if there is no picture. @param {CardView} entry */
export function realCard({ card_id: cardId, card }) {
  const entry = laid?.ring.find((one) => one.card_id === cardId);
  if (!laid || !entry) return art.icon(art.card(card));
  const [topLeft, topRight, bottomRight, bottomLeft] = entry.corners;
  /** The mean of two opposite edges. @param {Point[]} ends */
  const edge = (...[from, to, otherFrom, otherTo]) =>
    [0, 1].map((axis) => (to[axis] - from[axis] + otherTo[axis] - otherFrom[axis]) * (0.5 + CARD_MARGIN));
  const across = edge(topLeft, topRight, bottomLeft, bottomRight);
  return crop(laid, entry.center, across, edge(topLeft, bottomLeft, topRight, bottomRight));
}

/** A die as the picture has it, if it does. @param {string} die */
export function realDie(die) {
  const spot = laid?.dice_at[die];
  if (!laid || !spot) return null;
  const width = 2 * DIE_REACH * spot.size;
  return crop(laid, spot.center, [width, 0], [0, width]);
}
