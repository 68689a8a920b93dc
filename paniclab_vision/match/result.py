"""What a match keeps of its players and of each round's outcome.

In this package a player is an index into the match's players, from 0.
"""

from dataclasses import dataclass

from paniclab_vision.game.cards import Names
from paniclab_vision.match.opponent import Level

USUAL_TARGET = 5  # Points, as in the rulebook.


@dataclass(frozen=True)
class Player:
    """A player, with their handicaps."""

    name: str
    target: int | None = None
    """Their own points to win, in place of the match's."""
    no_fines: bool = False
    delay: float = 0.0
    """Seconds added to their time in a race."""
    level: Level | None = None
    """Only the referee has one, when it plays."""


@dataclass(frozen=True)
class Guess:
    """The card on which a player's hand or token was seen."""

    player: int
    position: int
    card: str | None
    right: bool
    seconds: float | None = None
    """Since the roll. A photo tells none."""
    slip: str | None = None


@dataclass(frozen=True)
class Result:
    """The outcome of one round."""

    winners: tuple[int, ...] | None = None
    """None while the round is open, and empty when nobody won it."""
    wrong: tuple[int, ...] = ()
    """The penalties that count. A player is named once for each."""
    proposed: tuple[int, ...] = ()
    """The camera's penalties that the table has neither counted nor dismissed."""
    close: tuple[int, ...] = ()
    """The table has yet to choose one of these, or nobody. Play goes on meanwhile."""
    sides: tuple[float, ...] = ()
    """The hours of hands that matter, and whose owners are not known."""
    claimants: tuple[int, ...] = ()
    """Those who may turn out to have won with such a hand."""
    guesses: tuple[Guess, ...] = ()
    left: Names | None = None
    """The ring afterwards, clockwise on the real table; if cards leave it, from its start."""
    relaid: bool = False
    """Whether the ring is taken as it lies, whatever the last round left."""
    is_unscored: bool = False
    """Whether play went on before anybody said who had won."""
    is_disputed: bool = False
    """Whether the camera saw another winner than the players named."""

    @property
    def is_over(self) -> bool:
        """Whether the round is no longer open."""
        return self.winners is not None

    @property
    def outcome(self) -> tuple[object, ...]:
        """The parts that bear on the score. An entry that changes them can be undone."""
        return (
            self.winners,
            self.wrong,
            self.proposed,
            self.close,
            self.sides,
            self.relaid,
            self.is_unscored,
        )
