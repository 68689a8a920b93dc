"""Where a hand's player sits: its arm points back there, and so does the path that it came by."""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.tracking.hands.flat_ring import Ring
from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision.imaging.arrays import Array, length

_SHOULDERS, _WAITING_HANDS = 7.0, 6.0
"""In tiles, from the ring outward."""
_SHOULDER_HEIGHT, _HAND_HEIGHT = 3.5, 1.0
"""In tiles. An arm rises to its shoulder, so under a leaning camera its line misleads."""
_LEAST_ERROR, _PATH_ERROR, _ASKEW_ERROR, _FAR_APART = 0.18, 0.16, 0.12, 0.55
"""In hours."""
_ELBOW, _WAY_ERROR = 0.09, 0.6
"""The error of an arm's line: in radians for a bent elbow, and a share of the detector's doubt."""
_SHORT_ARM = 1.6
"""How much more an arm on its way in weighs than its error says: it is seen in several frames."""
_STRETCH, _VAGUE = 1.5, 0.4
"""In tiles: the path that shows a direction, and the doubt of fingers that show none."""
_RUN_UP = 5
"""A hand that is first seen moving has come at most so many of its steps before."""


def _way_back(ring: Ring, points: Array, ways: Array, beyond: float) -> Array:
    """How far each line must be followed backwards, to get that far out from the ring."""
    along = (points * ways).sum(axis=-1)
    half_chord = np.sqrt(
        np.maximum(along**2 + (ring.radius + beyond) ** 2 - length(points) ** 2, 0)
    )
    return np.asarray(np.maximum(along + half_chord, 0))


def _past(hours: Array, hour: float) -> Array:
    return np.asarray((hours - hour + 6) % 12 - 6)


def _by_arm(ring: Ring, poses: Sequence[Pose]) -> tuple[Array, Array]:
    """Each pose's hour, and its likely error, which is least while the arm is short."""
    fingers = ring.flat(np.array([pose.fingers for pose in poses]))
    fingers = fingers - _SHOULDER_HEIGHT * ring.lean(fingers)
    ways = np.array([ring.flat_way(pose.fingers, pose.way) for pose in poses])
    backs = _way_back(ring, fingers, ways, _SHOULDERS)
    levers = backs / (ring.radius + _SHOULDERS) * 6 / np.pi
    errors = levers * np.hypot(_ELBOW, [_WAY_ERROR * pose.way_doubt for pose in poses])
    return ring.hour(fingers - backs[:, None] * ways), np.hypot(_LEAST_ERROR, errors)


def _by_path(ring: Ring, reach: Sequence[Pose]) -> tuple[float, float] | None:
    """From the first stretch of the hand's way in. One across the arm's line is less sure."""
    start, *places = ring.flat(np.array([pose.fingers for pose in reach]))
    paths = (place - start for place in places)
    if (path := next((each for each in paths if length(each) > _STRETCH), None)) is None:
        return None
    way, start = path / length(path), start - _HAND_HEIGHT * ring.lean(start)
    run_up = _RUN_UP * length(reach[0].step) / TILE
    back = min(_way_back(ring, start, way, _WAITING_HANDS), run_up)
    askew = length(way - ring.flat_way(reach[0].fingers, reach[0].way))
    return float(ring.hour(start - back * way)), float(np.hypot(_PATH_ERROR, _ASKEW_ERROR * askew))


def seat_hour(ring: Ring, moving: Sequence[Pose], resting: Sequence[Pose]) -> tuple[float, float]:
    """The hour and its doubt."""
    hours, errors = _by_arm(ring, resting)
    surest = float(hours[errors.argmin()])
    shifts, weights = [np.average(_past(hours, surest), weights=errors**-4)], [errors.min() ** -2]
    if moving := [pose for pose in moving if pose.chance and pose.fingers_doubt < _VAGUE * TILE]:
        hours, errors = _by_arm(ring, moving)
        # What disagrees with the arm at rest may have been another arm.
        apart = np.abs(_past(hours, surest) - shifts[0])
        if (is_near := apart < _FAR_APART + weights[0] ** -0.5).any():
            shifts.append(np.average(_past(hours[is_near], surest), weights=errors[is_near] ** -8))
            weights.append(_SHORT_ARM * errors[is_near].min() ** -2)
        reach = [pose for pose, gap in zip(moving, apart, strict=True) if gap < 3 * _FAR_APART]
        start = np.argmin([float(pose.fingers @ resting[-1].way) for pose in reach] or [0])
        if (path := _by_path(ring, [*reach[start:], resting[-1]])) is not None:
            shifts.append(_past(np.array(path[0]), surest))
            gap = abs(shifts[-1] - np.average(shifts[:-1], weights=weights))
            weights.append(path[1] ** -2 / (1 + (gap / (1.7 * _FAR_APART)) ** 6))
    shift = np.average(shifts, weights=weights)
    scatter = np.average(np.abs(shifts - shift), weights=weights)
    return 12 - float(-(surest + shift) % 12), float(np.hypot(sum(weights) ** -0.5, scatter / 2))
