// From what the browser decodes to the bytes that the engine takes.

import { colorsOf, cropped } from "./planes.js";

/** @import { Box, Planes } from "./planes.js" */
/** @typedef {{width: number, height: number, source: {bytes: Uint8ClampedArray<ArrayBuffer>} | Planes}} Raster */

const MOST_CANVAS_PIXELS = 4096 * 4096;

/** @param {OffscreenCanvas} canvas @param {number} width @param {number} height */
export function penOf(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true, alpha: false })
  );
}

/** @param {OffscreenCanvas} canvas @param {CanvasImageSource} source @param {number} width @param {number} height */
export function drawn(canvas, source, width, height) {
  const pen = penOf(canvas, width, height);
  pen.drawImage(source, 0, 0, width, height);
  return pen;
}

/** @param {OffscreenCanvasRenderingContext2D} pen @returns {Raster} */
export function rasterOf(pen) {
  const { width, height } = pen.canvas;
  return { width, height, source: { bytes: pen.getImageData(0, 0, width, height).data } };
}

/** Work on Python's buffers where they lie. @param {any[]} proxies @param {(...bytes: Uint8Array[]) => void} work */
export function inPlace(proxies, work) {
  const buffers = proxies.map((proxy) => proxy.getBuffer("u8"));
  try {
    work(...buffers.map(({ data }) => data));
  } finally {
    for (const buffer of buffers) buffer.release();
  }
}

/** BGR, halved `index` times. @param {Raster} raster @param {number} index @param {Uint8Array} bgr @param {Box} box */
function level({ width, source }, index, bgr, box) {
  if ("layout" in source) {
    colorsOf(cropped(source, index, box), index, "bgr", new Uint8ClampedArray(bgr.buffer, bgr.byteOffset, bgr.length));
    return;
  }
  const [[left, top, right, bottom], side] = [box, 1 << index];
  const pixels = new Int32Array(source.bytes.buffer);
  if (index === 0) {
    for (let y = top, to = 0; y < bottom; y++) {
      for (let at = y * width + left, end = at + right - left; at < end; at++, to += 3) {
        const pixel = pixels[at];
        bgr[to] = pixel >> 16;
        bgr[to + 1] = pixel >> 8;
        bgr[to + 2] = pixel;
      }
    }
    return;
  }
  const [half, shift] = [(side * side) >> 1, 2 * index];
  for (let y = top, to = 0; y < bottom; y++) {
    for (let x = left; x < right; x++, to += 3) {
      let blue = half;
      let green = half;
      let red = half;
      for (let row = 0, start = (y * width + x) * side; row < side; row++, start += width) {
        for (let at = start; at < start + side; at++) {
          const pixel = pixels[at];
          blue += (pixel >> 16) & 255;
          green += (pixel >> 8) & 255;
          red += pixel & 255;
        }
      }
      bgr[to] = blue >> shift;
      bgr[to + 1] = green >> shift;
      bgr[to + 2] = red >> shift;
    }
  }
}

/** It keeps its canvas and its pixels: the collector would let them pile up, frame after frame. */
export function jpegMaker() {
  const canvas = new OffscreenCanvas(1, 1);
  let kept = new ImageData(1, 1);
  /** @param {Raster} raster @param {number} index @param {number} quality */
  return ({ width, height, source }, index, quality) => {
    const [across, down] = [width >> index, height >> index];
    const pen = penOf(canvas, across, down);
    if ("layout" in source) {
      if (kept.width !== across || kept.height !== down) kept = pen.createImageData(across, down);
      colorsOf(source, index, "rgba", kept.data.fill(255));
      pen.putImageData(kept, 0, 0);
    } else {
      const whole = new OffscreenCanvas(width, height);
      penOf(whole, width, height).putImageData(new ImageData(source.bytes, width), 0, 0);
      pen.drawImage(whole, 0, 0, across, down);
    }
    return jpegOf(canvas, quality);
  };
}

/** As `bridge.py` wants a picture. @param {Raster} raster */
export const imageOf = (raster) => ({
  width: raster.width,
  height: raster.height,
  bytes: raster.source.bytes.length,
  /** @param {number} index @param {any} into @param {Box} box */
  level: (index, into, ...box) => inPlace([into], (bgr) => level(raster, index, bgr, box)),
  jpeg: () => jpegMaker()(raster, 0, 0.93),
});

/** As `bridge.py` wants a photo, upright; or false if it is none. @param {Blob} file */
export async function photoOf(file) {
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return false;
  const canvas = new OffscreenCanvas(1, 1);
  return {
    width: bitmap.width,
    height: bitmap.height,
    /** In strips, since a canvas on iOS has a limit. @param {number} reduction */
    reduced(reduction) {
      const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(Math.round(side / reduction), 1));
      const rows = Math.min(Math.floor(MOST_CANVAS_PIXELS / width), height);
      const pen = penOf(canvas, width, rows);
      pen.imageSmoothingQuality = reduction > 2 ? "high" : "low";
      const strip = (/** @type {number} */ top) => {
        pen.drawImage(bitmap, 0, -top, width, height);
        return pen.getImageData(0, 0, width, Math.min(rows, height - top)).data;
      };
      const bytes = rows < height ? new Uint8ClampedArray(4 * width * height) : strip(0);
      for (let top = 0; rows < height && top < height; top += rows) bytes.set(strip(top), 4 * width * top);
      return imageOf({ width, height, source: { bytes } });
    },
    close() {
      bitmap.close();
      Object.assign(canvas, { width: 1, height: 1 });
    },
  };
}

/** @param {OffscreenCanvas} canvas @param {number} quality */
const jpegOf = async (canvas, quality) =>
  new Uint8Array(await (await canvas.convertToBlob({ type: "image/jpeg", quality })).arrayBuffer());
