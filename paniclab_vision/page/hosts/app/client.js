// The session in a worker: the page's side of it.

import { lang } from "../../core/words.js";
import { proxy, transfer, wrap } from "../../vendor/comlink.js";
import { install, root, tidy } from "./install.js";
import { ELSEWHERE, NO_NETWORK, NO_START, showFailure, showProgress, showTableLost, troubleOf } from "./status.js";

/** @import { Host } from "../host.js" */
/** @import { View } from "../../core/types.js" */
/** @import { Remote } from "../../vendor/comlink.js" */

/** A camera has few buffers, and stalls when they are all on their way. */
const MOST_FRAMES_IN_FLIGHT = 10;
/** The share of the progress bar that is for downloading. The rest is for starting. */
const DOWNLOAD_SHARE = 0.9;
const GLANCE_SIDE_PIXELS = 32;
/** A phone that lies flat can turn its picture at any moment. */
const GLANCE_EVERY_SECONDS = 0.4;
const glances = new OffscreenCanvas(GLANCE_SIDE_PIXELS, GLANCE_SIDE_PIXELS).getContext("2d", {
  willReadFrequently: true,
});
/** @type {(view: View) => void} */
let onView = () => {};
/** @type {(trouble: Error) => void} */
let onLost = () => {};
/** @type {Worker[]} */
let workers = [];
/** What is waiting for a worker fails when the table is lost. @type {Set<(trouble: Error) => void>} */
const waiting = new Set();
let isLost = false;
let framesInFlight = 0;
let hasDropped = false;
let hasPlanes = typeof VideoFrame === "function";
let glanced = { time: 0, width: 0 };

function stopWorkers() {
  for (const worker of workers) worker.terminate();
}

function loseTable() {
  isLost = true;
  stopWorkers();
  for (const fail of waiting) fail(ELSEWHERE);
  dispatchEvent(new Event("paniclab-table-lost"));
  showTableLost();
  onLost(ELSEWHERE);
}

/** Two tabs would overwrite each other's match, so the newest takes the table. */
const takeTable = () =>
  new Promise((taken) => {
    const held = navigator.locks?.request(`paniclab ${root.pathname}`, { steal: true }, () => {
      taken(true);
      return new Promise(() => {});
    });
    if (!held) taken(true);
    held?.catch((error) => (error.name === "AbortError" ? loseTable() : taken(true)));
  });
/** @type {Promise<unknown> | undefined} */
let hasTable;

/** The networks open while Python starts. @param {Record<string, Blob>} files */
async function startWorkers(files) {
  workers = ["engine.js", "networks.js", "frames.js"].map(
    (name) => new Worker(new URL(name, import.meta.url), { type: "module" }),
  );
  const failure = new Promise((_, fail) => {
    for (const worker of workers) worker.onerror = fail;
  });
  /** @type {Remote<import("./engine.js").Engine>} */
  const engine = wrap(workers[0]);
  /** @type {Remote<import("./frames.js").Frames>} */
  const frames = wrap(workers[2]);
  const [toNetworks, toFrames] = [new MessageChannel(), new MessageChannel()];
  workers[1].postMessage({ files, cores: navigator.hardwareConcurrency, port: toNetworks.port1 }, [toNetworks.port1]);
  frames.start(transfer(toFrames.port1, [toFrames.port1]));
  const ports = [toNetworks.port2, toFrames.port2];
  const told = proxy((/** @type {string} */ view) => {
    if (isLost) return;
    dispatchEvent(new Event("paniclab-loaded"));
    onView(JSON.parse(view));
  });
  const device = { lang, touchPoints: navigator.maxTouchPoints };
  await Promise.race([engine.start(transfer(ports, ports), files, device, told), failure]);
  return { engine, frames, files };
}

