// The picture under the marks: a photo, this device's camera, or another's.

import { $, showIf } from "../core/dom.js";
import { state } from "../core/state.js";
import { getFile, host } from "../hosts/host.js";

const picture = /** @type {HTMLImageElement} */ ($("picture"));
/** A photo's id, "stream", or null. @type {string | null} */
let shown = null;

/** @param {import("../core/types.js").View | null} view Null for a drawn table. */
export async function showPicture(view) {
  const isLive = Boolean(view?.live && !view.photo);
  const wanted = view?.photo ?? (isLive && !state.isFilming && !state.lost ? "stream" : null);
  // A hidden video gives no frames, so it only lies behind the photo.
  showIf({ video: state.isFilming });
  $("video").style.opacity = isLive ? "1" : "0";
  if (wanted === shown) return;
  shown = wanted;
  picture.hidden = true;
  URL.revokeObjectURL(picture.src);
  picture.removeAttribute("src");
  if (!wanted) return;
  const file = wanted === "stream" ? null : await getFile(`photos/${wanted}/picture`).catch(() => null);
  const source = file ? URL.createObjectURL(file) : wanted === "stream" && (await host()).stream;
  if (wanted === shown && source) Object.assign(picture, { src: source, hidden: false });
}
