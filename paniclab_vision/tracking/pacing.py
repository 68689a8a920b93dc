"""When a frame is worth a look by the networks, which costs as much as fifty frames do."""

from collections import deque
from dataclasses import dataclass
from math import inf

import numpy as np

from paniclab_vision.tracking.dice.roll import Roll
from paniclab_vision.tracking.dice.rolls import STILL_FOR, Rolls
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.stabilise.stage import differs
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Gap, Reading, Tile

_AWAITING_EVERY, _IDLE_EVERY = 0.09, 0.19
"""In seconds between frames, or their comparisons with the table: while dice or tokens may be put
down, and while a roll lies there."""
_EAGER_EVERY, _LOST_EVERY, _BUSY_EVERY, _SEARCH_EVERY = 0.125, 0.25, 0.5, 0.7
"""In seconds between looks."""
_SECOND_LOOKS = (0.06, 0.15, 0.3, 0.6, 1.2)
"""The waits before each further look at a roll that leaves doubts."""
_IN_A_RACE = 2
"""So many of those are taken while hands are on the ring. The rest wait."""
_LONGEST_WAIT, _JUST_LOST = 1.0, 3.0
"""In seconds: for everything to lie still, and for a lost table to come back."""
_AFTER_A_THROW = 0.8
"""In seconds. Dice on a marbled cloth may show as no change, so a throw is worth a look itself."""
_BUSY_LOOKS, _BUSY_SECONDS = 8, 4.0
_GLANCE_WIDTH = 250
_SURE_TILE = 0.9


@dataclass(frozen=True)
class Attention:
    """What the session needs looked for. Nothing else is worth a slow device's time."""

    tokens: bool = False
    hands: bool = True
    doubts: bool = True
    """Whether the roll still lacks its verdict."""
    is_behind: bool = False
    """Whether frames are piling up. Whatever can wait then does."""


def _glance(picture: Picture) -> Array:
    return picture.pyramid.level(max(int(np.ceil(np.log2(max(picture.size) / _GLANCE_WIDTH))), 0))


def _matters(scene: Scene, roll: Roll | None, *, is_eager: bool) -> bool:
    if is_eager or not scene.has_arms:
        return True
    # While hands are about, only dice cannot wait.
    put_down = sum(not (thing.is_gone or thing.is_on_ring) for thing in scene.news)
    return put_down >= (2 if roll and roll.is_read else 1)


def _doubted_tiles(reading: Reading) -> set[int]:
    """Their tags. A gap goes by the tile before it."""
    doubted, tag = set(), -1
    for entry in reading.ring:
        tag = entry.tag if isinstance(entry, Tile) else tag
        if isinstance(entry, Gap) or (
            entry.cards.max() < _SURE_TILE * (entry.cards.sum() + entry.absent)
        ):
            doubted.add(tag)
    return doubted


class Pacing:
    def __init__(self) -> None:
        self.followed_at, self.attention = -inf, Attention()
        self._looks: deque[float] = deque([-inf], maxlen=_BUSY_LOOKS)
        self._glanced: Array | None = None
        self._again, self._doubt_at, self._second_looks = inf, inf, 0
        """When the next look is due anyway; when it is for a doubt; and how many those were."""
        self._found_at = self._waiting_since = self._thrown_at = -inf
        self._doubted: set[int] = set()
        """Tiles that a second look has not made sure of. They are not worth one at every roll."""
        self._is_hindered = False
        """Whether arms left the last look with a doubt about a tile."""

    @property
    def looked_at(self) -> float:
        return self._looks[-1]

    def calm_wait(self, rolls: Rolls) -> float:
        """The seconds between frames, for all but hands."""
        if rolls.is_settling:
            return 0
        is_idle = rolls.current and rolls.current.is_read and not self.attention.tokens
        return (_IDLE_EVERY if is_idle else _AWAITING_EVERY) * (1 + self.attention.is_behind)

    def follows(self, time: float, rolls: Rolls) -> bool:
        """Whether to follow this frame at all."""
        if is_due := self.attention.hands or time - self.followed_at >= self.calm_wait(rolls):
            self.followed_at = time
        return is_due

    def is_search_due(self, time: float, picture: Picture) -> bool:
        """With no ring to follow, any change may have brought one."""
        is_just_lost = time - self._found_at < _JUST_LOST
        if time - self.looked_at < (_LOST_EVERY if is_just_lost else _SEARCH_EVERY):
            return False
        return self._glanced is None or differs(_glance(picture), self._glanced)

    def is_look_due(self, time: float, scene: Scene, roll: Roll | None, *, is_eager: bool) -> bool:
        self._found_at, self._glanced, waited = time, None, time - self.looked_at
        if roll and roll.is_turned and not scene.has_arms:
            self.ask_again(time)
        is_stale = scene.stage.has_drifted or self._is_hindered
        if is_stale and not scene.has_arms and waited >= _LOST_EVERY:
            return True
        is_due = time >= self._again or self.is_second_look(time)
        if is_due and (self._second_looks <= _IN_A_RACE or not scene.has_arms):
            return True
        if is_eager and waited >= _EAGER_EVERY and scene.moved_at > self.looked_at - STILL_FOR:
            return True
        if roll is None and not scene.news:
            self._thrown_at = time if scene.has_hand_inside else self._thrown_at
            if self.looked_at < self._thrown_at <= time - _AFTER_A_THROW:
                return True
        if not scene.news or not _matters(scene, roll, is_eager=is_eager):
            self._waiting_since = time
            return False
        # Something that flickers all evening must not keep the networks busy.
        is_busy = len(self._looks) == _BUSY_LOOKS and time - self._looks[0] < _BUSY_SECONDS
        if waited < (_BUSY_EVERY if is_busy and not is_eager else _EAGER_EVERY):
            return False
        is_still = all(scene.known_at - thing.still_since >= STILL_FOR for thing in scene.news)
        return is_still or min(time - self._waiting_since, waited) >= _LONGEST_WAIT

    def is_second_look(self, time: float) -> bool:
        return time >= self._doubt_at and self.attention.doubts and not self.attention.is_behind

    def is_thorough(self, time: float, scene: Scene) -> bool:
        """Such a look costs five, so it is for a doubt that a second look has left."""
        return self.is_second_look(time) and self._second_looks > 1 and not scene.news

    def looked(self, time: float, picture: Picture, reading: Reading, *, has_arms: bool) -> None:
        self._is_hindered = has_arms and not _doubted_tiles(reading) <= self._doubted
        self._looks.append(time)
        self._glanced, self._again, self._doubt_at = _glance(picture), inf, inf

    def ask_again(self, time: float) -> None:
        self._again = min(self._again, max(time, self.looked_at + _EAGER_EVERY))

    def new_roll(self, time: float, reading: Reading, *, is_read: bool) -> None:
        self._second_looks, doubted = 0, _doubted_tiles(reading)
        if not is_read or not doubted <= self._doubted:
            self.doubt(time)
        self._doubted = doubted

    def doubt(self, time: float) -> None:
        if self._second_looks < len(_SECOND_LOOKS):
            self._doubt_at = time + _SECOND_LOOKS[self._second_looks]
            self._second_looks += 1
