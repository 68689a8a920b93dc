// Starting a camera of this device, and choosing one by its picture.

import * as art from "../core/art.js";
import { dialog, once, open } from "../core/dialogs.js";
import { $, button, html, onClick, showIf } from "../core/dom.js";
import { t } from "../core/words.js";
import { BUSY, listCameras } from "../hosts/camera-devices.js";
import { cameraChoices, useCamera } from "./camera.js";

/** @param {import("./camera.js").CameraChoice} choice */
function cameraButton({ id, label, picture, isInUse }) {
  const onclick = () => {
    dialog("camera-choice").close();
    if (!isInUse) once("camera-on", () => useCamera(id));
  };
  return button(
    { class: "quiet", "aria-pressed": String(isInUse), onclick },
    picture ?? html("span", { class: "no-picture" }, art.sign("no-camera"), t("In use by another program")),
    label,
  );
}

async function chooseCamera() {
  $("cameras").replaceChildren();
  showIf({ "cameras-wait": true });
  open("camera-choice");
  try {
    $("cameras").replaceChildren(...(await cameraChoices()).map(cameraButton));
  } catch (trouble) {
    dialog("camera-choice").close();
    throw trouble;
  }
  showIf({ "cameras-wait": false });
}

/** If another program holds the usual camera, the others are offered. */
async function startCamera() {
  try {
    await useCamera();
  } catch (trouble) {
    if (trouble !== BUSY || (await listCameras()).length === 1) throw trouble;
    await chooseCamera();
  }
}

onClick(".camera-on", () => once("camera-on", startCamera));
onClick(".choose-camera", () => once("choose-camera", chooseCamera));
