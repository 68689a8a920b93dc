// The networks, in a worker of their own, so that taps are answered while they run.

import { expose } from "../../vendor/comlink.js";
import { inTurn } from "../in-turn.js";
import { withBytes } from "./buffers.js";

const MOST_THREADS = 4;
/** In pages of 64 KB. The runtime would reserve 4 GB, which iOS 16 and 17 can refuse. */
const MOST_MEMORY_PAGES = 8192;
/** Chromium optimises only what has run for a while. */
const WARM_UP_PASSES = 8;
/** What a warm-up gives a network where its input can have any size: a few crops, or a small picture. */
const WARM_UP_BATCH = 2;
const WARM_UP_SIDE = 128;
/** A photo that was chosen while the app loaded comes within this time, and so does a correction of one. */
const QUIET_MS = 1500;
/** A first verdict waits for these, so they are opened while Python starts. Any other opens when it is first run. */
const FOR_PHOTOS = /detector|tiles|pieces/;

WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct: (Memory, [wanted]) =>
    new Memory({ ...wanted, maximum: Math.min(wanted.maximum ?? MOST_MEMORY_PAGES, MOST_MEMORY_PAGES) }),
});

/** @type {any} */
let runtime;
/** Each `models/NAME.onnx` of the build, by its name. @type {Record<string, Blob>} */
const models = {};
/** @type {Record<string, any>} */
const sessions = {};
/** @type {Promise<void>} */
let opened;
/** @type {Promise<void> | undefined} */
let warm;
let photosUnderWay = 0;
let neededAt = 0;
let isHurried = false;

// The runtime does one thing at a time.
const withSession = inTurn(async (/** @type {string} */ name, /** @type {(session: any) => any} */ use) => {
  const create = (/** @type {ArrayBuffer} */ bytes) =>
    runtime.InferenceSession.create(bytes, { enableMemPattern: false });
  sessions[name] ??= await withBytes(models[name], create);
  return use(sessions[name]);
});

/** @param {any} session @param {Uint8Array} bytes @param {number[]} dims */
async function infer(session, bytes, dims) {
  const outputs = await session.run({ [session.inputNames[0]]: new runtime.Tensor("uint8", bytes, dims) });
  const { data, dims: shape } = outputs[session.outputNames[0]];
  return { data, dims: shape };
}

/** @param {Record<string, Blob>} files @param {number} cores */
async function open(files, cores) {
  runtime = await import(new URL("../../onnxruntime/ort.wasm.bundle.min.mjs", import.meta.url).href);
  const { env } = runtime;
  // The service worker earns the isolation that threads need, from the second visit on. One core is the page's.
  env.wasm.numThreads = crossOriginIsolated ? Math.max(Math.min(cores - 1, MOST_THREADS), 1) : 1;
  const binary = new Blob([files["onnxruntime/ort-wasm-simd-threaded.wasm"]], { type: "application/wasm" });
  // The runtime would fetch it again, unchecked.
  self.fetch = async () => new Response(binary);
  env.logLevel = "error";
  for (const [path, file] of Object.entries(files)) {
    const name = /^models\/(.+)\.onnx$/.exec(path)?.[1];
    if (name) models[name] = file;
  }
  for (const name in models) if (FOR_PHOTOS.test(name)) await withSession(name, () => {});
}

/** @param {any} session */
function runOnBlank(session) {
  /** @type {(string | number)[]} */
  const shape = session.inputMetadata[0].shape;
  const dims = shape.map((side, axis) => (typeof side === "number" ? side : axis ? WARM_UP_SIDE : WARM_UP_BATCH));
  return infer(session, new Uint8Array(dims.reduce((size, side) => size * side)), dims);
}

async function warmUp() {
  for (let pass = 0; pass < WARM_UP_PASSES; pass++) {
    for (const name in models) {
      // Only a timer lets the worker hear of a photo.
      do await new Promise((done) => setTimeout(done, isHurried ? 0 : QUIET_MS / 20));
      while (photosUnderWay || (!isHurried && performance.now() - neededAt < QUIET_MS));
      await withSession(name, runOnBlank).catch(console.error);
    }
  }
}

const networks = {
  /** Resolves once a photo can be read. All are then warmed up whenever they are not needed. */
  async ready() {
    await opened;
    neededAt = performance.now();
    warm ??= warmUp();
  },

  /** A race must not wait for the browser's compiler, nor its frames share the memory with it. */
  finishWarmingUp() {
    isHurried = true;
    return warm;
  },

  /** Warming up gives way from a photo's beginning to its end. @param {1 | -1} change */
  countPhoto(change) {
    photosUnderWay += change;
    neededAt = performance.now();
  },

  /** @param {string} name @param {Uint8Array} bytes @param {number[]} dims */
  run: (name, bytes, dims) => withSession(name, (session) => infer(session, bytes, dims)),
};

/** @typedef {typeof networks} Networks */
addEventListener("message", ({ data: { files, cores, port } }) => {
  opened = open(files, cores);
  // The failure is told to whoever asks whether they are ready.
  opened.catch(() => {});
  expose(networks, port);
});
