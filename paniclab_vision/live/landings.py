"""Tell when a hand has stayed on a tile, looking back along its trail from where it rests."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.live.aim import Ring, lost_chances, seat_hour, tile_chances
from paniclab_vision.live.arm import Arm
from paniclab_vision.live.observations import Landed
from paniclab_vision.live.pose import HAND, Pose, sideways, unit
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

STAY = 0.3
_AT_REST, _NEARLY, _MOVED_ON = 0.25 * TILE, 0.55 * TILE, 0.8 * TILE
_LEAST_CHANCE, _LEAST_DOUBT = 0.12, 0.01
_OUT_OF_REACH, _LEAST_HAND, _LOST_FRAMES = 3 * TILE, 2.5 * TILE**2, 0.11
_SAME_SEAT, _LOST_DOUBT = 0.6, 0.1
"""In hours, and in seconds."""
_NARROW = np.cos(np.radians(45))
_LONGEST_WAIT = 0.5
"""A hand that fidgets on a tile for longer has landed, if it is not known just when."""


@dataclass(frozen=True)
class Stay:
    landed: Landed
    near_since: float
    """Since when the hand had been within a tile's side of that place."""


class Landings:
    def __init__(self) -> None:
        self._arms: list[Arm] = []
        self._told: dict[Arm, Array] = {}
        self.until: float | None = None
        """See `Moment.landings_until`."""

    def see(
        self,
        time: float,
        arms: list[Arm],
        ring: Ring,
        dice: Array,
        belief: Callable[[Arm, float], float],
    ) -> list[Stay]:
        gone = (arm for arm in self._arms if arm not in arms and arm not in self._told)
        stays = [
            _lost(arm, ring, _Trail(arm, arm.trail[-1][0]).earliest_arrival(), arm.pose)
            for arm in gone
            if _is_lost(arm, arms, ring)
        ]
        self._told = {arm: self._told[arm] for arm in arms if arm in self._told}
        self._arms, waiting = list(arms), []
        for arm in arms:
            if arm in self._told and length(arm.pose.tip - self._told[arm]) < _MOVED_ON:
                continue
            is_far = length(ring.centers - arm.pose.tip).min() > _OUT_OF_REACH + arm.pose.hidden
            if (since := _cut_short(arm)) is not None:
                stays.append(_lost(arm, ring, since, arm.trail[-2][1]))
            if (host := _host(arm, arms)) is None and is_far:
                continue
            trail = _Trail(arm, time)
            if (first := trail.first_at_rest()) is None:
                waiting.append(trail.earliest_arrival())
                continue
            self._told[arm] = trail.place
            pose = trail.typical_pose(first)
            if pose.is_crowded and _has_longer_twin(arm, arms, ring):
                continue
            arrived, doubt = trail.arrival(first)
            share = belief(arm, arrived - doubt - STAY / 2)
            share *= 1 if arm.is_rooted or len(arm.body) > _LEAST_HAND else 0.5
            tiles = {tag: share * each for tag, each in tile_chances(ring, pose, dice).items()}
            if sum(tiles.values()) > _LEAST_CHANCE:
                hour, hour_doubt = seat_hour(ring, pose, arm)
                near_since = trail.time_before(trail.first_within(TILE) + 1)
                stays.append(Stay(Landed(arrived, hour, tiles, doubt, hour_doubt), near_since))
            elif host:
                stays.append(_lost(arm, ring, arrived - doubt, host.pose))
        self.until = min(waiting, default=None)
        return sorted(stays, key=lambda stay: stay.landed.time)


def _has_longer_twin(arm: Arm, arms: list[Arm], ring: Ring) -> bool:
    """Whether it is only a strip of an arm from the same seat."""
    hour = seat_hour(ring, arm.pose, arm)[0]
    return any(
        abs((seat_hour(ring, other.pose, other)[0] - hour + 6) % 12 - 6) < _SAME_SEAT
        for other in arms
        if other is not arm and other.pose.reach > arm.pose.reach
    )


def _is_lost(arm: Arm, arms: list[Arm], ring: Ring) -> bool:
    """Whether it vanished over the ring and by another arm, where an arm that leaves does not."""
    tip = arm.pose.tip
    return bool(
        len(arm.trail) > 2
        and arm.was_rooted
        and not arm.is_scrap
        and length(tip - ring.middle) < ring.radius + TILE
        and any(not other.is_scrap for other in arms)
        and (arm.pose.is_crowded or not arm.is_rooted)
        and not _has_longer_twin(arm, arms, ring)
    )