/** @param {boolean} recheck Whether the stored files are in doubt. */
async function start(recheck) {
  showProgress(0);
  const files = await install({ recheck, onProgress: (share) => showProgress(DOWNLOAD_SHARE * share) }).catch(
    (error) => {
      console.error(error);
      throw troubleOf(error);
    },
  );
  hasTable ??= takeTable();
  await hasTable;
  // Only a reload brings the table back.
  if (isLost) await new Promise(() => {});
  const running = await startWorkers(files).catch((error) => {
    console.error(error);
    stopWorkers();
    // Without a service worker, the workers' scripts come from the host.
    throw navigator.serviceWorker?.controller ? NO_START : NO_NETWORK;
  });
  showProgress(null);
  tidy();
  return running;
}

/** Whatever was tapped meanwhile waits through a failure, and is done once the loading works. */
async function startPatiently() {
  for (let hasFailed = false; ; hasFailed = true) {
    try {
      return await start(hasFailed);
    } catch (trouble) {
      await showFailure(/** @type {import("../../core/words.js").Trouble} */ (trouble));
    }
  }
}

const started = startPatiently();

/**
 * Do something with the workers once they run, unless the table is lost first.
 * @template Result @param {(running: Awaited<typeof started>) => Promise<Result>} work @returns {Promise<Result>}
 */
const withWorkers = (work) =>
  new Promise((done, fail) => {
    if (isLost) return fail(ELSEWHERE);
    waiting.add(fail);
    started
      .then(work)
      .then(done, fail)
      .finally(() => waiting.delete(fail));
  });

/** The picture as it is shown, in a few pixels, where a frame does not say which way is up. @param {HTMLVideoElement} video @param {number} time */
function glanceAt(video, time) {
  const isDue = Math.abs(time - glanced.time) > GLANCE_EVERY_SECONDS || glanced.width !== video.videoWidth;
  if ("rotation" in VideoFrame.prototype || !isDue || !glances) return undefined;
  glanced = { time, width: video.videoWidth };
  glances.drawImage(video, 0, 0, GLANCE_SIDE_PIXELS, GLANCE_SIDE_PIXELS);
  return {
    pixels: glances.getImageData(0, 0, GLANCE_SIDE_PIXELS, GLANCE_SIDE_PIXELS),
    isUpright: video.videoHeight > video.videoWidth,
  };
}

/** @type {Host} */
export const host = {
  request: (method, path, query, body) =>
    withWorkers(async ({ engine, files }) => {
      if (path === "demo") return new Response(files["demo.jpg"]);
      if (path === "kit.pdf") return new Response(files[`kit-${query.paper}-${query.lang}.pdf`]);
      const { status, kind, bytes } = await engine.request(method, path, query, new Blob([body ?? ""]));
      return new Response(bytes, { status, headers: { "Content-Type": kind } });
    }),

  follow(language, takeView, takeTrouble) {
    [onView, onLost] = [takeView, takeTrouble];
    withWorkers(({ engine }) => engine.follow(language)).catch(takeTrouble);
  },

  prepare: () => withWorkers(({ engine }) => engine.readyForHands()),

  // The frames then pass by the page, whose painting cannot make it lose any.
  async pull(track, camera, onSlow) {
    const { MediaStreamTrackProcessor: Processor } = /** @type {any} */ (window);
    if (!Processor || !("rotation" in VideoFrame.prototype)) return false;
    const { readable } = new Processor({ track, maxBufferSize: MOST_FRAMES_IN_FLIGHT });
    (await started).frames.pull(transfer(readable, [readable]), camera, proxy(onSlow));
    return true;
  },

  async sendFrame(video, camera, time) {
    if (framesInFlight >= MOST_FRAMES_IN_FLIGHT || isLost) {
      hasDropped = true;
      return null;
    }
    framesInFlight++;
    const afterDrops = hasDropped;
    hasDropped = false;
    try {
      const glance = hasPlanes ? glanceAt(video, time) : undefined;
      const frame = hasPlanes ? new VideoFrame(video) : await createImageBitmap(video);
      const isTaken = await (await started).frames.take(transfer(frame, [frame]), { camera, time, afterDrops }, glance);
      hasPlanes &&= isTaken;
    } catch {
      hasDropped = true;
    } finally {
      framesInFlight--;
    }
    return null;
  },
};
