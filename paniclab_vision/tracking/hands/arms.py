"""Follow every arm from frame to frame."""

from math import inf

from paniclab_vision.tracking.hands.arm import Arm
from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision.imaging.arrays import length

_SLOW = 0.4 * TILE
"""In a frame."""
_WORST_FIT, _WORST_HIDDEN_FIT = 6.0, 9.0
_LONGEST_HIDDEN, _LONGEST_COVERED, _LONGEST_FREEZE = 0.4, 0.6, 2.0
"""In seconds."""


class Arms:
    def __init__(self, time: float) -> None:
        self.all: list[Arm] = []
        self.frozen_since = inf
        """Since when the frames before the last only repeated an old one, if they did."""
        self._time = self._changed_at = time

    @property
    def resting(self) -> list[Pose]:
        """Those to be read again where they were. The reader alone would keep a false one alive."""
        recent = (arm for arm in self.all if self._time - arm.sighted_at < _LONGEST_COVERED)
        return [arm.pose for arm in recent if length(arm.pose.step) < _SLOW and arm.is_proven]

    def hold(self, time: float) -> None:
        """A frame in which nothing has moved."""
        self.frozen_since = inf
        for arm in self.all:
            arm.hold(time)
        self._close(time)

    def see(self, time: float, poses: list[Pose]) -> None:
        partners = self._partners(poses)
        self.frozen_since = self._changed_at if self._was_frozen(time, partners, poses) else inf
        for arm in self.all:
            if self.frozen_since < inf:
                arm.forget_held()
            if arm in partners:
                arm.see(time, poses[partners[arm]])
            else:
                arm.miss(time)
        new = (pose for number, pose in enumerate(poses) if number not in partners.values())
        self.all += [Arm(min(self._time, self.frozen_since), time, pose) for pose in new]
        self._changed_at = time
        self._close(time)

    def _partners(self, poses: list[Pose]) -> dict[Arm, int]:
        pairs = sorted(
            (arm.misfit(pose) + arm.is_hidden + 2 - pose.chance - arm.pose.chance, at, number)
            for at, arm in enumerate(self.all)
            for number, pose in enumerate(poses)
        )
        partners: dict[Arm, int] = {}
        for misfit, at, number in pairs:
            arm = self.all[at]
            fits = misfit < (_WORST_HIDDEN_FIT if arm.is_hidden else _WORST_FIT)
            if fits and arm not in partners and number not in partners.values():
                partners[arm] = number
        return partners

    def _was_frozen(self, time: float, partners: dict[Arm, int], poses: list[Pose]) -> bool:
        """A hand that stopped dead in full flight, with all else, and then flies on, never did."""

        def flies_on(arm: Arm) -> bool:
            if arm not in partners:
                return arm.is_proven
            return bool(poses[partners[arm]].step @ arm.stride > arm.stride @ arm.stride / 2)

        was_held = self._changed_at < self._time and time - self._changed_at < _LONGEST_FREEZE
        flying = [arm for arm in self.all if arm.is_flying and not arm.is_hidden]
        return was_held and bool(flying) and all(map(flies_on, flying))

    def _close(self, time: float) -> None:
        self.all = [
            arm for arm in self.all if time - arm.seen_at <= _LONGEST_HIDDEN * arm.is_proven
        ]
        self._time = time
