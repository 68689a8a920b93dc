// Turn the camera's frames into bytes, in a worker of its own, while the engine reads the last one.

import { inTurn, lineToEngine, serve } from "./calls.js";
import { drawn, jpegOf, level, penOf, rasterOf } from "./images.js";
import { colorsOf, planesOf } from "./planes.js";

/** @import { Raster } from "./images.js" */

const LONGEST_SIDE = 1920;
const REPLAY_SIDE = 640;
const NOISE = 16;
const [whole, small] = [new OffscreenCanvas(1, 1), new OffscreenCanvas(1, 1)];
/** The halving that the engine wants of every frame. */
let wanted = 2;
/** @type {Uint8Array[]} */
const spares = [];
/** @type {{halved: Uint8Array, jpeg?: Promise<Uint8Array>}} */
let filmed = { halved: new Uint8Array() };
const line = lineToEngine().then((port) => {
  port.onmessage = ({ data }) => {
    wanted = data.wanted ?? wanted;
    if (data.spare) spares.push(data.spare);
  };
  return port;
});

/** @param {ImageBitmap | VideoFrame} frame @returns {Promise<Raster>} */
async function unpacked(frame) {
  const isVideo = "displayWidth" in frame;
  const [width, height] = isVideo ? [frame.displayWidth, frame.displayHeight] : [frame.width, frame.height];
  const source = isVideo && Math.max(width, height) <= LONGEST_SIDE && (await planesOf(frame, spares.pop()));
  if (source) return { width, height, source, levels: {} };
  return rasterOf(drawn(whole, frame, ...within({ width, height }, LONGEST_SIDE)));
}

/** @param {{width: number, height: number}} size @param {number} side @returns {[number, number]} */
function within({ width, height }, side) {
  const scale = Math.min(side / Math.max(width, height), 1);
  return [Math.round(width * scale), Math.round(height * scale)];
}

/** Most frames show a still table, and can share one picture in the replay. @param {Uint8Array} halved */
function isAsFilmed(halved) {
  const before = filmed.halved;
  for (let at = 1; at < halved.length; at += 3) if (Math.abs(halved[at] - before[at]) > NOISE) return false;
  return halved.length === before.length;
}

/** @param {Raster} raster */
function replayOf(raster) {
  const { width, height, source } = raster;
  if ("layout" in source) {
    const index = Math.max(Math.floor(Math.log2(Math.max(width, height) / REPLAY_SIDE)), 0);
    const replay = new ImageData(colorsOf(source, index, "rgba"), width >> index);
    penOf(small, replay.width, replay.height).putImageData(replay, 0, 0);
  } else drawn(small, whole, ...within(raster, REPLAY_SIDE));
  return jpegOf(small, 0.8);
}

/** @param {ImageBitmap | VideoFrame} frame @param {number} camera @param {number} time @param {boolean} afterDrops */
async function pass(frame, camera, time, afterDrops) {
  const engine = await line;
  const raster = await unpacked(frame).finally(() => frame.close());
  const halved = level(raster, wanted);
  raster.levels[wanted] = halved;
  if (!isAsFilmed(halved)) filmed = { halved: halved.slice(), jpeg: replayOf(raster) };
  engine.postMessage({ raster, camera, time, afterDrops }, [raster.source.bytes.buffer, halved.buffer]);
  engine.postMessage({ jpeg: await filmed.jpeg, camera, time });
}

// A camera's frames must keep their order.
serve(self, { take: inTurn(pass) });
