// The frames that wait for the engine. They queue while the networks run, and are dropped before they pile up.

/** @import { Raster } from "./images.js" */
/**
 * @typedef {object} Engine
 * @property {(camera: number) => boolean} hasTable
 * @property {(time: number, jpeg: Uint8Array) => void} film
 * @property {(time: number, raster: Raster | null, hasDropped: boolean, onLevel?: (index: number) => void) => Promise<void>} see
 */

const MOST_BYTES = 150e6;
// In milliseconds.
const SILENCE = 2000;
const TOLD_FOR = 3000;

/** @param {MessagePort} frames @param {Engine} engine */
export function watch(frames, engine) {
  /** @type {{raster: Raster, camera: number, time: number}[]} */
  const waiting = [];
  let last = { camera: 0, time: 0, arrived: 0 };
  let droppedAt = -TOLD_FOR;
  let isBusy = false;

  async function work() {
    if (isBusy) return;
    isBusy = true;
    try {
      for (let frame = waiting.shift(); frame; frame = waiting.shift()) {
        if (!engine.hasTable(frame.camera)) continue;
        /** @type {number[]} */
        const asked = [];
        await engine.see(frame.time, frame.raster, performance.now() - droppedAt < TOLD_FOR, (index) =>
          asked.push(index),
        );
        if (asked.length === 1 && !frame.raster.levels[asked[0]]) frames.postMessage(asked[0]);
      }
    } finally {
      isBusy = false;
    }
  }

  frames.onmessage = ({ data }) => {
    const { raster, jpeg, camera, time, afterDrops } = data;
    if (jpeg && engine.hasTable(camera)) engine.film(time, jpeg);
    if (!raster || (camera === last.camera && time <= last.time)) return;
    last = { camera, time, arrived: performance.now() };
    waiting.push(data);
    const isFull = waiting.length * raster.rgba.length > MOST_BYTES;
    if (isFull) waiting.shift();
    if (isFull || afterDrops) droppedAt = performance.now();
    work();
  };
  setInterval(() => {
    if (!isBusy && performance.now() - last.arrived > SILENCE && engine.hasTable(last.camera))
      engine.see(last.time, null, false);
  }, SILENCE / 2);
}
