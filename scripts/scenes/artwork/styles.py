"""Artwork that training never sees, for measuring: a family's own box, and another maker's dice."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.artwork.drawn_box import DrawnBox
from scripts.scenes.artwork.stock import Stock
from scripts.scenes.paint import BLACK, WHITE, Sketch, hsv, oval, rounded, to_bytes

Style = Callable[[Generator, str, Array], Array]
"""From a card's or a face's name and its usual drawing to another of the same size."""
_HUES = {"orange": 25, "purple": 285, "red": 355, "yellow": 52, "blue": 205}


def _hue(name: str) -> float | None:
    return next((hue for word, hue in _HUES.items() if word in name), None)


def pencil(rng: Generator, name: str, art: Array) -> Array:
    """Traced in crayon on white card."""
    edges = cv2.dilate(
        cv2.Canny(cv2.GaussianBlur(art, (0, 0), 1.2), 30, 70), np.ones((len(art) // 20,) * 2)
    )
    hue = _hue(name)
    ink = BLACK if hue is None else hsv(hue, 0.9, 0.7)
    return to_bytes(np.where(edges[..., None] > 0, ink, (250, 252, 252)))


def negative(rng: Generator, name: str, art: Array) -> Array:
    """An edition for the dark: each colour is its opposite."""
    return np.asarray(255 - art)


def lettered(rng: Generator, name: str, art: Array) -> Array:
    """A label with initials, in place of what was lost or rubbed off."""
    words, side = name.upper().split("-"), len(art)
    text = "".join(word[0] for word in words) if len(words) > 2 else words[-1][: 1 + len(words)]
    label = Sketch((240, 250, 250), side).image
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 3, 2)
    letters = np.zeros((height + 8, width + 8), np.uint8)
    cv2.putText(letters, text, (4, height + 2), cv2.FONT_HERSHEY_SIMPLEX, 3, (255,), 2)
    mask = np.pad(cv2.resize(letters, (side * 3 // 4,) * 2), side // 8)
    label[cv2.dilate(cv2.resize(mask, (side, side)), np.ones((5, 5))) > 99] = (120, 40, 20)
    return label


def beads(rng: Generator, name: str, art: Array) -> Array:
    """A pattern of its own for each, in coloured beads."""
    hue = _hue(name) or rng.uniform(80, 180)
    inks = to_bytes(np.array([hsv(hue, 0.8, 0.9), hsv(hue + 30, 0.7, 0.3), WHITE]))
    half = rng.integers(3, size=(5, 3))
    cells = inks[np.hstack([half, half[:, 1::-1]])]
    return cv2.resize(cells, art.shape[:2], interpolation=cv2.INTER_NEAREST)


def stained_glass(rng: Generator, name: str, art: Array) -> Array:
    """The usual picture in leaded panes of shifted colours."""
    seeds = rng.integers(len(art), size=(45, 2))
    apart = np.linalg.norm(np.indices(art.shape[:2]).T[:, :, None] - seeds, axis=3)
    nearest, second = np.moveaxis(np.partition(apart, 1, axis=2)[..., :2], 2, 0)
    panes = np.roll(art[seeds[:, 1], seeds[:, 0]], 1, axis=1)[apart.argmin(axis=2)]
    panes[second - nearest < 2] = BLACK
    return np.asarray(panes)


STYLES: dict[str, Style] = {
    style.__name__.replace("_", "-"): style
    for style in (pencil, negative, lettered, beads, stained_glass)
}


def restyled(
    rng: Generator, stock: Stock, style: Style, cards: Sequence[str], dice: Sequence[str]
) -> Stock:
    """Those kinds of card, and every face of those dice, are in that style."""
    drawn = DrawnBox(rng)
    tiles, faces, usual = dict(stock.tiles), dict(stock.faces), drawn.tiles() | drawn.faces()
    for name in cards:
        art = Sketch(WHITE, len(tiles[name]))
        art.image = cv2.resize(style(rng, name, usual[name]), art.image.shape[:2])
        if name.startswith("lab"):
            _arrows(art)
        tiles[name] = np.dstack([art.image, tiles[name][..., 3]])
    for die in dice:
        faces |= {name: style(rng, name, usual[name]) for name in labels.DECK_DICE["box"][die]}
    return replace(stock, tiles=tiles, faces=faces)


def _arrows(art: Sketch) -> None:
    for way, y, ink in ((-1, 8, BLACK), (1, 92, WHITE)):
        art.box(0, y - 8, 100, y + 8, (140, 140, 140))
        for x in (30, 70):
            art.fill([(x - 12 * way, y - 6), (x - 12 * way, y + 6), (x + 12 * way, y)], ink)


def other_makers_dice(rng: Generator, stock: Stock) -> Stock:
    """The same two creatures and two patterns, from a pen that drew nothing for training."""
    faces = {name: Sketch((255, 255, 255)) for name in ("tentacle", "slug", "striped", "dotted")}
    wide, tall = rng.uniform(0.7, 1.15), rng.uniform(0.75, 1)

    def placed(points: Sequence[tuple[float, float]]) -> Array:
        return np.asarray((np.array(points) + rng.normal(0, 2, (len(points), 2))) * (wide, tall))

    skirt = [(x, 44 if index % 2 else 22) for index, x in enumerate(np.linspace(38, -38, 11))]
    faces["tentacle"].fill(50 + rounded(placed([(-20, -46), (20, -46), *skirt]), 2), BLACK)
    body = [(-6, -16), (20, -16), (18, 10), (28, 44), (-14, 44), (-46, 16), (-8, 24), (0, 8)]
    faces["slug"].fill(50 + rounded(placed(body), 2), BLACK)
    eyes = [("tentacle", placed([(0, -16)])[0])]
    for stalk in ([(3, -8), (-10, -34)], [(12, -8), (24, -34)]):
        faces["slug"].line(50 + (points := placed(list(stalk))), BLACK, 6)
        eyes.append(("slug", points[1]))
    for name, (x, y) in eyes:
        for radius, ink in ((9.5, BLACK), (6, WHITE), (3, BLACK)):
            faces[name].disc(50 + x, 50 + y, radius, ink)
    dark, light = (45, 45, 45), (205, 205, 205)
    bars, spots = Sketch(dark), Sketch(dark)
    for y in np.linspace(18, 82, rng.integers(3, 5)):
        bars.box(0, y - 5.5, 100, y + 5.5, light)
    for index in range(count := int(rng.integers(9, 17))):
        reach, angle = 44 * np.sqrt((index + 0.3) / count), 2.4 * index
        spots.disc(50 + reach * np.cos(angle), 50 + reach * np.sin(angle), rng.uniform(4, 8), light)
    faces["striped"].show(bars, [oval(50, 50, 45, 45)])
    faces["dotted"].show(spots, [oval(50, 50, 45, 45)])
    return replace(stock, faces=stock.faces | {name: face.image for name, face in faces.items()})
