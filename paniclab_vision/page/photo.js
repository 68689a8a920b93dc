// A photo, taken, chosen, dropped or pasted, and its verdict.

import { post, setup } from "./api.js";
import { NONE } from "./corrections.js";
import { $, telling } from "./dom.js";
import { refreshMatch } from "./match.js";
import { say, showTable } from "./view.js";
import { word } from "./words.js";

let photo = null;

export const hasPhoto = () => photo !== null;

export function closePhoto() {
  photo = null;
  $("back").hidden = true;
}

export async function judgePhoto(corrections = photo?.corrections) {
  const mine = photo;
  if (!mine?.id) return;
  // Beside a live table a photo only settles a dispute; the camera keeps the match.
  const verdict = await post(`photos/${mine.id}/verdict`, { ...corrections, rules: $("rules").value, in_match: !setup.live });
  if (mine !== photo) return;
  mine.corrections = corrections;
  say(verdict.status === "unsure" ? "unsure" : "shown", verdict.summary, verdict.notes);
  const report = () => post(`photos/${mine.id}/report`);
  showTable({ occasion: mine.id, table: verdict, verdict, corrections, correct: judgePhoto, report });
  await refreshMatch();
}

async function upload(file) {
  if (!file) return;
  const mine = (photo = { id: null, corrections: NONE });
  $("back").hidden = !setup.live;
  $("show").hidden = $("replay-open").hidden = $("stage").hidden = true;
  say("reading", word("reading"));
  showTable({ corrections: NONE });
  try {
    if (file.size > setup.most_bytes) throw new Error(word("tooLarge"));
    mine.id = (await post("photos", {}, file)).id;
    if (mine !== photo) return;
    $("picture").src = `/api/photos/${mine.id}/picture`;
    $("welcome").hidden = true;
    $("stage").hidden = false;
    await judgePhoto();
  } catch (error) {
    if (mine === photo) say("error", error.message);
  }
}

for (const name of ["take", "choose"]) {
  const input = $(`${name}-file`);
  $(name).onclick = () => input.click();
  input.onchange = () => upload(input.files[0]).finally(() => (input.value = ""));
}
$("example").onclick = telling(async () => upload(await (await fetch("/api/demo")).blob()));
$("rules").onchange = telling(() => judgePhoto(photo && { ...photo.corrections, start: null }));
addEventListener("paste", (event) => upload(event.clipboardData.files[0]));
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") upload(event.dataTransfer.files[0]);
  });
}
