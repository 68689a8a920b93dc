// The players' rows, and the taps that score a round. Every tap names its round, and sets a value there.

import { telling } from "../core/dialogs.js";
import { button, html, isolated, named } from "../core/dom.js";
import { tap } from "../core/state.js";
import { number, t } from "../core/words.js";

/** @import { Board, PlayerView, RoundView } from "../core/types.js" */

/** With more, a phone shows each player by their badge alone. */
export const FEW_PLAYERS = 4;
/** A longer row of chips would not fit beside a name. */
const MOST_PIPS = 10;

/** A player's number, in the colour of their token. @param {number} player */
export const badge = (player) =>
  html("span", { class: `token token-${player}`, "aria-hidden": "true", "data-count": number(player) });

/** Set a round's winners. */
export const credit = telling(
  (/** @type {string} */ match, /** @type {number} */ round, /** @type {number[]} */ players) =>
    tap("Win", { match, round, players }),
);

/** Set whether a player has a penalty in a round. */
export const penalise = telling(
  (
    /** @type {string} */ match,
    /** @type {number} */ round,
    /** @type {number} */ player,
    /** @type {boolean} */ counts = true,
  ) => tap("Penalise", { match, round, player, counts }),
);

/** A player's handicaps, in a word or two each. @param {PlayerView} player @param {Board} match */
export const handicaps = ({ target, no_fines: noFines, delay }, match) =>
  [
    target !== match.target && t("needs {target}", { target }),
    noFines && t("no penalties"),
    delay && t("+{count} s", { count: number(delay, 1) }),
  ].filter((text) => typeof text === "string");

/** @param {PlayerView} player @param {Board} match @param {RoundView} row */
function scoringButtons({ name, token: player, out }, match, row) {
  /** @param {"won" | "wrong"} key @param {string} label @param {() => void} action */
  const choice = (key, label, action) =>
    button(
      {
        class: key === "wrong" && "quiet",
        "data-key": `${key}-${player}`,
        "aria-label": `${name}: ${label}`,
        "aria-pressed": String(row[key].includes(player)),
        disabled: key === "won" && out && !row.over,
        onclick({ detail, currentTarget }) {
          // After a click, Space must not press this button again in a later round.
          if (detail) currentTarget.blur();
          action();
        },
      },
      label,
    );
  return [
    choice("won", t("Won"), () => credit(match.id, row.round, [player])),
    choice("wrong", t("Wrong"), () => penalise(match.id, row.round, player)),
  ];
}

/** The scoreboard's lines. @param {Board} match @param {RoundView | null | undefined} row With one, each player has buttons for it. */
export const playerRows = (match, row) =>
  match.players.map((player) => {
    const { name, token, score, out, target } = player;
    const pips = Array.from({ length: target > MOST_PIPS ? 0 : target }, (_, at) =>
      html("span", { class: at < score ? "chip" : "chip empty" }),
    );
    return html(
      "li",
      { class: out && "out" },
      badge(token),
      html(
        "span",
        { class: "who", title: name },
        named(name),
        html("small", {}, handicaps(player, match).join(" · ")),
        !row && html("span", { class: "pips" }, ...pips),
      ),
      html("span", { class: "points" }, number(score)),
      ...(row ? scoringButtons(player, match, row) : []),
    );
  });

/**
 * Buttons that lift a round's penalties, and count those that the camera proposes.
 * Lifting has a button of its own, so that a second tap on Wrong never does it.
 * @param {Board} match @param {RoundView} row
 */
export function penaltyButtons({ id, players }, { round, wrong, proposed }) {
  const name = (/** @type {number} */ player) => ({ name: isolated(players[player - 1].name) });
  return [
    ...proposed.map((player) =>
      button({ onclick: () => penalise(id, round, player) }, t("Count the penalty for {name}", name(player))),
    ),
    ...[...new Set(wrong)].map((player) =>
      button(
        { class: "quiet", onclick: () => penalise(id, round, player, false) },
        t("Lift the penalty for {name}", name(player)),
      ),
    ),
  ];
}
