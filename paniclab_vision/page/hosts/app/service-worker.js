// Serves whole builds from the cache, so that the app starts with no network.

// The build puts that file, and what it imports, in place of this line: Firefox has no modules in a service worker.
import { FileStore } from "./file-store.js";

const BUILD = "VERSION_FROM_THE_BUILD";
const worker = /** @type {any} */ (self);
const root = new URL("./", location.href);
const store = new FileStore(root);
/** Some hosts do not know these types, and browsers insist on them. @type {Record<string, string>} */
const TYPES = { js: "text/javascript", mjs: "text/javascript", page: "text/html; charset=utf-8" };
/** A static host cannot send these, and threads need them. */
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
/** @type {Record<string, import("./file-store.js").Listing | undefined>} */
const listings = {};

/** An update that is not whole fails here, and the browser keeps the worker that it has. */
async function install() {
  // On a first visit the page has just checked every file.
  const { refusal } = await store.gather(BUILD, { recheck: Boolean(worker.registration.active) });
  if (refusal) throw refusal;
  await worker.skipWaiting();
}

/** Only the tab that has the table runs, so its word tells which older build is still in use. @param {string} running */
async function tidy(running) {
  const { installing, waiting } = worker.registration;
  if (!installing && !waiting) await store.keepOnly([BUILD, running]);
}

/** @param {Request} request */
async function answer(request) {
  const path = new URL(request.url).pathname.slice(root.pathname.length);
  const isPage = path === "" || path === "index.html";
  const [build, ...rest] = isPage ? [BUILD, "index.page"] : path.split("/");
  const name = rest.join("/");
  listings[build] ??= await store.storedListing(build);
  const hash = listings[build]?.[name]?.hash;
  const found = hash && (await store.stored(hash));
  if (!found) return isPage ? fetch(request) : isolated(await fetch(request));
  const type = TYPES[name.split(".").pop() ?? ""] ?? found.headers.get("Content-Type") ?? "";
  // A stream would pass through this worker's memory, and a blob does not.
  return new Response(await found.blob(), { headers: { "Content-Type": type, ...ISOLATION } });
}

/** An isolated page can start only a worker whose script is isolated too. @param {Response} response */
function isolated(response) {
  if (!response.ok || response.redirected) return response;
  return new Response(response.body, { headers: { ...Object.fromEntries(response.headers), ...ISOLATION } });
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (/** @type {any} */ event) => event.waitUntil(tidy(event.data.running)));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  // A download that is to be checked must come from the host.
  if (event.request.url.startsWith(root.href) && (event.request.cache !== "no-store" || event.request.destination))
    event.respondWith(answer(event.request));
});
