"""Follow every arm from frame to frame."""

from paniclab_vision.live.arm import Arm
from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import length

_SLOW = 0.4 * TILE
_WORST_FIT, _LONGEST_HIDDEN, _LONGEST_COVERED = 6.0, 0.4, 0.6


class Arms:
    def __init__(self, time: float) -> None:
        self.all: list[Arm] = []
        self._time = time

    @property
    def resting(self) -> list[Pose]:
        """Those to be read again where they were. The reader alone would keep a false one alive."""
        recent = (arm for arm in self.all if self._time - arm.sighted_at < _LONGEST_COVERED)
        return [arm.pose for arm in recent if length(arm.pose.step) < _SLOW and arm.is_proven]

    def hold(self, time: float) -> None:
        """A frame in which nothing has moved."""
        for arm in self.all:
            arm.hold(time)
        self._close(time)

    def see(self, time: float, poses: list[Pose]) -> None:
        pairs = sorted(
            (arm.misfit(time, pose) + arm.is_hidden + 2 - pose.chance - arm.pose.chance, at, number)
            for at, arm in enumerate(self.all)
            for number, pose in enumerate(poses)
        )
        waiting, unclaimed = dict(enumerate(self.all)), dict(enumerate(poses))
        for misfit, at, number in pairs:
            if (
                misfit < _WORST_FIT + 3 * self.all[at].is_hidden
                and at in waiting
                and number in unclaimed
            ):
                waiting.pop(at).see(time, unclaimed.pop(number))
        for arm in waiting.values():
            arm.miss(time)
        self.all += [Arm(self._time, time, pose) for pose in unclaimed.values()]
        self._close(time)

    def _close(self, time: float) -> None:
        self.all = [
            arm for arm in self.all if time - arm.seen_at <= _LONGEST_HIDDEN * arm.is_proven
        ]
        self._time = time