def _cut_short(arm: Arm) -> float | None:
    """When a hand last moved, if it has just seemed to leap away as another one met it."""
    if len(arm.trail) < 4 or arm.is_scrap or not arm.pose.is_crowded:
        return None
    *earlier, (last, pose), _ = arm.trail
    since = moving = last
    for moving, before in reversed(earlier):
        if length(before.tip - pose.tip) > 1.5 * _AT_REST:
            break
        since = moving
    has_leapt = length(arm.pose.tip - pose.tip) > _MOVED_ON
    return moving if has_leapt and 0.05 < last - since < STAY else None


def _host(arm: Arm, arms: list[Arm]) -> Arm | None:
    """The arm that this one runs into at a narrow angle. Its hand may lie with that one's."""
    if not (arm.pose.is_crowded and arm.is_rooted and arm.pose.reach > 2 * HAND):
        return None
    for other in arms:
        way, offset = unit(other.pose.tip - other.pose.root), arm.pose.tip - other.pose.tip
        is_behind = offset @ way < -TILE and abs(offset @ sideways(way)) < 2 * TILE
        if is_behind and way @ unit(arm.pose.tip - arm.root) > _NARROW:
            return other
    return None


def _lost(arm: Arm, ring: Ring, since: float, near: Pose) -> Stay:
    (hour, hour_doubt), chances = seat_hour(ring, arm.pose, arm), lost_chances(ring, near)
    return Stay(Landed(since + _LOST_DOUBT, hour, chances, _LOST_DOUBT, hour_doubt), since)


class _Trail:
    """An arm's recent frames, measured from where its fingers have been of late."""

    def __init__(self, arm: Arm, time: float) -> None:
        self._arm, self._time = arm, time
        self._times = np.array([then for then, _ in arm.trail])
        self._poses = [pose for _, pose in arm.trail]
        self._tips = np.array([pose.tip for pose in self._poses])
        recent = self._tips[self._times >= time - STAY + 0.04]
        self.place = np.sort(recent, axis=0)[len(recent) // 2]
        self._gaps = length(self._tips - self.place)

    def time_before(self, frame: int) -> float:
        return float(self._times[frame - 1]) if frame else self._arm.unseen_before

    def first_within(self, reach: float, place: Array | None = None) -> int:
        """From which frame on the hand kept within reach. A single frame's slip is forgiven."""
        outside = (self._gaps if place is None else length(self._tips - place)) > reach
        outside[1:-1] &= outside[:-2] | outside[2:]
        return int(np.flatnonzero(outside).max(initial=-1)) + 1

    def first_at_rest(self) -> int | None:
        """The first frame of a stay, once it has lasted long enough."""
        for reach, wait in ((_AT_REST, STAY - 0.02), (_NEARLY, _LONGEST_WAIT)):
            first = self.first_within(reach)
            if first < len(self._times) and self._time - self._times[first] >= wait:
                return first
        return None

    def earliest_arrival(self) -> float:
        return self.time_before(self.first_within(_NEARLY, self._tips[-1]))

    def typical_pose(self, first: int) -> Pose:
        """A frame in which the fingers lay free tells more than one with another hand on them."""
        poses = [pose for pose in self._poses[first:] if not pose.is_crowded] or self._poses[first:]
        pose = min(reversed(poses), key=lambda pose: float(length(pose.tip - self.place)))
        return replace(pose, breadth=sorted(each.breadth for each in poses)[len(poses) // 2])

    def arrival(self, first: int) -> tuple[float, float]:
        """When the hand got there, between two frames, and the doubt of that."""
        times, gaps, before = self._times, self._gaps, self.time_before(first)
        wait, share = float(times[first]) - before, 0.5
        if first > 1 and gaps[first - 2] > gaps[first - 1]:
            speed = (gaps[first - 2] - gaps[first - 1]) / max(before - times[first - 2], 1e-3)
            # It slows down as it comes in.
            share = min(float(1.4 * gaps[first - 1] / speed) / max(wait, 1e-3), 1.2)
        last = self._poses[max(first - 1, 0) : first + 1]
        # A hand may creep the last bit. Among other hands it may only seem to.
        near = self.first_within(_MOVED_ON if last[0].is_crowded else _NEARLY)
        creeping = max(before - float(times[near]), 0)
        # Under another hand, its last stretch is not seen.
        unseen = 0.025 * min(max(pose.hidden for pose in last) / TILE, 3)
        doubt = _LEAST_DOUBT + creeping / 2 + unseen + (wait / 2 if wait > _LOST_FRAMES else 0)
        doubt += wait / 4 * last[-1].is_crowded
        return before + share * wait + unseen - creeping / 2, doubt
