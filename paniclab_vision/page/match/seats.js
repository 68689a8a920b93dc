// The players' names round the live picture. Drag one, or use the arrow keys, to move its seat.

import { telling } from "../core/dialogs.js";
import { $, button, html, named, redraw } from "../core/dom.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { badge } from "./players.js";

/** On the stage's edge, in that direction from its middle. @param {HTMLElement} chip @param {number} hour */
function place(chip, hour) {
  const [x, y] = [Math.sin((hour * Math.PI) / 6), -Math.cos((hour * Math.PI) / 6)];
  const [left, top] = [x, y].map((way) => 50 + (50 * way) / Math.max(Math.abs(x), Math.abs(y)));
  Object.assign(chip.style, { left: `${left}%`, top: `${top}%`, transform: `translate(-${left}%, -${top}%)` });
  // At a side it stands upright, so that it stays clear of the cards.
  chip.classList.toggle("upright", Math.abs(x) > Math.abs(y));
  return chip;
}

/** @param {PointerEvent} event */
function hourAt({ clientX, clientY }) {
  const { left, top, width, height } = $("stage").getBoundingClientRect();
  return ((Math.atan2((clientX - left) / width - 0.5, 0.5 - (clientY - top) / height) * 6) / Math.PI + 12) % 12;
}

/** @param {import("../core/types.js").PlayerView} player @param {number} hour @param {string} match */
function seatChip({ name, token: player }, hour, match) {
  const move = telling((/** @type {number} */ to) => tap("Seat", { match, player, hour: to }));
  const label = t("{name} sits at {hour} o'clock", { name, hour: Math.round(hour) % 12 || 12 });
  const chip = button({ class: "seat", "data-key": `seat-${player}`, "aria-label": label }, badge(player), named(name));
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

/** A side whose hand does not count. A tap takes that back. @param {import("../core/types.js").Stranger} stranger @param {string} match */
function strangerChip({ side, hour }, match) {
  const label = t("Hands from {hour} o'clock are ignored. Tap to count them again", {
    hour: Math.round(hour) % 12 || 12,
  });
  const onclick = telling(() => tap("Readmit", { match, hour: side }));
  return place(button({ class: "seat stranger", "aria-label": label, title: label, onclick }, t("Not a player")), hour);
}

onView(({ match, seats, strangers, live, photo, questions, settings, match_rules: rules }) => {
  const isRaced = live && !photo && !state.isPractising && settings.auto_score && match && rules.races_by_hand;
  const hour = questions.find(({ kind }) => kind === "seat")?.hour;
  redraw($("seats"), [isRaced, match?.id, seats, strangers, hour], () =>
    isRaced
      ? [
          ...match.players
            .filter(({ name }) => Object.hasOwn(seats, name))
            .map((one) => seatChip(one, seats[one.name], match.id)),
          ...strangers.map((one) => strangerChip(one, match.id)),
          Boolean(hour) && place(html("b", { class: "seat asked", "aria-hidden": "true" }, "?"), hour ?? 0),
        ]
      : [],
  );
});
