// From what the browser decodes to the bytes that the engine takes.

import { colorsOf } from "./planes.js";

/** @import { Planes } from "./planes.js" */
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

/** BGR, halved `index` times. @param {Raster} raster @param {number} index @param {Uint8Array} bgr */
export function level({ width, height, source }, index, bgr) {
  if ("layout" in source) {
    colorsOf(source, index, "bgr", new Uint8ClampedArray(bgr.buffer, bgr.byteOffset, bgr.length));
    return;
  }
  const [across, down, side] = [width >> index, height >> index, 1 << index];
  const pixels = new Int32Array(source.bytes.buffer);
  if (index === 0) {
    for (let at = 0, to = 0; to < bgr.length; at++, to += 3) {
      const pixel = pixels[at];
      bgr[to] = pixel >> 16;
      bgr[to + 1] = pixel >> 8;
      bgr[to + 2] = pixel;
    }
    return;
  }
  const [half, shift] = [(side * side) >> 1, 2 * index];
  for (let y = 0, to = 0; y < down; y++) {
    for (let x = 0; x < across; x++, to += 3) {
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

/** @param {Raster} raster @param {number} index @param {number} quality */
export function jpegOfRaster({ width, height, source }, index, quality) {
  const isPlanar = "layout" in source;
  const shift = isPlanar ? index : 0;
  const pixels = new ImageData(
    isPlanar
      ? colorsOf(source, index, "rgba", new Uint8ClampedArray(4 * (width >> index) * (height >> index)).fill(255))
      : source.bytes,
    width >> shift,
  );
  const canvas = new OffscreenCanvas(width >> shift, height >> shift);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return jpegOf(canvas, quality);
}

/** As `bridge.py` wants a picture. @param {Raster} raster */
export const imageOf = (raster) => ({
  width: raster.width,
  height: raster.height,
  bytes: raster.source.bytes.length,
  level: (/** @type {number} */ index, /** @type {any} */ into) => inPlace([into], (bgr) => level(raster, index, bgr)),
  jpeg: () => jpegOfRaster(raster, 0, 0.93),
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
export const jpegOf = async (canvas, quality) =>
  new Uint8Array(await (await canvas.convertToBlob({ type: "image/jpeg", quality })).arrayBuffer());
