// One frame of a race, with each name on its own hand.

import { svg } from "../core/dom.js";
import { get, getFile } from "../hosts/host.js";

/** @import { Finish, HandView } from "../core/types.js" */

/** The width of the close view, in card sides. */
const ZOOM = 5.5;

/** The first frame in which a hand that landed then is down. @param {number[]} times @param {number} time */
export const frameAt = (times, time) => Math.min(times.filter((each) => each < time - 0.001).length, times.length - 1);

/** @param {Finish} finish @param {number[] | null} middle */
function boxAround({ size, side }, middle) {
  if (!middle) return [0, 0, ...size];
  const corner = [0, 1].map((axis) =>
    Math.max(Math.min(middle[axis] - (ZOOM * side) / 2, size[axis] - ZOOM * side), 0),
  );
  return [...corner, ZOOM * side, ZOOM * side];
}

/** The name lies a little up the arm. @param {HandView} hand @param {number} index @param {Finish} finish @param {number[]} box */
function label({ name, center: [x, y], hour }, index, { side, size }, [left, top, width, height]) {
  const text = height / 13;
  const angle = ((hour ?? 1 + 4 * index) * Math.PI) / 6;
  // A player sits beyond the picture's edge, so their arm points there.
  const seat = [size[0] / 2 + size[1] * Math.sin(angle), size[1] / 2 - size[1] * Math.cos(angle)];
  const reach = (1.5 * side) / Math.hypot(seat[0] - x, seat[1] - y);
  const half = Math.min(0.3 * text * name.length, width / 2);
  const u = Math.min(Math.max(x + (seat[0] - x) * reach, left + half), left + width - half);
  const v = Math.min(Math.max(y + (seat[1] - y) * reach, top + text), top + height - text / 2);
  return svg(
    "g",
    {},
    svg("polyline", { points: `${x},${y} ${u},${v}` }),
    svg("circle", { cx: x, cy: y, r: side / 10 }),
    svg("text", { x: u, y: v, "font-size": text, "stroke-width": text / 4 }, name),
  );
}

/** @type {WeakMap<Element, number>} */
const requests = new WeakMap();

/**
 * @param {Element} picture @param {Finish} finish @param {number} at
 * @param {HandView[]} hands @param {number[] | null} middle Null for the whole table.
 */
export async function drawMoment(picture, finish, at, hands, middle) {
  const mine = (requests.get(picture) ?? 0) + 1;
  requests.set(picture, mine);
  const href = URL.createObjectURL(await getFile(`finish/${finish.roll}/${at}`));
  const [width, height] = finish.size;
  const image = svg("image", { href, width, height, preserveAspectRatio: "none" });
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
  if (requests.get(picture) !== mine) return;
  const box = boxAround(finish, middle);
  const isInView = (/** @type {HandView} */ { center }) =>
    center.every((at, axis) => at > box[axis] && at < box[axis] + box[axis + 2]);
  picture.setAttribute("viewBox", box.join(" "));
  picture.replaceChildren(
    // The last frame stays beneath while this one is decoded.
    ...[...picture.querySelectorAll("image")].slice(-1),
    image,
    svg("polygon", { points: finish.answer?.join(" ") }),
    ...hands.filter(isInView).map((hand, index) => label(hand, index, finish, box)),
  );
}

/**
 * A small picture of the moment in which some of a race's hands landed. It fills itself in.
 * @param {string} roll @param {(hand: HandView) => boolean} isMeant @param {string} [name] In place of theirs.
 */
export function momentOf(roll, isMeant, name) {
  const picture = svg("svg", { class: "moment", "aria-hidden": "true" });
  get(`finish/${roll}`)
    .then((/** @type {Finish} */ finish) => {
      const { hands, times, answer } = finish;
      const meant = hands.filter(isMeant);
      const marked = (meant.length ? meant : hands).map((hand) => ({ ...hand, name: name ?? hand.name }));
      const at = marked.length ? frameAt(times, marked[0].seconds + 0.1) : times.length - 1;
      return drawMoment(picture, finish, at, marked, marked[0]?.center ?? answer?.[0] ?? null);
    })
    .catch(() => picture.remove());
  return picture;
}
