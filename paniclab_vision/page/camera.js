// This device's camera as the live table's.

import { once, telling, toast } from "./dialogs.js";
import { $, deviceMemory, field, html, showIf, tabMemory } from "./dom.js";
import { checked, host } from "./host.js";
import { Trouble, word } from "./language.js";
import { change, onView, paint, state } from "./state.js";

const video = /** @type {HTMLVideoElement} */ ($("video"));
const LEAST_GAP = 1000 / 62;
/** @type {Record<string, import("./language.js").Word>} */
const REFUSALS = {
  NotAllowedError: "cameraRefused",
  SecurityError: "cameraRefused",
  NotFoundError: "cameraNone",
  NotReadableError: "cameraBusy",
};
/** @type {{stream: MediaStream, number: number, began: number, last: number, isUpright?: boolean} | null} */
let filming = null;

export const isFilming = () => filming !== null;

function release() {
  for (const track of filming?.stream.getTracks() ?? []) track.stop();
  filming = null;
  video.srcObject = null;
  tabMemory.set("camera", "");
  paint();
}

async function openStream() {
  if (!navigator.mediaDevices?.getUserMedia) throw new Trouble("cameraInsecure");
  const size = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 30, max: 60 } };
  const any = () => navigator.mediaDevices.getUserMedia({ video: { ...size, facingMode: "environment" } });
  const exact = deviceMemory.get("camera");
  try {
    // The camera of last time may be unplugged by now.
    return await (exact
      ? navigator.mediaDevices.getUserMedia({ video: { ...size, deviceId: { exact } } }).catch(any)
      : any());
  } catch (error) {
    throw new Trouble(REFUSALS[/** @type {Error} */ (error).name] ?? "cameraBusy");
  }
}

/** @param {MediaStreamTrack} track */
async function listCameras(track) {
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const options = cameras.map(({ deviceId: value, label }, index) =>
    html(
      "option",
      { value, selected: value === track.getSettings().deviceId },
      label || word("cameraNumber", { count: index + 1 }),
    ),
  );
  $("cameras").replaceChildren(...options);
}

/** @param {NonNullable<typeof filming>} mine @param {number} captured In milliseconds. */
async function send(mine, captured) {
  if (captured - mine.last < LEAST_GAP || !video.videoWidth) return;
  mine.last = captured;
  const isUpright = video.videoHeight > video.videoWidth;
  if (mine.isUpright === !isUpright) toast(new Trouble("cameraTurned"));
  mine.isUpright = isUpright;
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
  const stream = await openStream();
  const mine = { stream, number: 0, began: performance.now(), last: 0 };
  filming = mine;
  try {
    mine.number = (await change("camera/on")).camera;
    video.srcObject = stream;
    await video.play();
  } catch (error) {
    release();
    throw error;
  }
  const [track] = stream.getVideoTracks();
  track.onended = () => !document.hidden && toast(new Trouble("cameraEnded"));
  tabMemory.set("camera", "on");
  state.aside = null;
  pump(mine);
  await listCameras(track);
  paint();
}

/** After a reload. */
export const resumeCamera = telling(() => tabMemory.get("camera") && start());

onView(() => {
  const isOn = filming?.stream.active;
  showIf({ "camera-on": !isOn, "camera-off": filming, cameras: isOn && $("cameras").children.length > 1 });
});
$("camera-on").onclick = () => once("camera", start);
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
    toast(new Trouble("cameraWoke"));
  }),
);
