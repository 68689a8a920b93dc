// The frames that wait for the engine. They queue while the networks run, and are dropped before they pile up.

/** @import { Raster } from "./images.js" */
/**
 * @typedef {object} Engine
 * @property {(camera: number) => boolean} hasTable
 * @property {(time: number, jpeg: Uint8Array) => void} film
 * @property {(time: number, raster: Raster | null, hasDropped: boolean, onLevel?: (index: number) => void) => Promise<void>} see
 */

const MOST_BYTES = 80e6;
// In seconds.
const MOST_DELAY = 2;
const LONGEST_GAP = 0.25;
// In milliseconds.
const SILENCE = 2000;
const TOLD_FOR = 3000;

/** Drop the frame that leaves the shortest gap, so that no landing is lost whole. @param {{raster: Raster, time: number}[]} waiting */
function thin(waiting) {
  const gaps = waiting.slice(2).map(({ time }, index) => time - waiting[index].time);
  const shortest = Math.min(...gaps);
  return waiting.splice(shortest < LONGEST_GAP ? gaps.indexOf(shortest) + 1 : 0, 1)[0].raster;
}

/** @param {MessagePort} frames @param {Engine} engine */
export function watch(frames, engine) {
  /** @type {{raster: Raster, camera: number, time: number}[]} */
  const waiting = [];
  let last = { camera: 0, time: 0, arrived: 0 };
  let droppedAt = -TOLD_FOR;
  let isBusy = false;

  /** For the next frames: the collector would let hundreds of megabytes pile up. @param {Raster} raster */
  function giveBack({ source }) {
    if ("layout" in source) frames.postMessage({ spare: source.bytes }, [source.bytes.buffer]);
  }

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
        if (asked.length === 1 && !frame.raster.levels[asked[0]]) frames.postMessage({ wanted: asked[0] });
        // A picture that the networks looked at stays in use.
        if (asked.length === 1) giveBack(frame.raster);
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
    const isFull = waiting.length * raster.source.bytes.length > MOST_BYTES || time - waiting[0].time > MOST_DELAY;
    if (isFull) giveBack(thin(waiting));
    if (isFull || afterDrops) droppedAt = performance.now();
    work();
  };
  setInterval(() => {
    if (!isBusy && performance.now() - last.arrived > SILENCE && engine.hasTable(last.camera))
      engine.see(last.time, null, false);
  }, SILENCE / 2);
}
