// A browser may clear the web app's matches. Ask it not to, and help the family where it still might.

import { open } from "../core/dialogs.js";
import { $, deviceMemory, html, onClick, showIf, write } from "../core/dom.js";
import { onView, paint } from "../core/state.js";
import { t } from "../core/words.js";
import { isMacSafari, standalone } from "../hosts/device.js";
import { isApp } from "../hosts/host.js";

/** Undefined until the browser has been asked. @type {boolean | undefined} */
let isLasting;
let hasAsked = false;

async function ask() {
  hasAsked = true;
  // Outside the home screen Safari clears even what it has agreed to keep.
  isLasting = standalone ?? (await navigator.storage?.persist?.().catch(() => false)) ?? false;
  if (standalone) navigator.storage?.persist?.().catch(() => {});
  paint();
}

function reason() {
  if (standalone === undefined) return t("This browser may clear the matches when the device runs short of space.");
  if (isMacSafari)
    return standalone
      ? t("An app in the Dock starts with no matches. Those from Safari come over in a file.")
      : t("Safari clears the matches after a week without a visit. In the Dock they are safe.");
  return standalone
    ? t("An app on the home screen starts with no matches. Those from Safari come over in a file.")
    : t("Safari clears the matches after a week without a visit. On the home screen they are safe.");
}

function steps() {
  if (standalone)
    return [
      t('In Safari, open the referee and press "Save all matches".'),
      t('Here, press "Load matches" and pick that file.'),
    ];
  if (standalone === undefined)
    return [t("Install the app from the browser's menu, or save your matches to a file now and then.")];
  if (isMacSafari)
    return [
      t('Press "Save all matches".'),
      t('In Safari, choose "Add to Dock" from the File menu.'),
      t('Open the referee from the Dock, and press "Bring matches from Safari".'),
    ];
  return [
    t('Press "Save all matches", and choose "Save to Files".'),
    t('Press Share in Safari, and then "Add to Home Screen".'),
    t('Open the referee from the home screen, and press "Bring matches from Safari".'),
  ];
}

onView(({ match }) => {
  if (!isApp) return;
  if (match && !hasAsked) ask();
  const isNewHome = standalone && !match && !deviceMemory.get("kept");
  // After a match, when there is something to keep and no round to be in the way of.
  const isAtRisk = isLasting === false && match?.winner && (standalone === false || !deviceMemory.get("kept"));
  showIf({ "keep-offer": isNewHome || isAtRisk, "keep-open": true });
  for (const id of ["keep-offer", "keep-open"])
    write(id, standalone ? t("Bring matches from Safari") : t("Keep your matches"));
});

onClick("#keep-offer, #keep-open", () => {
  write("keep-why", reason());
  $("keep-steps").replaceChildren(...steps().map((text) => html("li", {}, text)));
  deviceMemory.set("kept", "told");
  open("keep");
});
