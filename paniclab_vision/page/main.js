// Start the page.

import * as art from "./art.js";
import { resumeCamera } from "./camera.js";
import { telling, toast } from "./dialogs.js";
import { $, deviceMemory, write } from "./dom.js";
import { get, request } from "./host.js";
import { lang, setLanguage, word } from "./language.js";
import "./match-setup.js";
import "./phone.js";
import "./photo.js";
import { resumePractice } from "./practice.js";
import "./questions.js";
import "./record.js";
import "./score.js";
import "./seats.js";
import "./settings.js";
import { follow, paint, state } from "./state.js";
import "./table.js";

/** @param {string | null} wanted With none, the referee's own. */
async function speakIn(wanted) {
  const known = wanted === "en" || wanted === "fa" ? wanted : null;
  if (!state.view) {
    setLanguage(known ?? (navigator.language.startsWith("fa") ? "fa" : "en"));
    write("banner-text", word("loading"));
  }
  state.setup = await get("setup", { lang: known });
  setLanguage(state.setup.lang);
  Object.assign($("language"), { textContent: word("otherLanguage"), lang: lang === "fa" ? "en" : "fa" });
  toast();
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
const asked = new URLSearchParams(location.search).get("lang");
if (asked) deviceMemory.set("lang", asked);
// The token now lives in a cookie, and need not show in the address bar.
history.replaceState(null, "", location.pathname);
speakIn(asked ?? deviceMemory.get("lang")).then(resumeCamera, (error) => {
  $("banner").dataset.state = "error";
  write("banner-text", error.message);
});
