// This device's camera as the live table's.

import { stayAwake } from "../core/awake.js";
import { once, telling, toast } from "../core/dialogs.js";
import { $, deviceMemory, field, html, showIf, tabMemory } from "../core/dom.js";
import { change, onView, paint, state } from "../core/state.js";
import { Trouble, t } from "../core/words.js";
import { checked, host, isApp } from "../hosts/host.js";

const video = /** @type {HTMLVideoElement} */ ($("video"));
const SLOW_PICTURE = 5;
const LEAST_GAP = 1000 / 62;
const REFUSED = new Trouble(
  "The camera is not allowed. Allow it in the browser's settings for this page; the match goes on.",
);
/** @type {Record<string, Trouble>} */
const REFUSALS = {
  NotAllowedError: REFUSED,
  SecurityError: REFUSED,
  NotFoundError: new Trouble("This device has no camera. Choose a photo instead."),
};
/** @type {{stream: MediaStream, number: number, began: number, last: number, pulled?: MediaStreamTrack} | null} */
let filming = null;

function release() {
  for (const track of filming?.stream.getTracks() ?? []) track.stop();
  filming?.pulled?.stop();
  filming = null;
  state.isFilming = false;
  video.srcObject = null;
  tabMemory.set("camera", "");
  paint();
}

async function openStream() {
  if (isApp && !navigator.mediaDevices?.getUserMedia)
    throw new Trouble(
      "This browser lends no live camera here. Open the app at an https address in Safari or Chrome, or take photos.",
    );
  if (!navigator.mediaDevices?.getUserMedia)
    throw new Trouble(
      'This address cannot use the camera live. Press "Add a phone" on the computer and scan its code, or take photos.',
    );
  const size = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30, max: 60 } };
  const any = () => navigator.mediaDevices.getUserMedia({ video: { ...size, facingMode: "environment" } });
  const exact = deviceMemory.get("camera");
  try {
    // The camera of last time may be unplugged by now.
    return await (exact
      ? navigator.mediaDevices.getUserMedia({ video: { ...size, deviceId: { exact } } }).catch(any)
      : any());
  } catch (error) {
    throw (
      REFUSALS[/** @type {Error} */ (error).name] ??
      new Trouble("The camera gives no picture. Close other apps that use it, and try again.")
    );
  }
}

/** @param {MediaStreamTrack} track */
async function listCameras(track) {
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const options = cameras.map(({ deviceId: value, label }, index) =>
    html(
      "option",
      { value, selected: value === track.getSettings().deviceId },
      label || t("Camera {count}", { count: index + 1 }),
    ),
  );
  $("cameras").replaceChildren(...options);
}

/** @param {NonNullable<typeof filming>} mine @param {number} captured In milliseconds. */
async function send(mine, captured) {
  if (captured - mine.last < LEAST_GAP || !video.videoWidth) return;
  mine.last = captured;
  const response = await (await host()).sendFrame(video, mine.number, Math.max(captured - mine.began, 0) / 1000);
  if (!response || response.ok || filming !== mine) return;
  release();
  await checked(response);
}

/** @param {NonNullable<typeof filming>} mine */
function pump(mine, shown = -1) {
  if (filming !== mine) return;
  if (video.requestVideoFrameCallback) {
    video.requestVideoFrameCallback((now, { captureTime }) => {
      pump(mine);
      telling(send)(mine, captureTime ?? now);
    });
    return;
  }
  requestAnimationFrame((now) => {
    pump(mine, video.currentTime);
    if (video.currentTime !== shown && now - mine.last > 30) telling(send)(mine, now);
  });
}

async function start() {
  release();
  await (await host()).prepare?.();
  const stream = await openStream();
  /** @type {NonNullable<typeof filming>} */
  const mine = { stream, number: 0, began: performance.now(), last: 0 };
  filming = mine;
  state.isFilming = true;
  try {
    mine.number = (await change("camera/on")).camera;
    video.srcObject = stream;
    await video.play();
  } catch (error) {
    release();
    throw error;
  }
  const [track] = stream.getVideoTracks();
  track.onended = () =>
    !document.hidden && toast(new Trouble("The camera has stopped. Start it again; the match goes on."));
  tabMemory.set("camera", "on");
  state.aside = null;
  // On a slow device the picture on the screen gives way to the race.
  const spare = () => track.applyConstraints({ ...track.getConstraints(), frameRate: SLOW_PICTURE }).catch(() => {});
  mine.pulled = track.clone();
  if (!(await (await host()).pull?.(mine.pulled, mine.number, spare))) {
    mine.pulled.stop();
    pump(mine);
  }
  await listCameras(track);
  if (!(await stayAwake()))
    toast(new Trouble("I cannot keep this screen on. Switch off its automatic lock while you play."));
  paint();
}

/** After a reload. */
export const resumeCamera = telling(() => tabMemory.get("camera") && start());

onView(() => {
  const isOn = filming?.stream.active;
  showIf({ "camera-on": !isOn, "camera-off": filming, cameras: isOn && $("cameras").children.length > 1 });
});
for (const opener of document.querySelectorAll(".camera-on"))
  opener.addEventListener("click", () => once("camera", start));
$("camera-off").onclick = () =>
  once("camera", () => {
    const camera = filming?.number;
    release();
    return change("camera/off", { camera });
  });
$("cameras").onchange = telling(() => {
  deviceMemory.set("camera", field("cameras").value);
  return start();
});
// A locked screen stops the camera; some phones end it for good.
document.addEventListener(
  "visibilitychange",
  telling(async () => {
    if (document.hidden || !filming) return;
    await (filming.stream.active ? video.play() : start());
    toast(new Trouble("The camera saw nothing while the screen was off. The match goes on."));
  }),
);
