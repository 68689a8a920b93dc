// Building elements. Strings always become text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** An input or a select. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ ($(id));

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Attributes} attributes @param {Child[]} children */
export const button = (attributes, ...children) => html("button", { type: "button", ...attributes }, ...children);

/** A name keeps its own direction, and does not reorder what stands beside it. @param {string} text */
export const named = (text) => html("bdi", {}, text);

/** In letters. A longer name would push the rest of its sentence off a phone, or cover a picture. */
const LONGEST_SHOWN_NAME = 16;

/** @param {string} name */
export function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_SHOWN_NAME ? `${letters.slice(0, LONGEST_SHOWN_NAME - 1).join("")}…` : name;
}

/** A name inside a sentence: shortened, and with its own direction. @param {string} name */
export const isolated = (name) => `\u2068${shortened(name)}\u2069`;

/** Call `action` at a click on any element that the selector fits. @param {string} selector @param {() => unknown} action */
export function onClick(selector, action) {
  for (const element of document.querySelectorAll(selector)) element.addEventListener("click", () => action());
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Make an element's children anew if what they are made `from` has changed, and keep the keyboard's focus.
 * @param {Element} element @param {unknown} from @param {() => Child[]} make
 */
export function redraw(element, from, make) {
  const state = JSON.stringify([document.documentElement.lang, from]);
  if (drawn.get(element) === state) return;
  drawn.set(element, state);
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...present(make()));
  const same = key && element.querySelector(`[data-key="${key}"]`);
  if (same instanceof HTMLElement || same instanceof SVGElement) same.focus({ preventScroll: true });
}

/** Setting the same text again would make a screen reader say it again. @param {string} id @param {string} text */
export function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

/** @param {Record<string, unknown>} shown By id. */
export function showIf(shown) {
  for (const [id, isShown] of Object.entries(shown)) $(id).hidden = !isShown;
}

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** A browser may refuse its storage; the page then only forgets its preferences. @param {() => Storage} open */
const memory = (open) => ({
  /** @param {string} key */
  get(key) {
    try {
      return open().getItem(key);
    } catch {
      return null;
    }
  },
  /** @param {string} key @param {string} value */
  set(key, value) {
    try {
      open().setItem(key, value);
    } catch {}
  },
});
export const deviceMemory = memory(() => localStorage);
export const tabMemory = memory(() => sessionStorage);
