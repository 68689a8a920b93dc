"""Table tops: wood, cloth, rugs and stone."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.paint import (
    BLACK,
    WHITE,
    Color,
    Sketch,
    any_color,
    blend,
    clouds,
    log_uniform,
    pick,
    rounded,
    shade,
    some,
    to_bytes,
)

SIDE = 512
_SIZE = (SIDE, SIDE)
_DOWN, _ACROSS = np.indices(_SIZE, np.float32)


def _light(rng: Generator) -> Color:
    return some(rng, (20, 60), (0, 0.2), (0.75, 1)) if rng.random() < 0.65 else any_color(rng)


def _plain(rng: Generator) -> Array:
    color = pick(
        rng,
        [
            any_color(rng),
            _light(rng),
            (255, 255, 255),
            some(rng, (70, 140), (0.4, 0.9), (0.3, 0.8)),
        ],
    )
    return blend(shade(color, rng.uniform(0.8, 1)), color, 0.6 + clouds(rng, _SIZE, 6))


def _wood(rng: Generator) -> Array:
    color = some(rng, (12, 42), (0.15, 0.8), (0.2, 0.95)) if rng.random() < 0.85 else any_color(rng)
    rings = np.sin(_DOWN * rng.uniform(0.1, 0.6) + clouds(rng, _SIZE, 4, 9) * rng.uniform(2, 18))
    grain = 0.5 + rng.uniform(0, 0.3) * rings + 0.45 * clouds(rng, _SIZE, 14, 300)
    image = blend(shade(color, rng.uniform(0.4, 0.85)), color, grain)
    if rng.random() < 0.5:
        plank = int(rng.integers(40, 170))
        for y in range(0, SIDE, plank):
            image[y : y + plank] = cv2.convertScaleAbs(
                image[y : y + plank], alpha=rng.uniform(0.8, 1.15)
            )
            image[y] //= 2
            image[y : y + plank, rng.integers(SIDE)] //= 2
    return image


def checks(rng: Generator) -> Array:
    pitch, duty = log_uniform(rng, 6, 110), pick(rng, [0.5, 0.5, rng.uniform(0.05, 0.4)])
    across, down = ((axis / pitch % 1 < duty).astype(np.float32) for axis in (_ACROSS, _DOWN))
    weave = pick(
        rng,
        [
            (across + down) / 2,
            (across + down) / 2,
            np.abs(across - down),
            across,
            np.maximum(across, down),
        ],
    )
    return blend(_light(rng), any_color(rng), weave)


def _polka(rng: Generator) -> Array:
    pitch = log_uniform(rng, 12, 70)
    shift = np.floor(_DOWN / pitch) % 2 * pick(rng, [0, 0.5])
    reach = np.hypot((_ACROSS / pitch + shift) % 1 - 0.5, _DOWN / pitch % 1 - 0.5)
    colors = [any_color(rng), _light(rng)][:: pick(rng, [1, 1, -1])]
    return blend(colors[0], colors[1], (rng.uniform(0.1, 0.36) - reach) * pitch + 0.5)


def _rug(rng: Generator) -> Array:
    image, cells = Sketch(any_color(rng), SIDE).image, int(log_uniform(rng, 10, 80))
    for _ in range(rng.integers(2, 5)):
        patches = (clouds(rng, _SIZE, cells) > rng.uniform(0, 0.5)).astype(np.uint8)
        cv2.copyTo(Sketch(any_color(rng), SIDE).image, patches, image)
    return image


def _stone(rng: Generator) -> Array:
    mottle = sum(clouds(rng, _SIZE, cells) * rng.random() for cells in (8, 40, 120, 300))
    color = any_color(rng) if rng.random() < 0.4 else some(rng, (10, 50), (0, 0.4), (0.3, 1))
    return blend(shade(color, rng.uniform(0.15, 0.8)), color, np.asarray(0.55 + 0.5 * mottle))


def _print(rng: Generator) -> Array:
    """An oilcloth with flowers, blocks and lettering."""
    sketch, size = Sketch(_light(rng), SIDE), log_uniform(rng, 1, 7)
    colors = [any_color(rng) for _ in range(4)] + [WHITE]
    for x, y in rng.uniform(0, 100, (int(300 / size), 2)):
        color, kind = pick(rng, colors), rng.integers(4)
        if kind == 0:
            for angle in np.arange(0, 6.28, 1.257):
                sketch.disc(x + size * np.cos(angle), y + size * np.sin(angle), size * 0.6, color)
            sketch.disc(x, y, size * 0.5, pick(rng, colors))
        elif kind == 1:
            sketch.fill(rounded(rng.normal((x, y), size, (5, 2)), 2), color)
        elif kind == 2:
            sketch.box(x, y, x + size * 1.5, y + size * rng.uniform(0.5, 2), color)
        else:
            at = (int(x * SIDE / 100), int(y * SIDE / 100))
            cv2.putText(sketch.image, str(rng.integers(999)), at, 0, size / 5, color, 1)
    return sketch.image


def _palette(rng: Generator) -> list[Color]:
    cream = some(rng, (25, 55), (0, 0.45), (0.7, 1))
    return [
        any_color(rng),
        cream,
        any_color(rng),
        some(rng, (200, 380), (0.3, 0.9), (0.15, 0.7)),
        any_color(rng),
    ]


def _carpet(rng: Generator) -> Array:
    """Outlined figures, folded into medallions."""
    colors, cells = _palette(rng), int(log_uniform(rng, 14, 80))
    field = clouds(rng, _SIZE, cells) + rng.uniform(0, 0.5) * clouds(rng, _SIZE, 2 * cells)
    bands = np.searchsorted(
        np.sort(rng.normal(0, 0.4, rng.integers(3, 9))), np.linspace(-2, 2, 256)
    )
    inks = to_bytes(np.array(colors)[rng.permutation(5)][bands % 5]).reshape(256, 1, 3)
    return _folded(rng, cv2.applyColorMap(to_bytes(field * 64 + 128), inks))


def _folded(rng: Generator, image: Array) -> Array:
    pitch = log_uniform(rng, 14, 110)
    across, down = (np.abs(axis % (2 * pitch) - pitch) for axis in (_ACROSS, _DOWN))
    if rng.random() < 0.7:
        across, down = np.maximum(across, down), np.minimum(across, down)
    x, y = rng.uniform(0, 380, 2).tolist()
    return cv2.remap(image, across + x, down + y, cv2.INTER_LINEAR)


def _motifs(rng: Generator) -> Array:
    """Small pale rings, rosettes and lozenges: as near to dice as a cloth gets."""
    colors, size = _palette(rng), rng.uniform(0.7, 3)
    sketch = Sketch(colors[0], SIDE)
    for center in rng.uniform(0, 100, (int(rng.uniform(400, 1100) / size**1.5), 2)):
        corners, radius = pick(rng, [3, 4, 4, 6, 12, 12]), size * rng.uniform(0.6, 1.4)
        for ring in range(rng.integers(1, 4)):
            angles = np.arange(corners) * 2 * np.pi / corners + rng.uniform(0, 7)
            outline = center + radius * np.stack([np.cos(angles), np.sin(angles)], 1)
            sketch.fill(
                outline, colors[1] if ring == 0 and rng.random() < 0.5 else pick(rng, colors)
            )
            radius *= rng.uniform(0.35, 0.85)
    return _folded(rng, sketch.image) if rng.random() < 0.5 else sketch.image


def _pile(rng: Generator) -> Array:
    """The fibres of a shaggy rug or a tweed."""
    fibres = 1 - np.abs(clouds(rng, _SIZE, int(rng.uniform(70, 260)))) * rng.uniform(2, 5)
    color = some(rng, (0, 60), (0, 0.4), (0.45, 1)) if rng.random() < 0.6 else any_color(rng)
    image = blend(
        shade(color, rng.uniform(0.15, 0.6)), color, fibres + 0.4 * clouds(rng, _SIZE, 50)
    )
    return _folded(rng, image) if rng.random() < 0.3 else image


def _heap(rng: Generator) -> Array:
    """Discs and boxes of every size on top of each other, as things in a room are."""
    sketch = Sketch(any_color(rng), SIDE)
    colors = [any_color(rng) for _ in range(rng.integers(2, 12))] + [WHITE, BLACK]
    for size in np.geomspace(18, rng.uniform(0.5, 3), rng.integers(40, 400)):
        center, corners = rng.uniform(0, 100, 2), pick(rng, [4, 4, 20])
        angles = np.arange(corners) * 2 * np.pi / corners + rng.uniform(0, 7)
        outline = center + size * np.stack([np.cos(angles), np.sin(angles)], 1)
        sketch.fill(outline, pick(rng, colors))
        if rng.random() < 0.3:
            sketch.line(outline, pick(rng, colors), size * rng.uniform(0.05, 0.3), closed=True)
    return sketch.image


def _waves(rng: Generator) -> Array:
    bend = clouds(rng, _SIZE, int(log_uniform(rng, 4, 40))) * rng.uniform(0, 7)
    wave = np.sin(_DOWN * log_uniform(rng, 0.08, 0.9) + bend) + rng.uniform(-0.5, 0.9)
    return blend(pick(rng, [BLACK, any_color(rng)]), _light(rng), 0.5 + 3 * wave)


def lattice(rng: Generator) -> Array:
    """Pale squares of about a die's size, some with a mark in the middle."""
    pitch, skew = log_uniform(rng, 10, 45), pick(rng, [0, 0, 0.5, rng.random()])
    across = _ACROSS / pitch + skew * np.floor(_DOWN / pitch)
    x, y = np.abs(across % 1 - 0.5), np.abs(_DOWN / pitch % 1 - 0.5)
    reach = pick(rng, [np.maximum(x, y), (x + y) * 0.8])
    pale = (rng.uniform(0.22, 0.46) - reach) * pitch + 0.5
    if rng.random() < 0.5:
        pale = np.minimum(pale, (np.hypot(x, y) - rng.uniform(0.06, 0.2)) * pitch + 0.5)
    return blend(pick(rng, [BLACK, any_color(rng), any_color(rng)]), _light(rng), pale)


