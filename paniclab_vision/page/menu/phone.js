// A QR code for a phone: the computer lets one in, and the web app passes itself on.

import { dialog, once, open, telling } from "../core/dialogs.js";
import { $, button, html, showIf, svg, write } from "../core/dom.js";
import { onView } from "../core/state.js";
import { t } from "../core/words.js";
import { isTheComputer } from "../hosts/device.js";
import { isApp, post } from "../hosts/host.js";

/** The empty squares round a code that a scanner needs. */
const QUIET_ZONE = 4;

/** @param {string} url */
async function drawCode(url) {
  /** @type {{rows: string[]}} */
  const { rows } = await post("qr-code", { text: url });
  const squares = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const side = rows.length + 2 * QUIET_ZONE;
  $("phone-code").setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`);
  $("phone-code").replaceChildren(svg("path", { d: squares.join("") }));
}

onView(() => {
  for (const id of ["phone-open", "phone-title"]) write(id, isApp ? t("Share") : t("Add a phone"));
  showIf({ "phone-open": isApp || isTheComputer, "phone-warning": !isApp, "phone-off": !isApp });
});

$("phone-open").onclick = () =>
  once("phone", async () => {
    /** @type {{urls: string[], on_a_network?: boolean}} */
    const { urls, on_a_network: isReachable } = isApp
      ? { urls: [location.origin + location.pathname] }
      : await post("phones/on");
    await drawCode(urls[0]);
    const way = isReachable
      ? t('Scan this with a phone on the same Wi-Fi, then press "Use this camera" there.')
      : t("This computer is on no network, so no phone can reach it.");
    // The computer can only guess which of its networks the phone is on.
    const hasChoice = urls.length > 1;
    const others = hasChoice ? t("If the phone cannot connect, tap another of these addresses and scan again.") : "";
    write("phone-text", isApp ? t("Scan this to open the referee on another phone.") : `${way} ${others}`);
    const choice = (/** @type {string} */ url) =>
      button({ class: "quiet", onclick: telling(() => drawCode(url)) }, url);
    $("phone-urls").replaceChildren(...urls.map((url) => html("li", {}, hasChoice ? choice(url) : url)));
    open("phone");
  });
$("phone-off").onclick = () =>
  once("phone-off", async () => {
    await post("phones/off");
    dialog("phone").close();
  });
