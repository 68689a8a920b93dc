"""What a match keeps of its players and of each round's outcome."""

from dataclasses import dataclass

from paniclab_vision.game.cards import Names
from paniclab_vision.match.opponent import Level

USUAL_TARGET = 5


@dataclass(frozen=True)
class Player:
    name: str
    target: int | None = None
    """Their own, in place of the match's."""
    no_fines: bool = False
    delay: float = 0.0
    """Seconds added to their time in a race."""
    seat: float | None = None
    """Where they sat when the match began."""
    level: Level | None = None
    """Only the referee has one, when it plays."""


@dataclass(frozen=True)
class Placing:
    """Where a player's hand or token was placed."""

    player: int
    position: int
    card: str | None
    right: bool
    seconds: float | None = None
    """Since the roll. A photo tells none."""
    slip: str | None = None


@dataclass(frozen=True)
class Result:
    winners: tuple[int, ...] | None = None
    """None while the round is open, and empty when nobody won it."""
    wrong: tuple[int, ...] = ()
    close: tuple[int, ...] = ()
    """The table has yet to choose one of these, or nobody. Play goes on meanwhile."""
    sides: tuple[float, ...] = ()
    """The hours of hands that are to be credited or fined, once it is known whose they are."""
    claimants: tuple[int, ...] = ()
    """Those who may turn out to have won with such a hand."""
    offer: int | None = None
    """Whose the point would be, since a correction moved the answer after the table gave it."""
    placings: tuple[Placing, ...] = ()
    left: Names | None = None
    """The ring afterwards, clockwise on the real table; under the `guide` rules, from its start."""
    relaid: bool = False
    """Whether the ring is taken as it lies, whatever the last round left."""
    is_unscored: bool = False
    """Play went on before anybody said who had won."""

    @property
    def is_over(self) -> bool:
        return self.winners is not None
