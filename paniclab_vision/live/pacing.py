"""When a frame is worth a look by the networks, which costs as much as fifty frames do."""

from collections import deque

import numpy as np

from paniclab_vision.live.rolls import Roll
from paniclab_vision.live.scene import Scene
from paniclab_vision.live.stage import differs
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.picture import Picture

STILL_FOR = 0.19
_EAGER_EVERY, _LOST_EVERY, _SEARCH_EVERY = 0.125, 0.25, 0.7
_SECOND_LOOKS = (0.06, 0.15, 0.3, 0.6, 1.2)
"""The waits before each further look at a roll that leaves doubts."""
_IN_A_RACE = 2
"""So many of those are taken while hands are on the ring. The rest wait."""
_LONGEST_WAIT = 1.0
"""For everything to lie still."""
_GLANCE_WIDTH = 250


def _glance(picture: Picture) -> Array:
    return picture.pyramid.level(max(int(np.ceil(np.log2(max(picture.size) / _GLANCE_WIDTH))), 0))


def _matters(scene: Scene, roll: Roll | None, *, is_eager: bool) -> bool:
    if is_eager or not scene.has_arms:
        return True
    # While hands are about, only dice cannot wait.
    put_down = sum(not (thing.is_gone or thing.is_on_ring) for thing in scene.news)
    return put_down >= (2 if roll and roll.is_read else 1)


class Pacing:
    def __init__(self) -> None:
        self._frames: deque[float] = deque(maxlen=128)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._frames.clear()
        self._looks: deque[float] = deque([-np.inf], maxlen=8)
        self._glanced: Array | None = None
        self._again, self._second_looks = np.inf, 0
        self._followed = self._waiting_since = -np.inf

    @property
    def looked_at(self) -> float:
        return self._looks[-1]

    @property
    def frame_time(self) -> float:
        """The longest wait between frames in the last second."""
        times = np.array(self._frames)
        waits = np.diff(times)[times[1:] > times[-1] - 1]
        return float(waits.max()) if len(waits) else 1 / 30

    def tick(self, time: float) -> bool:
        """False when the clock has run backwards, as when a video starts again."""
        runs_on = not self._frames or time >= self._frames[-1]
        if not runs_on:
            self._start_afresh()
        self._frames.append(time)
        return runs_on

    def is_search_due(self, time: float, picture: Picture, *, was_followed: bool) -> bool:
        """With no ring to follow, any change may have brought one."""
        is_just_lost = was_followed and time - self._followed < 3
        if time - self.looked_at < (_LOST_EVERY if is_just_lost else _SEARCH_EVERY):
            return False
        return self._glanced is None or differs(_glance(picture), self._glanced)

    def is_look_due(self, time: float, scene: Scene, roll: Roll | None, *, is_eager: bool) -> bool:
        self._followed, self._glanced, waited = time, None, time - self.looked_at
        if scene.stage.has_drifted and not scene.has_arms and waited >= _LOST_EVERY:
            return True
        if time >= self._again and (self._second_looks <= _IN_A_RACE or not scene.has_arms):
            return True
        if is_eager and waited >= _EAGER_EVERY and scene.moved_at > self.looked_at - STILL_FOR:
            return True
        if not scene.news or not _matters(scene, roll, is_eager=is_eager):
            self._waiting_since = time
            return False
        # Something that flickers all evening must not keep the networks busy.
        is_busy = len(self._looks) == self._looks.maxlen and time - self._looks[0] < 4
        if waited < (0.5 if is_busy and not is_eager else _EAGER_EVERY):
            return False
        is_still = all(time - thing.still_since >= STILL_FOR for thing in scene.news)
        return is_still or min(time - self._waiting_since, waited) >= _LONGEST_WAIT

    def is_second_look(self, time: float) -> bool:
        return time >= self._again and self._second_looks > 0

    def looked(self, time: float, picture: Picture) -> None:
        self._looks.append(time)
        self._glanced, self._again = _glance(picture), np.inf

    def ask_again(self, time: float) -> None:
        self._again = min(self._again, max(time, self.looked_at + _EAGER_EVERY))

    def new_roll(self) -> None:
        self._second_looks = 0

    def doubt(self, time: float) -> None:
        if self._second_looks < len(_SECOND_LOOKS):
            self._again = time + _SECOND_LOOKS[self._second_looks]
            self._second_looks += 1
