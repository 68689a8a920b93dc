// The session in a worker: the page's side of it.

import { $, tabMemory } from "../dom.js";
import { lang, Trouble } from "../language.js";
import { caller } from "./calls.js";
import { install } from "./install.js";

/** @import { Host, View } from "../types.js" */

const MOST_IN_FLIGHT = 8;
const here = (/** @type {string} */ name) => new URL(name, import.meta.url);
/** @type {(view: View) => void} */
let onView = () => {};
/** @type {(trouble: Error) => void} */
let onLost = () => {};
/** @type {Trouble | undefined} */
let lost;
let inFlight = 0;
let hasDropped = false;

/** Two tabs would overwrite each other's match, so the newest takes the table. @param {() => void} giveUp */
const takeTable = (giveUp) =>
  new Promise((taken) => {
    const held = navigator.locks?.request(`paniclab ${here("../..").pathname}`, { steal: true }, () => {
      taken(true);
      return new Promise(() => {});
    });
    if (!held) taken(true);
    held?.catch((error) => (error.name === "AbortError" ? giveUp() : taken(true)));
  });

async function start() {
  const bar = /** @type {HTMLProgressElement} */ ($("loading"));
  Object.assign(bar, { hidden: false, value: 0 });
  await install((share) => {
    bar.value = 0.9 * share;
  });
  const [engine, networks, frames] = ["engine.js", "networks.js", "frames.js"].map(
    (name) => new Worker(here(name), { type: "module" }),
  );
  await takeTable(() => {
    for (const worker of [engine, networks, frames]) worker.terminate();
    lost = new Trouble("otherTab");
    onLost(lost);
  });
  const [toNetworks, toFrames] = [networks, frames].map((worker) => {
    const { port1, port2 } = new MessageChannel();
    worker.postMessage({ port: port1 }, [port1]);
    return port2;
  });
  const call = caller(engine);
  engine.addEventListener("message", ({ data }) => data.view && onView(JSON.parse(data.view)));
  const failure = new Promise((_, fail) => {
    for (const worker of [engine, networks]) worker.onerror = fail;
  });
  const wasOpen = Boolean(tabMemory.get("open"));
  await Promise.race([call("start", [toNetworks, toFrames, lang, wasOpen], [toNetworks, toFrames]), failure]);
  tabMemory.set("open", "yes");
  bar.hidden = true;
  navigator.storage?.persist?.().catch(() => {});
  return { call, film: caller(frames) };
}

const started = start().catch((error) => {
  console.error(error);
  throw new Trouble("loadFailed");
});

/** @type {Host} */
export const host = {
  stream: null,

  async request(method, path, query, body) {
    if (path === "demo") return fetch(here("../demo.jpg"));
    if (path === "kit.pdf") return fetch(here(`../kit-${query.paper}-${query.lang}.pdf`));
    const { call } = await started;
    if (lost) throw lost;
    const { status, kind, bytes } = await call("request", [method, path, query, new Blob([body ?? ""])]);
    return new Response(bytes, { status, headers: { "Content-Type": kind } });
  },

  async follow(language, takeView, takeTrouble) {
    [onView, onLost] = [takeView, takeTrouble];
    await (await started).call("follow", [language]);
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
      const frame = typeof VideoFrame === "function" ? new VideoFrame(video) : await createImageBitmap(video);
      await (await started).film("take", [frame, camera, time, afterDrops], [frame]);
    } catch {
      hasDropped = true;
    } finally {
      inFlight--;
    }
    return null;
  },
};
