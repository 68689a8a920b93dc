"""Follow the table: look when something moves, and tell when a new roll lies still."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.desktop.photos import open_picture
from paniclab_vision.live.memory import RingMemory
from paniclab_vision.live.motion import Glance
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.referee.verdict import Spot, Verdict
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading

_LOOK_EVERY, _STILL_FOR = 0.125, 0.19
_SECOND_LOOKS = 2
"""Thorough ones, at a still table that is not decided."""
_DICE, _MOST_DICE = 4, 3
_SURE = 0.98


@dataclass(frozen=True)
class Look:
    picture: Picture
    reading: Reading
    table: Verdict
    """Heard with no request: what lies where."""


@dataclass
class _Roll:
    places: Array
    size: float
    faces: dict[str, str | None]
    looks_disturbed: int = 0


class Follower:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.memory = RingMemory()
        self.look: Look | None = None
        self.rolls = 0
        """How many rolls have come to rest."""
        self.dice_still = False
        self._looked: tuple[float, Glance] | None = None
        self._dice_since: tuple[float, Glance] | None = None
        self._roll: _Roll | None = None
        self._second_looks = 0

    def see(self, time: float, image: Array, *, undecided: bool) -> bool:
        """Take the next frame. True when it was worth a fresh look."""
        picture = open_picture(image)
        glance = Glance(picture)
        if self._dice_since and glance.differs_at(self._dice_since[1], self._dice()):
            self._dice_since = None
        fresh = self._is_due(time, glance, undecided or self.dice_thrown)
        if fresh:
            thorough = self._second_looks > 0 or (undecided and self.dice_still)
            self._take_look(time, picture, glance, thorough=thorough)
        self.dice_still = self._dice_since is not None and time - self._dice_since[0] >= _STILL_FOR
        if self.dice_still and self.look:
            self._note_roll(self.look.reading)
        return fresh

    @property
    def dice_thrown(self) -> bool:
        """Whether the last roll's dice have left their places."""
        return bool(self._roll and self._roll.looks_disturbed)

    def _dice(self) -> list[Spot]:
        return list(self.look.table.dice_at.values()) if self.look else []

    def _is_due(self, time: float, glance: Glance, undecided: bool) -> bool:
        if self._looked is None:
            return True
        then, earlier = self._looked
        if time - then < _LOOK_EVERY:
            return False
        if glance.differs(earlier) or (self._dice_since is None and len(self._dice()) == _DICE):
            self._second_looks = 0
            return True
        if undecided and self._second_looks < _SECOND_LOOKS:
            self._second_looks += 1
            return True
        return False

    def _take_look(self, time: float, picture: Picture, glance: Glance, *, thorough: bool) -> None:
        before = self._dice()
        reading = self._referee.reader.read(picture, self.memory.recall, thorough=thorough)
        self.look = Look(picture, reading, self._referee.hear(reading, JudgeOptions()))
        self._looked = time, glance
        dice = self._dice()
        if len(dice) < _DICE or reading.problem:
            self._dice_since = None
        elif (
            self._dice_since is None
            or _moved(np.array([die.center for die in before]), dice, dice[0].size).any()
        ):
            self._dice_since = time, glance
        if self._roll and (nudge := self.memory.nudge) is not None:
            self._roll.places = self._roll.places @ nudge[:, :2].T + nudge[:, 2]
        if self._roll and not reading.problem:
            # Dice under a hand may still be there. Dice gone from bare table have been thrown.
            bare = self.memory.covered(self._roll.places, 3 * self._roll.size) < 0.1
            self._roll.looks_disturbed += int(
                (_moved(self._roll.places, dice, self._roll.size) & bare).sum() >= _MOST_DICE
            )

    def _note_roll(self, reading: Reading) -> None:
        dice, last = self._dice(), self._roll
        # Only a sure face may start a round: a doubtful one flickers.
        faces = {
            name: next((face for face, chance in die.faces.items() if chance > _SURE), None)
            for name, die in reading.dice.items()
        }
        if last and not last.looks_disturbed and not _other_faces(last.faces, faces):
            faces = {die: face or last.faces.get(die) for die, face in faces.items()}
        else:
            self.rolls += 1
        self._roll = _Roll(np.array([die.center for die in dice]), dice[0].size, faces)


def _moved(places: Array, dice: list[Spot], size: float) -> Array:
    """For each place, whether no die lies there now."""
    centers = np.array([die.center for die in dice]).reshape(-1, 2)
    return np.asarray(length(places[:, None] - centers).min(axis=1, initial=np.inf) > 0.6 * size)


def _other_faces(before: dict[str, str | None], now: dict[str, str | None]) -> bool:
    """Compared as a whole, since the two shape dice can be read in either order."""
    both_read = None not in (*before.values(), *now.values())
    return both_read and sorted(map(str, before.values())) != sorted(map(str, now.values()))
