// The networks, in a worker of their own, so that taps are answered while they run.

import { expose } from "../../vendor/comlink.js";
import { inTurn } from "./in-turn.js";

const MOST_THREADS = 4;
/** In pages of 64 KB. The runtime would reserve 4 GB, which iOS 16 and 17 can refuse. */
const MOST_MEMORY = 8192;
/** The networks that a live table needs, each with an input to warm it up. */
const LIVE_INPUTS = {
  detector: [1, 288, 480, 3],
  tiles: [25, 64, 64, 3],
  arms: [1, 80, 128, 9],
  hands: [2, 48, 64, 9],
  touches: [2, 64, 64, 12],
  landings: [1, 20, 34],
};
/** Its reader is fetched late, so it is opened with the camera. */
const DICE_INPUT = [4, 64, 64, 3];
/** Chromium optimises only what has run for a while. */
const WARM_UPS = 8;
const here = (/** @type {string} */ name) => new URL(`../../${name}`, import.meta.url).href;
const blank = (/** @type {number[]} */ dims) => new Uint8Array(dims.reduce((size, side) => size * side));

WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct: (Memory, [wanted]) =>
    new Memory({ ...wanted, maximum: Math.min(wanted.maximum ?? MOST_MEMORY, MOST_MEMORY) }),
});

let cores = 1;
const runtime = import(here("onnxruntime/ort.wasm.bundle.min.mjs"));
/** @type {Record<string, any>} */
const sessions = {};

/** @param {string} name */
async function sessionOf(name) {
  const { InferenceSession } = await runtime;
  // A failure is not kept: the network may be back for the next try.
  sessions[name] ??= await InferenceSession.create(here(`models/${name}.onnx`), { enableMemPattern: false });
  return sessions[name];
}

const networks = {
  async ready() {
    const { env } = await runtime;
    // The service worker earns the isolation that threads need, from the second visit on. One core is the page's.
    env.wasm.numThreads = crossOriginIsolated ? Math.max(Math.min(cores - 1, MOST_THREADS), 1) : 1;
    env.logLevel = "error";
    for (const name of ["detector", "tiles", "pieces"]) await sessionOf(name);
  },

  /** A race must not wait for these, nor for the browser to compile what they use. */
  async warmUp() {
    for (let pass = 0; pass < WARM_UPS; pass++)
      for (const [name, dims] of Object.entries(LIVE_INPUTS)) await networks.run(name, blank(dims), dims);
  },

  async readyForDice() {
    await networks.run("dice", blank(DICE_INPUT), DICE_INPUT);
  },

  // A session runs one input at a time.
  run: inTurn(async (/** @type {string} */ name, /** @type {Uint8Array} */ bytes, /** @type {number[]} */ dims) => {
    // One that is fetched late may not have come before the network went.
    const session = await sessionOf(name).catch(console.error);
    if (!session) return false;
    const { output } = await session.run({ bgr: new (await runtime).Tensor("uint8", bytes, dims) });
    return { data: output.data, dims: output.dims };
  }),
};

/** @typedef {typeof networks} Networks */
addEventListener("message", ({ data }) => {
  cores = data.cores;
  expose(networks, data.port);
});
