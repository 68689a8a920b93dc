"""Which tile a resting hand is on."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.hand_crops import hand_axes

_MIDDLE = 0.2
"""How far from a tile's centre fingers usually lie, in its sides."""
_NO_TILE, _WAITING = 0.015, 0.15
"""Beside 1 for fingers on a tile's very middle: no tile, and a hand that waits beside the ring."""
_UNSEEN_FINGER, _AHEAD = 0.01, np.linspace(0.4, 1.6, 5)[:, None] * TILE
"""How well a finger fits that reaches on under another hand, and how far it may."""
_PALM = np.linspace(-0.15, 0.45, 5)[:, None]
"""From the palm's middle, as shares of the way to the fingers."""


@dataclass(frozen=True)
class Ring:
    """The tiles on the stage."""

    tags: list[int]
    centers: Array
    middle: Array
    radius: float


def _fits(ring: Ring, points: Array, blur: float) -> Array:
    """For each tile, how well the points fit. Anywhere on a tile fits as well as its middle."""
    outside = np.maximum(length(ring.centers[:, None] - points) / TILE - _MIDDLE, 0)
    return np.asarray(((1 + (outside / blur) ** 2 / 10) ** -5.5).mean(axis=1))


def tile_chances(ring: Ring, pose: Pose, dice: Array, *, is_crowded: bool) -> dict[int, float]:
    blur = float(np.hypot(0.14, 0.8 * pose.fingers_doubt / TILE))
    clear = float(length(ring.centers - pose.fingers).min()) / TILE
    is_past = np.interp(clear, (0.5, 0.8), (0, 1))
    is_gathering = length(dice - pose.fingers).min(initial=np.inf) < 0.7 * TILE
    palm = _fits(ring, pose.palm + _PALM * (pose.fingers - pose.palm), blur)
    fits = _fits(ring, pose.fingers[None], blur) + is_past * palm * (0.05 if is_gathering else 1)
    # A vague hand fits many places, and so none of them well.
    fits *= min(0.25 / blur, 1) ** 2
    if is_crowded:
        ahead = pose.fingers + _AHEAD * hand_axes(pose.palm, pose.forearm)[0]
        fits += _UNSEEN_FINGER * _fits(ring, ahead, 0.35)
    nearest = ring.centers[length(ring.centers - pose.fingers).argmin()]
    tile_out, fingers_out, palm_out = length(
        np.array([nearest, pose.fingers, pose.palm]) - ring.middle
    )
    is_waiting = palm_out > fingers_out > tile_out + 0.7 * TILE and not is_crowded
    chances = fits / (fits.sum() + (_WAITING if is_waiting else _NO_TILE))
    tags = zip(ring.tags, chances.tolist(), strict=True)
    return {tag: chance for tag, chance in tags if chance > 0.005}
