"""Follow every hand from frame to frame."""

from math import inf

from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.hands.track import Track
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import length

_SETTINGS = SETTINGS.hands


class Tracks:
    """Gives each frame's poses to the tracks that they have stepped from.

    Attributes:
        all: The tracks of the hands in view, or just lost.
        frozen_since: Since when the frames before the last only repeated an old one, if they did.
    """

    def __init__(self, time: float) -> None:
        self.all: list[Track] = []
        self.frozen_since = inf
        self._time = self._changed_at = time

    @property
    def resting(self) -> list[Pose]:
        """The poses that are to be read again where they were."""
        return [
            track.pose
            for track in self.all
            if self._time - track.detected_at < _SETTINGS.longest_covered_seconds
            and length(track.pose.step) < _SETTINGS.resting_pixels
            and track.is_confirmed
        ]

    def see(self, time: float, poses: list[Pose] | None) -> None:
        """Take a frame's poses, or None for a frame that is the same as the last."""
        if poses is None:
            self.frozen_since = inf
            for track in self.all:
                track.repeat(time)
        else:
            self._assign(time, poses)
        longest = _SETTINGS.longest_hidden_seconds
        self.all = [one for one in self.all if time - one.read_at <= longest * one.is_confirmed]
        self._time = time

    def _assign(self, time: float, poses: list[Pose]) -> None:
        """Extend each track with its pose or a miss, and begin a track for each new hand."""
        partners = self._partners(poses)
        self.frozen_since = self._changed_at if self._was_frozen(time, partners, poses) else inf
        for track in self.all:
            if self.frozen_since < inf:
                track.forget_repeats()
            if track in partners:
                track.see(time, poses[partners[track]])
            else:
                track.miss(time)
        new = (pose for number, pose in enumerate(poses) if number not in partners.values())
        self.all += [Track(min(self._time, self.frozen_since), time, pose) for pose in new]
        self._changed_at = time

    def _partners(self, poses: list[Pose]) -> dict[Track, int]:
        """Pair tracks with poses greedily, the best fit and the surest hands first."""
        pairs = sorted(
            (track.misfit(pose) + track.is_hidden + 2 - pose.chance - track.pose.chance, at, number)
            for at, track in enumerate(self.all)
            for number, pose in enumerate(poses)
        )
        partners: dict[Track, int] = {}
        for misfit, at, number in pairs:
            track = self.all[at]
            is_free = track not in partners and number not in partners.values()
            if is_free and misfit < _SETTINGS.worst_misfit:
                partners[track] = number
        return partners

    def _was_frozen(self, time: float, partners: dict[Track, int], poses: list[Pose]) -> bool:
        """Tell whether the camera froze: every flying hand stopped dead, and now flies on."""

        def flies_on(track: Track) -> bool:
            """Tell whether a hand goes on moving as it did before the repeated frames."""
            if track not in partners:
                return track.is_confirmed
            stride = track.stride
            return bool(poses[partners[track]].step @ stride > stride @ stride / 2)

        is_brief = time - self._changed_at < _SETTINGS.longest_freeze_seconds
        flying = [track for track in self.all if track.is_flying and not track.is_hidden]
        was_held = self._changed_at < self._time and is_brief
        return was_held and bool(flying) and all(map(flies_on, flying))