def specks(rng: Generator) -> Array:
    """Lone marks on a plain ground, like the print of a die that has no edges."""
    sketch, size = Sketch(_light(rng), SIDE), log_uniform(rng, 0.5, 1.6)
    colors = [any_color(rng), any_color(rng), shade(any_color(rng), 0.4), BLACK]
    for center in rng.uniform(0, 100, (int(rng.uniform(150, 600) / size), 2)):
        angles = np.sort(rng.uniform(0, 2 * np.pi, pick(rng, [3, 3, 4, 5, 9])))
        radii = size * rng.uniform(0.7, 1.8) * rng.uniform(0.5, 1, (len(angles), 1))
        outline = center + radii * np.stack([np.cos(angles), np.sin(angles)], 1)
        sketch.fill(rounded(outline, int(rng.random() < 0.3)), pick(rng, colors))
    return sketch.image


def _terrazzo(rng: Generator) -> Array:
    sketch, colors = Sketch(_light(rng), SIDE), [any_color(rng) for _ in range(5)]
    for center in rng.uniform(0, 100, (500, 2)):
        sketch.fill(rng.normal(center, rng.uniform(0.3, 1.6), (4, 2)), pick(rng, colors))
    return sketch.image


def _zigzag(rng: Generator) -> Array:
    pitch = rng.uniform(14, 70)
    wave = np.sin((_DOWN + np.abs(_ACROSS % (2 * pitch) - pitch)) * 6.28 / pitch)
    return blend(_light(rng), any_color(rng), 0.5 + 3 * wave)


