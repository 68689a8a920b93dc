// Start the page.

import * as art from "./art.js";
import { get, setup } from "./api.js";
import { $, telling, toast } from "./dom.js";
import { followLive, nameTimers } from "./live.js";
import { change, refreshMatch } from "./match.js";
import { closePhoto, hasPhoto, judgePhoto } from "./photo.js";
import "./replay.js";
import { say, voice } from "./view.js";
import { lang, setLanguage, word } from "./words.js";

async function speakIn(wanted) {
  Object.assign(setup, await get("setup", { lang: wanted ?? null }));
  setLanguage(setup.lang);
  $("language").textContent = word("otherLanguage");
  nameTimers();
  if (!setup.live && !hasPhoto()) say("start", word("start"));
  await Promise.all([refreshMatch(), judgePhoto()]);
}

$("language").onclick = telling(() => speakIn((localStorage.lang = lang === "fa" ? "en" : "fa")));
$("back").onclick = closePhoto;
$("relay").onclick = telling(async () => {
  await change("match/relay");
  await judgePhoto();
});
$("speak").checked = localStorage.speak === "true";
$("speak").onchange = () => {
  localStorage.speak = $("speak").checked;
  if ($("speak").checked && !voice()) toast(word("noVoice"));
};
voice(); // Browsers load their voices on the first request.

await telling(speakIn)(new URLSearchParams(location.search).get("lang") ?? localStorage.lang);
// The token now lives in a cookie, and need not show in the address bar.
history.replaceState(null, "", "/");
$("parade").replaceChildren(...art.parade());
$("welcome").hidden = setup.live || hasPhoto();
if (setup.live) followLive();
// Tokens and other phones change the score too.
setInterval(refreshMatch, 700);
