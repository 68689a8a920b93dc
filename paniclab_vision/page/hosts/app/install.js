// Gets the whole app before it starts, and stores it so that it also starts with no network.

import { FileStore } from "./file-store.js";
import { showNotStored } from "./status.js";

export const root = new URL("../../../", import.meta.url);
const build = new URL("../../", import.meta.url).href.slice(root.href.length, -1);
const store = new FileStore(root);

/** Resolves once a service worker will answer the next visit. */
async function register() {
  const workers = navigator.serviceWorker;
  // The browser itself looks for an update at every visit.
  if (workers.controller) return;
  const { installing, waiting, active } = await workers.register(new URL("service-worker.js", root));
  const coming = installing ?? waiting;
  if (active || !coming) return;
  await new Promise((done, fail) => {
    workers.oncontrollerchange = done;
    coming.onstatechange = () => coming.state === "redundant" && fail(new Error("The service worker failed."));
  });
}

/**
 * Resolves to the build's files, by path. If they cannot be stored the app says so, and runs all the same.
 * @param {Parameters<FileStore["gather"]>[1]} options
 */
export async function install(options) {
  const { files, refusal } = await store.gather(build, options);
  /** @type {Error | undefined} */
  const failure = refusal ?? (await register().catch((error) => error));
  showNotStored(failure, () => install({ known: files }));
  return files;
}

/** Let the service worker delete older builds. Call it only while this tab has the table. */
export function tidy() {
  navigator.serviceWorker?.controller?.postMessage({ running: build });
}
