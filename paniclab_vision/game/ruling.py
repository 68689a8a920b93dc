"""What either rule set makes of a ring and a roll. A ring is a sequence of cards, clockwise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count
from typing import NamedTuple

from paniclab_vision.game.cards import Amoeba, Card

Ring = Sequence[Card]


class Rules(StrEnum):
    """A rule set's name. `rules.rule_set` says how it plays."""

    OFFICIAL = "official"
    GUIDE = "guide"


class Move(StrEnum):
    """What the amoeba does on a card."""

    START = "start"
    PASS = "pass"
    INTO_VENT = "into-vent"
    OUT_OF_VENT = "out-of-vent"
    MUTATE = "mutate"
    FOUND = "found"
    DISSOLVED = "dissolved"


class Step(NamedTuple):
    """One card of the amoeba's route."""

    place: int
    """An index into the ring, from 0."""
    move: Move
    amoeba: Amoeba | None = None
    """What the amoeba looks like after this step, under the `official` rules."""


@dataclass(frozen=True)
class Ruling:
    """The route that a roll gives, and the cards that leave the ring after it."""

    start: int
    clockwise: bool
    route: tuple[Step, ...] = ()
    """Empty when no card matches."""
    remove: tuple[int, ...] = ()

    @property
    def answer(self) -> int | None:
        """The place of the card to point at, or None if no card matches."""
        return self.route[-1].place if self.route else None


def walk(ring: Ring, start: int, *, clockwise: bool) -> Iterator[tuple[int, Card]]:
    """Yield the cards round and round the ring, from the one after the start."""
    for steps in count(1):
        place = (start + (steps if clockwise else -steps)) % len(ring)
        yield place, ring[place]
