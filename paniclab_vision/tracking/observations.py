"""What following a video tells the session. Times are seconds on the frames' own clock."""

from dataclasses import dataclass
from math import inf

from paniclab_vision.game.race import Blackout, Touch
from paniclab_vision.vision.reading import Reading


@dataclass(frozen=True)
class TableRead:
    """The table was read afresh. Covered tiles are filled in from earlier frames."""

    reading: Reading
    has_roll: bool
    """Whether its dice are those of the last `DiceSettled`, with the evidence of every read."""


@dataclass(frozen=True)
class DiceSettled:
    """The dice lie still after a throw, and the race begins. Some may be hidden or lost.

    After `DiceLifted` it is the same throw, and takes the place of the roll that was told before.
    """

    since: float
    reading: Reading


@dataclass(frozen=True)
class DiceLifted:
    """Some of the dice were picked up before anybody landed, so the race is off for now.

    Either `DiceSettled` follows, when they were thrown again, or `DiceGone`, when the rest were
    gathered too. No touch in between counts.
    """


@dataclass(frozen=True)
class DiceGone:
    """The dice have been gathered, which ends their roll. The next to settle are a new one."""


@dataclass(frozen=True)
class Restless:
    """Dice have been in view for a second, but the picture moves too much to call them still."""


Observation = TableRead | DiceSettled | DiceLifted | DiceGone | Restless | Touch | Blackout


@dataclass(frozen=True)
class Moment:
    """All that one frame showed, in order."""

    time: float
    observations: tuple[Observation, ...] = ()
    touches_until: float = inf
    """Every touch before this has been told. It is `time` when no hand is on its way."""
    turn: float = 0.0
    is_flipped: bool = False
    """An hour h of the table lies in the present picture at `(-h if is_flipped else h) + turn`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "touches_until", min(self.touches_until, self.time))
