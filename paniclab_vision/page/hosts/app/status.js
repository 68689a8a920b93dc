// What the web app says of itself: its loading, a failure, a lost table, and that it is not stored.

import { telling } from "../../core/dialogs.js";
import { $, button, html } from "../../core/dom.js";
import { state } from "../../core/state.js";
import { Trouble, t } from "../../core/words.js";

export const NO_NETWORK = new Trouble("The referee could not be loaded. Check the network.");
export const NO_START = new Trouble("The referee could not start. Close other tabs and apps, and try again.");
export const ELSEWHERE = new Trouble("The referee is open in another tab.");
const GONE = new Trouble("There is a newer version of the referee. Try again to get it.");
const DAMAGED = new Trouble("A part of the referee arrived damaged. Try again, or use another network.");
const FULL = new Trouble(
  "This device's storage is full, so the referee will need the network each time. Free some space.",
);
const NOT_STORED = new Trouble(
  "The referee could not be stored on this device, so it will need the network each time.",
);

const bar = /** @type {HTMLProgressElement} */ ($("loading"));
const takeBack = button({ id: "take-table", hidden: true, onclick: () => location.reload() });
const notStored = html("section", { id: "not-stored", class: "panel", role: "status", hidden: true });
/** What stands in the banner. @type {{state: string, trouble: Error} | null} */
let said = null;
let writeNotStored = () => {};

function repaint() {
  takeBack.textContent = t("Use it here instead");
  writeNotStored();
  if (!said) return;
  $("banner").dataset.state = said.state;
  $("banner-text").textContent = said.trouble.message;
}

/** There may be no view to paint yet. @param {Error} trouble */
function sayError(trouble) {
  // This takes back the word of a stall.
  dispatchEvent(new Event("paniclab-loaded"));
  bar.hidden = true;
  said = { state: "error", trouble };
  state.aside ??= said;
  repaint();
}

/** @param {number | null} share Null once all is loaded. */
export function showProgress(share) {
  // Other downloads go on for a while after one has failed.
  if (said) return;
  dispatchEvent(new Event("paniclab-progress"));
  Object.assign(bar, { hidden: share === null, value: share ?? 1 });
}

/** Why a download failed, for the players. @param {Error} error */
export const troubleOf = (error) => ({ Gone: GONE, Damaged: DAMAGED })[error.name] ?? NO_NETWORK;

/** Resolves when it is time to try again. @param {Trouble} trouble */
export async function showFailure(trouble) {
  sayError(trouble);
  const retry = $("retry");
  const reload = retry.onclick;
  // Only a new page finds a new build. Otherwise this one stays, with all that was tapped on it.
  Object.assign(retry, { hidden: false, onclick: trouble === GONE ? reload : null });
  await new Promise((again) => {
    retry.addEventListener("click", again, { once: true });
    addEventListener("online", again, { once: true });
  });
  Object.assign(retry, { hidden: true, onclick: reload });
  if (state.aside === said) state.aside = null;
  said = null;
  $("banner").dataset.state = "start";
  $("banner-text").textContent = t("Getting ready…");
}

export function showTableLost() {
  sayError(ELSEWHERE);
  takeBack.hidden = false;
}

/** @param {Error | undefined} failure @param {() => Promise<unknown>} storeAgain */
export function showNotStored(failure, storeAgain) {
  const close = () => {
    notStored.hidden = true;
  };
  const again = telling(() => storeAgain().catch((error) => Promise.reject(troubleOf(error))));
  notStored.hidden = !failure;
  writeNotStored = () =>
    notStored.replaceChildren(
      html("p", {}, (failure?.name === "QuotaExceededError" ? FULL : NOT_STORED).message),
      html(
        "div",
        { class: "row" },
        button({ onclick: again }, t("Store it now")),
        button({ class: "quiet", onclick: close }, t("Not now")),
      ),
    );
  if (!failure) writeNotStored = () => notStored.replaceChildren();
  repaint();
}

$("retry").after(takeBack);
$("notes").after(notStored);
new MutationObserver(repaint).observe(document.documentElement, { attributeFilter: ["lang"] });
