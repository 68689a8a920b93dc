// The session in a worker: the page's side of it.

import { $ } from "../../core/dom.js";
import { lang, Trouble } from "../../core/words.js";
import { proxy, transfer, wrap } from "../../vendor/comlink.js";
import { install } from "./install.js";

/** @import { Host } from "../host.js" */
/** @import { View } from "../../core/types.js" */

const MOST_IN_FLIGHT = 10;
/** In milliseconds: when the rest is fetched, unless the camera needs it first. */
const [REST_AFTER, AFTER_PHOTO] = [30000, 3000];
const GLANCE = 32;
const GLANCE_EVERY = 0.4;
const here = (/** @type {string} */ name) => new URL(name, import.meta.url);
const glances = new OffscreenCanvas(GLANCE, GLANCE).getContext("2d", { willReadFrequently: true });
/** @type {(view: View) => void} */
let onView = () => {};
/** @type {(trouble: Error) => void} */
let onLost = () => {};
/** @type {Trouble | undefined} */
let lost;
let inFlight = 0;
let hasDropped = false;
let hasPlanes = typeof VideoFrame === "function";
let glanced = { time: 0, width: 0 };

/** Two tabs would overwrite each other's match, so the newest takes the table. @param {() => void} giveUp */
const takeTable = (giveUp) =>
  new Promise((taken) => {
    const held = navigator.locks?.request(`paniclab ${here("../../..").pathname}`, { steal: true }, () => {
      taken(true);
      return new Promise(() => {});
    });
    if (!held) taken(true);
    held?.catch((error) => (error.name === "AbortError" ? giveUp() : taken(true)));
  });

async function start() {
  const bar = /** @type {HTMLProgressElement} */ ($("loading"));
  Object.assign(bar, { hidden: false, value: 0 });
  const installRest = await install((share) => {
    bar.value = 0.9 * share;
  });
  const workers = ["engine.js", "networks.js", "frames.js"].map((name) => new Worker(here(name), { type: "module" }));
  const failure = new Promise((_, fail) => {
    for (const worker of workers) worker.onerror = fail;
  });
  await takeTable(() => {
    for (const worker of workers) worker.terminate();
    lost = new Trouble("The referee is open in another tab. Reload to bring it here.");
    onLost(lost);
  });
  /** @type {import("../../vendor/comlink.js").Remote<import("./engine.js").Engine>} */
  const engine = wrap(workers[0]);
  /** @type {import("../../vendor/comlink.js").Remote<import("./frames.js").Frames>} */
  const frames = wrap(workers[2]);
  const [networks, film] = [new MessageChannel(), new MessageChannel()];
  workers[1].postMessage({ port: networks.port1, cores: navigator.hardwareConcurrency }, [networks.port1]);
  frames.start(transfer(film.port1, [film.port1]));
  const ports = [networks.port2, film.port2];
  const told = proxy((/** @type {string} */ view) => onView(JSON.parse(view)));
  await Promise.race([engine.start(transfer(ports, ports), lang, told), failure]).catch((error) => {
    for (const worker of workers) worker.terminate();
    throw error;
  });
  bar.hidden = true;
  setInterval(installRest, REST_AFTER);
  return { engine, frames, installRest };
}

/** Whatever was tapped meanwhile waits through a failure, and is done once the loading works. @returns {ReturnType<typeof start>} */
async function startPatiently() {
  try {
    return await start();
  } catch (error) {
    console.error(error);
    $("banner").dataset.state = "error";
    $("banner-text").textContent = new Trouble("The referee could not be loaded. Check the network.").message;
    const reload = $("retry").onclick;
    Object.assign($("retry"), {
      hidden: false,
      onclick: error instanceof Error && error.name === "Gone" ? reload : null,
    });
    await new Promise((again) => {
      $("retry").addEventListener("click", again, { once: true });
      addEventListener("online", again, { once: true });
    });
    Object.assign($("retry"), { hidden: true, onclick: reload });
    $("banner").dataset.state = "start";
    $("banner-text").textContent = new Trouble("Getting ready…").message;
    return startPatiently();
  }
}

const started = startPatiently();

/** The picture as it is shown, in a few pixels, where a frame does not say which way is up. @param {HTMLVideoElement} video @param {number} time */
function glanceAt(video, time) {
  const isDue = Math.abs(time - glanced.time) > GLANCE_EVERY || glanced.width !== video.videoWidth;
  if ("rotation" in VideoFrame.prototype || !isDue || !glances) return undefined;
  glanced = { time, width: video.videoWidth };
  glances.drawImage(video, 0, 0, GLANCE, GLANCE);
  return { pixels: glances.getImageData(0, 0, GLANCE, GLANCE), isUpright: video.videoHeight > video.videoWidth };
}

/** @type {Host} */
export const host = {
  stream: null,

  async request(method, path, query, body) {
    if (path === "demo") return fetch(here("../../demo.jpg"));
    if (path === "kit.pdf") return fetch(here(`../../kit-${query.paper}-${query.lang}.pdf`));
    const { engine, installRest } = await started;
    if (lost) throw lost;
    const { status, kind, bytes } = await engine.request(method, path, query, new Blob([body ?? ""]));
    if (path === "judge" || path === "photos") setTimeout(installRest, AFTER_PHOTO);
    return new Response(bytes, { status, headers: { "Content-Type": kind } });
  },

  async follow(language, takeView, takeTrouble) {
    [onView, onLost] = [takeView, takeTrouble];
    await (await started).engine.follow(language);
  },

  prepare: async () => (await started).engine.readyForHands(),

  // The frames then pass by the page, whose painting cannot make it lose any.
  async pull(track, camera, onSlow) {
    const { MediaStreamTrackProcessor: Processor } = /** @type {any} */ (window);
    if (!Processor || !("rotation" in VideoFrame.prototype)) return false;
    const { readable } = new Processor({ track, maxBufferSize: MOST_IN_FLIGHT });
    (await started).frames.pull(transfer(readable, [readable]), camera, proxy(onSlow));
    return true;
  },

  async sendFrame(video, camera, time) {
    if (inFlight >= MOST_IN_FLIGHT || lost) {
      hasDropped = true;
      return null;
    }
    inFlight++;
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
      inFlight--;
    }
    return null;
  },
};
