// The Python engine under Pyodide. This file only carries things to `hosts/browser/host.py` and back.

import { expose, transfer, wrap } from "../../vendor/comlink.js";
import { withBytes } from "./buffers.js";
import { imageOf, inPlace, photoOf } from "./images.js";
import { amplified, halved, warped } from "./pixels.js";
import { openStorage } from "./storage.js";

/** @import { Raster } from "./images.js" */

/** So often the engine looks whether the camera has gone silent, or the storage works again. */
const HEARTBEAT_MS = 1000;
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

/** @param {Record<string, Blob>} files @param {number} touchPoints */
async function startPython(files, touchPoints) {
  // Pyodide avoids a fault of iOS, and knows an iPad only by this, which a worker lacks.
  Object.defineProperty(navigator, "maxTouchPoints", { value: touchPoints });
  // It would fetch its files again, unchecked.
  self.fetch = async (address) => {
    const name = String(address).slice(here("").length);
    if (name.endsWith(".pack")) return new Response(files[name].stream().pipeThrough(new DecompressionStream("gzip")));
    return new Response(files[name], { headers: name.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {} });
  };
  const { loadPyodide } = await import(here("pyodide/pyodide.mjs"));
  // The build compiled everything without docstrings, and libraries must know that.
  const pyodide = await loadPyodide({
    indexURL: here("pyodide/"),
    stdLibURL: here("standard.pack"),
    env: { PYTHONOPTIMIZE: "2" },
  });
  // A file that is written in pieces is copied for each piece, and the copies wait for the collector.
  pyodide.runPython("import shutil; shutil.COPY_BUFSIZE = 1 << 23");
  for (const name of ["libraries.pack", "engine.pack"])
    await withBytes(await fetch(here(name)), (bytes) =>
      pyodide.unpackArchive(bytes, "zip", { extractDir: "/packages" }),
    );
  pyodide.runPython("import sys; sys.path.append('/packages')");
  return pyodide;
}

/** @param {MessagePort} frames */
function watch(frames) {
  frames.onmessage = ({ data: { raster, jpeg, camera, time, afterDrops } }) => {
    if (jpeg) return host.film(camera, time, jpeg);
    const giveBack = (/** @type {boolean} */ isFree, isFilmed = false) =>
      isFree
        ? frames.postMessage({ raster, isFilmed, camera, time }, [raster.source.bytes.buffer])
        : frames.postMessage({});
    host.take(camera, time, { ...imageOf(raster), giveBack }, afterDrops);
  };
  setInterval(() => host.beat() && push(), HEARTBEAT_MS);
}

const engine = {
  /**
   * @param {MessagePort[]} ports @param {Record<string, Blob>} files
   * @param {{lang: string, touchPoints: number}} device @param {(view: string) => void} onView
   */
  async start([toNetworks, toFrames], files, device, onView) {
    networks = wrap(toNetworks);
    tell = onView;
    const pyodide = await startPython(files, device.touchPoints);
    storage = await openStorage();
    host = pyodide.pyimport("paniclab_vision.hosts.browser.host").Host({
      lang: device.lang,
      thresholds: await files["thresholds.json"].text(),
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
  },

  readyForHands: () => networks.finishWarmingUp(),

  /** @param {string} chosen */
  follow(chosen) {
    [lang, sent] = [chosen, ""];
    return push();
  },

  /** @param {string} method @param {string} path @param {Record<string, string>} query @param {Blob} body */
  async request(method, path, query, body) {
    const isPhoto = path === "judge" || path === "photos";
    if (isPhoto) networks.countPhoto(1);
    const photo = isPhoto && (await photoOf(body));
    try {
      const bytes = await body.arrayBuffer();
      const reply = await host.answer(method, path, JSON.stringify(query), new Uint8Array(bytes), photo);
      /** @type {{status: number, kind: string, bytes: Uint8Array<ArrayBuffer>}} */
      const answered = { status: reply.status, kind: reply.kind, bytes: copied(reply.body) };
      reply.destroy();
      if (method === "POST" && path !== "judge") await push();
      return answered;
    } finally {
      if (photo) photo.close();
      if (isPhoto) networks.countPhoto(-1);
    }
  },
};

/** @typedef {typeof engine} Engine */
expose(engine);
