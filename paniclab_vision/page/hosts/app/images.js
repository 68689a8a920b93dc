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

/** BGR, halved `index` times. @param {Raster} raster @param {number} index */
export function level({ width, height, source }, index) {
  if ("layout" in source) return new Uint8Array(colorsOf(source, index, "bgr").buffer);
  const [across, down, side] = [width >> index, height >> index, 1 << index];
  const pixels = new Uint32Array(source.bytes.buffer);
  const bgr = new Uint8Array(3 * across * down);
  const sums = new Uint32Array(3 * across);
  for (let y = 0; y < down; y++) {
    sums.fill((side * side) >> 1);
    for (let row = y * side; row < (y + 1) * side; row++) {
      for (let at = row * width, to = 0; to < sums.length; to += 3) {
        let redBlue = 0;
        let green = 0;
        for (const end = at + side; at < end; at++) {
          redBlue += pixels[at] & 0xff00ff;
          green += pixels[at] & 0xff00;
        }
        sums[to] += redBlue >>> 16;
        sums[to + 1] += green >>> 8;
        sums[to + 2] += redBlue & 0xffff;
      }
    }
    for (let to = 0; to < sums.length; to++) bgr[y * sums.length + to] = sums[to] >> (2 * index);
  }
  return bgr;
}

/** @param {Raster} raster @param {number} index @param {number} quality */
export function jpegOfRaster({ width, height, source }, index, quality) {
  const isPlanar = "layout" in source;
  const shift = isPlanar ? index : 0;
  const pixels = new ImageData(isPlanar ? colorsOf(source, index, "rgba") : source.bytes, width >> shift);
  const canvas = new OffscreenCanvas(width >> shift, height >> shift);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return jpegOf(canvas, quality);
}

/** As `bridge.py` wants a picture. @param {Raster} raster */
export const imageOf = (raster) => ({
  width: raster.width,
  height: raster.height,
  bytes: raster.source.bytes.length,
  level: (/** @type {number} */ index) => level(raster, index),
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
