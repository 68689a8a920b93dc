// What this screen knows: the table's one view, and the little that is its own.

import { get, host, post } from "../hosts/host.js";
import { lang } from "./words.js";

/** @import { Setup, Taps, View } from "./types.js" */

export const state = {
  /** @type {Setup} */
  setup: { live: false, lang: "en", most_bytes: Number.POSITIVE_INFINITY, cards: {}, dice: {}, faces: {} },
  /** @type {View | null} */
  view: null,
  /** Stands in the banner until the table moves on. @type {{state: string, trouble: Error, isPhoto?: boolean} | null} */
  aside: null,
  /** Why the referee cannot be reached. @type {Error | null} */
  lost: null,
  isPractising: false,
  isFilming: false,
};

/** @type {((view: View) => void)[]} */
const painters = [];
let pushes = 0;

/** Call `painter` whenever the view or this screen's own state has changed. @param {(view: View) => void} painter */
export const onView = (painter) => painters.push(painter);

/** What is tapped while the referee loads waits for this. @type {Promise<unknown>} */
export const loaded = new Promise(onView);

/** Draw the page anew from the state. */
export function paint() {
  for (const painter of painters) if (state.view) painter(state.view);
}

/** @param {View} view */
function take(view) {
  const news = (/** @type {View | null} */ one) =>
    JSON.stringify([one?.roll, one?.state, one?.table?.faces, one?.match?.revision]);
  if (state.aside?.state === "error" && state.view && news(view) !== news(state.view)) state.aside = null;
  Object.assign(state, { view, lost: null });
  paint();
}

/** Take each new view that the host has, in the page's language. */
export async function follow() {
  (await host()).follow(
    lang,
    (view) => {
      pushes++;
      take(view);
    },
    (trouble) => {
      state.lost = trouble;
      paint();
    },
  );
}

/** Change something, and have its effect on the screen before the next tap. @param {string} path @param {object} [fields] */
export async function change(path, fields) {
  const answer = await post(path, fields);
  const before = pushes;
  const asked = lang;
  const view = await get("table");
  // A view that was pushed meanwhile may be the newer one.
  if (before === pushes && asked === lang) take(view);
  return answer;
}

/** Send one of the session's commands. @template {keyof Taps} Name @param {Name} command @param {Taps[Name]} fields */
export const tap = (command, fields) => change(`table/${command}`, fields);
