// Turn the camera's frames into bytes, in a worker of its own, while the engine reads the last one.

import { expose } from "../../vendor/comlink.js";
import { inTurn } from "../in-turn.js";
import { release } from "./buffers.js";
import { drawn, jpegMaker, rasterOf } from "./images.js";
import { planesOf, turnsLike } from "./planes.js";

/** @import { Raster } from "./images.js" */
/** @typedef {Parameters<typeof turnsLike>[1]} Glance */

const LONGEST_SIDE_PIXELS = 1920;
const REPLAY_SIDE_PIXELS = 640;
/** A byte that changes by less is a sensor's noise. */
const NOISE_LEVELS = 24;
/** A prime, so that the bytes that are compared fall on no pattern. */
const SAMPLE_EVERY_BYTES = 97;
/** Each picture that waits for a busy encoder holds a megabyte. */
const MOST_ENCODING = 4;
/** With so many frames waiting, only every third gets a picture in the replay. */
const SLOW_FRAMES = 8;
/** With so many, the picture on the screen is slowed down too. */
const VERY_SLOW_FRAMES = 12;
/** Buffers that are kept for later frames. The rest of a burst is freed. */
const MOST_SPARES = 8;
/** The engine's pump holds fewer. Only an engine that has stopped listening lets so many wait. */
const UNHEARD_FRAMES = 150;
const [whole, jpegOf] = [new OffscreenCanvas(1, 1), jpegMaker()];
/** Frames' buffers that are free for the next ones. @type {Uint8Array[]} */
const spares = [];
/** @type {{sample: Uint8Array, jpeg?: Promise<Uint8Array>}} */
let filmed = { sample: new Uint8Array() };
/** @type {MessagePort} */
let engine;
let turns = 0;
/** Frames that the engine has yet to finish with. */
let waiting = 0;
let unfilmed = 0;
let encoding = 0;

/** Null if only the page can set this kind of frame upright. @param {ImageBitmap | VideoFrame} frame @param {Glance} [glance] @returns {Promise<Raster | null>} */
async function unpacked(frame, glance) {
  const isVideo = "displayWidth" in frame;
  const [width, height] = isVideo ? [frame.displayWidth, frame.displayHeight] : [frame.width, frame.height];
  const source = isVideo && Math.max(width, height) <= LONGEST_SIDE_PIXELS && (await planesOf(frame, spares.pop()));
  if (isVideo && !("rotation" in frame)) {
    if (!source) return null;
    turns = glance ? turnsLike(source, glance) : turns;
    const [across, down] = turns % 2 ? [source.height, source.width] : [source.width, source.height];
    return { width: across, height: down, source: { ...source, turns } };
  }
  return source
    ? { width, height, source }
    : rasterOf(drawn(whole, frame, ...within({ width, height }, LONGEST_SIDE_PIXELS)));
}

/** @param {{width: number, height: number}} size @param {number} side @returns {[number, number]} */
function within({ width, height }, side) {
  const scale = Math.min(side / Math.max(width, height), 1);
  return [Math.round(width * scale), Math.round(height * scale)];
}

/** Most frames show a still table, and can share one picture in the replay. @param {Raster} raster */
function replayOf(raster) {
  const { bytes } = raster.source;
  const sample = new Uint8Array(Math.floor(bytes.length / SAMPLE_EVERY_BYTES));
  let changes = sample.length === filmed.sample.length ? 0 : sample.length;
  for (let at = 0; at < sample.length; at++) {
    sample[at] = bytes[at * SAMPLE_EVERY_BYTES];
    if (Math.abs(sample[at] - filmed.sample[at]) > NOISE_LEVELS) changes++;
  }
  if (changes < 3) return filmed.jpeg;
  const index = Math.max(Math.floor(Math.log2(Math.max(raster.width, raster.height) / REPLAY_SIDE_PIXELS)), 0);
  encoding++;
  filmed = { sample, jpeg: jpegOf(raster, index, 0.6).finally(() => encoding--) };
  return filmed.jpeg;
}

/** @param {ImageBitmap | VideoFrame} frame @param {{camera: number, time: number, afterDrops: boolean}} about @param {Glance} [glance] */
async function pass(frame, about, glance) {
  if (waiting > UNHEARD_FRAMES) {
    frame.close();
    return true;
  }
  const raster = await unpacked(frame, glance).finally(() => frame.close());
  if (!raster) return false;
  waiting++;
  engine.postMessage({ raster, ...about }, [raster.source.bytes.buffer]);
  return true;
}

/** The engine has finished with a frame. It keeps the `raster` of one that it read the table from. @param {MessageEvent} event */
function takeBack({ data: { raster, isFilmed, ...about } }) {
  waiting = Math.max(waiting - 1, 0);
  if (!raster) return;
  // The race comes before its replay.
  if (isFilmed && encoding < MOST_ENCODING && (waiting < SLOW_FRAMES || ++unfilmed % 3 === 0))
    replayOf(raster)?.then((jpeg) => engine.postMessage({ jpeg, ...about }));
  if ("layout" in raster.source && spares.length < MOST_SPARES) spares.push(raster.source.bytes);
  else release(raster.source.bytes.buffer);
}

const frames = {
  /** @param {MessagePort} port */
  start(port) {
    engine = port;
    engine.onmessage = takeBack;
  },

  // A camera's frames must keep their order.
  take: inTurn(pass),

  /** @param {ReadableStream<VideoFrame>} stream @param {number} camera @param {() => void} onSlow */
  async pull(stream, camera, onSlow) {
    const reader = stream.getReader();
    let first;
    let isSlow = false;
    for (let { value: frame } = await reader.read(); frame; { value: frame } = await reader.read()) {
      first ??= frame.timestamp;
      await pass(frame, { camera, time: (frame.timestamp - first) / 1e6, afterDrops: false }).catch(console.error);
      if (!isSlow && waiting > VERY_SLOW_FRAMES) onSlow();
      isSlow ||= waiting > VERY_SLOW_FRAMES;
    }
  },
};

/** @typedef {typeof frames} Frames */
expose(frames);
