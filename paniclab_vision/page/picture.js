// The picture under the marks: a photo, this device's camera, or another's.

import { isFilming } from "./camera.js";
import { $, showIf } from "./dom.js";
import { getFile, host } from "./host.js";
import { state } from "./state.js";

const picture = /** @type {HTMLImageElement} */ ($("picture"));
/** A photo's id, "stream", or null. @type {string | null} */
let shown = null;

/** @param {import("./types.js").View | null} view Null for a drawn table. */
export async function showPicture(view) {
  const isLive = Boolean(view?.live && !view.photo);
  const wanted = view?.photo ?? (isLive && !isFilming() && !state.lost ? "stream" : null);
  // A hidden video gives no frames, so it only lies behind the photo.
  showIf({ video: isFilming() });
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
