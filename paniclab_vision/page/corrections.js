// Tap a card or a die to say what it really is. A correction names its roll, and its card's tag.

import * as art from "./art.js";
import { dialog, open, telling } from "./dialogs.js";
import { $, button } from "./dom.js";
import { word } from "./language.js";
import { change, onView, state } from "./state.js";

/** @import { Entry, Table, Verdict, View } from "./types.js" */
/** @typedef {{label: string, choose: () => unknown, parts?: SVGElement[], isNow?: boolean, isWide?: boolean, staysOpen?: boolean}} Choice */

/** The roll that the picker was opened on. @type {string | null | undefined} */
let pickedFor;

/** The four dice as they lie: the box's lab die shows a colour and an arrow. @param {Table} table @returns {Record<string, string | null>} */
export function facesOf({ deck, dice }) {
  if (deck === "shapes")
    return { "shape-1": dice.shapes[0], "shape-2": dice.shapes[1], color: dice.color, direction: dice.direction };
  const { lab, arrow, ...traits } = dice;
  return { ...traits, lab: lab && arrow && `${lab}-${arrow}` };
}

/** @param {string | null} face */
export const faceName = (face) =>
  face
    ?.split("-")
    .map((part) => state.setup.faces[part])
    .join(" ") ?? word("unseen");

/** @param {Verdict | null} verdict @param {string} die */
export const isDoubted = (verdict, die) => verdict?.doubts.some((doubt) => doubt.die?.replace("arrow", "lab") === die);

/** @param {string} title @param {Choice[]} choices @param {string} [text] */
export function offer(title, choices, text = "") {
  pickedFor = state.view?.last_roll;
  $("picker-title").textContent = title;
  $("picker-text").textContent = text;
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
    change("table/correct", { roll, ...fields });

/** @param {View} view @param {object} fields @returns {Choice} */
const undoing = (view, fields) => ({ label: word("putBack"), isWide: true, choose: correcting(view, fields) });

/** @param {View} view @param {string} tag */
export const putBack = (view, tag) => offer(word("takenOut"), [undoing(view, { tag })]);

/** The arrows are drawn as the picture shows them, so a mirrored one cannot mislead. @param {View} view @param {Entry} entry @param {string} lab */
function pickWay(view, { tag, card, reversed, center }, lab) {
  const ring = view.table?.ring ?? [];
  const [x, y] = [0, 1].map(
    (axis) => center[axis] - ring.reduce((sum, one) => sum + one.center[axis], 0) / ring.length,
  );
  const ways = [false, true].map((isCounter) => ({
    parts: art.way(lab, isCounter, (Math.atan2(x, -y) * 180) / Math.PI),
    label: word(isCounter ? "counterClockwise" : "clockwise"),
    isNow: card === lab && reversed === isCounter,
    choose: correcting(view, { tag, value: lab + (isCounter ? ":reversed" : "") }),
  }));
  offer(word("whichWay"), ways);
  $("choices").className = "ways";
}

/** @param {View} view @param {number} position */
export function pickCard(view, position) {
  const { table } = view;
  if (!table) return;
  const entry = table.ring[position - 1];
  const { tag } = entry;
  const isStart = table.chosen_start === tag;
  const start = {
    label: word(isStart ? "startNotHere" : "startHere"),
    isWide: true,
    choose: correcting(view, { start: true, value: isStart ? null : tag }),
  };
  offer(word("whichCard", { position }), [
    ...(entry.corrected ? [undoing(view, { tag })] : []),
    ...(table.rules === "guide" ? [start] : []),
    ...Object.entries(state.setup.cards[table.deck]).map(([name, label]) => {
      const isLab = name.startsWith("lab");
      const choose = isLab ? () => pickWay(view, entry, name) : correcting(view, { tag, value: name });
      return { parts: art.card(name), label, isNow: name === entry.card, staysOpen: isLab, choose };
    }),
    { label: word("noCard"), choose: correcting(view, { tag, value: "none" }) },
  ]);
}

/** @param {View} view @param {string} die */
export function pickDie(view, die) {
  const { table } = view;
  if (!table) return;
  const dice = state.setup.dice[table.deck];
  const faces = die === "lab" ? dice.lab.flatMap((lab) => dice.arrow.map((arrow) => `${lab}-${arrow}`)) : dice[die];
  offer(word("whichFace"), [
    ...(table.corrected_dice?.includes(die) ? [undoing(view, { die })] : []),
    ...faces.map((value) => ({
      parts: art.face(value),
      label: faceName(value),
      isNow: value === facesOf(table)[die],
      choose: correcting(view, { die, value }),
    })),
  ]);
}
