// Serve whole builds from the cache. Files are kept by their hashes, so an update fetches only what changed.

const BUILD = "VERSION_FROM_THE_BUILD";
const worker = /** @type {any} */ (self);
const root = new URL("./", location.href);
const opened = () => caches.open(`paniclab-files ${root.pathname}`);
/** Some hosts do not know these types, and browsers insist on them. @type {Record<string, string>} */
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };
/** A static host cannot send these, and threads need them. */
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** @param {string} build @returns {Promise<Record<string, {hash: string, wanted?: string}>>} */
const filesOf = async (build) => (await (await opened()).match(`${build}/files.json`))?.json() ?? {};

/** @param {string} path @param {string} hash */
async function kept(path, hash) {
  const cache = await opened();
  const found = await cache.match(hash);
  if (found) return found;
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  await cache.put(hash, response.clone());
  return response;
}

async function store() {
  const cache = await opened();
  await cache.add(`${BUILD}/files.json`);
  // On a first visit the page fetches the later ones, when it has time.
  const left = worker.registration.active ? ["if-asked"] : ["if-asked", "later"];
  const needed = Object.entries(await filesOf(BUILD)).filter(([, { wanted = "" }]) => !left.includes(wanted));
  await Promise.all(needed.map(([name, { hash }]) => kept(`${BUILD}/${name}`, hash)));
  await worker.skipWaiting();
}

/** A page that is still open needs the build before this one. */
async function tidy() {
  const cache = await opened();
  const names = (await cache.keys()).map(({ url }) => url.slice(root.href.length));
  const others = names
    .filter((name) => name.endsWith("/files.json"))
    .map((name) => name.split("/")[0])
    .filter((build) => build !== BUILD);
  const used = new Set();
  for (const build of [BUILD, ...others.slice(-1)]) {
    used.add(`${build}/files.json`);
    for (const { hash } of Object.values(await filesOf(build))) used.add(hash);
  }
  await Promise.all(names.filter((name) => !used.has(name)).map((name) => cache.delete(name)));
  for (const name of await caches.keys()) if (name.startsWith(`paniclab ${root.pathname} `)) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const path = new URL(request.url).pathname.slice(root.pathname.length);
  const [build, ...rest] = (
    ["", "index.html", "boot.js"].includes(path) ? `${BUILD}/${path || "index.html"}` : path
  ).split("/");
  const file = request.url.startsWith(root.href) && (await filesOf(build))[rest.join("/")];
  const found = file ? await kept(`${build}/${rest.join("/")}`, file.hash) : await (await opened()).match(request);
  if (!found) return fetch(request);
  const type = TYPES[path.split(".").pop() ?? ""] ?? found.headers.get("Content-Type") ?? "";
  // A stream would pass through this worker's memory, and a blob does not.
  return new Response(await found.blob(), { headers: { "Content-Type": type, ...ISOLATION } });
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(store()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(tidy()));
worker.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(answer(event.request)));
