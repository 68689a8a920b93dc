// Settings. The table's are shared by every screen; speech is this device's own.

import { open, telling } from "./dialogs.js";
import { $, download, field, html, redraw } from "./dom.js";
import { getFile } from "./host.js";
import { word } from "./language.js";
import { change, onView, paint } from "./state.js";

const TIMERS = [0, 3, 5, 10, 15, 30, 60];
const SWITCHES = /** @type {const} */ (["auto_score", "screen_dice", "hints_first"]);
let underWay = 0;

const settle = telling(async (/** @type {object} */ settings) => {
  underWay++;
  try {
    await change("table/settings", settings);
  } finally {
    underWay--;
    paint();
  }
});

onView(({ settings, match }) => {
  $("rules-label").hidden = Boolean(match && !match.winner);
  if (underWay) return;
  for (const name of SWITCHES) field(name).checked = settings[name];
  redraw($("timer"), settings.timer, () =>
    [...new Set([...TIMERS, settings.timer])].map((value) =>
      html(
        "option",
        { value, selected: value === settings.timer },
        value ? word("seconds", { count: value }) : word("timerOff"),
      ),
    ),
  );
});

for (const name of SWITCHES) $(name).onchange = () => settle({ [name]: field(name).checked });
$("timer").onchange = () => settle({ timer: Number(field("timer").value) });
$("settings-open").onclick = () => open("settings");
for (const paper of ["a4", "letter"]) {
  $(`kit-${paper}`).onclick = telling(async () => download(await getFile("kit.pdf", { paper }), "paniclab-kit.pdf"));
}

/** @type {WakeLockSentinel | undefined} */
let awake;

/** Nobody touches the screen in hands-off play. A hidden page loses its lock, and Safari wants a tap. */
async function stayAwake() {
  if (document.hidden || (awake && !awake.released)) return;
  awake = await navigator.wakeLock?.request("screen").catch(() => undefined);
}

document.addEventListener("visibilitychange", stayAwake);
addEventListener("click", stayAwake);
stayAwake();
