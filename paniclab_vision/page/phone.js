// "Add a phone": let one in, and show it the way.

import { dialog, once, open } from "./dialogs.js";
import { $, html, svg, write } from "./dom.js";
import { post } from "./host.js";
import { word } from "./language.js";
import { onView, state } from "./state.js";

const QUIET_ZONE = 4;

onView(() => {
  const isTheComputer =
    location.protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  $("phone-open").hidden = !(state.setup.phones && isTheComputer);
});

$("phone-open").onclick = () =>
  once("phone", async () => {
    /** @type {{urls: string[], code: string[], on_a_network: boolean}} */
    const { urls, code, on_a_network: isReachable } = await post("phones/on");
    const squares = code.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
    const side = code.length + 2 * QUIET_ZONE;
    $("phone-code").setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`);
    $("phone-code").replaceChildren(svg("path", { d: squares.join("") }));
    write("phone-text", word(isReachable ? "phoneScan" : "phoneNoNetwork"));
    $("phone-urls").replaceChildren(...urls.map((url) => html("li", {}, url)));
    open("phone");
  });
$("phone-off").onclick = () =>
  once("phone-off", async () => {
    await post("phones/off");
    dialog("phone").close();
  });