def _marble(rng: Generator) -> Array:
    veins = np.abs(clouds(rng, _SIZE, 7) + 0.25 * clouds(rng, _SIZE, 40)) ** 0.4
    return blend(any_color(rng), _light(rng), veins * 1.5)


Family = Callable[[Generator], Array]
BUSY: tuple[Family, ...] = (
    *(checks, _polka, _rug, _stone, _print, _carpet, _carpet, _motifs, _pile, _heap, _waves),
)
TRAINING: tuple[Family, ...] = (_plain, _plain, _plain, _wood, _wood, _wood, *BUSY)
UNSEEN: tuple[Family, ...] = (_terrazzo, _zigzag, _marble)
"""Kept out of training, for measuring."""
EVERYDAY: tuple[Family, ...] = (
    _plain,
    _plain,
    _wood,
    _wood,
    _wood,
    checks,
    _stone,
    _pile,
    _marble,
)
PLAIN: tuple[Family, ...] = (_wood,)


def tabletop(rng: Generator, families: tuple[Family, ...] = TRAINING) -> Array:
    image = pick(rng, families)(rng)
    weave = to_bytes(235 + clouds(rng, _SIZE, int(rng.integers(150, 400))) * rng.uniform(0, 22))
    return cv2.multiply(image, cv2.cvtColor(weave, cv2.COLOR_GRAY2BGR), scale=1 / 235)
