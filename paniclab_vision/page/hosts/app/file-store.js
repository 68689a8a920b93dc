// The app's own files in the browser's cache, for the page and the service worker alike.
//
// A file is kept under its hash, so an update fetches only what changed. A build's list of files is kept
// last, so a build whose list is there is whole.

import { release, withBytes } from "./buffers.js";

/** @typedef {Record<string, {hash: string, size: number}>} Listing By path in the build's folder. */

/** Browsers fetch six at a time, and each download is in memory while it is checked. */
const DOWNLOADS_AT_ONCE = 4;
/** @param {string} name @param {string} path */
const fault = (name, path) => Object.assign(new Error(`${path}: ${name}`), { name });

/** A page without https cannot hash, and has no cache either. @param {Blob} file @param {string} hash */
async function hasHash(file, hash) {
  if (!crypto.subtle) return true;
  const digest = new Uint8Array(await withBytes(file, (bytes) => crypto.subtle.digest("SHA-256", bytes)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0"))
    .join("")
    .startsWith(hash);
}

export class FileStore {
  /** @param {URL} root The folder that holds the builds. */
  constructor(root) {
    this.root = root;
    /** @type {Promise<Cache> | undefined} */
    this.opened = undefined;
  }

  cache() {
    this.opened ??= caches.open(`paniclab-files ${this.root.pathname}`);
    return this.opened;
  }

  /** Undefined too where the browser refuses its cache. @param {string} key */
  async stored(key) {
    try {
      return await (await this.cache()).match(new URL(key, this.root));
    } catch {
      return undefined;
    }
  }

  /** @param {string} key @param {Blob} file */
  async store(key, file) {
    await (await this.cache()).put(new URL(key, this.root), new Response(file));
  }

  /** @param {string} build @returns {Promise<Listing | undefined>} */
  async storedListing(build) {
    return (await this.stored(`${build}/files.json`))?.json();
  }

  /**
   * It fails with an error named "Gone" if the host has replaced the build.
   * @param {string} path @param {(bytes: number) => void} onBytes
   */
  async download(path, onBytes = () => {}) {
    // The browser's own cache would hand a damaged copy back again.
    const response = await fetch(new URL(path, this.root), { cache: "no-store" });
    if (!response.ok || !response.body) throw fault(response.status === 404 ? "Gone" : "Refused", path);
    const reader = response.body.getReader();
    const chunks = [];
    for (let { value } = await reader.read(); value; { value } = await reader.read()) {
      chunks.push(value);
      onBytes(value.length);
    }
    const file = new Blob(chunks, { type: response.headers.get("Content-Type") ?? "" });
    release(...new Set(chunks.map(({ buffer }) => buffer)));
    return file;
  }

  /**
   * Get every file of a build, from the cache or else from the host, and store them all.
   *
   * It fails if one cannot be had, with an error named "Damaged" if one has the wrong hash. If they only
   * cannot be stored, `refusal` says why.
   * @param {string} build
   * @param {{recheck?: boolean, onProgress?: (share: number) => void, known?: Record<string, Blob>}} options
   *   With `recheck`, stored files are hashed too. The `known` ones were checked but not stored.
   */
  async gather(build, { recheck = false, onProgress = () => {}, known = {} }) {
    // The cache may have been refused or deleted since the last try.
    this.opened = undefined;
    const storedListing = await this.storedListing(build);
    /** @type {Listing} */
    const listing = storedListing ?? JSON.parse(await (await this.download(`${build}/files.json`)).text());
    const queue = Object.entries(listing).sort(([, one], [, other]) => other.size - one.size);
    const total = queue.reduce((sum, [, { size }]) => sum + size, 0);
    /** @type {{files: Record<string, Blob>, refusal?: Error}} */
    const result = { files: {} };
    let loaded = 0;
    const count = (/** @type {number} */ bytes) => {
      loaded += bytes;
      onProgress(loaded / total);
    };
    const noteRefusal = (/** @type {Error} */ error) => {
      result.refusal = error;
    };

    /** @param {string} name @param {string} hash */
    const gatherOne = async (name, hash) => {
      const kept = await (await this.stored(hash))?.blob().catch(() => undefined);
      if (kept && (!recheck || (await hasHash(kept, hash).catch(() => false)))) {
        count(kept.size);
        return kept;
      }
      if (kept) await (await this.cache()).delete(new URL(hash, this.root));
      const file = known[name] ?? (await this.download(`${build}/${name}`, count));
      if (!(await hasHash(file, hash))) throw fault("Damaged", name);
      await this.store(hash, file).catch(noteRefusal);
      // The stored copy lies on the disk, and this one in memory.
      return (await this.stored(hash))?.blob() ?? file;
    };
    const work = async () => {
      for (let next = queue.shift(); next; next = queue.shift())
        result.files[next[0]] = await gatherOne(next[0], next[1].hash);
    };
    await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work)).finally(() => queue.splice(0));
    if (!storedListing && !result.refusal)
      await this.store(`${build}/files.json`, new Blob([JSON.stringify(listing)])).catch(noteRefusal);
    return result;
  }

  /** Delete all that none of these builds uses. @param {string[]} builds */
  async keepOnly(builds) {
    const used = new Set();
    for (const build of builds) {
      const listing = await this.storedListing(build);
      // It is still being stored.
      if (!listing) return;
      used.add(`${build}/files.json`);
      for (const { hash } of Object.values(listing)) used.add(hash);
    }
    const cache = await this.cache();
    for (const request of await cache.keys())
      if (!used.has(request.url.slice(this.root.href.length))) await cache.delete(request);
    // Format 2's app had a cache for each build.
    for (const name of await caches.keys())
      if (name.startsWith(`paniclab ${this.root.pathname} `)) await caches.delete(name);
  }
}
