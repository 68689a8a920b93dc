// A browser may clear the web app's matches. Ask it not to, and help the family where it still might.

import { open } from "../core/dialogs.js";
import { $, button, deviceMemory, html, write } from "../core/dom.js";
import { onView, paint } from "../core/state.js";
import { t } from "../core/words.js";
import { isApp } from "../hosts/host.js";

/** Only Safari on an iPhone or an iPad has `standalone`. */
const { standalone } = /** @type {{standalone?: boolean}} */ (navigator);
const offer = button({ id: "keep-open", class: "quiet", hidden: true });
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

function steps() {
  if (standalone)
    return [
      t('In Safari, open the referee and press "Save all matches".'),
      t('Here, press "Load matches" and pick that file.'),
    ];
  if (standalone === undefined)
    return [t("Install the app from the browser's menu, or save your matches to a file now and then.")];
  return [
    t('Press "Save all matches", and choose "Save to Files".'),
    t('Press Share in Safari, and then "Add to Home Screen".'),
    t('Open the referee from the home screen, and press "Bring matches from Safari".'),
  ];
}

onView(({ match, secret }) => {
  if (!isApp) return;
  if (match && !hasAsked) ask();
  const isNewHome = standalone && !match && !deviceMemory.get("kept");
  // Between matches, so that it is never in the way of a round.
  const isAtRisk = isLasting === false && (!match?.can_undo || match.winner) && !secret;
  offer.hidden = !(isNewHome || (isAtRisk && (standalone === false || !deviceMemory.get("kept"))));
  offer.textContent = standalone ? t("Bring matches from Safari") : t("Keep your matches");
});

offer.onclick = () => {
  const reasons = {
    true: t("An app on the home screen starts with no matches. Those from Safari come over in a file."),
    false: t("Safari clears the matches after a week without a visit. On the home screen they are safe."),
    undefined: t("This browser may clear the matches when the device runs short of room."),
  };
  write("keep-why", reasons[/** @type {keyof typeof reasons} */ (String(standalone))]);
  $("keep-steps").replaceChildren(...steps().map((text) => html("li", {}, text)));
  deviceMemory.set("kept", "told");
  open("keep");
};
$("overrule").after(offer);
