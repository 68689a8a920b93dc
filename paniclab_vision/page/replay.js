// The end of the last round, frame by frame.

import { get } from "./api.js";
import { $, telling } from "./dom.js";
import { number, word } from "./words.js";

let times = [];
let opened = 0;

function showFrame(index) {
  $("frame").value = index;
  const at = Number($("frame").value);
  $("replay-picture").src = `/api/live/replay/${at}?opened=${opened}`;
  $("frame-time").value = `${number(times[at], { minimumFractionDigits: 2, maximumFractionDigits: 2 })} ${word("seconds")}`;
}

$("replay-open").onclick = telling(async () => {
  ({ times } = await get("live/replay"));
  opened = Date.now();
  $("frame").max = times.length - 1;
  showFrame(times.length - 1);
  $("replay").showModal();
});
$("frame").oninput = () => showFrame($("frame").value);
$("earlier").onclick = () => showFrame(Number($("frame").value) - 1);
$("later").onclick = () => showFrame(Number($("frame").value) + 1);
