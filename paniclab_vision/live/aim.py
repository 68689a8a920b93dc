"""Which tile a resting hand is on, and where its player sits."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.arm import Arm
from paniclab_vision.live.pose import Pose, unit
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_SEAT = 7.5 * TILE
"""From the ring out to a player's shoulders."""
_MIDDLE = 0.2
"""How far from a tile's centre fingers usually lie, in its sides."""
UNSEEN_ARM = 1.5
"""The doubt, in hours, of a hand whose arm passes for the table."""
_NO_TILE = 0.015
"""How well no tile fits, beside 1 for fingers on a tile's very middle."""
_OTHERWISE, _UNSEEN_FINGER, _MISTAKEN = 0.15, 0.05, 0.3
"""Beside 1 for the finger: the hand's front, a little ahead, and anywhere along it in a crowd."""
_PALM = np.linspace(0.9, 2.3, 8) * TILE
"""From the fingertips: the fingers' roots, a child's palm, an adult's."""


@dataclass(frozen=True)
class Ring:
    """The tiles on the stage."""

    tags: list[int]
    centers: Array
    middle: Array
    radius: float


def _fits(ring: Ring, points: Array, blur: float) -> Array:
    """For each tile and point, how well they fit. Anywhere on a tile fits as well as its middle."""
    outside = np.maximum(length(ring.centers[:, None] - points) / TILE - _MIDDLE, 0)
    return np.asarray((1 + (outside / blur) ** 2 / 10) ** -5.5)


def tile_chances(ring: Ring, pose: Pose, dice: Array) -> dict[int, float]:
    # A flat hand's fingertips reach past the tile that its fingers lie on.
    back = np.interp(pose.breadth / TILE, (0.35, 0.7), (0.09, 0.42)) * TILE
    ahead = np.linspace(0, pose.hidden, 15)
    shares = np.exp(-ahead / max(0.6 * TILE, 0.6 * pose.hidden))
    fingers = pose.finger + (ahead - back)[:, None] * pose.way
    blur = float(np.interp(pose.shown, (0.2, 0.55, 0.8), (0.42, 0.22, 0.17)))
    fits = _fits(ring, fingers, blur) @ shares / shares.sum()
    fits += _OTHERWISE * _fits(ring, (pose.tip - back * pose.way)[None], blur)[:, 0]
    # A finger of the tile's own colour does not show.
    fits += _UNSEEN_FINGER * _fits(ring, (pose.finger + 0.3 * TILE * pose.way)[None], blur)[:, 0]
    if pose.is_crowded:
        further = pose.finger + np.linspace(-0.8 * TILE, pose.beyond, 15)[:, None] * pose.way
        fits += _MISTAKEN * _fits(ring, further, 0.3).mean(axis=1)
    clear = float(length(ring.centers - fingers[0]).min()) / TILE
    is_past = np.interp(clear, (0.5, 0.8), (0, 1))
    is_gathering = length(dice - pose.tip).min(initial=np.inf) < 0.7 * TILE
    palm = _fits(ring, pose.tip - _PALM[:, None] * pose.way, blur).mean(axis=1)
    fits = fits + is_past * palm * (0.05 if is_gathering else 1)
    chances = fits / (fits.sum() + _NO_TILE)
    tags = zip(ring.tags, chances.tolist(), strict=True)
    return {tag: chance for tag, chance in tags if chance > 0.005}


def lost_chances(ring: Ring, pose: Pose) -> dict[int, float]:
    """Of a hand that has gone out of sight among the others. It may not have landed at all."""
    fits = _fits(ring, (pose.tip + 0.5 * pose.hidden * pose.way)[None], 0.6)[:, 0] + 1e-12
    tags = zip(ring.tags, (0.45 * fits / fits.sum()).tolist(), strict=True)
    return {tag: chance for tag, chance in tags if chance > 0.005}


def hour_of(ring: Ring, point: Array, way: Array) -> float:
    """The hour at which a line, followed backwards, gets as far out as the players sit."""
    offset = point - ring.middle
    along = float(offset @ way)
    back = along + np.sqrt(max(along**2 + (ring.radius + _SEAT) ** 2 - float(offset @ offset), 0))
    x, y = offset - max(back, 0) * way
    return 12 - float(np.arctan2(-x, -y) * 6 / np.pi) % 12


def seat_hour(ring: Ring, pose: Pose, arm: Arm) -> tuple[float, float]:
    """The hour and its doubt. The arm points back to its shoulder, and so does the hand's path."""
    by_arm = hour_of(ring, pose.root, pose.course)
    heading = unit(pose.tip - arm.entry) if arm.heading is None else arm.heading
    by_path = hour_of(ring, arm.entry, heading)
    apart = (by_arm - by_path + 6) % 12 - 6
    unseen = max(ring.radius + _SEAT - float(length(pose.root - ring.middle)), 0)
    doubt = 0.06 + abs(apart) / 5 + 0.03 * unseen / max(pose.reach, TILE)
    doubt += UNSEEN_ARM * (not arm.was_rooted)
    return 12 - (-by_path - apart / 2) % 12, doubt
