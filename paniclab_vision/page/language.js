// The page's language, and what goes wrong in it.

import { WORDS } from "./words.js";

/** @import { Lang } from "./types.js" */
/** @typedef {keyof typeof WORDS} Word */

/** @type {Lang} */
export let lang = "en";

/** @param {number} value @param {number} [decimals] */
export const number = (value, decimals = 0) =>
  value.toLocaleString(lang, { minimumFractionDigits: decimals, maximumFractionDigits: decimals, useGrouping: false });

/** @param {Word} key @param {Record<string, string | number>} [values] */
export const word = (key, values = {}) =>
  WORDS[key][lang === "fa" ? 1 : 0].replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : value;
  });

/** @param {number} value */
export const seconds = (value) => word("seconds", { count: number(value, 2) });

/** @param {Lang} chosen */
export function setLanguage(chosen) {
  lang = chosen;
  Object.assign(document.documentElement, { lang, dir: lang === "fa" ? "rtl" : "ltr" });
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = word(/** @type {Word} */ (element.getAttribute("data-word")));
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = word(/** @type {Word} */ (element.getAttribute("data-label")));
    element.setAttribute("aria-label", label);
    if (element instanceof HTMLInputElement) element.placeholder = label;
  }
}

/** Its message follows the page's language. */
export class Trouble extends Error {
  /** @param {Word | Record<Lang, string>} said @param {number} [status] */
  constructor(said, status) {
    super();
    this.said = said;
    this.status = status;
  }

  get message() {
    return typeof this.said === "string" ? word(this.said) : this.said[lang];
  }
}
