// This device's camera as the live table's: starting it, choosing it, and sending its frames.

import { stayAwake } from "../core/awake.js";
import { once, telling, toast } from "../core/dialogs.js";
import { $, deviceMemory, pause, showIf, tabMemory } from "../core/dom.js";
import { change, onView, paint, state } from "../core/state.js";
import { Trouble } from "../core/words.js";
import { BUSY, closeCamera, listCameras, MISSING, openCamera, previewOf } from "../hosts/camera-devices.js";
import { isTheComputer } from "../hosts/device.js";
import { checked, host } from "../hosts/host.js";
import { inTurn } from "../hosts/in-turn.js";

/**
 * @typedef {object} Filming
 * @property {MediaStream} stream
 * @property {number} began In milliseconds, as is `last`.
 * @property {number} last When the last frame that was sent was captured.
 * @property {MediaStreamTrack} [pulled] The copy of the track that the host reads by itself.
 */
/** @typedef {{id: string, label: string, picture: HTMLCanvasElement | null, isInUse: boolean}} CameraChoice */

/** What the screen shows on a slow device, so that the race gets the time. */
const SLOW_PREVIEW_FPS = 5;
/** A server takes 60 frames a second. */
const LEAST_GAP_MS = 1000 / 62;
/** Without a callback for each frame, the screen's rate would send every frame twice. */
const LEAST_GAP_BY_SCREEN_MS = 30;
/** The referee closes its webcam at its next frame, and the driver then takes a moment. */
const HANDOVER_TRIES = 12;
const HANDOVER_EVERY_MS = 250;
const STARTING = { state: "reading", trouble: new Trouble("Starting the camera…") };

const video = /** @type {HTMLVideoElement} */ ($("video"));
/** @type {Filming | null} */
let filming = null;
/** The number under which this page has the table. @type {number | null} */
let camera = null;
/** A phone opens only one camera at a time. */
const alone = inTurn(async (/** @type {() => Promise<any>} */ work) => work());

video.addEventListener("loadeddata", paint);

const cameraInUse = () => filming?.stream.getVideoTracks()[0].getSettings().deviceId;

function closeStream() {
  if (filming) closeCamera(filming.stream);
  filming?.pulled?.stop();
  filming = null;
  state.isFilming = false;
  video.srcObject = null;
  paint();
}

async function takeTable() {
  camera = (await change("camera/on")).camera;
}

async function giveTableBack() {
  const mine = camera;
  camera = null;
  closeStream();
  tabMemory.set("camera", "");
  if (mine !== null) await change("camera/off", { camera: mine });
}

/** Windows gives a camera to one program at a time, and the referee itself may be that one. @param {string | null} id */
async function openStream(id) {
  const mayBeTheReferees = isTheComputer && state.view?.live;
  for (let tries = 0; ; tries++) {
    try {
      return await openCamera(id);
    } catch (trouble) {
      if (trouble !== BUSY || !mayBeTheReferees || tries === HANDOVER_TRIES) throw trouble;
    }
    if (!tries) await takeTable();
    await pause(HANDOVER_EVERY_MS);
  }
}

/** @param {Filming} mine @param {number} captured In milliseconds. */
async function send(mine, captured) {
  if (captured - mine.last < LEAST_GAP_MS || !video.videoWidth || camera === null) return;
  mine.last = captured;
  const response = await (await host()).sendFrame(video, camera, Math.max(captured - mine.began, 0) / 1000);
  if (!response || response.ok || filming !== mine) return;
  await giveTableBack().catch(() => {});
  await checked(response);
}

/** @param {Filming} mine */
function sendEveryFrame(mine, shown = -1) {
  if (filming !== mine) return;
  if (video.requestVideoFrameCallback) {
    video.requestVideoFrameCallback((now, { captureTime }) => {
      sendEveryFrame(mine);
      telling(send)(mine, captureTime ?? now);
    });
    return;
  }
  requestAnimationFrame((now) => {
    sendEveryFrame(mine, video.currentTime);
    if (video.currentTime !== shown && now - mine.last > LEAST_GAP_BY_SCREEN_MS) telling(send)(mine, now);
  });
}

