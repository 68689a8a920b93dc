// Calling a function in another worker.

/** @typedef {{postMessage: (message: any, transfer: any) => void, addEventListener: (type: "message", listener: (event: any) => void) => void, start?: () => void}} Line */

/** @param {Line} line */
export function caller(line) {
  /** @type {Map<number, {done: (result: any) => void, fail: (error: Error) => void}>} */
  const waiting = new Map();
  let count = 0;
  line.addEventListener("message", ({ data: { answers, result, error } }) => {
    if (error) waiting.get(answers)?.fail(new Error(error));
    else waiting.get(answers)?.done(result);
    waiting.delete(answers);
  });
  line.start?.();
  /** @type {(name: string, values: unknown[], transfer?: unknown[]) => Promise<any>} */
  return (name, values, transfer = []) =>
    new Promise((done, fail) => {
      waiting.set(++count, { done, fail });
      line.postMessage({ id: count, name, values }, transfer);
    });
}

/** @param {Line} line @param {Record<string, (...values: any[]) => unknown>} functions */
export function serve(line, functions) {
  line.addEventListener("message", async ({ data: { id, name, values } }) => {
    if (!name) return;
    try {
      line.postMessage({ answers: id, result: await functions[name](...values) }, []);
    } catch (error) {
      line.postMessage({ answers: id, error: String(error) }, []);
    }
  });
  line.start?.();
}

/** Each call waits for the one before it to end, well or not. @param {(...values: any[]) => Promise<unknown>} work */
export function inTurn(work) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (/** @type {unknown[]} */ ...values) => {
    last = last.catch(() => {}).then(() => work(...values));
    return last;
  };
}

/** The line to the engine, which the page hands to the other two workers. @returns {Promise<MessagePort>} */
export const lineToEngine = () =>
  new Promise((take) => addEventListener("message", ({ data }) => data.port && take(data.port)));
