// Fetch the app once, with progress, so that it then works offline.

const root = new URL("../../", import.meta.url);
const list = new URL("../files.json", import.meta.url);

/** @param {(share: number) => void} onProgress */
export async function install(onProgress) {
  /** @type {{version: string, sizes: Record<string, number>}} */
  const { version, sizes } = await (await fetch(list)).json();
  // A private window may have no cache; the app then works while it is online.
  const cache = await globalThis.caches?.open(`paniclab ${root.pathname} ${version}`).catch(() => undefined);
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let loaded = 0;
  await Promise.all(
    Object.entries(sizes).map(async ([name, size]) => {
      const url = new URL(name, root);
      if (await cache?.match(url)) {
        loaded += size;
        return;
      }
      const response = await fetch(url);
      if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
      const kept = cache?.put(url, response.clone()).catch(() => {});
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
