"""Where a hand's player sits: its arm points back there, and so does the path that it came by."""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.live.aim import Ring
from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_SHOULDERS, _WAITING_HANDS = 9 * TILE, 6.5 * TILE
"""From the ring outward."""
_LEAST_ERROR, _PATH_ERROR, _ASKEW_ERROR, _FAR_APART = 0.18, 0.16, 0.12, 0.55
"""In hours."""
_STRETCH, _VAGUE = 1.5 * TILE, 0.4 * TILE
_RUN_UP = 5
"""A hand that is first seen moving has come at most so many of its steps before."""


def hour_of(ring: Ring, points: Array, ways: Array) -> Array:
    """The hour at which each line, followed backwards, gets as far out as the players sit."""
    return _hour(ring, points - _way_back(ring, points, ways, _SHOULDERS)[..., None] * ways)


def _hour(ring: Ring, points: Array) -> Array:
    x, y = (points - ring.middle).T
    return np.asarray(12 - np.arctan2(-x, -y) * 6 / np.pi % 12)


def _way_back(ring: Ring, points: Array, ways: Array, beyond: float) -> Array:
    offsets = points - ring.middle
    along = (offsets * ways).sum(axis=-1)
    half_chord = np.sqrt(
        np.maximum(along**2 + (ring.radius + beyond) ** 2 - length(offsets) ** 2, 0)
    )
    return np.asarray(np.maximum(along + half_chord, 0))


def _past(hours: Array, hour: float) -> Array:
    return np.asarray((hours - hour + 6) % 12 - 6)


def _by_arm(ring: Ring, poses: Sequence[Pose]) -> tuple[Array, Array]:
    """Each pose's hour, and its likely error, which is least while the arm is short."""
    fingers, ways = np.array([(pose.fingers, pose.way) for pose in poses]).swapaxes(0, 1)
    levers = _way_back(ring, fingers, ways, _SHOULDERS) / (ring.radius + _SHOULDERS) * 6 / np.pi
    # A bent elbow is a doubt too, however well the arm is seen.
    errors = levers * np.hypot(0.09, [0.6 * pose.way_doubt for pose in poses])
    return hour_of(ring, fingers, ways), np.hypot(_LEAST_ERROR, errors)


def _by_path(ring: Ring, reach: Sequence[Pose]) -> tuple[float, float] | None:
    """From the first stretch of the hand's way in. One across the arm's line is less sure."""
    start = reach[0].fingers
    paths = (pose.fingers - start for pose in reach)
    if (path := next((each for each in paths if length(each) > _STRETCH), None)) is None:
        return None
    way = path / length(path)
    back = min(_way_back(ring, start, way, _WAITING_HANDS), _RUN_UP * length(reach[0].step))
    error = np.hypot(_PATH_ERROR, _ASKEW_ERROR * length(way - reach[0].way))
    return float(_hour(ring, start - back * way)), float(error)


def seat_hour(ring: Ring, moving: Sequence[Pose], resting: Sequence[Pose]) -> tuple[float, float]:
    """The hour and its doubt."""
    hours, errors = _by_arm(ring, resting)
    surest = float(hours[errors.argmin()])
    shifts, weights = [np.average(_past(hours, surest), weights=errors**-4)], [errors.min() ** -2]
    if moving := [pose for pose in moving if pose.chance and pose.fingers_doubt < _VAGUE]:
        hours, errors = _by_arm(ring, moving)
        # What disagrees with the arm at rest may have been another arm.
        apart = np.abs(_past(hours, surest) - shifts[0])
        if (is_near := apart < _FAR_APART + weights[0] ** -0.5).any():
            shifts.append(np.average(_past(hours[is_near], surest), weights=errors[is_near] ** -8))
            weights.append(1.6 * errors[is_near].min() ** -2)
        reach = [pose for pose, gap in zip(moving, apart, strict=True) if gap < 3 * _FAR_APART]
        start = np.argmin([float(pose.fingers @ resting[-1].way) for pose in reach] or [0])
        if (path := _by_path(ring, [*reach[start:], resting[-1]])) is not None:
            shifts.append(_past(np.array(path[0]), surest))
            gap = abs(shifts[-1] - np.average(shifts[:-1], weights=weights))
            weights.append(path[1] ** -2 / (1 + (gap / (1.7 * _FAR_APART)) ** 6))
    shift = np.average(shifts, weights=weights)
    scatter = np.average(np.abs(shifts - shift), weights=weights)
    return 12 - float(-(surest + shift) % 12), float(np.hypot(sum(weights) ** -0.5, scatter / 2))
