// A photo, taken, chosen, dropped or pasted. It goes to every screen.

import { telling, toast } from "../core/dialogs.js";
import { $, field, onClick } from "../core/dom.js";
import { loaded, paint, state, tap } from "../core/state.js";
import { Trouble } from "../core/words.js";
import { getFile, post } from "../hosts/host.js";
import { say } from "../table/banner.js";

let uploads = 0;

/** A verdict that is on the screen stays there. @param {Error} trouble */
function refuse(trouble) {
  const hasVerdict = Boolean(state.view?.table);
  state.aside = hasVerdict ? null : { state: "error", trouble };
  if (hasVerdict) toast(trouble);
}

/** Have a photo judged. One that `counts` is a round of the match. @param {Blob | undefined} file */
async function upload(file, counts = true) {
  if (!file) return;
  const mine = ++uploads;
  const reading = { state: "reading", trouble: new Trouble("Looking at the photo…"), isPhoto: true };
  Object.assign(state, { aside: reading, isPractising: false });
  say(reading.state, reading.trouble.message);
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
    await tap("WithdrawPhoto", { file_bytes: file.size }).catch(() => {});
    if (mine === uploads) refuse(/** @type {Error} */ (error));
  }
  paint();
}

for (const name of ["take", "choose"]) {
  const input = field(`${name}-file`);
  onClick(`.${name}`, () => input.click());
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
