"""Where a hand's player sits: its arm points back there, and so does the path that it came by."""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.vision.imaging.arrays import Array, length

_SETTINGS = SETTINGS.seat


def seat_hour(
    ring: FlatRing, approach: Sequence[Pose], resting: Sequence[Pose]
) -> tuple[float, float]:
    """Return the seat's hour and its sigma, from a hand's poses on its way in and at rest."""
    hours, sigmas = _by_arm(ring, resting)
    surest = float(hours[sigmas.argmin()])
    # Up to three estimates are averaged, as shifts from the surest pose's hour.
    shifts = [np.average(_hours_past(hours, surest), weights=sigmas**-4)]
    weights = [sigmas.min() ** -2]
    if approach := [pose for pose in approach if pose.chance]:
        hours, sigmas = _by_arm(ring, approach)
        past, other_arm = _hours_past(hours, surest), _SETTINGS.other_arm_hours
        apart = np.abs(past - shifts[0])
        if (is_own := apart < other_arm + weights[0] ** -0.5).any():
            shifts.append(np.average(past[is_own], weights=sigmas[is_own] ** -8))
            weights.append(_SETTINGS.approach_weight * sigmas[is_own].min() ** -2)
        reach = [pose for pose, gap in zip(approach, apart, strict=True) if gap < 3 * other_arm]
        start = np.argmin([float(pose.fingers @ resting[-1].way) for pose in reach] or [0])
        if path := _by_path(ring, [*reach[start:], resting[-1]]):
            hour, sigma = path
            shifts.append(_hours_past(np.array(hour), surest))
            gap = abs(shifts[-1] - np.average(shifts[:-1], weights=weights))
            weights.append(sigma**-2 / (1 + (gap / (1.7 * other_arm)) ** 6))
    shift = np.average(shifts, weights=weights)
    scatter = np.average(np.abs(shifts - shift), weights=weights)
    return 12 - float(-(surest + shift) % 12), float(np.hypot(sum(weights) ** -0.5, scatter / 2))


def _hours_past(hours: Array, hour: float) -> Array:
    return np.asarray((hours - hour + 6) % 12 - 6)


def _way_back(ring: FlatRing, points: Array, ways: Array, beyond: float) -> Array:
    """How far each line must be followed backwards, to get that far out from the ring."""
    along = (points * ways).sum(axis=-1)
    squares = along**2 + (ring.radius + beyond) ** 2 - length(points) ** 2
    return np.asarray(np.maximum(along + np.sqrt(np.maximum(squares, 0)), 0))


def _by_arm(ring: FlatRing, poses: Sequence[Pose]) -> tuple[Array, Array]:
    """Each pose's hour, and its sigma, which is least while the arm is short."""
    fingers = ring.flat(np.array([pose.fingers for pose in poses]))
    fingers = fingers - _SETTINGS.shoulder_height_tiles * ring.parallax(fingers)
    ways = np.array([ring.flat_way(pose.fingers, pose.way) for pose in poses])
    backs = _way_back(ring, fingers, ways, _SETTINGS.shoulder_tiles)
    hours_per_radian = backs / (ring.radius + _SETTINGS.shoulder_tiles) * 6 / np.pi
    sigmas = hours_per_radian * _SETTINGS.way_sigma_radians
    return ring.hour(fingers - backs[:, None] * ways), np.hypot(_SETTINGS.least_sigma_hours, sigmas)


def _by_path(ring: FlatRing, reach: Sequence[Pose]) -> tuple[float, float] | None:
    """The hour and its sigma, from the first stretch of the hand's way in."""
    start, *places = ring.flat(np.array([pose.fingers for pose in reach]))
    paths = (place - start for place in places)
    if (path := next((one for one in paths if length(one) > _SETTINGS.path_tiles), None)) is None:
        return None
    way = path / length(path)
    back = _way_back(ring, start, way, _SETTINGS.waiting_hand_tiles)
    return float(ring.hour(start - back * way)), _SETTINGS.path_sigma_hours
