"""What a match keeps of its players and of each round."""

from dataclasses import dataclass

USUAL_TARGET = 5
Names = tuple[str | None, ...]
"""Cards clockwise on the real table; None for one that was not seen."""


@dataclass(frozen=True)
class Player:
    name: str
    target: int | None = None
    """Their own, in place of the match's."""
    no_fines: bool = False
    delay: float = 0.0
    """Seconds added to their time in a race."""
    seat: float | None = None


@dataclass(frozen=True)
class Played:
    """The roll that a round was played with."""

    left: Names
    """The ring once the round is over. Under the `guide` rules it begins at the next start."""
    roll: str | None = None
    """The roll's identity. No roll is in two rounds."""
    ring: Names = ()
    """As it lay; under the `guide` rules, from its start."""
    faces: tuple[str, ...] = ()


@dataclass(frozen=True)
class Guess:
    """A player's hand or token on a card."""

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
    guesses: tuple[Guess, ...] = ()
    played: Played | None = None
    relaid: bool = False
    """Whether the ring is taken as it lies, whatever the last round left."""
    by_camera: bool = False

    @property
    def is_over(self) -> bool:
        return self.winners is not None
