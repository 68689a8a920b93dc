"""One arm on the stage, through time."""

from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length

_TRAIL, _FEWEST_SIGHTINGS = 120, 2
"""In frames."""
_PLAIN_CELLS, _PLAIN_CHANCE, _PLAIN_DOUBT = 10, 0.7, TILE / 2
_LEAST_TRAVEL, _LEAVING = TILE / 2, TILE / 4
_FLYING = 4 * TILE
"""In a second."""
_SLACK, _LOST_SLACK = TILE / 6, 2 * TILE
"""Of a hand's place from frame to frame; and what may be added for each frame that it is lost."""
_LOST_FRAME, _MOST_LOST_FRAMES = 1 / 15, 2
_TURN_SLACK, _TURN_PER_TILE, _SWING = 0.05, 0.072, 0.3
"""In radians, and for each tile of a step; and the share of a step by which a forearm may lag."""


def _is_plain(pose: Pose) -> bool:
    is_shown = pose.shown > _PLAIN_CELLS and pose.chance > _PLAIN_CHANCE
    return is_shown and pose.fingers_doubt < _PLAIN_DOUBT


@dataclass(frozen=True)
class Shot:
    """A piece of a frame, twice as fine as the stage."""

    image: Array
    from_stage: Array


@dataclass
class Trace:
    """An arm in one frame."""

    time: float
    pose: Pose
    place: Array
    """Of its fingers, by all the frames until then."""
    is_held: bool = False
    """Whether the frame was the same as the one before."""
    shot: Shot | None = None
    lying: Array = field(default_factory=lambda: np.full((len(labels.SPANS), 2), np.nan))
    """The touch reader's answers for each span, where it was asked."""
    signs: Array = field(default_factory=lambda: np.zeros(labels.SIGNS, np.float32))


class Arm:
    def __init__(self, unseen_before: float, time: float, pose: Pose) -> None:
        self.unseen_before = unseen_before
        """The time of the frame before the first that showed it."""
        self.began = self.seen_at = self.sighted_at = time
        """When it was first seen; when the hand reader last saw it, and the arm detector."""
        self.trail = deque([Trace(time, pose, pose.fingers)], maxlen=_TRAIL)
        self.travel = float(length(pose.step))
        self.stride = pose.step
        """Its last step, not counting frames in which it was lost or nothing moved."""
        self.speed = self.travel / max(time - unseen_before, 1e-3)
        self._variance, self._sightings = pose.fingers_doubt**2, int(_is_plain(pose))

    @property
    def pose(self) -> Pose:
        return self.trail[-1].pose

    @property
    def place(self) -> Array:
        return self.trail[-1].place

    @property
    def is_hidden(self) -> bool:
        return self.pose.chance == 0

    @property
    def is_proven(self) -> bool:
        """Whether the detector has seen it well, and seen it move."""
        return self.travel > _LEAST_TRAVEL and self._sightings >= _FEWEST_SIGHTINGS

    @property
    def is_leaving(self) -> bool:
        return bool(self.stride @ self.pose.way < -_LEAVING)

    @property
    def is_reaching(self) -> bool:
        return bool(self.pose.step @ self.pose.way > _LEAVING)

    @property
    def is_flying(self) -> bool:
        return self.speed > _FLYING and float(length(self.stride)) > self.pose.step_doubt

    def misfit(self, pose: Pose) -> float:
        """How unlike this arm, a frame on, the pose is: about 1 for its own."""
        last, unseen = self.pose, self.trail[-1].time - self.seen_at
        lost = min(unseen / _LOST_FRAME, _MOST_LOST_FRAMES)
        slack = _SLACK + pose.step_doubt + lost * min(float(length(self.stride)) + 1, _LOST_SLACK)
        fingers = length(pose.fingers - pose.step - self.place)
        forearm = length(pose.forearm - pose.step - last.forearm)
        turn, step = length(pose.way - last.way), float(length(pose.step))
        turn_slack = _TURN_SLACK + _TURN_PER_TILE * step / TILE + unseen
        return float(
            fingers / (slack + pose.fingers_doubt + last.fingers_doubt)
            + forearm / (slack + 1.5 * (pose.palm_doubt + last.palm_doubt) + _SWING * step)
            + turn / (turn_slack + pose.way_doubt + last.way_doubt)
        )

    def see(self, time: float, pose: Pose) -> None:
        """For a half covered hand a step is surer than a place; at speed it is the reverse."""
        expected, step = self.place + pose.step, float(length(pose.step))
        variance = self._variance + pose.step_doubt**2 + (TILE**2 if self.is_hidden else 0)
        share = variance / (variance + pose.fingers_doubt**2)
        self._variance, self.seen_at = variance * (1 - share), time
        self.stride, self.speed = pose.step, step / max(time - self.trail[-1].time, 1e-3)
        self.trail.append(Trace(time, pose, expected + share * (pose.fingers - expected)))
        self.sighted_at = time if pose.shown else self.sighted_at
        self.travel += step * (step > max(pose.step_doubt, 1))
        self._sightings += _is_plain(pose)

    def hold(self, time: float) -> None:
        """Nothing has moved."""
        self._sightings += _is_plain(self.pose)
        self.sighted_at = time if self.pose.shown else self.sighted_at
        self.seen_at = self.seen_at if self.is_hidden else time
        still = replace(self.pose, step=np.zeros(2), step_doubt=0)
        self.trail.append(Trace(time, still, self.place, is_held=True))

    def miss(self, time: float) -> None:
        self.trail.append(Trace(time, replace(self.pose, step=np.zeros(2), chance=0), self.place))

    def forget_held(self) -> None:
        while len(self.trail) > 1 and self.trail[-1].is_held:
            self.trail.pop()
