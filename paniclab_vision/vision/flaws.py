"""What is wrong with a picture: it is too small, dark, blurred or glaring.

A flaw never decides whether a table is judged. It only explains a doubt.
"""

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.ring.plane import Plane

DARKEST, SMALLEST_TILE = 85, 56
"""A card's whites, in grey levels; a card's side in pixels, at which a die has 15."""
_LEAST_DETAIL, _LEAST_EVENNESS = 0.15, 0.52
"""Webcam tables in focus, and held still, lie above them."""
_BURNT, _MOST_BURNT, _SAMPLES = 248, 0.35, 7
_DISC = (
    np.array([(x, y) for x in range(-24, 25) for y in range(-24, 25) if x * x + y * y < 576]) / 24
)


def card_crops(picture: Picture, corners: Array) -> Array:
    """The inside of each card. `corners` are in the full-size photo."""
    corners = corners / picture.reduction
    axes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 2)
    return picture.pyramid.tiles(corners.mean(axis=1), axes / 1.3)


def is_sharp(crops: Array) -> bool:
    """By the cards' fine detail, as a share of all their contrast."""
    grey = crops[:: max(len(crops) // _SAMPLES, 1)] @ np.full(3, 1 / 3)
    fine, coarse = (blur @ grey @ blur.T for blur in map(_blur, (0.7, 1.4)))
    shares = (fine - coarse).std(axis=(1, 2)) / (grey.std(axis=(1, 2)) + 1)
    return median(shares) >= _LEAST_DETAIL


def _is_shaken(picture: Picture, corners: Array) -> bool:
    """Cards lie every way round, so their edges do too, unless the camera moved along some."""
    grey = _blur(0.7) @ (card_crops(picture, corners) @ np.full(3, 1 / 3)) @ _blur(0.7).T
    slopes = np.stack(np.gradient(grey, axis=(2, 1)), -1).reshape(len(grey), -1, 2)
    sides = corners[:, [1, 3]] - corners[:, :1]
    slopes = (slopes @ (sides / (length(sides)[..., None] + 1e-9))).reshape(-1, 2)
    least, most = np.linalg.eigvalsh(slopes.T @ slopes)
    return bool(least < _LEAST_EVENNESS * most)


def _blur(spread: float) -> Array:
    steps = np.arange(64)
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / spread) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def blacks_and_whites(crops: Array) -> tuple[Array, Array]:
    ordered = np.sort(crops[:, ::3, ::3].max(axis=3).reshape(len(crops), -1), axis=1)
    return ordered[:, ordered.shape[1] // 50], ordered[:, -ordered.shape[1] // 50]


def washed_out(crops: Array) -> Array:
    """For each card. Glare lifts the blacks that every card has."""
    burnt = (crops[:, ::3, ::3].min(axis=3) > _BURNT).mean(axis=(1, 2))
    blacks, whites = blacks_and_whites(crops)
    return np.asarray((blacks > 0.72 * whites) | (burnt > _MOST_BURNT + 1.5 * median(burnt)))


def is_dark(picture: Picture) -> bool:
    """With no cards to go by."""
    small = picture.pyramid.level(3)
    return bool((small.max(axis=2) > 0.6 * DARKEST).mean() < 0.01)


def flaw_of(picture: Picture, corners: Array) -> str | None:
    """The one that is most worth mending."""
    crops = card_crops(picture, corners[:: max(len(corners) // _SAMPLES, 1)])
    if median(length(corners[:, 2] - corners[:, 0])) < SMALLEST_TILE * 2**0.5:
        return "too-small"
    if median(blacks_and_whites(crops)[1].astype(int)) < DARKEST:
        return "dark"
    if washed_out(crops).mean() > 0.25:
        return "glare"
    return None if is_sharp(crops) and not _is_shaken(picture, corners) else "blur"


def has_hot_spot(picture: Picture, plane: Plane, ring: Array) -> bool:
    """Whether a part of the ring's inside is so bright that a die could vanish in it."""
    middle = ring.mean(axis=0)
    pixels = plane.in_picture(middle + _DISC * max(length(ring - middle).mean() - 0.7, 0))
    x, y = np.clip(pixels, 0, np.array(picture.image.shape[1::-1]) - 1).astype(int).T
    # Four dice make a 200th of it, and a white table all of it.
    return bool(0.015 < (picture.image[y, x].min(axis=1) > _BURNT).mean() < 0.5)
