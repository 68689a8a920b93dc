"""Sprites of the things that get in the way: hands, the tin, a sheet of something."""

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.paint import (
    BLACK,
    WHITE,
    Sketch,
    any_color,
    blend,
    pick,
    rounded_square,
    shade,
    some,
    to_bytes,
    with_alpha,
)
from scripts.scenes.tabletops import tabletop

HAND_SIZE = (180, 560)


def hand(rng: Generator) -> Array:
    """A hand and arm at a pixel a millimetre, the fingertips at the top middle."""
    mask = np.zeros(HAND_SIZE[::-1], np.uint8)

    def limb(start: Array, end: Array, width: float) -> None:
        cv2.line(mask, start.astype(int).tolist(), end.astype(int).tolist(), (255,), int(width))

    pointing, spread, width = rng.random() < 0.35, rng.uniform(0, 0.2), rng.uniform(14, 20)
    for finger, long in enumerate((78, 86, 80, 62)):
        knuckle = np.array([62 + 18.5 * finger, 100.0])
        angle = (finger - 1.3) * spread + rng.normal(0, 0.03)
        reach = 20 if pointing and finger else long
        limb(knuckle, knuckle + reach * np.array([np.sin(angle), -np.cos(angle)]), width)
        limb(knuckle, np.array([74 + 10.0 * finger, 170]), 24)
    limb(np.array([70, 165]), rng.uniform((14, 95), (46, 125)), width + 3)
    limb(np.array([90, 175]), np.array([90, 300]), rng.uniform(46, 60))
    limb(np.array([90, 290]), np.array([90, 520]), rng.uniform(58, 72))
    cuff = int(pick(rng, [rng.uniform(180, 280), rng.uniform(180, 280), 560]))
    limb(np.array([90, cuff + 30]), np.array([90, max(cuff + 30, 505)]), rng.uniform(66, 100))
    tone = rng.random()
    skin = some(
        rng, (8, 30), (0.5 - 0.35 * tone, 0.62 - 0.27 * tone), (0.2 + 0.7 * tone, 0.3 + 0.7 * tone)
    )
    image = np.empty((*mask.shape, 3), np.uint8)
    image[:] = skin
    image[cuff:] = any_color(rng)
    if rng.random() < 0.3:
        image[cuff:] = tabletop(rng)[: len(image) - cuff, : HAND_SIZE[0]]
    relief = cv2.GaussianBlur(np.sqrt(cv2.distanceTransform(mask, cv2.DIST_L2, 3)), (0, 0), 2)
    light = (
        0.62 + 0.38 * np.minimum(relief / 3, 1) + np.gradient(relief, axis=1) * rng.normal(0, 0.9)
    )
    sprite = with_alpha(to_bytes(image * light[..., None]), cv2.blur(mask, (2, 2)))
    return cv2.flip(sprite, 1) if rng.random() < 0.5 else sprite


def tin(rng: Generator, photo: Array | None) -> Array:
    if photo is None or rng.random() < 0.3:
        sketch = Sketch(any_color(rng))
        for x, y, radius in rng.uniform((5, 25, 6), (95, 95, 13), (26, 3)):
            sketch.disc(x, y, radius, some(rng, (200, 390), (0.6, 1), (0.4, 1)))
            sketch.disc(x, y - 2, radius * 0.45, WHITE)
            sketch.disc(x, y - 2, radius * 0.2, BLACK)
        photo = sketch.image
    return with_alpha(cv2.resize(photo, (240, 240)), rounded_square(240, 0.1))


def sheet(rng: Generator) -> Array:
    """A phone, a napkin or a leaflet."""
    color = pick(rng, [WHITE, BLACK, any_color(rng)])
    slope = np.tile(np.linspace(0, 1, 128, dtype=np.float32), (128, 1))
    image = blend(color, shade(color, 0.8), slope)
    for y in range(14, 120, 10) if rng.random() < 0.4 else ():
        cv2.line(image, (12, y), (int(rng.integers(50, 118)), y), shade(color, 0.4), 2)
    return with_alpha(image, rounded_square(128, rng.uniform(0, 0.12)))
