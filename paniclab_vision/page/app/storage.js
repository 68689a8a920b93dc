// The stored files, in the browser's database. A failure is remembered, never thrown.

const STORE = "files";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export async function openStorage() {
  /** @type {IDBDatabase | undefined} */
  let database;
  /** @type {{name: string, data: Uint8Array<ArrayBuffer>}[]} */
  let files = [];
  try {
    const opening = indexedDB.open(`paniclab ${new URL("../../", import.meta.url).pathname}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "name" });
    database = await done(opening);
    files = await done(database.transaction(STORE).objectStore(STORE).getAll());
  } catch {
    // What could not be read must not be written over.
    database = undefined;
  }
  /** Each is tried again with the next write. @type {Map<string, Uint8Array>} */
  const unstored = new Map();
  let hasFailed = !database;
  let last = Promise.resolve();

  async function flush() {
    const batch = [...unstored];
    if (!batch.length || !database) return;
    try {
      const writing = database.transaction(STORE, "readwrite", { durability: "strict" });
      for (const [name, data] of batch) writing.objectStore(STORE).put({ name, data });
      await new Promise((resolve, reject) => Object.assign(writing, { oncomplete: resolve, onabort: reject }));
      for (const [name, data] of batch) if (unstored.get(name) === data) unstored.delete(name);
      hasFailed = false;
    } catch {
      hasFailed = true;
    }
  }

  return {
    files,
    /** @param {string} name @param {Uint8Array} data */
    write(name, data) {
      unstored.set(name, data);
      last = last.then(flush);
    },
    /** Take back a write that is not worth a warning. @param {string} name */
    forget: (name) => unstored.delete(name),
    /** Whether all that was written is stored. */
    isStored: () => last.then(() => !hasFailed || Boolean(database && !unstored.size)),
  };
}
