"""Know a die's face again by what the family said of its like.

Two corrections that agree settle it. One only casts doubt on a reading that it contradicts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, softmax
from paniclab_vision.vision.learning.family_box import RollLesson, unpacked
from paniclab_vision.vision.learning.likeness import FACES, Patterns, sameness
from paniclab_vision.vision.reading import Find

_ALIKE, _UNLIKE = 0.12, 0.45
"""Two looks at one print are usually nearer than the first, and hardly ever past the second."""
_UNSEEN_FACE, _SPREADS = 0.2, 3
"""How near a face that was never corrected may come to another of its die: at least so far, and
so many times as far as that one's looks lie from each other."""
_NAMED, _SURE = 0.9, 0.97
_FOUND, _MOST_ODDS, _STRANGER = 20, 30_000, 20
"""Odds of being a die: the most that the networks lend to a likeness, the most of all, and how
far they fall for what is read as a learnt face but is nothing like it."""


@dataclass(frozen=True)
class _Known:
    patterns: Patterns
    said: Array
    """For each look and each of `labels.DICE`: whether it was called so, and not outvoted."""
    unseen: Array
    """For each of them, how near an uncorrected face may come to it."""


def with_known_faces(finds: Sequence[Find], deck: str, lessons: Sequence[RollLesson]) -> list[Find]:
    faces = {face for die in labels.DECK_DICE[deck].values() for face in die}
    own = tuple(lesson for lesson in lessons if faces >= set(lesson.names))
    seen = [find for find in finds if find.look is not None]
    if not (own and seen):
        return list(finds)
    known = _resolved(own, deck)
    apart = FACES.compared(np.array([find.look for find in seen]), known.patterns).min(axis=2)
    mended = {
        id(find): replace(find, odds=_odds(find.odds, row, known, labels.DIE_KINDS[deck]))
        for find, row in zip(seen, apart, strict=True)
    }
    return [mended.get(id(find), find) for find in finds]


@lru_cache(maxsize=1)
def _resolved(lessons: tuple[RollLesson, ...], deck: str) -> _Known:
    looks = unpacked((look for lesson in lessons for look in lesson.looks), FACES.side)
    rolls = np.repeat(range(len(lessons)), [len(lesson.looks) for lesson in lessons])
    patterns, kin = FACES.patterns(looks), labels.DIE_KINDS[deck].T @ labels.DIE_KINDS[deck]
    apart = np.vstack([FACES.compared(look[None], patterns).min(axis=2) for look in looks])
    apart = np.where(rolls[:, None] == rolls, 1, np.minimum(apart, apart.T))
    said = _not_outvoted(_named(lessons, rolls, apart, kin), apart, kin)
    own = np.where(said @ said.T, apart, 1).min(axis=1)
    spreads = own @ said / np.maximum(said.sum(axis=0), 1)
    return _Known(patterns, said, np.clip(_SPREADS * spreads, _UNSEEN_FACE, 1.3 * _UNLIKE))


def _not_outvoted(said: Array, apart: Array, kin: Array) -> Array:
    """A correction was mistaken if three others give its like another name."""
    own = np.where(said @ said.T, apart, 1).min(axis=1)
    third = _nearest(apart, said)[2]
    is_outvoted = (said @ kin & ~said & (third < np.minimum(own / 2, 2 * _ALIKE)[:, None])).any(1)
    return np.asarray(said & ~is_outvoted[:, None])


def _nearest(apart: Array, said: Array) -> Array:
    """From each row's look to the three nearest lessons of each face."""
    by_face = np.where(said.T, apart[..., None, :], np.inf)
    ranked = np.sort(np.concatenate([by_face, np.full((*by_face.shape[:-1], 3), np.inf)], -1))
    return np.moveaxis(ranked[..., :3], -1, 0)


def _named(lessons: Sequence[RollLesson], rolls: Array, apart: Array, kin: Array) -> Array:
    """Which look each correction meant: the one whose like lay there when it was said again."""
    faces = [[labels.DICE.index(name) for name in lesson.names] for lesson in lessons]
    is_said = np.array([np.isin(range(len(kin)), each) for each in faces])
    nearest = np.minimum.reduceat(apart, np.unique(rolls, return_index=True)[1], axis=1)
    fits = np.log(np.clip(_UNLIKE / (nearest + 1e-6), 1, 15)) @ (2 * is_said - is_said @ kin)
    chances = np.zeros_like(fits)
    for roll, own in enumerate(faces):
        orders = np.array([*permutations(np.flatnonzero(rolls == roll), len(own))])
        np.add.at(
            chances, (orders, np.array(own)), softmax(2 * fits[orders, own].sum(axis=1))[:, None]
        )
    return np.asarray(chances > _NAMED)


def _odds(read: Array, apart: Array, known: _Known, dice: Array) -> Array:
    first, second, _ = _nearest(apart, known.said)
    # One lesson may be mistaken, or a lucky likeness, so the nearest two speak together.
    both, is_learnt = np.sqrt(first * second), np.isfinite(second)
    face, guess = int(both.argmin()), int(read.argmax())
    kin = (dice.T @ dice)[face]
    is_sure = read[: labels.UNREAD].max() > _SURE * (read.sum() + 1)
    # Beside a face that is not learnt, one of the two may have been that face.
    own = max(both[face], second[face] / 1.7) if is_learnt[kin].all() else second[face]
    is_like = second[face] < 2 * _ALIKE and guess != face if is_sure else own < _UNLIKE
    if is_like:
        unseen = known.unseen[face]
        # While a correction says otherwise and is not outvoted, it asks.
        others = np.where(np.isfinite(first), np.minimum(both, 1.5 * unseen + is_learnt), unseen)
        others = np.minimum(others, 1.3 * first)
        odds = np.minimum(sameness(others, own), 1) * kin
        odds[face] = 1
        is_die = max(sameness(own, _UNLIKE) * np.clip(read.sum(), 1, _FOUND), read.sum())
        unsure = read / read.sum() * sameness(1.6 * _UNLIKE, own)
        return np.asarray(min(is_die, _MOST_ODDS) * (odds + unsure))
    if is_learnt[guess] and first[guess] > _UNLIKE:
        read = read / _STRANGER
    if first.min() < _ALIKE and first[guess] > 2 * first.min():
        return np.asarray(read + read.max() * (first == first.min()))
    return read
