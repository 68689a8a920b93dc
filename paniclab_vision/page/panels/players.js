// The players' rows, and the taps that score a round. Every tap names its round.

import { once } from "../core/dialogs.js";
import { button, html, named } from "../core/dom.js";
import { tap } from "../core/state.js";
import { number, t } from "../core/words.js";

/** @import { Board, PlayerView, RoundView } from "../core/types.js" */
/** @typedef {{match: string, roll: string | null, result: RoundView}} Aim */

const MOST_PIPS = 10;

/** @param {number} count */
export const token = (count) =>
  html("span", { class: `token token-${count}`, "aria-hidden": "true", "data-count": number(count) });

/** @param {Aim} aim */
const fieldsOf = ({ match, roll, result }) => ({ match, roll, round: result.round, replace: result.over });

/** @param {Aim | null} aim @param {number[]} tokens */
export const credit = (aim, tokens) => once(`won-${tokens}`, () => aim && tap("Win", { ...fieldsOf(aim), tokens }));

/** A second time lifts it. @param {Aim | null} aim @param {number} token */
const fine = (aim, token) =>
  once(
    `wrong-${token}`,
    () => aim && tap(aim.result.wrong.includes(token) ? "Pardon" : "Fine", { ...fieldsOf(aim), token }),
  );

/** @param {PlayerView} player @param {Board} match */
const handicaps = ({ target, no_fines: noFines, delay }, match) =>
  [
    target !== match.target && t("to {target}", { target }),
    noFines && t("no fines"),
    delay && t("+{count} s", { count: number(delay, 1) }),
  ].filter((text) => typeof text === "string");

/** @param {Board} match @param {RoundView | undefined} result With one, each has its buttons. @param {() => Aim | null} aim */
export const playerRows = (match, result, aim) =>
  match.players.map((player) => {
    const { name, token: count, score, out, target } = player;
    /** @param {"won" | "wrong"} key @param {string} label @param {() => void} onclick */
    const choice = (key, label, onclick) =>
      button(
        {
          class: key === "wrong" && "quiet",
          "data-key": `${key}-${count}`,
          "aria-label": `${name}: ${label}`,
          "aria-pressed": String(Boolean(result?.[key].includes(count))),
          disabled: key === "won" && out && !result?.over,
          onclick,
        },
        label,
      );
    const pips = Array.from({ length: target > MOST_PIPS ? 0 : target }, (_, at) =>
      html("span", { class: at < score ? "chip" : "chip empty" }),
    );
    return html(
      "li",
      { class: out && "out" },
      token(count),
      html(
        "span",
        { class: "who" },
        html("span", { class: "name" }, named(name)),
        ...handicaps(player, match).map((text) => html("small", {}, named(text))),
        !result && html("span", { class: "pips" }, ...pips),
      ),
      html("span", { class: "points" }, number(score)),
      result && choice("won", t("Won"), () => credit(aim(), [count])),
      result && choice("wrong", t("Wrong"), () => fine(aim(), count)),
    );
  });
