"""Share out the pixels of arms that touch: a resting arm keeps its own, a moving one goes on."""

import numpy as np

from paniclab_vision.live.arm import HAND, Arm, unit
from paniclab_vision.live.masks import grown, points_of, values_at
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_TURNS = np.radians(np.arange(-60, 61, 3))
_LANES = np.array([-0.35, 0, 0.35]) * TILE
_HALF_WIDTH = 0.8 * TILE


def alike(colors: Array, others: Array, darkest: float = 0.88) -> Array:
    """Whether each of some colours is the other one, in light down to `darkest` of what it had."""
    light = (colors * others).sum(axis=0) / ((others * others).sum(axis=0) + 1)
    errors = np.abs(colors - np.clip(light, darkest, 1.12) * others).max(axis=0)
    return np.asarray(errors < 7 + 0.04 * others.max(axis=0))


def is_resting(arm: Arm, near_mask: Array, colors: Array) -> bool:
    """Whether its hand lies as it did, if perhaps under another by now."""
    if not arm.trail:
        return False
    points = points_of(arm.body, near_mask.shape[1])
    hand = arm.body[length(points - arm.pose.tip) < HAND]
    if not len(hand) or near_mask.ravel()[hand].mean() < 0.95:
        return False
    if arm.is_resting:
        return True
    now, before = (each.reshape(3, -1)[:, hand] for each in (colors, arm.colors))
    return bool(alike(now, before).mean() > 0.7)


def accounted_for(arm: Arm, places: Array, colors: Array) -> Array:
    """Which pixels a resting arm explains, allowing for its trembling and for shadows on it."""
    body = np.zeros(colors.shape[1:], bool)
    body.ravel()[arm.body] = True
    explained = grown(body).ravel()[places]
    near = places[explained]
    now, before, width = colors.reshape(3, -1)[:, near], arm.colors.reshape(3, -1), body.shape[1]
    fits = ~body.ravel()[near] | alike(now, before[:, near], 0.65)
    for step in (-1, 1, -width, width):
        rest = np.flatnonzero(~fits)
        fits[rest] = alike(now[:, rest], before.take(near[rest] + step, axis=1, mode="clip"), 0.65)
    explained[explained] = fits
    return np.asarray(explained)


def misfits(arm: Arm, points: Array, mask: Array, time: float) -> Array:
    """How badly each point fits a moving arm: by its line, and by how far it can have come."""
    reach, stride = arm.pose.reach if arm.trail else 0, arm.stride(time)
    way = _line(arm, mask, reach + min(stride, 2 * TILE) / 2)
    offsets = points - arm.root
    along, across = offsets @ way, offsets @ (-way[1], way[0])
    past, behind = np.maximum(along - reach, 0) / stride, np.minimum(along + TILE, 0) / TILE
    return np.asarray((across / _HALF_WIDTH) ** 2 + past**2 + past**4 + behind**2)


def _line(arm: Arm, mask: Array, reach: float) -> Array:
    """The way from its root along which the mask goes on furthest, up to `reach`."""
    before = unit(arm.pose.tip - arm.root) if arm.trail and arm.pose.reach > TILE else arm.inward
    angles = np.arctan2(before[1], before[0]) + _TURNS
    ways = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    steps = np.linspace(0, max(reach, TILE), 20)
    lanes = (ways[:, ::-1] * (-1, 1))[:, None] * _LANES[:, None]
    points = arm.root + lanes[:, :, None] + (ways[:, None] * steps[:, None])[:, None]
    scores = values_at(mask, points).mean(axis=(1, 2)) - 0.12 * np.abs(_TURNS)
    best = scores > scores.max() - 0.03
    best &= np.abs(_TURNS - _TURNS[scores.argmax()]) < 0.25
    return unit(ways[best].mean(axis=0))
