"""Editions that we have no photo of: other drawings on the dice, and fainter patterns."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.artwork.stock import Stock
from scripts.scenes.paint import clouds, pick, to_bytes

_FACE = 96


def other_edition(rng: Generator, stock: Stock, *, fading: float = 0.5) -> Stock:
    """The patterns of that share of boxes are faint."""
    tiles, faces = dict(stock.tiles), dict(stock.faces)
    for shape in ("tentacle", "slug"):
        if rng.random() < 0.25:
            faces[shape] = _silhouette(rng, tiles[f"{shape}-orange-{pick(rng, _PATTERNS)}"])
    if rng.random() < 0.75:
        faces = {name: _redrawn(rng, name, face) for name, face in faces.items()}
    for color, chance in (("orange", fading), ("purple", fading / 2)):
        if rng.random() < chance:
            left = rng.uniform(0.25, 0.8)
            tiles |= {name: _faded(art, left) for name, art in tiles.items() if color in name}
    return replace(stock, tiles=tiles, faces=faces)


_PATTERNS = ("striped", "dotted")


def _body(tile: Array) -> tuple[Array, Array]:
    """Masks of all that is not the green ground, and of the coloured skin within it."""
    hue, saturation, value = cv2.split(cv2.cvtColor(tile[..., :3], cv2.COLOR_BGR2HSV))
    is_ground = (hue > 27) & (hue < 75) & (saturation > 50)
    body = cv2.morphologyEx((~is_ground).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    return body, body * (saturation > 80) * (value > 0.45 * np.median(value[body > 0]))


def _faded(tile: Array, left: float) -> Array:
    """Only that share of the pattern's contrast is left."""
    skin = _body(tile)[1].astype(np.float32)
    colors = tile[..., :3].astype(np.float32)
    reach = (len(tile) // 4 | 1,) * 2
    ground = cv2.blur(colors * skin[..., None], reach) / (cv2.blur(skin, reach)[..., None] + 1e-3)
    faded = tile.copy()
    faded[..., :3] = to_bytes(colors + (ground - colors) * skin[..., None] * (1 - left))
    return faded


def _silhouette(rng: Generator, tile: Array) -> Array:
    """A shape die's face, traced from a tile."""
    body = _body(tile)[0]
    is_eye = (tile[..., :3].min(axis=2) > 175) & (rng.random() < 0.8)
    face = np.where((body > 0) & ~is_eye, 25, 255).astype(np.uint8)
    pad = int(len(face) * rng.uniform(0.02, 0.2))
    return cv2.cvtColor(np.pad(face, pad, constant_values=255), cv2.COLOR_GRAY2BGR)


def _redrawn(rng: Generator, name: str, face: Array) -> Array:
    face = cv2.resize(face, (_FACE, _FACE), interpolation=cv2.INTER_AREA)
    is_shape = name in ("tentacle", "slug")
    middle = (_FACE - 1) / 2
    zoom = rng.uniform(0.82, 1.2) * rng.uniform(0.9, 1.1, 2) if is_shape else np.full(2, 1.0)
    grid = (np.indices((_FACE, _FACE), np.float32) - middle) * zoom[:, None, None] + middle
    bend = rng.uniform(0, 6 if is_shape else 2.5)
    down, across = ((axis + clouds(rng, (_FACE,) * 2, 4) * bend).astype("f") for axis in grid)
    face = cv2.remap(face, across, down, cv2.INTER_LINEAR, borderValue=(255,) * 3)
    if (is_shape or name in _PATTERNS) and rng.random() < 0.5:
        spread = cv2.erode if rng.random() < 0.55 else cv2.dilate
        face = spread(face, np.ones((pick(rng, [2, 3, 3, 4]),) * 2, np.uint8))
    # Each ink is stronger or weaker, and the paper stays white.
    density = np.exp(rng.normal(0.1, 0.28) + rng.normal(0, 0.09, 3))
    curves = to_bytes(255 * np.linspace(0, 1, 256)[:, None] ** density)
    return cv2.LUT(face, curves.reshape(256, 1, 3))
