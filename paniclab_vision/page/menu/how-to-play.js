// How to play the box's game, in a few pictures.

import * as art from "../core/art.js";
import { open } from "../core/dialogs.js";
import { $, html, onClick, redraw } from "../core/dom.js";
import { t } from "../core/words.js";

/** @param {string} face */
const die = (face) => art.icon(art.face(face), { class: "art die" });
/** @param {string} name @param {string} [look] */
const card = (name, look = "") => art.icon(art.card(name), { class: `art ${look}` });
/** @param {string} name */
const amoeba = (name) => art.icon(art.amoeba(name), { class: "art die" });
const arrow = () => art.sign("arrow");

/** @param {string} title @param {string} text @param {Element[]} pictures */
const panel = (title, text, ...pictures) =>
  html(
    "li",
    {},
    html("h3", {}, title),
    html("div", { class: "pictures", dir: "ltr" }, ...pictures),
    html("p", {}, text),
  );

const panels = () => [
  panel(
    t("Roll the dice"),
    t("Three dice show the runaway amoeba: its shape, its colour and its pattern."),
    ...["slug", "orange", "striped"].map(die),
    art.sign("equals"),
    amoeba("slug-orange-striped"),
  ),
  panel(
    t("Start at the lab"),
    t("The fourth die shows its lab. It runs the way that the arrows of that colour point."),
    die("blue-white"),
    art.sign("equals"),
    card("lab-blue"),
    arrow(),
    card("tentacle-purple-dotted"),
    arrow(),
  ),
  panel(
    t("Vents"),
    t("At a vent it slips in, skips all the cards, and comes out of the next vent."),
    card("vent"),
    card("slug-orange-striped", "skipped"),
    card("tentacle-orange-dotted", "skipped"),
    card("vent"),
    arrow(),
  ),
  panel(
    t("Mutation rooms"),
    t("Each room changes one thing about it. In its fourth room it dissolves, and that room is the answer."),
    amoeba("slug-orange-striped"),
    arrow(),
    card("mutation-color"),
    arrow(),
    amoeba("slug-purple-striped"),
  ),
  panel(
    t("Be the first"),
    t("Put your hand on the first card that looks like it, and take a chip. A wrong card costs one. Five chips win."),
    amoeba("slug-purple-striped"),
    art.sign("equals"),
    card("slug-purple-striped", "found"),
    art.sign("hand"),
    html("span", { class: "chip" }),
  ),
];

onClick(".how-open", () => {
  redraw($("how-panels"), null, panels);
  open("how");
});
