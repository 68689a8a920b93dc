// The engine's pixel operations, on BGR bytes in its own memory. Tests hold them to OpenCV's results.

/** @typedef {Uint8Array} Bytes */

/** Places are whole numbers of 65,536ths of a pixel, and shares of 256ths. */
const ONE = 65536;

/** @param {Bytes} from @param {Bytes} to @param {number} width @param {number} height */
export function halved(from, to, width, height) {
  const row = 3 * width;
  for (let y = 0, out = 0; y < height >> 1; y++) {
    for (let at = 2 * y * row, end = at + 6 * (width >> 1); at < end; at += 6, out += 3) {
      to[out] = (from[at] + from[at + 3] + from[at + row] + from[at + row + 3] + 2) >> 2;
      to[out + 1] = (from[at + 1] + from[at + 4] + from[at + row + 1] + from[at + row + 4] + 2) >> 2;
      to[out + 2] = (from[at + 2] + from[at + 5] + from[at + row + 2] + from[at + row + 5] + 2) >> 2;
    }
  }
}

/** @param {Bytes} from @param {Bytes} to @param {number} _width @param {number} _height @param {number} gain */
export function amplified(from, to, _width, _height, gain) {
  const table = Uint8ClampedArray.from({ length: 256 }, (_, value) => value * gain);
  for (let at = 0; at < to.length; at++) to[at] = table[from[at]];
}

/**
 * One picture of `across` by `down` for each six of `warps`, which map it into `from`.
 * Outside it is black, or else the edge goes on.
 * @param {Bytes} from @param {Bytes} to @param {number} width @param {number} height
 * @param {number} across @param {number} down @param {boolean} isBlackOutside @param {number[]} warps
 */
export function warped(from, to, width, height, across, down, isBlackOutside, ...warps) {
  const row = 3 * width;
  // A place far outside must not overflow.
  const whole = (/** @type {number} */ value, most = 16000) =>
    Math.round(Math.max(Math.min(value, most), -most) * ONE) | 0;
  for (let first = 0, out = 0; first < warps.length; first += 6) {
    const [a, b, c, d, e, f] = warps.slice(first, first + 6);
    const [right, lower] = [whole(a, 16000 / across), whole(d, 16000 / across)];
    for (let line = 0; line < down; line++) {
      let u = (whole(b * line + c) + 128) | 0;
      let v = (whole(e * line + f) + 128) | 0;
      for (let column = 0; column < across; column++, u = (u + right) | 0, v = (v + lower) | 0, out += 3) {
        const x = u >> 16;
        const y = v >> 16;
        let east = (u >> 8) & 255;
        let south = (v >> 8) & 255;
        let west = 256 - east;
        let north = 256 - south;
        let at = y * row + 3 * x;
        let beside = 3;
        let below = row;
        if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) {
          at = Math.max(Math.min(y, height - 1), 0) * row + 3 * Math.max(Math.min(x, width - 1), 0);
          if (x < 0 || x >= width - 1) beside = 0;
          if (y < 0 || y >= height - 1) below = 0;
          if (isBlackOutside) {
            if (x < 0 || x >= width) west = 0;
            if (x < -1 || x >= width - 1) east = 0;
            if (y < 0 || y >= height) north = 0;
            if (y < -1 || y >= height - 1) south = 0;
          }
        }
        const under = at + below;
        to[out] =
          (north * (west * from[at] + east * from[at + beside]) +
            south * (west * from[under] + east * from[under + beside]) +
            32768) >>
          16;
        to[out + 1] =
          (north * (west * from[at + 1] + east * from[at + beside + 1]) +
            south * (west * from[under + 1] + east * from[under + beside + 1]) +
            32768) >>
          16;
        to[out + 2] =
          (north * (west * from[at + 2] + east * from[at + beside + 2]) +
            south * (west * from[under + 2] + east * from[under + beside + 2]) +
            32768) >>
          16;
      }
    }
  }
}
