"""One hand in the stabilised view, through time."""

from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from paniclab_vision.vision.imaging.arrays import Array, length

_SHORTEST_WAIT_SECONDS = 1e-3  # Two frames may carry the same time.
_SETTINGS = SETTINGS.hands


@dataclass
class TrackPoint:
    """A hand in one frame.

    Attributes:
        wait: The seconds since the frame before.
        place: Where its fingers are, by all the frames until then.
        travel: How far they have stepped in all, until then.
        is_repeat: Whether the frame was the same as the one before.
        close_up: A finer piece of the frame round the fingers, and the map from the view to it.
        evidence: The touch reader's log odds that the fingers are down, and that they were still
            over each span. They are NaN where it was not asked.
        features: What the landing reader is shown of this frame.
    """

    time: float
    wait: float
    pose: Pose
    place: Array
    travel: float
    is_repeat: bool = False
    close_up: tuple[Array, Array] | None = None
    evidence: Array = field(default_factory=lambda: np.full(1 + len(outputs.SPANS_SECONDS), np.nan))
    features: Array = field(default_factory=lambda: np.zeros(outputs.FEATURES, np.float32))


class Track:
    """The latest points of one hand, from the frame in which it came into view.

    Attributes:
        unseen_at: The time of the frame before the first that showed it.
        began: The time of that first frame.
        read_at: When the hand reader last saw it.
        detected_at: When the arm detector last saw it.
        stride: Its last step, not counting frames in which it was lost or nothing moved.
        speed: That of the stride, in pixels a second.
    """

    def __init__(self, unseen_at: float, time: float, pose: Pose) -> None:
        self.unseen_at = unseen_at
        self.began = self.read_at = self.detected_at = time
        wait, step = max(time - unseen_at, _SHORTEST_WAIT_SECONDS), float(length(pose.step))
        first = TrackPoint(time, wait, pose, pose.fingers, step)
        self.points = deque([first], maxlen=_SETTINGS.history_frames)
        self.stride, self.speed = pose.step, step / wait
        self._variance = pose.fingers_sigma**2
        self._plain_frames = int(_is_clearly_seen(pose))

    @property
    def last(self) -> TrackPoint:
        """Its newest point."""
        return self.points[-1]

    @property
    def pose(self) -> Pose:
        """Its newest pose."""
        return self.points[-1].pose

    @property
    def is_hidden(self) -> bool:
        """Whether the newest frame did not show it."""
        return self.pose.chance == 0

    @property
    def is_confirmed(self) -> bool:
        """Whether the hand was seen well and seen to move, and so is taken for real."""
        has_moved = self.last.travel > _SETTINGS.confirming_pixels
        return has_moved and self._plain_frames >= _SETTINGS.confirming_frames

    @property
    def was_fleeting(self) -> bool:
        """Whether it showed as briefly as a shadow or a print that passes for a hand."""
        return not self.is_confirmed and len(self.points) <= _SETTINGS.fleeting_frames

    @property
    def is_leaving(self) -> bool:
        """Whether it last moved back towards its shoulder."""
        return bool(self.stride @ self.pose.way < -_SETTINGS.turning_pixels)

    @property
    def is_reaching(self) -> bool:
        """Whether it moves away from its shoulder."""
        return bool(self.pose.step @ self.pose.way > _SETTINGS.turning_pixels)

    @property
    def is_flying(self) -> bool:
        """Whether it last moved too fast to stop within a frame, unless the table stops it."""
        is_fast = self.speed > _SETTINGS.flying_pixels_per_second
        return is_fast and float(length(self.stride)) > self.pose.step_sigma

    def misfit(self, pose: Pose) -> float:
        """Return how unlike this hand, a frame on, a pose is: about 1 for its own."""
        last, unseen = self.pose, self.last.time - self.read_at
        slack = _SETTINGS.slack_pixels + pose.step_sigma
        fingers_slack = slack + pose.fingers_sigma + last.fingers_sigma
        palm_sigmas = _SETTINGS.palm_sigmas * (pose.palm_sigma + last.palm_sigma)
        forearm_slack = slack + palm_sigmas
        turn_slack = _SETTINGS.turn_slack_radians + unseen
        return float(
            length(pose.fingers - pose.step - self.last.place) / fingers_slack
            + length(pose.forearm - pose.step - last.forearm) / forearm_slack
            + length(pose.way - last.way) / (turn_slack + pose.way_sigma + last.way_sigma)
        )

    def see(self, time: float, pose: Pose) -> None:
        """Add a frame that shows the hand."""
        # A Kalman filter: for a half covered hand a step is surer than a place; at speed, less so.
        expected, step = self.last.place + pose.step, float(length(pose.step))
        variance = self._variance + pose.step_sigma**2 + TILE_PIXELS**2 * self.is_hidden
        gain = variance / (variance + pose.fingers_sigma**2)
        self._variance = variance * (1 - gain)
        stepped = step * (step > max(pose.step_sigma, 1))
        self._append_point(time, pose, expected + gain * (pose.fingers - expected), stepped)
        self.stride, self.speed = pose.step, step / self.last.wait

    def repeat(self, time: float) -> None:
        """Add a frame in which nothing has moved."""
        self._append_point(
            time, replace(self.pose, step=np.zeros(2), step_sigma=0), self.last.place
        )
        self.last.is_repeat = True

    def miss(self, time: float) -> None:
        """Add a frame that does not show the hand."""
        self._append_point(time, replace(self.pose, step=np.zeros(2), chance=0), self.last.place)

    def forget_repeats(self) -> None:
        """Take back the newest frames in which nothing moved: it was the camera that froze."""
        while len(self.points) > 1 and self.last.is_repeat:
            self.points.pop()

    def _append_point(self, time: float, pose: Pose, place: Array, stepped: float = 0) -> None:
        wait = max(time - self.last.time, _SHORTEST_WAIT_SECONDS)
        self.points.append(TrackPoint(time, wait, pose, place, self.last.travel + stepped))
        self._plain_frames += _is_clearly_seen(pose)
        if pose.chance:
            self.read_at = time
            self.detected_at = time if pose.cells else self.detected_at


def _is_clearly_seen(pose: Pose) -> bool:
    is_shown = pose.cells > _SETTINGS.plain_cells and pose.chance > _SETTINGS.plain_chance
    return is_shown and pose.fingers_sigma < _SETTINGS.plain_sigma_pixels
