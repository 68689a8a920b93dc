"""Know a card again by what the family said of its like.

Two corrections that agree settle it. One only casts doubt on a reading that it contradicts.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.learning.family_box import CardLesson, unpacked
from paniclab_vision.vision.learning.likeness import CARDS, TURNS, Patterns, sameness
from paniclab_vision.vision.reading import Gap, Tile

_UNLIKE = 0.65
_LEAST_ODDS, _MOST_ODDS = 3, 5000
"""What is learnt is never quite as clear as what is read, so the deck's counts still weigh it."""
_ALONG, _TURNED = 0.6, 0.5
"""The cosine of a turn that points along the ring; how much better than its opposite it fits."""


def with_known_cards(
    ring: Sequence[Tile | Gap], deck: str, lessons: Sequence[CardLesson]
) -> list[Tile | Gap]:
    names = labels.DECK_CARDS[deck]
    lessons = [lesson for lesson in lessons if lesson.card in names]
    tiles = [entry for entry in ring if isinstance(entry, Tile) and entry.look is not None]
    if not (lessons and tiles):
        return list(ring)
    looks, patterns = np.array([tile.look for tile in tiles]), _patterns(tuple(lessons))
    by_turn = np.empty((len(tiles), len(lessons), TURNS))
    # The detector misses the middle only of a card that it does not know.
    is_read = np.array([tile.cards.max() > 0.9 * tile.cards.sum() for tile in tiles])
    for is_centered in set(is_read.tolist()):
        some = is_read == is_centered
        by_turn[some] = CARDS.compared(looks[some], patterns, is_centered=is_centered)
    apart = by_turn.min(axis=2)
    # Past its copies, the next tile is surely another card, and shows how near another can come.
    nearest = np.sort(np.vstack([apart, np.ones(len(lessons))]), axis=0)
    others = nearest[[min(lesson.copies, len(tiles)) for lesson in lessons], range(len(lessons))]
    odds = sameness(apart, np.minimum(others, _UNLIKE))
    odds[odds < _LEAST_ODDS] = 0
    said = np.array([[lesson.card == name for lesson in lessons] for name in names])
    mended = {
        id(tile): _known(tile, said * row, _ways(turns, lessons))
        for tile, row, turns in zip(tiles, odds, by_turn, strict=True)
        if row.any()
    }
    return [mended.get(id(entry), entry) for entry in ring]


@lru_cache(maxsize=1)
def _patterns(lessons: tuple[CardLesson, ...]) -> Patterns:
    return CARDS.patterns(unpacked((lesson.look for lesson in lessons), CARDS.side))


def _ways(by_turn: Array, lessons: Sequence[CardLesson]) -> Array:
    """For each lesson, whether it has a lab's arrows clockwise, counter-clockwise or sideways."""
    along = np.cos(by_turn.argmin(axis=1) * 2 * np.pi / TURNS)
    along *= [-1 if lesson.is_reversed else 1 for lesson in lessons]
    opposite = by_turn[range(len(lessons)), by_turn.argmin(axis=1) - TURNS // 2]
    ways = np.stack([along > _ALONG, along < -_ALONG, np.abs(along) <= _ALONG], 1)
    return np.asarray(ways * (by_turn.min(axis=1) < _TURNED * opposite)[:, None], int)


def _known(tile: Tile, odds: Array, ways: Array) -> Tile:
    """`odds` are by card and lesson."""
    twice, once = np.sort(np.pad(odds, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    doubted = np.maximum(tile.cards, tile.cards.max() * np.minimum(once / _MOST_ODDS**0.5, 1))
    if not twice.any():
        return replace(tile, cards=doubted)
    votes = (odds[twice.argmax()] > 0) @ ways
    chances = 20.0**votes
    clockwise, counter, sideways = (chances / chances.sum()).tolist()
    return replace(
        tile,
        cards=doubted + twice * min(_MOST_ODDS / twice.max(), 1),
        white_arrows=(clockwise, counter, sideways) if votes.max() > 1 else tile.white_arrows,
    )
