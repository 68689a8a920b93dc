"""Tell when a hand has stayed on a tile, looking back along its trail from where it rests."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.game.race import Touch
from paniclab_vision.live.aim import Ring, tile_chances
from paniclab_vision.live.arm import Arm
from paniclab_vision.live.seating import seat_hour
from paniclab_vision.live.stage import TILE
from paniclab_vision.live.trail import Trail
from paniclab_vision.vision.arrays import Array, length

_MOVED_ON, _OUT_OF_REACH = 0.8 * TILE, 3 * TILE
_LEAST_CHANCE, _UNSEEN_ARRIVAL = 0.12, 0.1
_CROWD, _SCRAP, _SAME_SEAT = 3 * TILE, 8, 0.6


@dataclass(frozen=True)
class Stay:
    landed: Touch
    near_since: float
    """Since when the hand had been within a tile's side of that place."""


class Landings:
    def __init__(self) -> None:
        self._told: dict[Arm, tuple[Array, float]] = {}
        """Where each has landed, and how far it had travelled by then."""
        self.until: float | None = None
        """See `Moment.touches_until`."""

    def see(self, arms: list[Arm], ring: Ring, dice: Array) -> list[Stay]:
        self._told = {
            arm: (place, travel)
            for arm, (place, travel) in self._told.items()
            if arm in arms
            and min(float(length(arm.place - place)), 2 * (arm.travel - travel)) < _MOVED_ON
        }
        stays, waiting = [], []
        for arm in arms:
            if arm in self._told or length(ring.centers - arm.place).min() > _OUT_OF_REACH:
                continue
            trail = Trail(arm)
            if (first := trail.first_at_rest()) is None:
                waiting.append(trail.earliest_arrival())
                continue
            self._told[arm] = trail.place, arm.travel
            others = [other for other in arms if other is not arm and other.is_proven]
            if landed := _landed(arm, trail, first, others, ring, dice):
                stays.append(Stay(landed, trail.time_before(trail.first_within(TILE) + 1)))
        self.until = min(waiting, default=None)
        return sorted(stays, key=lambda stay: stay.landed.time)


def _landed(
    arm: Arm, trail: Trail, first: int, others: list[Arm], ring: Ring, dice: Array
) -> Touch | None:
    pose, resting = trail.typical_pose(first), trail.poses[first:]
    is_crowded = any(length(other.pose.palm - pose.fingers) < _CROWD for other in others)
    belief = float(np.interp(np.mean([each.chance for each in resting]), (0, 0.6), (0.2, 1)))
    arrived, doubt = trail.arrival(first)
    hour, hour_doubt = seat_hour(ring, trail.poses[:first], resting)
    shown = np.mean([each.shown * each.chance for each in resting])
    if arm.is_hidden and (arm.is_leaving or not is_crowded):
        return None
    is_weak = shown < _SCRAP or not arm.is_proven
    if is_weak and any(_is_twin(arm, hour, other, ring) for other in others):
        return None
    if not arm.is_proven:
        if is_crowded and shown < _SCRAP:
            return None
        belief, doubt = belief / 2, doubt + _UNSEEN_ARRIVAL
    chances = tile_chances(ring, pose, dice, is_crowded=is_crowded)
    if belief * sum(chances.values()) < _LEAST_CHANCE:
        return None
    tiles = {str(tag): belief * chance for tag, chance in chances.items()}
    return Touch(arrived, hour, tiles, doubt, hour_doubt)


def _is_twin(arm: Arm, hour: float, other: Arm, ring: Ring) -> bool:
    """Whether it is only a part of another arm from the same seat, its shadow or its past."""
    if other.is_hidden or arm.was_beside(other):
        return False
    *moving, last = (each for _, each, _ in other.trail)
    return abs((seat_hour(ring, moving, [last])[0] - hour + 6) % 12 - 6) < _SAME_SEAT
