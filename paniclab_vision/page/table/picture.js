// The picture under the marks: a photo, this device's camera, or another's.

import { $, showIf } from "../core/dom.js";
import { paint, state } from "../core/state.js";
import { getFile, host } from "../hosts/host.js";

const picture = /** @type {HTMLImageElement} */ ($("picture"));
const video = /** @type {HTMLVideoElement} */ ($("video"));
/** A photo's id, "live", or null. @type {string | null} */
let shown = null;
/** Stops whatever is being fetched for the picture. */
let stop = () => {};
let isDecoded = false;

/** The element that holds the table's picture, once it has one. */
export function currentPicture() {
  if (shown) return isDecoded && picture.complete ? picture : null;
  return state.isFilming && video.videoWidth ? video : null;
}

let onPicture = () => {};

/** Paint again when the next picture has come. */
export function repaintOnPicture() {
  onPicture = () => {
    onPicture = () => {};
    paint();
  };
}

/** The last picture stays on the screen until this one is decoded. @param {Blob} file */
async function put(file) {
  const last = picture.src;
  Object.assign(picture, { src: URL.createObjectURL(file), hidden: false });
  await picture.decode().catch(() => {});
  URL.revokeObjectURL(last);
  isDecoded = picture.naturalWidth > 0;
  onPicture();
}

/** Show a view's picture. @param {import("../core/types.js").View | null} view Null for a drawn table. */
export async function showPicture(view) {
  const isLive = Boolean(view?.live && !view.photo);
  const wanted = view?.photo ?? (isLive && !state.isFilming ? "live" : null);
  // A hidden video gives no frames, so it only lies behind the photo.
  showIf({ video: state.isFilming });
  video.style.opacity = isLive ? "1" : "0";
  if (wanted === shown) return;
  shown = wanted;
  stop();
  isDecoded = false;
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
