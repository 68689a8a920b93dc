// The Python engine under Pyodide. `host.py` is its door; this file only carries things to it.

import { expose, transfer, wrap } from "../../vendor/comlink.js";
import { imageOf, inPlace, photoOf } from "./images.js";
import { amplified, halved, warped } from "./pixels.js";
import { openStorage } from "./storage.js";

/** @import { Raster } from "./images.js" */

/** In milliseconds. */
const HEARTBEAT = 1000;
const here = (/** @type {string} */ name) => new URL(`../../${name}`, import.meta.url).href;
const text = new TextDecoder();
const pixels = { amplified, halved, warped };
/** @type {any} */
let host;
/** @type {Awaited<ReturnType<typeof openStorage>>} */
let storage;
/** @type {(view: string) => void} */
let tell;
/** @type {import("../../vendor/comlink.js").Remote<import("./networks.js").Networks>} */
let networks;
let warm = Promise.resolve();
let lang = "";
let sent = "";

/** Copy a Python buffer out, and let go of it. @param {any} proxy @returns {Uint8Array<ArrayBuffer>} */
function copied(proxy) {
  const bytes = proxy.toJs();
  proxy.destroy();
  return bytes;
}

async function push() {
  const isStored = await storage.isStored();
  const view = lang && text.decode(copied(host.view(lang, isStored)));
  if (view !== sent) tell(view);
  sent = view;
}

/** @param {string} name */
const fetched = async (name) => (await fetch(here(name))).arrayBuffer();

/** @param {MessagePort} frames */
function watch(frames) {
  frames.onmessage = ({ data: { raster, jpeg, camera, time, afterDrops } }) => {
    if (jpeg) return host.film(camera, time, jpeg);
    const giveBack = (/** @type {boolean} */ isFree, isFilmed = false) =>
      isFree
        ? frames.postMessage({ raster, isFilmed, camera, time }, [raster.source.bytes.buffer])
        : frames.postMessage({});
    if (!host.take(camera, time, { ...imageOf(raster), giveBack }, afterDrops)) giveBack(true);
  };
  setInterval(() => host.beat() && push(), HEARTBEAT);
}

const engine = {
  /** @param {MessagePort[]} ports @param {string} usualLang @param {(view: string) => void} onView */
  async start([toNetworks, toFrames], usualLang, onView) {
    networks = wrap(toNetworks);
    const { loadPyodide } = await import(here("pyodide/pyodide.mjs"));
    const pyodide = await loadPyodide({ indexURL: here("pyodide/") });
    for (const name of ["libraries", "engine"])
      pyodide.unpackArchive(await fetched(`${name}.zip`), "zip", { extractDir: "/packages" });
    [storage, tell] = [await openStorage(), onView];
    pyodide.runPython("import sys; sys.path.append('/packages'); sys.dont_write_bytecode = True");
    host = pyodide.pyimport("paniclab_vision.hosts.browser.host").Host({
      lang: usualLang,
      thresholds: text.decode(await fetched("thresholds.json")),
      files: storage.files,
      push,
      /** @param {keyof typeof pixels} name @param {any} from @param {any} to @param {any[]} numbers */
      pixels: (name, from, to, ...numbers) =>
        inPlace([from, to], (...bytes) => /** @type {Function} */ (pixels[name])(...bytes, ...numbers)),
      store: (/** @type {string} */ name, /** @type {any} */ data) => storage.write(name, data.toJs()),
      /** @param {string} name @param {any} images @param {number[]} dims */
      run(name, images, ...dims) {
        const bytes = images.toJs();
        return networks.run(name, transfer(bytes, [bytes.buffer]), dims);
      },
    });
    await networks.ready();
    watch(toFrames);
    // Compiling takes 90 MB for a moment, which should not come on top of a camera's frames.
    warm = networks.warmUp();
  },

  readyForHands: () => warm.then(() => networks.readyForDice()),

  /** @param {string} chosen */
  follow(chosen) {
    [lang, sent] = [chosen, ""];
    return push();
  },

  /** @param {string} method @param {string} path @param {Record<string, string>} query @param {Blob} body */
  async request(method, path, query, body) {
    const isPhoto = path === "judge" || path === "photos";
    const [bytes, photo] = await Promise.all([body.arrayBuffer(), isPhoto && photoOf(body)]);
    try {
      const reply = await host.answer(method, path, JSON.stringify(query), new Uint8Array(bytes), photo);
      /** @type {{status: number, kind: string, bytes: Uint8Array<ArrayBuffer>}} */
      const answered = { status: reply.status, kind: reply.kind, bytes: copied(reply.body) };
      reply.destroy();
      if (method === "POST" && path !== "judge") await push();
      return answered;
    } finally {
      if (photo) photo.close();
    }
  },
};

/** @typedef {typeof engine} Engine */
expose(engine);
