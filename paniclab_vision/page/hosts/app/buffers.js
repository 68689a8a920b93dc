// Large buffers that are needed only once. The collector seldom runs, and would hold them all evening.

/** Free buffers at once, by posting them to nobody. Chromium would keep one that was only emptied. @param {ArrayBuffer[]} buffers */
export function release(...buffers) {
  const { port1, port2 } = new MessageChannel();
  port2.onmessage = () => port2.close();
  port1.postMessage(null, buffers);
}

/**
 * Read a file into memory for one use, and free that memory at once afterwards.
 * @template Result @param {Blob | Response} file @param {(bytes: ArrayBuffer) => Result} use
 */
export async function withBytes(file, use) {
  const bytes = await file.arrayBuffer();
  try {
    return await use(bytes);
  } finally {
    release(bytes);
  }
}
