// Settings. The table's are shared by every screen; speech is this device's own.

import { once, open, telling } from "../core/dialogs.js";
import { $, deviceMemory, field, html, redraw, showIf, write } from "../core/dom.js";
import { save } from "../core/files.js";
import { voice, wantsSpeech } from "../core/speech.js";
import { change, onView, paint, tap } from "../core/state.js";
import { seconds, t, tn } from "../core/words.js";
import { getFile } from "../hosts/host.js";

const TIMERS_S = [0, 3, 5, 10, 15, 30, 60];
const SWITCHES = /** @type {const} */ (["auto_score", "screen_dice", "hints_first"]);
let underWay = 0;

const changeSettings = telling(async (/** @type {object} */ settings) => {
  underWay++;
  try {
    await change("settings", settings);
  } finally {
    underWay--;
    paint();
  }
});

onView(({ settings, match, learnt }) => {
  showIf({ "rules-label": !match || match.winner, learnt });
  write(
    "learnt-text",
    tn("I have learnt your box from {count} correction.", "I have learnt your box from {count} corrections.", {
      count: learnt,
    }),
  );
  if (underWay) return;
  for (const name of SWITCHES) field(name).checked = settings[name];
  field("rules").value = settings.photo_rules ?? "";
  redraw($("timer"), settings.timer, () =>
    [...new Set([...TIMERS_S, settings.timer])].map((value) =>
      html("option", { value, selected: value === settings.timer }, value ? seconds(value, 0) : t("never")),
    ),
  );
});

for (const name of SWITCHES) $(name).onchange = () => changeSettings({ [name]: field(name).checked });
$("timer").onchange = () => changeSettings({ timer: Number(field("timer").value) });
$("rules").onchange = () => changeSettings({ photo_rules: field("rules").value || null });
$("forget").onclick = () => once("forget", () => tap("Forget", {}));
$("settings-open").onclick = () => {
  showIf({ "no-voice": !voice() });
  open("settings");
};
field("speak").checked = wantsSpeech();
$("speak").onchange = () => deviceMemory.set("speak", String(field("speak").checked));
for (const paper of ["a4", "letter"])
  $(`kit-${paper}`).onclick = () =>
    once("kit", async () => save(await getFile("kit.pdf", { paper }), "paniclab-kit.pdf"));
