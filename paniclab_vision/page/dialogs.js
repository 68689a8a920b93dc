// Dialogs, passing messages, and taps that must not count twice.

import { $ } from "./dom.js";

export const DOUBLE_TAP = 500;
/** @type {{message: string} | undefined} */
let toasted;
let toastTimer = 0;

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ ($(id));
export const isDialogOpen = () => Boolean(document.querySelector("dialog[open]"));

/** @param {string} id */
export function open(id) {
  const box = dialog(id);
  box.classList.add("opening");
  setTimeout(() => box.classList.remove("opening"), DOUBLE_TAP);
  if (!box.open) box.showModal();
}

for (const box of document.querySelectorAll("dialog")) {
  let beganOutside = false;
  box.addEventListener("pointerdown", ({ target }) => {
    beganOutside = target === box && !box.classList.contains("opening");
  });
  box.addEventListener("click", ({ target }) => {
    if ((target === box && beganOutside) || (target instanceof Element && target.closest(".close"))) box.close();
  });
  box.addEventListener("close", placeToast);
}

/** Only what is inside the topmost dialog lies above it. */
function placeToast() {
  const boxes = [...document.querySelectorAll("dialog[open]")];
  (boxes.find((box) => box.contains(document.activeElement)) ?? boxes.pop() ?? document.body).append($("toast"));
}

/** With no argument, say the last one again in the page's language. @param {{message: string}} [said] */
export function toast(said) {
  toasted = said ?? toasted;
  $("toast").textContent = toasted?.message ?? "";
  if (!said) return;
  placeToast();
  $("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    $("toast").hidden = true;
  }, 7000);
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
    lastTaps.set(key, began + DOUBLE_TAP);
  } catch (error) {
    // Nothing was done, so the next tap is no second one.
    lastTaps.delete(key);
    toast(/** @type {Error} */ (error));
  }
}
