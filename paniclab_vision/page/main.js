// Put the panels together, and follow the table.

import * as art from "./core/art.js";
import { telling } from "./core/dialogs.js";
import { $, deviceMemory, showIf, write } from "./core/dom.js";
import { follow, paint, state } from "./core/state.js";
import { lang, setLanguage, t } from "./core/words.js";
import { get, request } from "./hosts/host.js";
import { resumeCamera } from "./panels/camera.js";
import "./panels/ending.js";
import "./panels/history.js";
import "./panels/keep.js";
import "./panels/match-setup.js";
import "./panels/menu.js";
import "./panels/phone.js";
import "./panels/photo.js";
import { resumePractice } from "./panels/practice.js";
import "./panels/questions.js";
import "./panels/ready.js";
import "./panels/report.js";
import "./panels/score.js";
import "./panels/seats.js";
import "./panels/settings.js";
import "./panels/sheet.js";
import "./panels/show.js";
import "./panels/table.js";

/** @param {string | null} wanted With none, the referee's own. */
async function speakIn(wanted) {
  const known = wanted === "en" || wanted === "fa" ? wanted : null;
  await setLanguage(known ?? (navigator.language.startsWith("fa") ? "fa" : "en"));
  if (!state.view && !state.aside) write("banner-text", t("Getting ready…"));
  state.setup = await get("setup", { lang: known });
  await setLanguage(state.setup.lang);
  paint();
  await Promise.all([follow(), resumePractice()]);
}

$("language").onclick = telling(() => {
  deviceMemory.set("lang", lang === "fa" ? "en" : "fa");
  return speakIn(lang === "fa" ? "en" : "fa");
});

Object.assign(window, {
  paniclab: {
    /** A photo's verdict, as `paniclab judge --json` gives it. @param {Blob} photo */
    judge: async (photo) => (await request("POST", "judge", {}, photo)).json(),
  },
});

$("parade").replaceChildren(...art.parade());
showIf({ welcome: true });
const asked = new URLSearchParams(location.search).get("lang");
if (asked) deviceMemory.set("lang", asked);
// The token now lives in a cookie, and need not show in the address bar.
history.replaceState(null, "", location.pathname);
speakIn(asked ?? deviceMemory.get("lang")).then(resumeCamera, (error) => {
  $("banner").dataset.state = "error";
  write("banner-text", error.message);
  showIf({ retry: true, loading: false });
});
