// The players' names round the live picture. Drag one, or use the arrow keys, to move its seat.

import { telling } from "./dialogs.js";
import { $, button, html, named, redraw } from "./dom.js";
import { word } from "./language.js";
import { drill } from "./practice.js";
import { change, onView, paint } from "./state.js";

/** Whether those with no seat yet are shown too. */
let isArranging = false;

/** On the stage's edge, in that direction from its middle. @param {HTMLElement} chip @param {number} hour */
function place(chip, hour) {
  const [x, y] = [Math.sin((hour * Math.PI) / 6), -Math.cos((hour * Math.PI) / 6)];
  const [left, top] = [x, y].map((way) => 50 + (50 * way) / Math.max(Math.abs(x), Math.abs(y)));
  Object.assign(chip.style, { left: `${left}%`, top: `${top}%`, transform: `translate(-${left}%, -${top}%)` });
  return chip;
}

/** @param {PointerEvent} event */
function hourAt({ clientX, clientY }) {
  const { left, top, width, height } = $("stage").getBoundingClientRect();
  return ((Math.atan2((clientX - left) / width - 0.5, 0.5 - (clientY - top) / height) * 6) / Math.PI + 12) % 12;
}

/** @param {import("./types.js").Player} player @param {number} hour @param {boolean} isSeated @param {string} match */
function seatChip({ name, token }, hour, isSeated, match) {
  const move = telling((/** @type {number} */ to) => change("match/seat", { match, token, hour: to }));
  const label = word("seatOf", { name, hour: Math.round(hour) % 12 || 12 });
  const chip = button(
    { class: isSeated ? "seat" : "seat unseated", "data-key": `seat-${token}`, "aria-label": label },
    named(name),
  );
  /** @type {number | undefined} */
  let dragged;
  chip.onpointerdown = ({ pointerId }) => chip.setPointerCapture(pointerId);
  chip.onpointermove = (event) => {
    if (!chip.hasPointerCapture(event.pointerId)) return;
    dragged = hourAt(event);
    place(chip, dragged);
  };
  chip.onpointerup = () => dragged !== undefined && move(dragged);
  chip.onkeydown = (event) => {
    const way = { ArrowRight: 0.5, ArrowDown: 0.5, ArrowLeft: -0.5, ArrowUp: -0.5 }[event.key];
    if (!way) return;
    event.preventDefault();
    move((hour + way + 12) % 12);
  };
  return place(chip, hour);
}

onView(({ match, seats, live, photo, seat_questions: [asked] }) => {
  const shown = live && !photo && !drill && match?.rules === "official" ? match : null;
  $("arrange").setAttribute("aria-pressed", String(isArranging));
  redraw($("seats"), [shown?.id, seats, asked, isArranging], () => [
    ...(shown?.players ?? []).map((player, index, all) => {
      const isSeated = Object.hasOwn(seats, player.name);
      const hour = isSeated ? seats[player.name] : 0.75 + (12 * index) / all.length;
      return shown && (isSeated || isArranging) && seatChip(player, hour, isSeated, shown.id);
    }),
    shown && asked && place(html("b", { class: "seat asked", "aria-hidden": "true" }, "?"), asked.hour),
  ]);
});

$("arrange").onclick = () => {
  isArranging = !isArranging;
  paint();
};
