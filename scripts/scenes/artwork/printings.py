"""Photos of real boxes, and other boxes made from them by reprinting in other inks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.locales import InputError
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array
from scripts.scenes.paint import clouds, pick, to_bytes

SIDE = 144
# Corners, from the artwork's top left, of what lies whole in the shop photos.
_CLOSE_UPS = (
    ("dice", "tentacle-purple-striped", ((563, 8), (815, 155), (628, 372), (348, 208))),
    ("dice", "lab-yellow", ((902, 216), (1130, 455), (852, 636), (622, 366))),
    ("tiles", "tentacle-purple-striped", ((514, 424), (880, 372), (975, 672), (578, 742))),
    ("tiles", "tentacle-purple-striped", ((852, 76), (1145, 66), (1238, 280), (922, 299))),
    ("tiles", "back", ((880, 392), (1146, 290), (1375, 528), (1100, 668))),
)


@dataclass
class Printings:
    """Pictures by name: of tiles, of die faces, and of the tin."""

    tiles: dict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))
    faces: dict[str, Array] = field(default_factory=dict)
    tin: Array | None = None


def _read(path: Path) -> Array:
    image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise InputError("{path} is not a picture.", path=str(path))
    return image


def _square(image: Array) -> Array:
    return cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def box_names(folder: Path) -> set[str]:
    if not folder.is_dir():
        raise InputError("{path} is not a folder of tile photos.", path=str(folder))
    return {path.name for path in folder.iterdir() if path.is_dir() and path.name != "dice"}


def load_printings(folder: Path, boxes: Collection[str]) -> Printings:
    """Read `BOX/CARD.*` of the named boxes, `dice/DIE-FACE.*` and `tin.*`."""
    printings = Printings()
    for path in sorted(path for box in boxes for path in (folder / box).iterdir()):
        if path.stem in labels.TILES:
            printings.tiles[path.stem].append(_square(_read(path)))
        for photo, name, corners in _CLOSE_UPS if path.parent.name == "close-ups" else ():
            if photo == path.stem:
                square = ((UNIT_SQUARE + 0.5) * 288).astype(np.float32)
                warp = cv2.getPerspectiveTransform(np.array(corners, np.float32), square)
                flat = cv2.warpPerspective(
                    _read(path), warp, (288, 288), borderMode=cv2.BORDER_REPLICATE
                )
                printings.tiles[name].append(_square(flat))
    for path in sorted(folder.glob("dice/*-*")):
        face = _square(_read(path))
        paper = np.percentile(face.reshape(-1, 3), 85, axis=0)
        printings.faces[path.stem.split("-", 1)[1]] = to_bytes(face * (255 / paper))
    for path in folder.glob("tin.*"):
        printings.tin = cv2.resize(_read(path), (240, 300), interpolation=cv2.INTER_AREA)
    return printings


def with_black_arrow(rng: Generator, face: Array) -> Array:
    """A lab face with its white triangle inked in, at times so thinly that a pale rim shows."""
    pale = (face.min(axis=2) > 170).astype(np.uint8)
    parts = cv2.connectedComponents(pale)[1]
    triangle = (parts == parts[SIDE // 2, SIDE // 2]).astype(np.uint8)
    inked = face.copy()
    spread = cv2.erode if rng.random() < 0.3 else cv2.dilate
    brush = np.ones((pick(rng, [3, 5, 7]),) * 2, np.uint8)
    inked[spread(triangle, brush) > 0] = rng.uniform(15, 60)
    return inked


def reprinted(rng: Generator, image: Array, name: str) -> Array:
    """The same artwork from another press: each ink moves by itself, and so do the lines."""
    hue, saturation, value = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2HSV))
    # Red, orange, yellow, green, teal, blue, violet and magenta, in OpenCV's half degrees.
    inks, hues = [0, 14, 28, 48, 90, 108, 135, 160], np.arange(256)
    turns = rng.normal(0, [2.5, 2.5, 2, 7, 5, 5, 7, 6])
    gains = np.exp(
        rng.normal([0, 0, 0, 0, -0.1, -0.15, -0.25, -0.2], [0.1] * 3 + [0.16] + [0.28] * 4)
    )
    if name == "lab-blue":
        gains[4:6] = rng.uniform(0.7, 2.1)
    vivid = np.exp(rng.normal(0.05, 0.17, 8))
    turn, gain, boost = (np.interp(hues, inks, row, period=180) for row in (turns, gains, vivid))
    colorful = np.minimum(saturation.astype(np.float32) / 90, 1)
    value = value * (1 + (cv2.LUT(hue, gain.astype(np.float32)) - 1) * colorful)
    saturation = saturation * cv2.LUT(hue, boost.astype(np.float32))
    hue = cv2.LUT(hue, (np.round(hues + turn) % 180).astype(np.uint8))
    image = cv2.cvtColor(cv2.merge([hue, to_bytes(saturation), to_bytes(value)]), cv2.COLOR_HSV2BGR)
    if name.startswith(("mutation", "vent")):
        ground = np.median(image[:5].reshape(-1, 3), axis=0)
        level = rng.uniform(15, 115)
        wanted = level * rng.uniform([0.85, 0.92, 0.7], [1.35, 1.05, 1.15])
        knots = zip(np.clip(ground, 5, 200), wanted, strict=True)
        curves = [np.interp(hues, [0, old, 235, 255], [0, new, 235, 255]) for old, new in knots]
        image = cv2.LUT(image, to_bytes(np.stack(curves, 1)).reshape(256, 1, 3))
    zoom = rng.uniform(0.85, 1.12) if name == "vent" else rng.uniform(0.95, 1.1)
    middle = (SIDE - 1) / 2
    grid = (np.indices((SIDE, SIDE), np.float32) - middle) * zoom + middle
    down, across = (axis + clouds(rng, (SIDE, SIDE), 4) * 3 for axis in grid)
    return cv2.remap(image, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
