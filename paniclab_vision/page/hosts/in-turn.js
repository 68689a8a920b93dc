/**
 * Each call waits for the one before it to end, well or not.
 * @template {unknown[]} Values @template Result @param {(...values: Values) => Promise<Result>} work
 */
export function inTurn(work) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (/** @type {Values} */ ...values) => {
    const mine = last.catch(() => {}).then(() => work(...values));
    last = mine;
    return mine;
  };
}
