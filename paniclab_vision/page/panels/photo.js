// A photo, taken, chosen, dropped or pasted. It goes to every screen.

import { telling } from "../core/dialogs.js";
import { $, field } from "../core/dom.js";
import { loaded, paint, state, tap } from "../core/state.js";
import { Trouble } from "../core/words.js";
import { getFile, post } from "../hosts/host.js";
import { say } from "./banner.js";

let uploads = 0;

/** @param {Blob | undefined} file */
async function upload(file, counts = true) {
  if (!file) return;
  const mine = ++uploads;
  const reading = { state: "reading", trouble: new Trouble("Looking at the photo…") };
  Object.assign(state, { aside: reading, isPractising: false });
  say(reading.state, reading.trouble.message, []);
  paint();
  try {
    await loaded;
    if (file.size > state.setup.most_bytes) throw new Trouble("The photo is too large. Send a smaller copy.");
    // Its round opens first, so that a tap in the meantime is for that round.
    if (counts) await tap("AnnouncePhoto", { file_bytes: file.size });
    const { id } = await post("photos", file);
    if (mine === uploads) await tap("LayPhoto", { id, counts });
    if (mine === uploads) state.aside = null;
  } catch (error) {
    if (mine === uploads) state.aside = { state: "error", trouble: /** @type {Error} */ (error) };
  }
  paint();
}

for (const name of ["take", "choose"]) {
  const input = field(`${name}-file`);
  for (const opener of document.querySelectorAll(`.${name}`)) opener.addEventListener("click", () => input.click());
  input.onchange = () => {
    upload(input.files?.[0]);
    input.value = "";
  };
  // One may have been chosen before this script ran.
  upload(input.files?.[0]);
}
$("example").onclick = telling(async () => upload(await getFile("demo"), false));
addEventListener("paste", ({ clipboardData }) => upload(clipboardData?.files[0]));
for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") upload(event.dataTransfer?.files[0]);
  });
}
