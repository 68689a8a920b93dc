// Tap a card or a die to say what it really is. A correction names its roll, and its card's ID.

import * as art from "../core/art.js";
import { dialog, open, telling } from "../core/dialogs.js";
import { $, button } from "../core/dom.js";
import { onView, state, tap } from "../core/state.js";
import { t } from "../core/words.js";
import { realCard, realDie } from "./crops.js";
import { faceName } from "./proof.js";

/** @import { CardView, View } from "../core/types.js" */
/** @typedef {{label: string, choose: () => unknown, parts?: SVGElement[], isNow?: boolean, isWide?: boolean, staysOpen?: boolean}} Choice */

/** The roll that the picker was opened on. @type {string | null | undefined} */
let pickedFor;

/** @param {string} title @param {Choice[]} choices @param {Element | null} [subject] A picture of what is asked about. */
function offer(title, choices, subject = null) {
  pickedFor = state.view?.last_roll;
  $("picker-title").textContent = title;
  $("picker-subject").replaceChildren(subject ?? "");
  $("choices").className = "";
  $("choices").replaceChildren(
    ...choices.map(({ parts, label, isNow, isWide, staysOpen, choose }) => {
      const onclick = telling(() => {
        if (!staysOpen) dialog("picker").close();
        return choose();
      });
      return button(
        { class: isWide && "wide", "aria-pressed": parts && String(Boolean(isNow)), onclick },
        parts && art.icon(parts),
        label,
      );
    }),
  );
  open("picker");
  dialog("picker").querySelector("button")?.focus();
}

onView(({ last_roll: roll }) => {
  if (roll !== pickedFor) dialog("picker").close();
});

/** @param {View} view @param {object} fields */
const correcting =
  ({ roll }, fields) =>
  () =>
    tap("Correct", { roll, ...fields });

/** @param {View} view @param {object} fields @returns {Choice} */
const undoing = (view, fields) => ({
  label: t("Undo my correction"),
  isWide: true,
  choose: correcting(view, fields),
});

/** Offer to bring back a card that was taken out. @param {View} view @param {string} cardId */
export const putBack = (view, cardId) => offer(t("A card was taken out here"), [undoing(view, { card_id: cardId })]);

/** The arrows are drawn as the picture shows them, so a mirrored one cannot mislead. @param {View} view @param {CardView} entry @param {string} lab */
function pickWay(view, { card_id: cardId, card, reversed, center }, lab) {
  const ring = view.table?.ring ?? [];
  const [x, y] = [0, 1].map(
    (axis) => center[axis] - ring.reduce((sum, one) => sum + one.center[axis], 0) / ring.length,
  );
  const ways = [false, true].map((isCounter) => ({
    parts: art.way(lab, isCounter, (Math.atan2(x, -y) * 180) / Math.PI),
    label: isCounter ? t("This way: counter-clockwise in the picture") : t("This way: clockwise in the picture"),
    isNow: card === lab && reversed === isCounter,
    choose: correcting(view, { card_id: cardId, value: lab + (isCounter ? ":reversed" : "") }),
  }));
  offer(t("Which way do the white arrows point?"), ways);
  $("choices").className = "ways";
}

/** Ask what a card really is. @param {View} view @param {number} position */
export function pickCard(view, position) {
  const { table } = view;
  if (!table) return;
  const entry = table.ring[position - 1];
  const { card_id: cardId } = entry;
  const isStart = table.chosen_start === cardId;
  const start = {
    label: isStart ? t("Do not start from this card") : t("Start from this card"),
    isWide: true,
    choose: correcting(view, { start: true, value: isStart ? null : cardId }),
  };
  offer(
    t("Which card is this?"),
    [
      ...(entry.corrected ? [undoing(view, { card_id: cardId })] : []),
      ...(table.starts_at_lab ? [] : [start]),
      ...Object.entries(state.setup.cards[table.deck]).map(([name, label]) => {
        const isLab = name.startsWith("lab");
        const choose = isLab ? () => pickWay(view, entry, name) : correcting(view, { card_id: cardId, value: name });
        return { parts: art.card(name), label, isNow: name === entry.card, staysOpen: isLab, choose };
      }),
      { label: t("No card lies here"), choose: correcting(view, { card_id: cardId, value: "none" }) },
    ],
    realCard(entry),
  );
}

/** Ask what a die really shows. @param {View} view @param {string} die */
export function pickDie(view, die) {
  const { table } = view;
  if (!table) return;
  const dice = state.setup.dice[table.deck];
  const faces = die === "lab" ? dice.lab.flatMap((lab) => dice.arrow.map((arrow) => `${lab}-${arrow}`)) : dice[die];
  offer(
    t("What does this die show?"),
    [
      ...(table.corrected_dice?.includes(die) ? [undoing(view, { die })] : []),
      ...faces.map((value) => ({
        parts: art.face(value),
        label: faceName(value),
        isNow: value === table.faces[die],
        choose: correcting(view, { die, value }),
      })),
    ],
    realDie(die),
  );
}
