"""Dice and cards by another artist, for training only: the measured suites never see them."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, rotation
from scripts.scenes.artwork.stock import Stock
from scripts.scenes.paint import (
    BLACK,
    WHITE,
    Color,
    Sketch,
    any_color,
    log_uniform,
    oval,
    pick,
    rounded,
    shade,
    some,
)
from scripts.scenes.tabletops import BUSY, tabletop

DOODLES = ("doodle-1", "doodle-2")
"""Faces that belong to no die of the game."""
_PAPER, _FACE = (255, 255, 255), 96


def freehand(rng: Generator, stock: Stock) -> Stock:
    """A reader that knows one drawing tells it by its blot, and is surely wrong about another."""
    faces, tiles = stock.faces | {name: _doodle(rng) for name in DOODLES}, dict(stock.tiles)
    if stock.deck == "box" and rng.random() < 0.25:
        faces |= {"tentacle": _tentacle(rng), "slug": _slug(rng)}
    if stock.deck == "box" and rng.random() < 0.15:
        faces |= {name: _pattern(rng, name) for name in ("striped", "dotted")}
    tiles["strange"] = tiles["back"].copy()
    tiles["strange"][..., :3] = _strange_card(rng, len(tiles["back"]))
    return replace(stock, faces=faces, tiles=tiles)


def _ink(rng: Generator) -> Color:
    return some(rng, (0, 360), (0, 0.5), (0.05, 0.3))


def _eye(rng: Generator, sketch: Sketch, at: Array, radius: float, ink: Color) -> None:
    sketch.disc(at[0], at[1], radius, _PAPER)
    sketch.disc(at[0], at[1], radius * rng.uniform(0.3, 0.75), ink)


def _centered(rng: Generator, sketch: Sketch) -> Array:
    x, y, width, height = cv2.boundingRect((sketch.image.min(axis=2) < 200).astype(np.uint8))
    scale = rng.uniform(0.55, 0.92) * _FACE / max(width, height)
    shift = _FACE / 2 + rng.normal(0, 2, 2) - scale * np.array([x + width / 2, y + height / 2])
    warp = np.column_stack([np.eye(2) * scale, shift])
    return cv2.warpAffine(sketch.image, warp, (_FACE, _FACE), borderValue=_PAPER)


def _tentacle(rng: Generator) -> Array:
    sketch, ink = Sketch(_PAPER, _FACE), _ink(rng)
    half, hip, flare, lean = rng.uniform((11, 52, 0.9, -7), (25, 72, 1.35, 7))
    dome = [(50 + lean - half, 10), (50 + lean + half, 10)]
    hips = [(50 + half * flare, hip + 8), (50 - half * flare, hip + 8)]
    sketch.fill(rounded([dome[1], hips[0], hips[0], hips[1], hips[1], dome[0]]), ink)
    spread, reach, width = rng.uniform((6, 14, 4), (19, 26, 9))
    for way in np.linspace(-1, 1, rng.integers(4, 7)):
        root = np.array([50 + way * (half * flare - width / 2), hip])
        tip = root + np.array([way * spread, reach - 5 * way**2]) + rng.normal(0, 2, 2)
        sketch.line(np.array([root, knee := (root + tip) / 2 - (2 * way, 0)]), ink, width * 1.3)
        sketch.line(np.array([knee, tip]), ink, width * 0.7)
    _eye(rng, sketch, np.array([50 + lean, rng.uniform(28, 40)]), half * rng.uniform(0.3, 0.7), ink)
    return _centered(rng, sketch)


def _slug(rng: Generator) -> Array:
    sketch, ink = Sketch(_PAPER, _FACE), _ink(rng)
    neck, belly, tail, head, curl = rng.uniform((6, 9, 18, 34, 0), (14, 18, 46, 48, 22))
    spine = np.array([(58, head), (rng.uniform(52, 70), 68), (56, 88), (56 - tail, 86 - curl)])
    for t in np.linspace(0, 1, 36):
        x, y = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]) @ spine
        sketch.disc(x, y, float(np.interp(t, (0, 0.55, 1), (neck, belly, 2))), ink)
    apart, radius, stalk = rng.uniform((10, 6, 2.5), (22, 11, 8))
    for way in (-1, 1):
        eye = np.array([58 + way * apart, rng.uniform(12, 19)])
        sketch.line([(58 + way * neck / 2, head), tuple(eye)], ink, stalk)
        sketch.disc(eye[0], eye[1], radius, ink)
        _eye(rng, sketch, eye, radius * rng.uniform(0.4, 0.8), ink)
    return _centered(rng, sketch)


def _pattern(rng: Generator, name: str) -> Array:
    inks = [shade(WHITE, gain) for gain in rng.uniform((0.08, 0.6), (0.45, 1))]
    ground, ink = inks if rng.random() < 0.85 else inks[::-1]
    disc, pitch = Sketch(ground, _FACE), rng.uniform(21, 38)
    width, sag, xs = pitch * rng.uniform(0.33, 0.58), rng.uniform(0, 14), np.linspace(-5, 105, 9)
    for row, y in enumerate(np.arange(-rng.uniform(0, pitch), 115, pitch)):
        if name == "striped":
            disc.line(np.stack([xs, y - sag * (xs / 50 - 1) ** 2], 1), ink, width)
            continue
        for x in np.arange(row % 2 * pitch / 2, 110, pitch):
            dx, dy = rng.normal(0, 0.1 * pitch, 2)
            disc.disc(x + dx, y + dy, width * rng.uniform(0.3, 0.58), ink)
    face = Sketch(_PAPER, _FACE)
    face.show(disc, [oval(50, 50, radius := rng.uniform(38, 48), radius)])
    return face.image


def _scribble(rng: Generator, sketch: Sketch, colors: list[Color], count: int) -> None:
    for _ in range(count):
        points = rng.uniform(12, 88, (rng.integers(3, 7), 2))
        if rng.random() < 0.5:
            sketch.line(points, pick(rng, colors), log_uniform(rng, 2, 12))
        else:
            sketch.fill(rounded(points, int(rng.integers(3))), pick(rng, colors))


def _doodle(rng: Generator) -> Array:
    """Pips, or a sticker with anything on it."""
    sketch = Sketch(_PAPER if rng.random() < 0.75 else any_color(rng), _FACE)
    if (luck := rng.random()) < 0.5:
        cloth = Sketch(BLACK, _FACE)
        zoom = int(log_uniform(rng, 30, 200))
        cloth.image = cv2.resize(tabletop(rng, BUSY)[:zoom, :zoom], (_FACE, _FACE))
        reach = rng.uniform(28, 70)
        blot = 50 + oval(0, 0, reach, reach) * rng.uniform(0.75, 1.1, (len(oval(0, 0, 1, 1)), 1))
        sketch.show(cloth, [blot])
    elif luck < 0.6:
        count, ink = int(rng.integers(1, 7)), _ink(rng)
        corners = [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)][: count // 2 * 2]
        for x, y in 50 + 26 * np.array([*corners, *[(0, 0)] * (count % 2)]):
            sketch.disc(x, y, 10, ink)
    else:
        colors = [some(rng, (0, 360), (0.3, 1), (0.3, 0.9)) for _ in range(2)]
        _scribble(rng, sketch, [*colors, _ink(rng)], int(rng.integers(2, 5)))
    return sketch.image


def _strange_card(rng: Generator, side: int) -> Array:
    sketch = Sketch(pick(rng, [WHITE, WHITE, BLACK, any_color(rng), any_color(rng)]), side)
    if rng.random() < 0.3:
        sketch.line([(4, 4), (96, 4), (96, 96), (4, 96)], any_color(rng), 5, closed=True)
    if rng.random() < 0.5:
        cloth = Sketch(BLACK, side)
        zoom = int(log_uniform(rng, side / 2, 2 * side))
        cloth.image = cv2.resize(tabletop(rng)[:zoom, :zoom], (side, side))
        sketch.show(cloth, [50 + oval(0, 0, *rng.uniform(18, 80, 2)) @ rotation(rng.uniform(0, 3))])
    _scribble(rng, sketch, [any_color(rng), any_color(rng), BLACK], int(rng.integers(1, 6)))
    return sketch.image
