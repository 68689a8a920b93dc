// The page's language. English is written in place, and each other language has a catalogue.

/** @typedef {{phrases: Record<string, string[]>, pluralForms: number[]}} PhraseBook */
/** @typedef {Record<string, string | number>} Values */

/** By code, from boot.js. @type {Record<string, {name: string, isRightToLeft: boolean}>} */
const languages = Reflect.get(window, "paniclabLanguages");
/** @type {Record<string, PhraseBook>} */
const books = { en: { phrases: {}, pluralForms: [] } };
/** The page's own English, by element. @type {Map<Element, {label: string | null, text: string}>} */
const english = new Map();

export let lang = "en";

/** The code of a language that the referee speaks, for a tag such as "fa-IR". @param {string | null} tag */
export const knownLanguage = (tag) =>
  [tag, tag?.split("-")[0]].find((code) => code && Object.hasOwn(languages, code)) ?? null;

/** The language that the button at the top leads to. */
export function nextLanguage() {
  const codes = Object.keys(languages);
  return codes[(codes.indexOf(lang) + 1) % codes.length];
}

/** Write a number in the language's digits. @param {number} value @param {number} [decimals] */
export const number = (value, decimals = 0) =>
  value.toLocaleString(lang, { minimumFractionDigits: decimals, maximumFractionDigits: decimals, useGrouping: false });

/** @param {string} template @param {Values} values */
const filled = (template, values) =>
  template.replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : value;
  });

/** Translate a sentence. @param {string} template @param {Values} [values] */
export const t = (template, values = {}) => filled(books[lang].phrases[template]?.[0] ?? template, values);

/**
 * Translate a sentence whose form depends on `values.count`.
 * @param {string} one @param {string} many @param {{count: number} & Values} values
 */
export function tn(one, many, values) {
  const { phrases, pluralForms } = books[lang];
  const { count } = values;
  // The table goes up to 199, and the rules repeat by the hundred from there.
  const form = pluralForms[count] ?? pluralForms[100 + (count % 100)];
  return filled(phrases[one]?.[form] ?? (count === 1 ? one : many), values);
}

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

/** Write a time. @param {number} value */
export const seconds = (value, decimals = 2) => t("{count} s", { count: number(value, decimals) });

/** @param {string} code @returns {Promise<PhraseBook>} */
async function fetchBook(code) {
  try {
    return await (await fetch(new URL(`../${code}.json`, import.meta.url))).json();
  } catch {
    throw new Trouble("The referee could not be loaded. Check the network.");
  }
}

/** Speak another language. An element that is marked `data-t` has its label translated, or else its text. @param {string} chosen */
export async function setLanguage(chosen) {
  books[chosen] ??= await fetchBook(chosen);
  lang = chosen;
  Object.assign(document.documentElement, { lang, dir: languages[lang].isRightToLeft ? "rtl" : "ltr" });
  const next = nextLanguage();
  Object.assign(document.getElementById("language") ?? {}, { textContent: languages[next].name, lang: next });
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
