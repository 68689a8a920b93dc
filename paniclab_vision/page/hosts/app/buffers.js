// Large buffers that are needed only once. A worker seldom collects, and would hold them all evening.

/**
 * Read a file into memory for one use, and free that memory at once afterwards.
 * @template Result @param {Blob | Response} file @param {(bytes: ArrayBuffer) => Result} use
 */
export async function withBytes(file, use) {
  const bytes = await file.arrayBuffer();
  try {
    return await use(bytes);
  } finally {
    bytes.transfer?.(0);
  }
}
