"""Tell when a hand has stayed on a tile, looking back along its trail from where it rests."""

from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.live.aim import Ring, seat_hour, tile_chances
from paniclab_vision.live.arm import Arm
from paniclab_vision.live.observations import Landed
from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

STAY = 0.3
_AT_REST, _NEARLY, _MOVED_ON = 0.25 * TILE, 0.55 * TILE, 0.8 * TILE
_LEAST_CHANCE, _LEAST_DOUBT = 0.12, 0.01
_LONGEST_WAIT = 0.5
"""A hand that fidgets on a tile for longer has landed, if it is not known just when."""


@dataclass(frozen=True)
class Stay:
    landed: Landed
    near_since: float
    """Since when the hand had been within a tile's side of that place."""


class Landings:
    def __init__(self) -> None:
        self._told: dict[Arm, Array] = {}
        self.until: float | None = None
        """See `Moment.landings_until`."""

    def see(self, time: float, arms: list[Arm], ring: Ring, dice: Array) -> list[Stay]:
        self._told = {arm: self._told[arm] for arm in arms if arm in self._told}
        stays, waiting = [], []
        for arm in arms:
            if arm in self._told and length(arm.pose.tip - self._told[arm]) < _MOVED_ON:
                continue
            if length(ring.centers - arm.pose.tip).min() > 3 * TILE:
                continue
            times = np.array([then for then, _ in arm.trail])
            tips = np.array([pose.tip for _, pose in arm.trail])
            recent = tips[times >= time - STAY + 0.04]
            place = np.sort(recent, axis=0)[len(recent) // 2]
            gaps = length(tips - place)
            first = _first_within(gaps, _AT_REST)
            nearly = _first_within(gaps, _NEARLY)
            if nearly < len(times) and time - times[nearly] > _LONGEST_WAIT:
                first = (
                    min(first, nearly) if time - times[min(first, len(times) - 1)] < STAY else first
                )
            if first == len(times) or time - times[first] < STAY - 0.02:
                start = _first_within(length(tips - tips[-1]), _NEARLY)
                waiting.append(float(times[start - 1]) if start else arm.unseen_before)
                continue
            self._told[arm] = place
            pose = _typical([pose for _, pose in arm.trail][first:], place)
            tiles = tile_chances(ring, pose, dice)
            if sum(tiles.values()) > _LEAST_CHANCE:
                arrived, doubt = _arrival(arm, times, gaps, first, nearly)
                hour, hour_doubt = seat_hour(ring, pose, arm)
                near = _first_within(gaps, TILE)
                near_since = float(times[near]) if near else arm.unseen_before
                stays.append(Stay(Landed(arrived, hour, tiles, doubt, hour_doubt), near_since))
        self.until = min(waiting, default=None)
        return sorted(stays, key=lambda stay: stay.landed.time)


def _first_within(gaps: Array, reach: float) -> int:
    """From which frame on the hand kept within reach. A single frame's slip is forgiven."""
    outside = gaps > reach
    outside[1:-1] &= outside[:-2] | outside[2:]
    return int(np.flatnonzero(outside).max(initial=-1)) + 1


def _typical(poses: list[Pose], place: Array) -> Pose:
    """A frame in which the fingers lay free tells more than one with another hand on them."""
    free = [pose for pose in poses if not pose.is_crowded] or poses
    pose = min(reversed(free), key=lambda pose: float(length(pose.tip - place)))
    return replace(pose, breadth=sorted(each.breadth for each in free)[len(free) // 2])


def _arrival(arm: Arm, times: Array, gaps: Array, first: int, nearly: int) -> tuple[float, float]:
    """When the hand got there, between two frames, and the doubt of that."""
    if first == 0:
        return (arm.unseen_before + float(times[0])) / 2, 0.0
    wait = float(times[first] - times[first - 1])
    share = 0.5
    if first > 1 and gaps[first - 2] > gaps[first - 1]:
        speed = (gaps[first - 2] - gaps[first - 1]) / max(times[first - 1] - times[first - 2], 1e-3)
        # It slows down as it comes in.
        share = min(float(1.4 * gaps[first - 1] / speed) / max(wait, 1e-3), 1.2)
    creeping = max(float(times[first - 1] - times[nearly]), 0)
    poses = [arm.trail[index][1] for index in (first - 1, first)]
    # Under another hand, its last stretch is not seen.
    unseen = 0.02 * min(max(pose.hidden for pose in poses) / TILE, 2)
    return float(times[first - 1]) + share * wait + (
        unseen - creeping
    ) / 2, creeping / 2 + unseen + _LEAST_DOUBT
