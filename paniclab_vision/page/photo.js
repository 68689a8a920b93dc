// A photo, taken, chosen, dropped or pasted. It goes to every screen.

import { telling } from "./dialogs.js";
import { $, field } from "./dom.js";
import { getFile, post } from "./host.js";
import { Trouble } from "./language.js";
import { drill } from "./practice.js";
import { change, paint, state } from "./state.js";

let uploads = 0;

/** @param {string} id @param {boolean} counts */
const lay = (id, counts) => change("table/photo", { id, counts, rules: field("rules").value || null });

/** @param {Blob | undefined} file */
async function upload(file, counts = true) {
  if (!file) return;
  const mine = ++uploads;
  drill?.stop();
  state.aside = { state: "reading", trouble: new Trouble("reading") };
  paint();
  try {
    if (file.size > state.setup.most_bytes) throw new Trouble("tooLarge");
    const { id } = await post("photos", file);
    if (mine === uploads) await lay(id, counts);
    if (mine === uploads) state.aside = null;
  } catch (error) {
    if (mine === uploads) state.aside = { state: "error", trouble: /** @type {Error} */ (error) };
  }
  paint();
}

for (const name of ["take", "choose"]) {
  const input = field(`${name}-file`);
  $(name).onclick = () => input.click();
  input.onchange = async () => {
    await upload(input.files?.[0]);
    input.value = "";
  };
}
$("example").onclick = telling(async () => upload(await getFile("demo"), false));
$("rules").onchange = telling(() => state.view?.photo && lay(state.view.photo, true));
addEventListener("paste", ({ clipboardData }) => upload(clipboardData?.files[0]));
for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") upload(event.dataTransfer?.files[0]);
  });
}
