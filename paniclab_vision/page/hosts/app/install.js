// Fetch the app once, with progress, so that it then works offline. Files are kept by their hashes.

const build = new URL("../../", import.meta.url);
const root = new URL("../", build);

/** `fetch` tells its progress only by passing every byte through the page's memory. @param {URL} url @param {(bytes: number) => void} onProgress @returns {Promise<Blob>} */
const download = (url, onProgress) =>
  new Promise((done, fail) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
    request.onprogress = ({ loaded }) => onProgress(loaded);
    request.onloadend = () =>
      request.status === 200 ? done(request.response) : fail(new Error(`${url}: ${request.status}`));
    request.open("GET", url);
    request.send();
  });

/** @typedef {{hash: string, size: number, wanted?: "later" | "if-asked"}} Listed */

/** @param {[string, Listed][]} files @param {(share: number) => void} onProgress */
async function keep(files, onProgress) {
  // A private window may have no cache; the app then works while it is online.
  const cache = await globalThis.caches?.open(`paniclab-files ${root.pathname}`).catch(() => undefined);
  const total = files.reduce((sum, [, { size }]) => sum + size, 0);
  let loaded = 0;
  await Promise.all(
    files.map(async ([name, { hash, size }]) => {
      const key = new URL(hash, root);
      if (await cache?.match(key)) {
        loaded += size;
        return;
      }
      let counted = 0;
      const file = await download(new URL(name, build), (bytes) => {
        [loaded, counted] = [loaded + bytes - counted, bytes];
        onProgress(loaded / total);
      });
      await cache?.put(key, new Response(file)).catch(() => {});
    }),
  );
  onProgress(1);
}

/** Resolves to the function that fetches what a first verdict seldom needs. @param {(share: number) => void} onProgress */
export async function install(onProgress) {
  const list = await fetch(new URL("files.json", build));
  // The host has a newer build by now.
  if (list.status === 404) throw Object.assign(new Error("files.json"), { name: "Gone" });
  /** @type {[string, Listed][]} */
  const files = Object.entries(await list.json());
  const those = (/** @type {Listed["wanted"]} */ when) => files.filter(([, { wanted }]) => wanted === when);
  await keep(those(undefined), onProgress);
  const workers = navigator.serviceWorker;
  const registration = await workers?.register(new URL("service-worker.js", root)).catch(() => undefined);
  const installing = registration?.installing;
  if (installing && !workers.controller) {
    await new Promise((done) => {
      workers.oncontrollerchange = done;
      installing.onstatechange = () => installing.state === "redundant" && done(null);
    });
  }
  let isAsked = false;
  return async () => {
    if (isAsked) return;
    isAsked = true;
    await keep(those("later"), () => {}).catch(() => {
      isAsked = false;
    });
  };
}
