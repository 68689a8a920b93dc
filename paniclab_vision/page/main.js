// Put the page together, and follow the table.
//
// core/ has the state, the words and the drawings; hosts/ the way to a server or a worker.
// lobby/ is all that comes before a roll, table/ the picture and its verdict, match/ the calls and the
// score, and menu/ the rest. Each module paints its own part whenever the view changes.

import * as art from "./core/art.js";
import { telling } from "./core/dialogs.js";
import { $, deviceMemory, showIf, write } from "./core/dom.js";
import { follow, paint, state } from "./core/state.js";
import { knownLanguage, nextLanguage, setLanguage, t } from "./core/words.js";
import { get, request } from "./hosts/host.js";
import { resumeCamera } from "./lobby/camera.js";
import "./lobby/camera-choice.js";
import "./lobby/lobby.js";
import "./lobby/match-setup.js";
import "./lobby/photo.js";
import "./match/call.js";
import "./match/chips.js";
import "./match/ending.js";
import "./match/questions.js";
import "./match/score.js";
import "./match/seats.js";
import "./match/sheet.js";
import "./match/show.js";
import "./menu/history.js";
import "./menu/how-to-play.js";
import "./menu/keep.js";
import "./menu/menu.js";
import "./menu/phone.js";
import "./menu/report.js";
import "./menu/settings.js";
import { resumePractice } from "./table/practice.js";
import "./table/table.js";

/** @param {string | null} wanted With none, the referee's own. */
async function speakIn(wanted) {
  const known = knownLanguage(wanted);
  await setLanguage(known ?? knownLanguage(navigator.language) ?? "en");
  if (!state.view && !state.aside) write("banner-text", t("Getting ready…"));
  state.setup = await get("setup", { lang: known });
  await setLanguage(state.setup.lang);
  paint();
  await Promise.all([follow(), resumePractice()]);
}

$("language").onclick = telling(() => {
  deviceMemory.set("lang", nextLanguage());
  return speakIn(nextLanguage());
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
