// Fetch the app once, with progress, so that it then works offline. Files are kept by their hashes.

const build = new URL("../../", import.meta.url);
const root = new URL("../", build);

/** @param {(share: number) => void} onProgress */
export async function install(onProgress) {
  const list = await fetch(new URL("files.json", build));
  // The host has a newer build by now.
  if (list.status === 404) throw Object.assign(new Error("files.json"), { name: "Gone" });
  /** @type {Record<string, {hash: string, size: number, is_spare?: boolean}>} */
  const files = await list.json();
  const needed = Object.entries(files).filter(([, { is_spare: isSpare }]) => !isSpare);
  // A private window may have no cache; the app then works while it is online.
  const cache = await globalThis.caches?.open(`paniclab-files ${root.pathname}`).catch(() => undefined);
  const total = needed.reduce((sum, [, { size }]) => sum + size, 0);
  let loaded = 0;
  await Promise.all(
    needed.map(async ([name, { hash, size }]) => {
      const key = new URL(hash, root);
      if (await cache?.match(key)) {
        loaded += size;
        return;
      }
      const response = await fetch(new URL(name, build));
      if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
      const kept = cache?.put(key, response.clone()).catch(() => {});
      const reader = response.body.getReader();
      for (let part = await reader.read(); part.value; part = await reader.read()) {
        loaded += part.value.length;
        onProgress(loaded / total);
      }
      await kept;
    }),
  );
  onProgress(1);
  const workers = navigator.serviceWorker;
  const registration = await workers?.register(new URL("service-worker.js", root)).catch(() => undefined);
  const installing = registration?.installing;
  if (installing && !workers.controller) {
    await new Promise((done) => {
      workers.oncontrollerchange = done;
      installing.onstatechange = () => installing.state === "redundant" && done(null);
    });
  }
}
