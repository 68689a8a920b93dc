// The stored files, in the browser's database. A failure is remembered and tried again, never thrown.

import { createStore, entries, keys, setMany, values } from "../../vendor/idb-keyval.js";

const { pathname } = new URL("../../../", import.meta.url);
const connect = () => createStore(`paniclab-files ${pathname}`, "files");

/** The database of format 2 holds `{name, data}` records. Those under `table/` are a journal of requests. */
async function migrated() {
  /** @type {{name: string, data: Uint8Array}[]} */
  const records = await values(createStore(`paniclab ${pathname}`, "files"));
  return records
    .filter(({ name }) => !name.startsWith("table/"))
    .map(({ name, data }) => /** @type {[string, Uint8Array]} */ ([name, data]));
}

export async function openStorage() {
  let store = connect();
  /** @type {Map<string, Uint8Array>} */
  let files = new Map();
  /** @type {Set<string>} */
  let unstored = new Set();
  let isReadable = true;
  try {
    files = new Map(await entries(store));
    if (!files.size) {
      files = new Map(await migrated());
      unstored = new Set(files.keys());
    }
  } catch {
    // What could not be read must not be written over.
    isReadable = false;
  }
  let last = Promise.resolve();

  let hasFailed = !isReadable;

  async function flush() {
    if (!unstored.size || !isReadable) return;
    try {
      // A browser closes the connection when it likes, and may have cleared the database with it.
      const names = await keys(store).catch(() => {
        store = connect();
        return keys(store);
      });
      const known = new Set(names);
      const batch = [...files].filter(([name]) => unstored.has(name) || !known.has(name));
      await setMany(batch, store);
      for (const [name, data] of batch) if (files.get(name) === data) unstored.delete(name);
      hasFailed = false;
    } catch {
      hasFailed = true;
    }
  }

  return {
    files: [...files],
    /** @param {string} name @param {Uint8Array} data */
    write(name, data) {
      files.set(name, data);
      unstored.add(name);
      last = last.then(flush);
    },
    /** Whether all that was written is stored. */
    isStored() {
      last = last.then(flush);
      return last.then(() => !hasFailed);
    },
  };
}
