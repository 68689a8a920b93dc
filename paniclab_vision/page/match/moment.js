// One frame of a race, with each name on its own hand.

import { html, shortened, svg } from "../core/dom.js";
import { get, getFile } from "../hosts/host.js";

/** @import { Finish, HandView } from "../core/types.js" */

/** The width of the close view. It holds a card, and the wrists that reach for it. */
const CLOSE_VIEW_CARDS = 3.8;
/** The canvas is wider and higher than the view, so that it fills an element of another shape. */
const CANVAS_BOXES = 2;
/** Of a wide bold letter, in font sizes. */
const LETTER_WIDTH = 0.7;
/** A picture of a touch is taken a little after it, so that the hand is plainly down. */
const SETTLED_S = 0.03;

/** The first frame in which a hand that landed then is down. @param {number[]} times @param {number} time */
export const frameAt = (times, time) => Math.min(times.filter((each) => each < time - 0.001).length, times.length - 1);

/** @param {Finish} finish @param {number[] | null} middle */
function boxAround({ size, side }, middle) {
  if (!middle) return [0, 0, ...size];
  const corner = [0, 1].map((axis) =>
    Math.max(Math.min(middle[axis] - (CLOSE_VIEW_CARDS * side) / 2, size[axis] - CLOSE_VIEW_CARDS * side), 0),
  );
  return [...corner, CLOSE_VIEW_CARDS * side, CLOSE_VIEW_CARDS * side];
}

/**
 * The names lie along the top and the bottom in turn, so that none covers a hand or another name.
 * @param {HandView} hand @param {number} index @param {Finish} finish @param {number[]} box
 */
function label({ name, player, center: [x, y], hour }, index, { side }, [left, top, width, height]) {
  const text = shortened(name);
  const size = Math.min(height / 10, width / (LETTER_WIDTH * (text.length + 1)));
  const inset = size * (1.45 + 1.3 * Math.floor(index / 2));
  const v = index % 2 ? top + height - inset + size / 2 : top + inset;
  // It leans to the side that the arm comes from.
  const lean = 1.2 * side * Math.sin(((hour ?? 0) * Math.PI) / 6);
  const half = (LETTER_WIDTH * size * (text.length + 1)) / 2;
  const u = Math.min(Math.max(x + lean, left + half), left + width - half);
  return svg(
    "g",
    { class: player ? `hand player-${player}` : "hand" },
    svg("polyline", { points: `${x},${y} ${u},${v - size / 3}` }),
    svg("circle", { cx: x, cy: y, r: side / 10 }),
    svg("text", { x: u, y: v, "font-size": size, "stroke-width": size / 2.5 }, text),
  );
}

/** A wrong card is ringed, so that the hand on it stays in sight. @param {HandView} hand @param {number} side */
const wrongRing = ({ center: [cx, cy] }, side) => svg("circle", { class: "wrong", cx, cy, r: 0.75 * side });

/**
 * Put a frame on a canvas, with the box in its middle. As images, the browser would keep every frame of every replay.
 * @param {HTMLCanvasElement} canvas @param {ImageBitmap} frame @param {Finish} finish @param {number[]} box
 */
function paintFrame(canvas, frame, { size }, [left, top, width, height]) {
  const scale = frame.width / size[0];
  const [across, down] = [width, height].map((side) => Math.round(CANVAS_BOXES * side * scale));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  canvas.style.scale = String(CANVAS_BOXES);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.clearRect(0, 0, across, down);
  pen.drawImage(frame, across / 2 - (left + width / 2) * scale, down / 2 - (top + height / 2) * scale);
}

/** @type {WeakMap<Element, number>} */
const requests = new WeakMap();

/**
 * Fill an element with one frame and its marks.
 * @param {Element} picture @param {Finish} finish @param {number} at
 * @param {HandView[]} hands @param {number[] | null} middle Null for the whole table.
 */
export async function drawMoment(picture, finish, at, hands, middle) {
  const mine = (requests.get(picture) ?? 0) + 1;
  requests.set(picture, mine);
  const frame = await createImageBitmap(await getFile(`finish/${finish.roll}/${at}`));
  if (requests.get(picture) !== mine) return frame.close();
  const box = boxAround(finish, middle);
  const canvas = picture.querySelector("canvas") ?? html("canvas");
  paintFrame(canvas, frame, finish, box);
  frame.close();
  const isInView = (/** @type {HandView} */ { center }) =>
    center.every((at, axis) => at > box[axis] && at < box[axis] + box[axis + 2]);
  const marks = svg(
    "svg",
    { viewBox: box.join(" ") },
    svg("polygon", { points: finish.answer?.join(" ") }),
    ...hands.filter((hand) => !hand.right).map((hand) => wrongRing(hand, finish.side)),
    ...hands.filter(isInView).map((hand, index) => label(hand, index, finish, box)),
  );
  picture.replaceChildren(canvas, marks);
}

/**
 * A small picture of the moment in which some of a race's hands landed. It fills itself in.
 * @param {string} roll @param {(hand: HandView, index: number, all: HandView[]) => boolean} isMeant @param {string} [name] In place of theirs.
 */
export function momentOf(roll, isMeant, name) {
  const picture = html("span", { class: "moment", "aria-hidden": "true" });
  get(`finish/${roll}`)
    .then((/** @type {Finish} */ finish) => {
      const { hands, times, answer } = finish;
      const meant = hands.filter(isMeant);
      const marked = meant.length ? meant.map((hand) => ({ ...hand, name: name ?? hand.name })) : hands;
      const at = marked.length ? frameAt(times, marked[0].seconds + SETTLED_S) : times.length - 1;
      return drawMoment(picture, finish, at, marked, marked[0]?.center ?? answer?.[0] ?? null);
    })
    .catch(() => picture.remove());
  return picture;
}
