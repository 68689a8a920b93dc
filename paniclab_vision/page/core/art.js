// Small drawings of cards, die faces and the runaway amoeba, each in a square of 100.

import { svg } from "./dom.js";

/** @import { Attributes } from "./dom.js" */

const INK = "#221d3b";
/** @type {Record<string, string>} */
const PAINTS = { red: "#e5252f", blue: "#1668dc", green: "#1fa23c", yellow: "#ffd21a" };
/** @type {Record<string, string[]>} */
const SKINS = { orange: ["#e8392b", "#ffa62b"], purple: ["#7a2fb5", "#27c4d4"], grey: ["#444", "#ddd"] };
/** @type {Record<string, string>} */
const BODIES = {
  tentacle: "M27 44a23 34 0 0 1 46 0v22l18 20-19-4-7 14-15-12-15 12-7-14-19 4 18-20z",
  slug: "M38 34a14 14 0 1 1 11-5l5 13 7-13a14 14 0 1 1 11 5l-5 16c18 30 4 45-18 45-20 0-27-12-42-16 14-10 30 2 36-12z",
  circle: "M12 50a38 38 0 1 0 76 0a38 38 0 1 0-76 0z",
  square: "M15 15h70v70h-70z",
  triangle: "M50 9l43 77h-86z",
  star: "M50 6l12 30 33 3-25 21 8 32-28-17-28 17 8-32-25-21 33-3z",
};
/** @type {Record<string, number[][]>} */
const EYES = {
  tentacle: [[50, 38, 12]],
  slug: [
    [38, 20, 8],
    [72, 20, 8],
  ],
};
/** @type {Record<string, number>} */
const TURNS = { right: 0, down: 90, left: 180, up: 270 };
const edge = { stroke: INK, "stroke-width": 3, "stroke-linejoin": "round" };
let clips = 0;

/** @param {string} d @param {string} [fill] @param {Attributes} [more] */
const path = (d, fill, more) => svg("path", { d, fill, ...more });
/** @param {number} cx @param {number} cy @param {number} r @param {string} fill */
const disc = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });
/** @param {string} fill */
const ground = (fill) => svg("rect", { width: 100, height: 100, rx: 12, fill });
/** @param {Attributes} attributes @param {SVGElement[]} parts */
const group = (attributes, ...parts) => svg("g", attributes, ...parts);

/** @param {string} body @param {string} color @param {string} pattern */
function patterned(body, color, pattern) {
  const [base, ink] = SKINS[color];
  const id = `clip-${clips++}`;
  const marks = [];
  for (let row = 0; row < 6; row++) {
    if (pattern === "striped") marks.push(path(`M0 ${row * 20 - 4}h100v9h-100z`, ink));
    else for (let x = (row % 2) * 9; x < 100; x += 18) marks.push(disc(x, row * 16 + 8, 4.2, ink));
  }
  return [
    svg("clipPath", { id }, path(body)),
    path(body, base),
    group({ "clip-path": `url(#${id})` }, ...marks),
    path(body, "none", edge),
  ];
}

/** @param {string} shape */
const eyes = (shape) => EYES[shape].flatMap(([x, y, r]) => [disc(x, y, r, "white"), disc(x + 1, y, r / 2, INK)]);

/** Draw an amoeba by its card's name. @param {string | null} name */
export function amoeba(name) {
  const [shape, color, pattern] = (name ?? "tentacle-purple-dotted").split("-");
  return [...patterned(BODIES[shape], color, pattern), ...eyes(shape)];
}

/** Draw a die's face, or a question mark for none. @param {string | null} shown */
export function face(shown) {
  const name = shown ?? "";
  const [first, arrow] = name.split("-");
  if (arrow) return [disc(50, 50, 42, PAINTS[first]), path("M34 28l44 22-44 22z", arrow)];
  if (name in EYES) return [path(BODIES[name], INK), ...eyes(name)];
  if (name in BODIES) return [path(BODIES[name], INK)];
  if (name in PAINTS) return [path(BODIES.square, PAINTS[name], edge)];
  if (name in SKINS)
    return [path(BODIES.circle, SKINS[name][0]), path("M17 69q20-30 33-19t33-19a38 38 0 0 1-66 38z", SKINS[name][1])];
  if (name in TURNS)
    return [path("M14 40h38v-20l36 30-36 30v-20h-38z", INK, { transform: `rotate(${TURNS[name]} 50 50)` })];
  if (name) return patterned(BODIES.circle, "grey", name);
  return [svg("text", { x: 50, y: 54, "font-size": 70, "text-anchor": "middle", "dominant-baseline": "central" }, "?")];
}

/** Draw a card. @param {string | null} name */
export function card(name) {
  const [kind, detail, pattern] = (name ?? "").replace(":reversed", "").split("-");
  if (pattern) return [ground("#9bd84a"), ...amoeba(name)];
  if (kind in BODIES) return [ground("#f7f3ff"), path(BODIES[kind], PAINTS[detail], edge)];
  if (kind === "vent")
    return [ground("#b9bcc4"), path("M20 26h60M20 42h60M20 58h60M20 74h60", "none", { ...edge, "stroke-width": 7 })];
  if (kind === "lab") {
    const arrows = [
      path("M70 8v20l-40-10z", INK),
      path("M30 72v20l40-10z", "white"),
      path("M44 34h12v12l10 20h-32l10-20z", "white", edge),
    ];
    return [ground(PAINTS[detail]), group({ transform: name?.endsWith("reversed") && "rotate(180 50 50)" }, ...arrows)];
  }
  if (kind !== "mutation") return [ground("#ddd"), ...face(null)];
  const pair =
    { shape: ["slug", "tentacle"], color: ["orange", "purple"], pattern: ["dotted", "striped"] }[detail] ?? [];
  const small = (/** @type {string} */ part, /** @type {string} */ at) =>
    group({ transform: `translate(${at}) scale(.5)` }, disc(50, 50, 50, "white"), ...face(part));
  return [ground("#4a4656"), small(pair[0], "46 4"), small(pair[1], "4 46")];
}

/**
 * A ring with a lab at that angle from its top, and a white arrow that leaves it one way round.
 * @param {string} lab @param {boolean} isCounter @param {number} degrees
 */
export function way(lab, isCounter, degrees) {
  const arrow = [
    path("M62 20a32 32 0 0 1 20 36", "none", { stroke: "white", "stroke-width": 8 }),
    path("M70 50l23 7-19 19z", "white"),
  ];
  const transform = `rotate(${degrees} 50 50)${isCounter ? " matrix(-1 0 0 1 100 0)" : ""}`;
  const ring = path("M18 50a32 32 0 1 0 64 0a32 32 0 1 0-64 0", "none", {
    stroke: "#8676d6",
    "stroke-width": 3,
    "stroke-dasharray": "5 4",
  });
  return [ground(INK), ring, group({ transform }, ...arrow, path("M39 7h22v22h-22z", PAINTS[lab.slice(4)]))];
}

/** Wrap a drawing as an element. @param {SVGElement[]} parts @param {Attributes} [more] */
export const icon = (parts, more) =>
  svg("svg", { viewBox: "0 0 100 100", class: "art", "aria-hidden": "true", ...more }, ...parts);

/** One of the signs at the top of index.html. @param {string} name */
export const sign = (name) =>
  svg("svg", { class: "sign", "aria-hidden": "true" }, svg("use", { href: `#sign-${name}` }));

export const parade = () =>
  ["slug-orange-striped", "tentacle-purple-dotted", "tentacle-orange-dotted", "slug-purple-striped"].map((name) =>
    icon(amoeba(name)),
  );
