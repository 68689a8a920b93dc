// Dialogs, passing messages, and taps that must not count twice.

import { $ } from "./dom.js";

/** Two taps this near in time and place are one double tap. */
const DOUBLE_TAP_MS = 450;
const SAME_SPOT_PX = 20;
/** Long enough to read two lines aloud. */
const TOAST_MS = 7000;
/** The topmost last. @type {HTMLDialogElement[]} */
let stack = [];
let isGoingBack = false;
let toastTimer = 0;

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ ($(id));
export const isDialogOpen = () => stack.some((box) => box.open);

/** Open a dialog above any others. @param {string} id */
export function open(id) {
  const box = dialog(id);
  if (!box.open) box.showModal();
  stack = [...stack.filter((one) => one !== box), box];
  settle();
}

/** While a dialog is open the history has an entry for it, so that Back closes it and stays in the app. */
function settle() {
  stack = stack.filter((box) => box.open);
  // Only what is inside the topmost dialog lies above it.
  (stack.at(-1) ?? document.body).append($("toast"));
  if (isGoingBack || Boolean(stack.length) === Boolean(history.state?.dialog)) return;
  isGoingBack = !stack.length;
  if (isGoingBack) history.back();
  else history.pushState({ dialog: true }, "");
}

addEventListener("popstate", () => {
  if (!isGoingBack) stack.at(-1)?.close();
  isGoingBack = false;
  settle();
});

for (const box of document.querySelectorAll("dialog")) {
  let beganOutside = false;
  box.addEventListener("pointerdown", ({ target }) => {
    beganOutside = target === box;
  });
  box.addEventListener("click", ({ target }) => {
    if ((target === box && beganOutside) || (target instanceof Element && target.closest(".close"))) box.close();
  });
  box.addEventListener("close", settle);
}

/** @type {{time: number, x: number, y: number, control?: Element}} */
let last = { time: 0, x: 0, y: 0 };

// The second half of a double tap must not land on whatever the first has put under the finger.
addEventListener(
  "click",
  (event) => {
    const { timeStamp: time, clientX: x, clientY: y, detail, target } = event;
    if (!detail || !(target instanceof Element)) return;
    const control = target.closest("label") ?? target.closest("button") ?? target;
    const isSecond = time - last.time < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX;
    if (isSecond && control !== last.control) {
      event.stopPropagation();
      event.preventDefault();
    } else last = { time, x, y, control };
  },
  { capture: true },
);

/** Show a passing message. @param {{message: string}} said */
export function toast({ message }) {
  Object.assign($("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    $("toast").hidden = true;
  }, TOAST_MS);
}

/**
 * A handler whose failure is told to the players.
 * @template {unknown[]} Values @param {(...values: Values) => unknown} action
 */
export const telling =
  (action) =>
  async (/** @type {Values} */ ...values) => {
    try {
      await action(...values);
    } catch (error) {
      toast(/** @type {Error} */ (error));
    }
  };

/** @type {Map<string, number>} */
const lastTaps = new Map();

/** Do it, unless the same thing is under way or was done a moment ago. @param {string} key @param {() => unknown} action */
export async function once(key, action) {
  if (performance.now() < (lastTaps.get(key) ?? 0)) return;
  const began = performance.now();
  lastTaps.set(key, Number.POSITIVE_INFINITY);
  try {
    await action();
    lastTaps.set(key, began + DOUBLE_TAP_MS);
  } catch (error) {
    // Nothing was done, so the next tap is no second one.
    lastTaps.delete(key);
    toast(/** @type {Error} */ (error));
  }
}
