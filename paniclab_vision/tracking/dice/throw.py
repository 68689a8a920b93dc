"""The throw as a process: when the race begins, whether it is called off, and when it is over.

WAITING --the thrown dice lie still--> RACING --the dice are gathered--> WAITING
RACING --some are picked up before anybody has landed--> LIFTED
LIFTED --they lie still again--> RACING        LIFTED --the rest are gathered--> WAITING
"""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from math import inf

from paniclab_vision.game.race import LIKELY, Touch
from paniclab_vision.tracking.dice.die_places import DiePlaces
from paniclab_vision.tracking.dice.followed_die import (
    DieState,
    FollowedDie,
    is_at,
    likeliest_face,
    seen_piece,
)
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.landings import Landing
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.reading import Die, Piece, Reading

_TWINS = ("shape-1", "shape-2")  # The kit's two shape dice are alike.
_SETTINGS = SETTINGS.dice


class Phase(Enum):
    """Where the throw stands."""

    WAITING = auto()
    RACING = auto()
    LIFTED = auto()


class Throw:
    """The dice on the table, and the touches that count for them.

    Attributes:
        since: When the dice of the present roll came to rest.
    """

    def __init__(self) -> None:
        self.phase, self.since = Phase.WAITING, -inf
        self._dice: dict[str, FollowedDie] = {}
        self._arms_at_start: Array | None = None
        self._nothing_new_at = -inf
        """When a read last found no die in a new place. Pale dice may fall unnoticed."""
        self._rolling_since = inf
        self._told: list[Landing] = []
        self._held: list[Landing] = []

    @property
    def pieces(self) -> list[Piece]:
        """Where the dice lie, or last lay, in the pixels of the frame that was last read."""
        return [die.rest.piece for die in self._dice.values() if die.rest]

    @property
    def is_read(self) -> bool:
        """Whether a roll lies there, and every face of it is sure."""
        return self.phase is Phase.RACING and all(map(_is_read, self._dice.values()))

    @property
    def is_disturbed(self) -> bool:
        """Whether a die of the roll has left its place."""
        return self.phase is not Phase.WAITING and any(die.has_left for die in self._dice.values())

    @property
    def is_stopping(self) -> bool:
        """Whether the next frames will show if a die has stopped rolling."""
        return any(die.is_stopping for die in self._dice.values())

    @property
    def needs_read(self) -> bool:
        """Whether a die has rolled on from where the last read found it."""
        return any(not die.is_stopping for die in self._dice_in_state(DieState.ROLLING))

    def _dice_in_state(self, state: DieState) -> list[FollowedDie]:
        return [die for die in self._dice.values() if die.state is state]

    def with_dice(self, reading: Reading) -> Reading:
        """Return the reading with the roll's dice, and the evidence of every read of them."""
        if self.phase is not Phase.RACING or reading.dice.keys() != self._dice.keys():
            return reading
        dice = {
            name: die.counted.die if die.counted else _die_marked_unseen(reading.dice[name])
            for name, die in self._dice.items()
        }
        return replace(reading, dice=dice)

    def carry(self, homography: Array) -> None:
        """Move the dice into the pixels of the frame that is being read."""
        for die in self._dice.values():
            die.carry(homography)

    def interrupt(self) -> None:
        """Forget what only an unbroken view of the table vouches for."""
        self._nothing_new_at, self._rolling_since, self._arms_at_start = -inf, inf, None

    def rewind(self) -> None:
        """Go on with a clock that has started again."""
        self.interrupt()
        self.since, self._told, self._held = -inf, [], []
        for die in self._dice.values():
            die.rewind()

    def follow(self, places: DiePlaces, *, is_compared: bool) -> bool:
        """Learn from a frame, and tell whether a die has come to rest in it."""
        for die in self._dice.values() if is_compared else ():
            die.check_place(places)
        stopped = [die for die in self._dice.values() if die.check_stillness(places)]
        self._rolling_since = self._rolling_since if self._dice_in_state(DieState.ROLLING) else inf
        return bool(stopped)

    def is_other_deck(self, reading: Reading) -> bool:
        """Tell whether a reading's dice are not those that are being followed."""
        return bool(reading.dice) and reading.dice.keys() != self._dice.keys()

    def read(self, reading: Reading, places: DiePlaces, is_bare: Callable[[Piece], bool]) -> None:
        """Learn from a read. `is_bare` tells whether a place has changed and is in plain sight."""
        if self.is_other_deck(reading):
            self._dice = {name: FollowedDie() for name in reading.dice}
        for name, seen in self._in_order(reading.dice).items():
            die, piece = self._dice[name], seen_piece(seen)
            die.read(
                seen,
                places,
                is_place_bare=bool(die.rest and is_bare(die.rest.piece)),
                lay_unseen=bool(piece and self._lay_unseen(piece, places)),
            )
        rolling = len(self._dice_in_state(DieState.ROLLING))
        if not rolling and not any(die.is_thrown for die in self._dice.values()):
            self._nothing_new_at = places.time
        is_most = 2 * rolling > len(self._dice)
        self._rolling_since = min(self._rolling_since, places.time) if is_most else inf

    def _lay_unseen(self, piece: Piece, places: DiePlaces) -> bool:
        """Whether a die may have lain there from the start: under an arm, or missed by a read."""
        if self.phase is not Phase.RACING:
            return False
        arms = self._arms_at_start
        if arms is None or places.is_hidden(piece, arms):
            return True
        return places.arrived_at(piece) <= self.since + _SETTINGS.still_seconds

    def _in_order(self, dice: dict[str, Die]) -> dict[str, Die]:
        """Swap a read's two alike shape dice, if they then fit the followed dice better."""
        if not dice.keys() >= set(_TWINS):
            return dice
        swapped = dice | {
            name: dice[other] for name, other in zip(_TWINS, _TWINS[::-1], strict=True)
        }

        def fit(name: str, seen: Die) -> int:
            """Score how well a die that was read fits the followed one, by place and face."""
            if (rest := self._dice[name].rest) is None or seen.piece is None:
                return 0
            is_same_face = likeliest_face(rest.die) == likeliest_face(seen)
            return 2 * is_at(rest.piece, seen.piece) + is_same_face

        return max(dice, swapped, key=lambda order: sum(fit(name, order[name]) for name in _TWINS))

    def is_restless(self, time: float) -> bool:
        """Tell whether most dice have been in view for a while, and have never lain still."""
        return time - self._rolling_since >= _SETTINGS.restless_seconds

    def next_phase(self, *, has_arms: bool) -> Phase:
        """Return the phase that the dice, and the touches so far, call for."""
        dice = list(self._dice.values())
        is_still = not self._dice_in_state(DieState.ROLLING)
        thrown = [die for die in dice if die.is_thrown] if is_still else []
        all_lie = len(self._dice_in_state(DieState.LYING)) == len(dice)
        if self.phase is Phase.WAITING:
            is_roll = len(thrown) >= (1 if all_lie else _SETTINGS.fewest_thrown)
            return Phase.RACING if is_roll else Phase.WAITING
        counted, gone = sum(bool(die.counted) for die in dice), sum(die.has_left for die in dice)
        if gone == counted:
            return Phase.WAITING
        if self.phase is Phase.LIFTED:
            return Phase.RACING if thrown or all_lie else Phase.LIFTED
        # Landings are void if a lost or leaning die left the throw undecidable.
        if thrown and not any(map(_is_read, thrown)) and len(thrown) < counted:
            return Phase.LIFTED
        if self._has_landed():
            # A die that is knocked over in the race does not undo the race.
            is_new_roll = len(thrown) >= (_SETTINGS.fewest_thrown if has_arms else 1)
            return Phase.WAITING if is_new_roll or 2 * gone > len(dice) else Phase.RACING
        is_lost = any(die.counted for die in self._dice_in_state(DieState.OUT_OF_VIEW))
        return Phase.LIFTED if thrown or is_lost else Phase.RACING

    def enter(self, phase: Phase, places: DiePlaces | None) -> None:
        """Go on to a phase. A race begins from a frame's `places`."""
        dice = self._dice.values()
        if phase is Phase.RACING:
            rests = (die.rest for die in self._dice_in_state(DieState.LYING) if die.rest)
            self.since = max(self._nothing_new_at, *(rest.since for rest in rests))
            self._arms_at_start = places.foreground.arms if places else None
            held, self._held = self._held, []
            self.add([one for one in held if one.touch.time >= self.since])
            self._told = [one for one in self._told if one.touch.time >= self.since]
            for die in dice:
                die.count()
        elif phase is Phase.WAITING:
            for die in dice:
                die.release()
        else:
            # The session drops the touches that it has. Those after the next start are told again.
            self._held, self._told = self._told + self._held, []
        self.phase = phase

    def _first_die_left_at(self) -> float:
        return min((die.left_at for die in self._dice.values() if die.counted), default=inf)

    def _has_landed(self) -> bool:
        """Whether anybody landed before a die left its place, or knocked it on the way."""
        left_at = self._first_die_left_at()

        def counts(touch: Touch) -> bool:
            """Tell whether a touch is likely enough, and early enough, to be a landing."""
            if touch.time <= left_at:
                # A hand that may have been there before the start is mostly the thrower's.
                return touch.earliest >= self.since and touch.chance > LIKELY
            is_soon = touch.time < left_at + _SETTINGS.knocked_seconds
            return is_soon and touch.chance > SETTINGS.touch.sure_chance

        return any(counts(one.touch) for one in self._told + self._held if not one.is_from_dice)

    def add(self, landings: list[Landing]) -> None:
        """Take the hands' newest touches."""
        self._held += [one for one in landings if not self._is_of_the_throw(one.touch)]

    def _is_of_the_throw(self, touch: Touch) -> bool:
        """An unlikely touch that may date from before the start is the thrower's hand."""
        return touch.chance < LIKELY and touch.earliest < self.since

    def release(self, time: float, *, is_ending: bool = False) -> list[Touch]:
        """Return the touches that may be told.

        While a die is away, a touch waits to see whether the die is thrown again, which voids it.
        If the roll `is_ending`, only those from before the dice were gathered count for it.
        """
        is_unsure = self.phase is Phase.LIFTED or self.is_disturbed
        is_on = self.phase is Phase.RACING and is_unsure and self._has_landed()
        due: list[Landing] = []
        held: list[Landing] = []
        for one in self._held:
            waits = is_unsure and (one.is_from_dice or not is_on)
            if is_ending:
                waits &= one.is_from_dice or one.touch.time > self._first_die_left_at()
            (held if waits and time - one.touch.time < _SETTINGS.hold_seconds else due).append(one)
        self._held = held
        self._told = (self._told + due)[-_SETTINGS.most_touches :]
        return [one.touch for one in due]

    @property
    def held_since(self) -> float:
        """The time of the earliest touch that is waiting."""
        return min((one.touch.time for one in self._held), default=inf)


def _is_read(die: FollowedDie) -> bool:
    """Whether its face in the roll is sure."""
    return bool(die.counted and max(die.counted.die.faces.values()) > _SETTINGS.read_chance)


def _die_marked_unseen(die: Die) -> Die:
    return replace(die, piece=None, faces=dict.fromkeys(die.faces, 0.0))
