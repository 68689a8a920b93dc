// The one module that knows whether the session is over HTTP or in a worker.

import { lang, Trouble } from "./language.js";

/** @import { Host, Query } from "./types.js" */

const built = document.querySelector('meta[name="paniclab-host"]')?.getAttribute("content");
/** @type {Promise<{host: Host}>} */
const loading = import(built ?? "./http.js");

export const host = async () => (await loading).host;

/** @param {Response} response */
export async function checked(response) {
  if (response.ok) return response;
  const { messages } = await response.json().catch(() => ({}));
  throw new Trouble(messages ?? "offline", response.status);
}

/** @param {string} method @param {string} path @param {Query} query @param {Blob | string} [body] */
export async function request(method, path, query = {}, body) {
  const given = Object.entries({ lang, ...query }).filter(([, value]) => value != null);
  return (await host()).request(
    method,
    path,
    Object.fromEntries(given.map(([name, value]) => [name, String(value)])),
    body,
  );
}

/** @param {string} path @param {Query} [query] */
export const get = async (path, query) => (await checked(await request("GET", path, query))).json();

/** @param {string} path @param {Query} [query] */
export const getFile = async (path, query) => (await checked(await request("GET", path, query))).blob();

/** @param {string} path @param {object} fields */
export const post = async (path, fields = {}) =>
  (await checked(await request("POST", path, {}, fields instanceof Blob ? fields : JSON.stringify(fields)))).json();
