// Serve one whole version from the cache. Each version has its own folder, so two never mix.

const VERSION = "VERSION_FROM_THE_BUILD";
const worker = /** @type {any} */ (self);
const root = new URL("./", location.href);
const PREFIX = `paniclab ${root.pathname} `;
/** Some hosts do not know these types, and browsers insist on them. @type {Record<string, string>} */
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };

async function store() {
  const cache = await caches.open(PREFIX + VERSION);
  const list = `${VERSION}/files.json`;
  const { sizes } = await (await fetch(list)).json();
  await Promise.all([list, ...Object.keys(sizes)].map(async (name) => (await cache.match(name)) ?? cache.add(name)));
  const page = await fetch("index.html", { cache: "reload" });
  const text = await page.text();
  if (!text.includes(VERSION)) throw new Error("The host is between two versions.");
  await cache.put("index.html", new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await worker.skipWaiting();
}

/** A page that is still open needs the version before this one. */
async function tidy() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION);
  const whole = [];
  for (const name of others) if (await caches.match("index.html", { cacheName: name })) whole.push(name);
  const previous = whole.pop();
  await Promise.all(others.filter((name) => name !== previous).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const { pathname } = new URL(request.url);
  const isPage = pathname === root.pathname || pathname === `${root.pathname}index.html`;
  const kept = await (isPage ? caches.match("index.html", { cacheName: PREFIX + VERSION }) : caches.match(request));
  const type = TYPES[pathname.split(".").pop() ?? ""];
  return kept && type ? new Response(kept.body, { headers: { "Content-Type": type } }) : (kept ?? fetch(request));
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(store()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(tidy()));
worker.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(answer(event.request)));
