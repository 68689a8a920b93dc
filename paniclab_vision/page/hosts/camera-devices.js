// This device's cameras: opening one, and a picture from each to choose by.

import { pause } from "../core/dom.js";
import { Trouble, t } from "../core/words.js";
import { isApp } from "./host.js";

/** @typedef {{id: string, label: string}} Device */

const MODE = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30, max: 60 } };
/** A camera's first frames are dark. */
const EXPOSURE_MS = 600;
/** A virtual camera may never send a frame. */
const FIRST_FRAME_MS = 3000;
const PREVIEW_WIDTH_PIXELS = 320;
const REFUSED = new Trouble(
  "The camera is not allowed. Allow it in the browser's settings for this page; the match goes on.",
);
export const MISSING = new Trouble("This device has no camera. Choose a photo instead.");
export const BUSY = new Trouble("The camera gives no picture. Close other apps that use it, and try again.");
/** @type {Record<string, Trouble>} */
const REFUSALS = {
  NotAllowedError: REFUSED,
  SecurityError: REFUSED,
  NotFoundError: MISSING,
  OverconstrainedError: MISSING,
};

/** Open a camera, by default the one that faces the table. It fails with a `Trouble`. @param {string | null} [id] */
export async function openCamera(id) {
  if (isApp && !navigator.mediaDevices?.getUserMedia)
    throw new Trouble(
      "This browser can't use the camera. Open the app at an https address in Safari or Chrome, or take photos.",
    );
  if (!navigator.mediaDevices?.getUserMedia)
    throw new Trouble(
      'This address cannot use the camera live. Press "Add a phone" on the computer and scan its code, or take photos.',
    );
  const which = id ? { deviceId: { exact: id } } : { facingMode: "environment" };
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { ...MODE, ...which } });
  } catch (error) {
    throw REFUSALS[/** @type {Error} */ (error).name] ?? BUSY;
  }
}

/** @param {MediaStream} stream */
export function closeCamera(stream) {
  for (const track of stream.getTracks()) track.stop();
}

/** A browser names its cameras only once the page has been allowed one. @returns {Promise<Device[]>} */
export async function listCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices
    .filter(({ kind, deviceId }) => kind === "videoinput" && deviceId)
    .map(({ deviceId, label }, index) => ({ id: deviceId, label: label || t("Camera {count}", { count: index + 1 }) }));
}

/** One small picture from a camera, or null if it gives none. @param {string} id */
export async function previewOf(id) {
  const stream = await openCamera(id).catch(() => null);
  if (!stream) return null;
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, srcObject: stream });
  try {
    await Promise.race([video.play().catch(() => {}), pause(FIRST_FRAME_MS)]);
    if (!video.videoWidth) return null;
    await pause(EXPOSURE_MS);
    const height = Math.round((PREVIEW_WIDTH_PIXELS * video.videoHeight) / video.videoWidth);
    const canvas = Object.assign(document.createElement("canvas"), { width: PREVIEW_WIDTH_PIXELS, height });
    canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
    return canvas;
  } finally {
    closeCamera(stream);
  }
}