/** @param {MediaStream} stream */
async function film(stream) {
  /** @type {Filming} */
  const mine = { stream, began: performance.now(), last: 0 };
  filming = mine;
  state.isFilming = true;
  await takeTable();
  video.srcObject = stream;
  await video.play();
  const [track] = stream.getVideoTracks();
  track.onended = () =>
    !document.hidden && toast(new Trouble("The camera has stopped. Start it again; the match goes on."));
  const spare = () =>
    track.applyConstraints({ ...track.getConstraints(), frameRate: SLOW_PREVIEW_FPS }).catch(() => {});
  mine.pulled = track.clone();
  if (!(await (await host()).pull?.(mine.pulled, Number(camera), spare))) {
    mine.pulled.stop();
    sendEveryFrame(mine);
  }
}

/** Loading and the browser's prompt can take many seconds. @param {boolean} isStarting */
function showStarting(isStarting) {
  for (const opener of document.querySelectorAll(".camera-on")) opener.setAttribute("aria-busy", String(isStarting));
  if (isStarting && state.view) state.aside = STARTING;
  else if (state.aside === STARTING) state.aside = null;
  paint();
}

/** @param {string} [chosen] */
async function start(chosen) {
  showStarting(true);
  try {
    closeStream();
    await (await host()).prepare?.();
    const stream = await openStream(chosen ?? deviceMemory.get("camera")).catch((trouble) => {
      // The camera of last time may be unplugged by now.
      if (trouble === MISSING && !chosen) return openStream(null);
      throw trouble;
    });
    await film(stream);
    if (chosen) deviceMemory.set("camera", chosen);
    tabMemory.set("camera", "on");
  } catch (error) {
    await giveTableBack().catch(() => {});
    throw error;
  } finally {
    showStarting(false);
  }
  if (!(await stayAwake()))
    toast(new Trouble("I cannot keep this screen on. Switch off its automatic lock while you play."));
}

/**
 * Make a camera of this device the table's, and remember it. It fails with a `Trouble`.
 * @param {string} [id] From `cameraChoices`. By default the last one, or else the one that faces the table.
 * @returns {Promise<void>}
 */
export const useCamera = (id) => alone(() => start(id));

/** Stop this device's camera. A computer's own webcam then has the table again. @returns {Promise<void>} */
export const stopCamera = () => alone(giveTableBack);

/**
 * Each camera of this device, with a picture to choose it by. That takes about a second for each, and
 * pauses the camera that is in use. A camera that another program holds has no picture.
 * @returns {Promise<CameraChoice[]>}
 */
export const cameraChoices = () =>
  alone(async () => {
    const inUse = cameraInUse();
    closeStream();
    if (!(await listCameras()).length)
      await openCamera().then(closeCamera, (trouble) => trouble === BUSY || Promise.reject(trouble));
    const choices = [];
    for (const device of await listCameras())
      choices.push({ ...device, picture: await previewOf(device.id), isInUse: device.id === inUse });
    if (inUse) await start(inUse);
    return choices;
  });

/** Start the camera again if it was on before a reload. */
export const resumeCamera = telling(() => tabMemory.get("camera") && useCamera());

onView(() => showIf({ "camera-on": !filming?.stream.active, "camera-off": filming }));
$("camera-off").onclick = () => once("camera-off", stopCamera);
addEventListener("paniclab-table-lost", closeStream);
// A locked screen stops the camera; some phones end it for good.
document.addEventListener(
  "visibilitychange",
  telling(async () => {
    if (document.hidden || !filming) return;
    await (filming.stream.active ? video.play() : useCamera());
    toast(new Trouble("The camera saw nothing while the screen was off. The match goes on."));
  }),
);
