"""What is written in a row of the sheet: the table's overrides, and the camera's call.

Each sets a value, so the same entry again changes nothing.
"""

from dataclasses import dataclass

from paniclab_vision.match.evidence import Answer
from paniclab_vision.match.result import Result
from paniclab_vision.referee.options import Corrections


@dataclass(frozen=True)
class Won:
    """These players won the round, or nobody did."""

    players: tuple[int, ...]


@dataclass(frozen=True)
class Penalised:
    """A player has this many penalties in the round. None at all is a pardon."""

    player: int
    count: int = 1


@dataclass(frozen=True)
class Relaid:
    """The ring is taken as it lies."""


@dataclass(frozen=True)
class Corrected:
    """The cards and dice are as the players say, and give this answer."""

    corrections: Corrections
    answer: Answer | None


@dataclass(frozen=True)
class Claimed:
    """The hand from that hour was this player's, or with None no player's."""

    hour: float
    player: int | None
    takes_seat: bool = False
    """Whether the answer also went into the seats for later rolls."""


@dataclass(frozen=True)
class Readmitted:
    """The table takes back that the hand from that hour was no player's."""

    hour: float


@dataclass(frozen=True)
class Called:
    """The camera scores the round's hands, or these of its tokens."""

    tokens: tuple[int, ...] = ()
    """Indices into the race's tokens."""
    counts_penalties: bool = False
    """Whether wrong hands cost a chip at once. If not, their penalties are only proposed."""


@dataclass(frozen=True)
class Recorded:
    """A whole result, from a format that did not keep its evidence."""

    result: Result


Override = Won | Penalised | Relaid | Corrected | Claimed | Readmitted
Entry = Override | Called | Recorded
