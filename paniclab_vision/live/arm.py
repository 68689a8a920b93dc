"""One arm on the stage, through time."""

from collections import deque
from dataclasses import replace

import numpy as np

from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_TRAIL, _FEWEST_SIGHTINGS = 120, 2


def _is_plain(pose: Pose) -> bool:
    return pose.shown > 10 and pose.chance > 0.7 and pose.fingers_doubt < TILE / 2


class Arm:
    def __init__(self, unseen_before: float, time: float, pose: Pose) -> None:
        self.unseen_before = unseen_before
        """The time of the frame before the first that showed it."""
        self.seen_at = self.sighted_at = time
        """When the hand reader last saw it, and when the arm finder did."""
        self.trail = deque([(time, pose, pose.fingers)], maxlen=_TRAIL)
        """For each frame its pose, and the place of its fingers by all the frames until then."""
        self.travel = float(length(pose.step))
        self._pace = self.travel
        self._variance, self._sightings = pose.fingers_doubt**2, int(_is_plain(pose))

    @property
    def pose(self) -> Pose:
        return self.trail[-1][1]

    @property
    def place(self) -> Array:
        return self.trail[-1][2]

    @property
    def is_hidden(self) -> bool:
        return self.pose.chance == 0

    @property
    def is_proven(self) -> bool:
        """Whether the finder has seen it well, and seen it move."""
        return self.travel > TILE / 2 and self._sightings >= _FEWEST_SIGHTINGS

    @property
    def is_leaving(self) -> bool:
        last = next((pose for _, pose, _ in reversed(self.trail) if pose.chance), self.pose)
        return bool(last.step @ last.way < -TILE / 4)

    def was_beside(self, other: "Arm") -> bool:
        """Whether the two were plainly seen at the same time, in different places."""
        pairs = zip(reversed(self.trail), reversed(other.trail), strict=False)
        return (
            sum(
                _is_plain(one) and _is_plain(two) and float(length(one.palm - two.palm)) > 2 * TILE
                for (_, one, _), (_, two, _) in pairs
            )
            > 1
        )

    def misfit(self, time: float, pose: Pose) -> float:
        """How unlike this arm, a frame on, the pose is: about 1 for its own."""
        last, unseen = self.pose, self.trail[-1][0] - self.seen_at
        slack = 2 + pose.step_doubt + min(unseen * 15, 2) * min(self._pace + 1, 2 * TILE)
        fingers = length(pose.fingers - pose.step - self.place)
        forearm = length(pose.forearm - pose.step - last.forearm)
        turn = length(pose.way - last.way)
        stride = float(length(pose.step))
        return float(
            fingers / (slack + pose.fingers_doubt + last.fingers_doubt)
            + forearm / (slack + 1.5 * (pose.palm_doubt + last.palm_doubt) + 0.3 * stride)
            + turn / (0.05 + pose.way_doubt + last.way_doubt + 0.006 * stride + unseen)
        )

    def see(self, time: float, pose: Pose) -> None:
        """For a half covered hand a step is surer than a place; at speed it is the reverse."""
        expected = self.place + pose.step
        variance = self._variance + pose.step_doubt**2 + (TILE**2 if self.is_hidden else 0)
        share = variance / (variance + pose.fingers_doubt**2)
        self._variance, self.seen_at = variance * (1 - share), time
        self.trail.append((time, pose, expected + share * (pose.fingers - expected)))
        self.sighted_at = time if pose.shown else self.sighted_at
        self._pace = float(length(pose.step))
        self.travel += self._pace * (self._pace > max(pose.step_doubt, 1))
        self._sightings += _is_plain(pose)

    def hold(self, time: float) -> None:
        """Nothing has moved."""
        self._sightings += _is_plain(self.pose)
        self.sighted_at = time if self.pose.shown else self.sighted_at
        self.seen_at = self.seen_at if self.is_hidden else time
        self.trail.append((time, replace(self.pose, step=np.zeros(2), step_doubt=0), self.place))

    def miss(self, time: float) -> None:
        self.trail.append((time, replace(self.pose, step=np.zeros(2), chance=0), self.place))
