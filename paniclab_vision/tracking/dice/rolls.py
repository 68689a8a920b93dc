"""Tell one roll from the next. Places are in the pixels of the frame that was last looked at."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from paniclab_vision.tracking.dice.roll import DICE, FEWEST_DICE, Roll, is_at, seen_pieces, unseen
from paniclab_vision.tracking.dice.settling import Settling
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.stabilise.moves import moved, moved_piece
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.reading import Piece, Reading

STILL_FOR, _RESTLESS_AFTER = 0.19, 1.0
"""In seconds."""


class Rolls:
    def __init__(self) -> None:
        self.current: Roll | None = None
        self.is_settling = False
        """Whether the last look saw a new roll that has not yet lain still for long enough."""
        self._left: list[Piece] = []
        """Where the dice of the last roll lay: one that was not gathered is no new roll."""
        self._settling = Settling()
        self._unsettled_since: float | None = None
        self._no_roll_at = -inf
        """When the next roll was last known not to lie there. Pale dice may fall unnoticed."""

    def carry(self, move: Array) -> None:
        if self.current:
            self.current.carry(move)
        self._left = [moved_piece(move, piece) for piece in self._left]

    def interrupt(self) -> None:
        """What lies on the table is not known until the next look."""
        self.is_settling, self._unsettled_since, self._no_roll_at = False, None, -inf

    def follow(self, time: float, scene: Scene, since_look: Array) -> None:
        """Take in what a frame shows of each die's place."""
        if (roll := self.current) and scene.compared_at == time and (scene.news or scene.has_hands):
            places = {name: moved(since_look, die.center) for name, die in roll.pieces.items()}
            vacated = {name: scene.is_vacated(place) for name, place in places.items()}
            roll.glance(vacated, is_hand_near=scene.has_hand_inside)

    def look(
        self, time: float, reading: Reading, scene: Scene, is_bare: Callable[[Piece], bool]
    ) -> None:
        if (roll := self.current) is None or not reading.dice:
            return
        roll.count(reading, is_bare)
        if not roll.is_over:
            # A die that is still moving, or that a finger is crossing, may show any face.
            resting = {
                name: unseen(die)
                if die.piece and scene.stirred_at(die.piece.center) > time - STILL_FOR / 2
                else die
                for name, die in reading.dice.items()
            }
            roll.add(resting, lambda piece: scene.is_disturbed(piece.center))
            # A die knocked over in the race does not undo the race.
            roll.is_changed = roll.is_turned and not scene.has_arms

    def end(self) -> None:
        if roll := self.current:
            # The dice that lie beside one that was turned over are part of the next roll.
            self._left = [] if roll.is_changed else list(roll.pieces.values())
        self.current = None

    def look_for_new(self, time: float, reading: Reading, scene: Scene, *, is_fresh: bool) -> None:
        seen = seen_pieces(reading)
        self._left = [old for old in self._left if any(is_at(old, new) for new in seen)]
        least = 1 if len(seen) == DICE else FEWEST_DICE
        self.is_settling = self.current is None and len(seen) - len(self._left) >= least
        if is_fresh or not self.is_settling:
            self._settling = Settling()
        self._settling.look(reading, scene)
        if not self.is_settling:
            self._unsettled_since, self._no_roll_at = None, time
        elif self._unsettled_since is None and len(seen) >= DICE - 1:
            self._unsettled_since = time

    def still_since(self, scene: Scene) -> float:
        """Of the roll that is settling."""
        return max(self._no_roll_at, self._settling.since(scene))

    def begin(self, reading: Reading) -> Roll:
        self.current = Roll({name: [die] for name, die in reading.dice.items()})
        self._left, self._settling = [], Settling()
        self.is_settling, self._unsettled_since = False, None
        return self.current

    def turns_restless(self, time: float) -> bool:
        """True once, when dice have been in view for a while and have never lain still."""
        if self._unsettled_since is None or time - self._unsettled_since < _RESTLESS_AFTER:
            return False
        self._unsettled_since = inf
        return True

    def with_dice(self, reading: Reading) -> Reading:
        """With the evidence of every look at the roll."""
        return (
            replace(reading, dice=self.current.dice) if self.current and reading.dice else reading
        )
