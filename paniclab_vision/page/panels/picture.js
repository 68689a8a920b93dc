// The picture under the marks: a photo, this device's camera, or another's.

import { $, showIf } from "../core/dom.js";
import { state } from "../core/state.js";
import { getFile, host } from "../hosts/host.js";

const picture = /** @type {HTMLImageElement} */ ($("picture"));
/** A photo's id, "live", or null. @type {string | null} */
let shown = null;
/** Stops whatever is being fetched for the picture. */
let stop = () => {};

/** The last picture stays on the screen until this one is decoded. @param {Blob} file */
async function put(file) {
  const last = picture.src;
  Object.assign(picture, { src: URL.createObjectURL(file), hidden: false });
  await picture.decode().catch(() => {});
  URL.revokeObjectURL(last);
}

/** @param {import("../core/types.js").View | null} view Null for a drawn table. */
export async function showPicture(view) {
  const isLive = Boolean(view?.live && !view.photo);
  const wanted = view?.photo ?? (isLive && !state.isFilming && !state.lost ? "live" : null);
  // A hidden video gives no frames, so it only lies behind the photo.
  showIf({ video: state.isFilming });
  $("video").style.opacity = isLive ? "1" : "0";
  if (wanted === shown) return;
  shown = wanted;
  stop();
  picture.hidden = true;
  URL.revokeObjectURL(picture.src);
  picture.removeAttribute("src");
  let isWanted = true;
  stop = () => {
    isWanted = false;
  };
  if (wanted === "live") {
    const { followPicture } = await host();
    if (isWanted && followPicture) stop = followPicture(put);
  } else if (wanted) {
    const file = await getFile(`photos/${wanted}/picture`).catch(() => null);
    if (isWanted && file) await put(file);
  }
}
