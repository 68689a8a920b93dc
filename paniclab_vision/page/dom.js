// Building elements. Strings always become text nodes, never markup.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children, and keep the keyboard's focus on the one with the same key. */
export function redraw(element, children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.filter(Boolean));
  if (key) element.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

let toastTimer;

export function toast(text) {
  $("toast").textContent = text;
  // Opened anew, so that it lies above any dialog.
  $("toast").togglePopover(false);
  $("toast").togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").togglePopover(false), 7000);
}

/** A handler whose failure is told to the players. */
export const telling = (action) => async (...values) => {
  try {
    await action(...values);
  } catch (error) {
    toast(error.message);
  }
};

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
