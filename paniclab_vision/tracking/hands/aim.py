"""Which tile a resting hand is on. Lengths are in tiles."""

import numpy as np

from paniclab_vision.tracking.hands.flat_ring import Ring
from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.vision.imaging.arrays import Array, length

_MIDDLE, _SCATTER, _VAGUE = 0.2, 0.12, 0.25
"""How far from a tile's centre fingers usually lie, how much further they may, and from what
scatter on a hand fits no place well."""
_PAST_TILE, _ON_DIE, _BESIDE_RING = (0.5, 0.8), 0.7, 0.7
_NO_TILE, _WAITING, _GATHERING = 0.001, 0.15, 0.05
"""Beside 1 for fingers on a tile's very middle: no tile, a hand that waits beside the ring, and
a palm on the ring while the fingers take a die."""
_UNSEEN_FINGER = (0.1, 0.25), (0.005, 0.06)
"""By its doubt, how well a finger fits that reaches on under another hand."""
_AHEAD, _AHEAD_SCATTER = np.linspace(0.4, 1.6, 5)[:, None], 0.35
_PALM = np.linspace(-0.15, 0.45, 5)[:, None]
"""From the palm's middle, as shares of the way to the fingers."""
_HEIGHT = 0.25
"""Of the back of a finger that lies on a tile."""
_TAILS, _LEAST_CHANCE = 25, 0.001


def _fits(ring: Ring, points: Array, scatter: float) -> Array:
    """For each tile, how well the points fit, by Student's distribution."""
    outside = np.maximum(length(ring.centers[:, None] - points) - _MIDDLE, 0)
    return np.asarray(((1 + (outside / scatter) ** 2 / _TAILS) ** (-(_TAILS + 1) / 2)).mean(axis=1))


def tile_chances(ring: Ring, pose: Pose, dice: Array, *, is_crowded: bool) -> dict[str, float]:
    """`dice` are on the stage."""
    seen = ring.flat(np.array([pose.fingers, pose.palm]))
    fingers, palm = seen - _HEIGHT * ring.lean(seen)
    doubt = pose.fingers_doubt * ring.scale(pose.fingers)
    scatter = float(np.hypot(_SCATTER, 0.8 * doubt))
    gaps = length(ring.centers - fingers)
    by_palm = np.interp(gaps.min(), _PAST_TILE, (0, 1))
    if length(ring.flat(dice) - fingers).min(initial=np.inf) < _ON_DIE:
        by_palm *= _GATHERING
    fits = _fits(ring, fingers[None], scatter)
    fits += by_palm * _fits(ring, palm + _PALM * (fingers - palm), scatter)
    fits *= min(_VAGUE / scatter, 1) ** 2
    if is_crowded:
        ahead = fingers + _AHEAD * ring.flat_way(pose.palm, pose.palm - pose.forearm)
        fits += np.interp(doubt, *_UNSEEN_FINGER) * _fits(ring, ahead, _AHEAD_SCATTER)
    beside = length(ring.centers[gaps.argmin()]) + _BESIDE_RING
    is_waiting = length(palm) > length(fingers) > beside and not is_crowded
    chances = fits / (fits.sum() + (_WAITING if is_waiting else _NO_TILE))
    tags = zip(ring.tags, chances.tolist(), strict=True)
    return {tag: chance for tag, chance in tags if chance > _LEAST_CHANCE}
