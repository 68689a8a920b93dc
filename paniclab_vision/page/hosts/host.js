// The one module that knows whether the session is over HTTP or in a worker.
//
// A host tells the rest of the page of three things by events on `window`: "paniclab-progress" while it
// loads, "paniclab-loaded" with a view, and "paniclab-table-lost" when another tab has taken the table.

import { lang, Trouble } from "../core/words.js";

/** @import { View } from "../core/types.js" */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/**
 * @typedef {object} Host
 * @property {(method: string, path: string, query: Record<string, string>, body?: Blob | string) => Promise<Response>} request
 * @property {(lang: string, onView: (view: View) => void, onLost: (trouble: Error) => void) => void} follow
 * @property {(video: HTMLVideoElement, camera: number, time: number) => Promise<Response | null>} sendFrame
 *   Null unless a server answered.
 * @property {(track: MediaStreamTrack, camera: number, onSlow: () => void) => Promise<boolean>} [pull]
 *   True if it takes the track's frames by itself.
 * @property {() => Promise<void>} [prepare] For a camera, before its first frame.
 * @property {(onPicture: (jpeg: Blob) => Promise<unknown>) => () => void} [followPicture]
 *   The live picture of another device's camera. It returns the function that stops it.
 */

const built = document.querySelector('meta[name="paniclab-host"]')?.getAttribute("content");
/** @type {Promise<{host: Host}>} */
const loading = import(built ?? "./http.js").catch(() => {
  throw new Trouble("The referee could not be loaded. Check the network.");
});

export const isApp = Boolean(built);
export const host = async () => (await loading).host;

/** @param {Response} response */
export async function checked(response) {
  if (response.ok) return response;
  const { messages } = await response.json().catch(() => ({}));
  throw new Trouble(messages ?? "The referee does not answer. Is it still running?");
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
