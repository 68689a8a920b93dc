// The networks, in a worker of their own, so that taps are answered while they run.

import { inTurn, lineToEngine, serve } from "./calls.js";

const here = (/** @type {string} */ name) => new URL(name, import.meta.url).href;
const line = lineToEngine();

async function load() {
  const ort = await import(here("../onnxruntime/ort.wasm.bundle.min.mjs"));
  // More threads would need special headers from the host.
  ort.env.wasm.numThreads = 1;
  ort.env.logLevel = "error";
  /** @type {Record<string, any>} */
  const sessions = {};
  for (const name of ["finder", "tiles", "pieces", "arms", "hands"]) {
    sessions[name] = await ort.InferenceSession.create(here(`../models/${name}.onnx`), { enableMemPattern: false });
  }
  return { ort, sessions };
}

const loaded = load();

/** @param {string} name @param {Uint8Array} bytes @param {number[]} dims */
async function run(name, bytes, dims) {
  const { ort, sessions } = await loaded;
  const { output } = await sessions[name].run({ bgr: new ort.Tensor("uint8", bytes, dims) });
  return { data: output.data, dims: output.dims };
}

// A session runs one input at a time.
serve(await line, { ready: () => loaded.then(() => true), run: inTurn(run) });
