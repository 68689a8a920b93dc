// The page's language. English is written in place, and the referee's phrase book has the Persian.

export let lang = "en";
/** @type {Record<string, string>} */
let phrases = {};
/** The page's own English, by element. @type {Map<Element, {label: string | null, text: string}>} */
const english = new Map();

/** @param {number} value @param {number} [decimals] */
export const number = (value, decimals = 0) =>
  value.toLocaleString(lang, { minimumFractionDigits: decimals, maximumFractionDigits: decimals, useGrouping: false });

/** @param {string} template @param {Record<string, string | number>} [values] */
export const t = (template, values = {}) =>
  ((lang === "fa" && phrases[template]) || template).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : value;
  });

/**
 * Translate a sentence whose form depends on `values.count`.
 * @param {string} one @param {string} many @param {{count: number} & Record<string, string | number>} values
 */
export const tn = (one, many, values) => t(values.count === 1 ? one : many, values);

/** Read a whole number that was typed in any script's digits. NaN if it is none. @param {string} typed */
export function parseNumber(typed) {
  // Unicode keeps each script's digits in order, from a zero that has no digit before it.
  const isDigit = (/** @type {number} */ code) => /\p{Nd}/u.test(String.fromCodePoint(code));
  const western = typed.trim().replace(/\p{Nd}/gu, (digit) => {
    let value = 0;
    while (isDigit((digit.codePointAt(0) ?? 0) - value - 1)) value++;
    return String(value % 10);
  });
  return /^\d+$/.test(western) ? Number(western) : Number.NaN;
}

/** @param {number} value */
export const seconds = (value, decimals = 2) => t("{count} s", { count: number(value, decimals) });

/** An element that is marked `data-t` has its label translated, or else its text. @param {string} chosen */
export async function setLanguage(chosen) {
  if (chosen === "fa" && !Object.keys(phrases).length)
    phrases = await (await fetch(new URL("../fa.json", import.meta.url))).json();
  lang = chosen;
  Object.assign(document.documentElement, { lang, dir: lang === "fa" ? "rtl" : "ltr" });
  const other = lang === "fa" ? { textContent: "English", lang: "en" } : { textContent: "فارسی", lang: "fa" };
  Object.assign(document.getElementById("language") ?? {}, other);
  for (const element of document.querySelectorAll("[data-t]")) {
    const { label, text } = english.get(element) ?? {
      label: element.getAttribute("aria-label"),
      text: element.textContent ?? "",
    };
    english.set(element, { label, text });
    if (label) element.setAttribute("aria-label", t(label));
    else element.textContent = t(text);
    if (label && element instanceof HTMLInputElement) element.placeholder = t(label);
  }
}

/** Its message follows the page's language. */
export class Trouble extends Error {
  /** @param {string | Record<string, string>} said In English, or in each language. */
  constructor(said) {
    super();
    this.said = said;
  }

  get message() {
    return typeof this.said === "string" ? t(this.said) : this.said[lang];
  }
}
