"""An arm's recent frames, measured from where its fingers have been of late."""

from dataclasses import replace

import numpy as np

from paniclab_vision.live.arm import Arm
from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

STAY = 0.3
_AT_REST, _NEARLY = 0.25 * TILE, 0.55 * TILE
_CREEPING = 1.3 * TILE
"""In a second."""
_STILL_DOUBT, _LEAST_DOUBT, _LOST_FRAMES = 0.75, 0.003, 0.11
_LONGEST_WAIT = 0.5
"""A hand that fidgets on a tile for longer has landed, if it is not known just when."""


class Trail:
    def __init__(self, arm: Arm) -> None:
        self._unseen_before = arm.unseen_before
        times, poses, places = zip(*arm.trail, strict=True)
        self.poses: list[Pose] = list(poses)
        self._times, self._places = np.array(times), np.array(places)
        self._steps = np.array([pose.step for pose in poses])
        self._doubts = np.array([pose.step_doubt for pose in poses])
        self._path = self._steps.cumsum(axis=0)
        self._unseen = np.maximum(self._doubts - _STILL_DOUBT, 0).cumsum()
        recent = self._times >= times[-1] - STAY + 0.04
        self.place, origin = (_middle(each[recent]) for each in (self._places, self._path))
        self._gaps = self._gaps_from(self.place, origin)

    def _gaps_from(self, place: Array, origin: Array) -> Array:
        """Half covered, a hand at rest may seem to shift. It has moved only if it also stepped."""
        stepped = 1.5 * length(self._path - origin) + self._unseen[-1] - self._unseen
        return np.asarray(np.minimum(length(self._places - place), stepped))

    def time_before(self, frame: int) -> float:
        return float(self._times[frame - 1]) if frame else self._unseen_before

    def first_within(self, reach: float, gaps: Array | None = None) -> int:
        """From which frame on the hand kept within reach. A single frame's slip is forgiven."""
        outside = (self._gaps if gaps is None else gaps) > reach
        outside[1:-1] &= outside[:-2] | outside[2:]
        return int(np.flatnonzero(outside).max(initial=-1)) + 1

    def first_at_rest(self) -> int | None:
        """The first frame of a stay, once it has lasted long enough."""
        for reach, wait in ((_AT_REST, STAY - 0.02), (_NEARLY, _LONGEST_WAIT)):
            first = self.first_within(reach)
            if first < len(self._times) and self._times[-1] - self._times[first] >= wait:
                return first
        return None

    def earliest_arrival(self) -> float:
        gaps = self._gaps_from(self._places[-1], self._path[-1])
        return self.time_before(self.first_within(_NEARLY, gaps))

    def typical_pose(self, first: int) -> Pose:
        """A frame in which the fingers lay free tells more than one with another hand on them."""
        poses = [pose for pose in self.poses[first:] if pose.chance] or self.poses[-1:]
        weights = np.array([pose.fingers_doubt**-3 for pose in poses])
        fingers, palm = np.average([(pose.fingers, pose.palm) for pose in poses], 0, weights)
        doubts = [np.hypot(pose.fingers_doubt, length(pose.fingers - fingers)) for pose in poses]
        doubt = float(np.average(doubts, weights=weights))
        return replace(poses[weights.argmax()], fingers=fingers, palm=palm, fingers_doubt=doubt)

    def arrival(self, first: int) -> tuple[float, float]:
        """When the hand got there, between two frames, and the doubt of that."""
        waits = np.diff(self._times, prepend=self._unseen_before) + 1e-6
        way = self._steps[max(first - 1, 0) : first + 1].sum(axis=0)
        speeds = self._steps @ (way / (length(way) + 1e-9)) / waits
        last = first
        while last + 1 < len(waits) and speeds[last + 1] > _CREEPING:
            last += 1
        while last and speeds[last] < _CREEPING and self._doubts[last] < _STILL_DOUBT:
            last -= 1
        share = 0.5
        if last and speeds[last - 1] > _CREEPING:
            # It slows down as it comes in.
            share = float(np.clip(1.5 * speeds[last] / speeds[last - 1], 0.2, 1.1))
        # Until its steps are surely none, a hand that is hard to see may still be moving.
        is_still = self._doubts[last + 1 :] < 1.5 * _STILL_DOUBT
        unsure = float(waits[last + 1 :][: is_still.argmax() if is_still.any() else None].sum())
        wait = float(waits[last])
        doubt = _LEAST_DOUBT + unsure / 2 + wait * (0.5 if wait > _LOST_FRAMES else 0.12)
        return self.time_before(last) + share * wait + min(unsure / 2, wait), doubt


def _middle(points: Array) -> Array:
    return np.asarray(np.sort(points, axis=0)[len(points) // 2])
