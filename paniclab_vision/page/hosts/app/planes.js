// A camera's frame as it comes, in planes of brightness and colour: less memory and work than a canvas.

/**
 * @typedef {object} Planes
 * @property {Uint8Array} bytes
 * @property {{offset: number, stride: number, step: number}[]} layout Of Y, U and V.
 * @property {number} width
 * @property {number} height
 * @property {number} turns Clockwise quarter turns that set it upright.
 * @property {boolean} isHd
 * @property {boolean} isFullRange
 */

/** V in red, U and V in green, U in blue: by BT.709 and BT.601. */
const HD = [1.5748, 0.1873, 0.4681, 1.8556];
const SD = [1.402, 0.3441, 0.7141, 1.772];

/**
 * Null where only a canvas can tell how the frame is to be shown. Safari tells no rotation: see `turnsLike`.
 * @param {VideoFrame & {rotation?: number, flip?: boolean}} frame @param {Uint8Array} [spare]
 */
export async function planesOf(frame, spare) {
  const { format, rotation = 0, flip, visibleRect, colorSpace } = frame;
  if (flip || !visibleRect || (format !== "I420" && format !== "NV12")) return null;
  const { width, height } = visibleRect;
  if (width * height !== frame.displayWidth * frame.displayHeight) return null;
  const bytes = spare?.length === frame.allocationSize() ? spare : new Uint8Array(frame.allocationSize());
  const [y, u, v = { ...u, offset: u.offset + 1 }] = await frame.copyTo(bytes);
  const layout = [y, u, v].map((plane) => ({ ...plane, step: format === "NV12" && plane !== y ? 2 : 1 }));
  const [isHd, isFullRange] = [colorSpace.matrix === "bt709", Boolean(colorSpace.fullRange)];
  return { bytes, layout, width, height, turns: rotation / 90, isHd, isFullRange };
}

/**
 * The quarter turns after which a frame looks like a glance at the video as it is shown.
 * @param {Planes} planes @param {{pixels: ImageData, isUpright: boolean}} glance
 */
export function turnsLike(
  { bytes, layout: [{ offset, stride }], width, height },
  { pixels: { data, width: side }, isUpright },
) {
  const misfit = (/** @type {number} */ turns) => {
    let sum = 0;
    for (let at = 0; at < side * side; at++) {
      const [x, y] = [((at % side) + 0.5) / side, (Math.floor(at / side) + 0.5) / side];
      const [u, v] = [
        [x, y],
        [y, 1 - x],
        [1 - x, 1 - y],
        [1 - y, x],
      ][turns];
      sum += Math.abs(bytes[offset + Math.floor(v * height) * stride + Math.floor(u * width)] - data[4 * at + 1]);
    }
    return sum;
  };
  const turns = isUpright === height > width ? 0 : 1;
  return misfit(turns) <= misfit(turns + 2) ? turns : turns + 2;
}

/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */

/** A box of the upright picture, in pixels that are halved `index` times. @param {Planes} planes @param {number} index @param {Box} box @returns {Planes} */
export function cropped(planes, index, [left, top, right, bottom]) {
  const [across, down] = [planes.width >> index, planes.height >> index];
  const [x, y] = [
    [left, top],
    [top, down - right],
    [across - right, down - bottom],
    [across - bottom, left],
  ][planes.turns].map((at) => at << index);
  const sides = [(right - left) << index, (bottom - top) << index];
  const [width, height] = planes.turns % 2 ? sides.reverse() : sides;
  const layout = planes.layout.map((plane, number) => {
    const shift = number && 1;
    return { ...plane, offset: plane.offset + (y >> shift) * plane.stride + (x >> shift) * plane.step };
  });
  return { ...planes, layout, width, height };
}

/** One row of a plane, with each `side` by `side` pixels added up. @param {Int32Array} sums @param {Uint8Array} bytes @param {Planes["layout"][0]} plane @param {number} top @param {number} side */
function addUp(sums, bytes, { offset, stride, step }, top, side) {
  const [start, count, leap] = [offset + top * stride, sums.length, side * step];
  if (side === 1) {
    for (let to = 0, at = start; to < count; to++, at += leap) sums[to] = bytes[at];
    return;
  }
  sums.fill(0);
  for (let y = 0; y < side; y += 2) {
    for (let x = 0; x < side; x += 2) {
      for (let to = 0, at = start + y * stride + x * step; to < count; to++, at += leap)
        sums[to] += bytes[at] + bytes[at + step] + bytes[at + stride] + bytes[at + stride + step];
    }
  }
}

/**
 * Upright and halved `index` times.
 * @template {Uint8ClampedArray} Colors @param {Planes} planes @param {number} index @param {"bgr" | "rgba"} order @param {Colors} colors
 */
export function colorsOf({ bytes, layout, width, height, turns, isHd, isFullRange }, index, order, colors) {
  const [across, down, side] = [width >> index, height >> index, 1 << index];
  const [channels, red, blue] = order === "bgr" ? [3, 2, 0] : [4, 0, 2];
  const [first, right, below] = [
    [0, 1, across],
    [down - 1, down, -1],
    [across * down - 1, -1, -across],
    [(across - 1) * down, -down, 1],
  ][turns].map((pixels) => pixels * channels);
  // The colour planes are half the size already.
  const [shared, colorSide] = index ? [0, side / 2] : [1, 1];
  const ys = new Int32Array(across);
  const [us, vs] = [0, 1].map(() => new Int32Array((across + shared) >> shared));
  const [black, gain, vividness] = isFullRange ? [0, 1, 1] : [16, 255 / 219, 255 / 224];
  // In whole numbers, times 2 ** 20, which is faster.
  const [redV, greenU, greenV, blueU, perY, floor] = Int32Array.from(
    [...(isHd ? HD : SD).map((factor) => (factor * vividness) / colorSide ** 2), gain / side ** 2, gain * black - 0.5],
    (factor) => factor * 2 ** 20,
  );
  const grey = 128 * colorSide * colorSide;
  for (let row = 0; row < down; row++) {
    addUp(ys, bytes, layout[0], row * side, side);
    addUp(us, bytes, layout[1], (row * side) >> 1, colorSide);
    addUp(vs, bytes, layout[2], (row * side) >> 1, colorSide);
    for (let column = 0, to = (first + row * below) | 0; column < across; column++, to += right | 0) {
      const y = (Math.imul(ys[column], perY) - floor) | 0;
      const u = us[column >> shared] - grey;
      const v = vs[column >> shared] - grey;
      colors[to + red] = (y + Math.imul(redV, v)) >> 20;
      colors[to + 1] = (y - Math.imul(greenU, u) - Math.imul(greenV, v)) >> 20;
      colors[to + blue] = (y + Math.imul(blueU, u)) >> 20;
    }
  }
  return colors;
}
