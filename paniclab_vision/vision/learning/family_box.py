"""The lessons that corrections have taught of the family's own cards and dice, as plain data."""

from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.learning import matcher

_MOST_OF_A_CARD = 5
_MOST_OF_A_FACE = 8


@dataclass(frozen=True)
class CardLesson:
    """A thumbnail of a tile, with the card that the players said it is."""

    occasion: str
    card: str
    thumbnail: str
    """A `Tile.thumbnail`, packed."""
    copies: int
    """How many of that card the deck holds."""
    is_reversed: bool = False
    """Whether a lab's white arrows point to the thumbnail's left."""

    def __post_init__(self) -> None:
        _check_names_and_thumbnail_sizes(
            [self.card], labels.CARDS, [self.thumbnail], matcher.CARDS.side
        )

    @property
    def names(self) -> tuple[str, ...]:
        """What it was called."""
        return (self.card,)


@dataclass(frozen=True)
class RollLesson:
    """Thumbnails of dice, with the faces that the players said they show.

    A correction points at no die, so any of the thumbnails may be any of the faces.
    """

    occasion: str
    names: tuple[str, ...]
    thumbnails: tuple[str, ...]

    def __post_init__(self) -> None:
        _check_names_and_thumbnail_sizes(
            self.names, labels.FACES, self.thumbnails, matcher.FACES.side
        )
        if not 0 < len(self.names) <= len(self.thumbnails) <= len(labels.DECK_DICE["box"]):
            raise ValueError("A roll has a thumbnail for each corrected die.")


@dataclass(frozen=True)
class FamilyBox:
    """All the lessons that are kept, oldest first."""

    cards: tuple[CardLesson, ...] = ()
    rolls: tuple[RollLesson, ...] = ()

    def without(self, occasion: str) -> "FamilyBox":
        """The box with nothing that one occasion taught."""
        return FamilyBox(
            tuple(lesson for lesson in self.cards if lesson.occasion != occasion),
            tuple(lesson for lesson in self.rolls if lesson.occasion != occasion),
        )

    def plus(self, cards: Iterable[CardLesson], rolls: Iterable[RollLesson]) -> "FamilyBox":
        """The box with those lessons, and without the oldest of any name that has too many."""
        return FamilyBox(
            _newest_lessons_per_name([*self.cards, *cards], _MOST_OF_A_CARD),
            _newest_lessons_per_name([*self.rolls, *rolls], _MOST_OF_A_FACE),
        )


_Lesson = TypeVar("_Lesson", CardLesson, RollLesson)


def _newest_lessons_per_name(lessons: list[_Lesson], most: int) -> tuple[_Lesson, ...]:
    kept, counts = [], Counter[str]()
    for lesson in reversed(lessons):
        counts.update(lesson.names)
        if any(counts[name] <= most for name in lesson.names):
            kept.append(lesson)
    return tuple(reversed(kept))


def packed(thumbnail: Array) -> str:
    """A thumbnail as text."""
    return b64encode(thumbnail.tobytes()).decode()


def unpacked(thumbnails: Iterable[str], side: int) -> Array:
    """Packed thumbnails as one array."""
    return np.frombuffer(b"".join(map(b64decode, thumbnails)), np.uint8).reshape(-1, side, side, 3)


def _check_names_and_thumbnail_sizes(
    names: Sequence[str], known: Sequence[str], thumbnails: Sequence[str], side: int
) -> None:
    if not set(names) <= set(known):
        raise ValueError(f"The game has no {' or '.join(names)}.")
    if any(len(b64decode(thumbnail)) != side * side * 3 for thumbnail in thumbnails):
        raise ValueError(f"A thumbnail is {side} pixels square.")
