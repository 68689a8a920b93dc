// What this screen knows: the table's one view, and the little that is its own.

import { get, host, post } from "./host.js";
import { lang } from "./language.js";

/** @import { Setup, View } from "./types.js" */

export const state = {
  /** @type {Setup} */
  setup: { lang: "en", most_bytes: 0, cards: {}, dice: {}, faces: {} },
  /** @type {View | null} */
  view: null,
  /** Stands in the banner until the table moves on. @type {{state: string, trouble: Error} | null} */
  aside: null,
  /** Why the referee cannot be reached. @type {Error | null} */
  lost: null,
  /** How many of this screen's own changes are under way. */
  changing: 0,
};

/** @type {((view: View) => void)[]} */
const painters = [];
let pushes = 0;

/** @param {(view: View) => void} painter */
export const onView = (painter) => painters.push(painter);

export function paint() {
  for (const painter of painters) if (state.view) painter(state.view);
}

/** @param {View} view */
function take(view) {
  if (view.roll !== state.view?.roll) state.aside = null;
  Object.assign(state, { view, lost: null });
  paint();
}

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
  state.changing++;
  try {
    const answer = await post(path, fields);
    const before = pushes;
    const asked = lang;
    const view = await get("table");
    // A view that was pushed meanwhile may be the newer one.
    if (before === pushes && asked === lang) take(view);
    return answer;
  } finally {
    state.changing--;
  }
}
