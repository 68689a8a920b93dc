// The Python engine under Pyodide. `host.py` is its door; this file only carries things to it.

import { caller, serve } from "./calls.js";
import { imageOf, photoOf } from "./images.js";
import { openStorage } from "./storage.js";
import { watch } from "./watching.js";

/** The photo on the table and what was done to it since, so that a reload loses neither. */
const [PHOTO, JOURNAL] = ["table/photo", "table/journal"];
const REPLAYED = ["table/correct", "table/show", "table/hint"];
const here = (/** @type {string} */ name) => new URL(name, import.meta.url).href;
const text = new TextDecoder();
/** @type {any} */
let host;
/** @type {Awaited<ReturnType<typeof openStorage>>} */
let storage;
let lang = "";
let sent = "";
/** @type {Blob | undefined} */
let lastPhoto;
/** @type {[string, object][]} */
let journal = [];

/** Copy a Python buffer out, and let go of it. @param {any} proxy @returns {Uint8Array<ArrayBuffer>} */
function copied(proxy) {
  const bytes = proxy.toJs();
  proxy.destroy();
  return bytes;
}

async function push() {
  const isStored = await storage.isStored();
  const view = lang && text.decode(copied(host.view(lang, isStored)));
  if (view !== sent) postMessage({ view });
  sent = view;
}

/** @param {string} method @param {string} path @param {Record<string, string>} query @param {Blob} body */
async function answer(method, path, query, body) {
  const bytes = new Uint8Array(await body.arrayBuffer());
  const isPhoto = path === "judge" || path === "photos";
  const photo = isPhoto && (await photoOf(body));
  try {
    const reply = await (isPhoto
      ? host.answer_photo(path, JSON.stringify(query), bytes, photo)
      : host.answer(method, path, JSON.stringify(query), bytes));
    const answered = { status: reply.status, kind: reply.kind, bytes: copied(reply.body) };
    reply.destroy();
    return answered;
  } finally {
    if (photo) photo.close();
  }
}

/** @param {string} path @param {Blob} body */
async function remember(path, body) {
  if (path === "photos") lastPhoto = body;
  else if (path === "table/photo" && lastPhoto) {
    journal = [[path, { ...JSON.parse(await body.text()), again: true }]];
    storage.write(PHOTO, new Uint8Array(await lastPhoto.arrayBuffer()));
    if (!(await storage.isStored())) storage.forget(PHOTO);
  } else if (path === "table/clear" || path === "camera/on") {
    journal = [];
    storage.write(PHOTO, new Uint8Array());
  } else if (REPLAYED.includes(path) && journal.length) journal.push([path, JSON.parse(await body.text())]);
  else return;
  storage.write(JOURNAL, new TextEncoder().encode(JSON.stringify({ format: 1, journal })));
}

async function restore() {
  const [photo, kept] = [PHOTO, JOURNAL].map((wanted) => storage.files.find(({ name }) => name === wanted)?.data);
  if (!photo?.length || !kept) return;
  ({ journal } = JSON.parse(text.decode(kept)));
  lastPhoto = new Blob([photo]);
  await answer("POST", "photos", {}, lastPhoto);
  for (const [path, fields] of journal) await answer("POST", path, {}, new Blob([JSON.stringify(fields)]));
}

/** @param {string} name */
const fetched = async (name) => (await fetch(here(name))).arrayBuffer();

serve(self, {
  /** @param {MessagePort} toNetworks @param {MessagePort} toFrames @param {string} usualLang @param {boolean} isReload */
  async start(toNetworks, toFrames, usualLang, isReload) {
    const networks = caller(toNetworks);
    const { loadPyodide } = await import(here("../pyodide/pyodide.mjs"));
    const pyodide = await loadPyodide({ indexURL: here("../pyodide/") });
    for (const name of ["numpy", "engine"])
      pyodide.unpackArchive(await fetched(`../${name}.zip`), "zip", { extractDir: "/packages" });
    storage = await openStorage();
    pyodide.runPython("import sys; sys.path.append('/packages'); sys.dont_write_bytecode = True");
    host = pyodide.pyimport("paniclab_vision.browser.host").Host({
      lang: usualLang,
      thresholds: text.decode(await fetched("../thresholds.json")),
      files: storage.files.filter(({ name }) => !name.startsWith("table/")),
      store: (/** @type {string} */ name, /** @type {any} */ data) => storage.write(name, data.toJs()),
      /** @param {string} name @param {any} images @param {number[]} dims */
      run(name, images, ...dims) {
        const bytes = images.toJs();
        return networks("run", [name, bytes, dims], [bytes.buffer]);
      },
    });
    await networks("ready", []);
    if (isReload) await restore().catch(console.error);
    watch(toFrames, {
      hasTable: (camera) => host.has_table(camera),
      film: (time, jpeg) => host.film(time, jpeg),
      async see(time, raster, hasDropped, onLevel) {
        if (await host.see(time, raster ? imageOf(raster, onLevel) : false, hasDropped)) push();
      },
    });
  },

  /** @param {string} chosen */
  follow(chosen) {
    [lang, sent] = [chosen, ""];
    return push();
  },

  /** @param {string} method @param {string} path @param {Record<string, string>} query @param {Blob} body */
  async request(method, path, query, body) {
    const reply = await answer(method, path, query, body);
    if (method === "POST" && path !== "judge") {
      if (reply.status === 200) await remember(path, body);
      await push();
    }
    return reply;
  },
});
