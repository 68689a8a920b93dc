"""Know a die's face again by what the family said of its like.

Two corrections that agree settle it. One only casts doubt on a reading that it contradicts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import permutations

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, softmax
from paniclab_vision.vision.family_box import RollLesson, unpacked
from paniclab_vision.vision.likeness import FACES, Patterns, sameness
from paniclab_vision.vision.reading import Find

_ALIKE, _UNLIKE = 0.15, 0.45
"""Two looks at one print are usually nearer than the first, and hardly ever past the second."""
_UNSEEN_FACE = 0.22
"""How near a face that was never corrected may come to another of its die."""
_NAMED, _SURE, _DIE_ODDS = 0.9, 0.97, 100


@dataclass(frozen=True)
class _Known:
    patterns: Patterns
    said: Array
    """For each look and each of `labels.PIECES`: whether it was called so, and not outvoted."""
    settled: Array
    """Whether another correction bears that out."""


def with_known_faces(finds: Sequence[Find], deck: str, lessons: Sequence[RollLesson]) -> list[Find]:
    faces = {face for die in labels.DECK_DICE[deck].values() for face in die}
    own = tuple(lesson for lesson in lessons if faces >= set(lesson.names))
    seen = [find for find in finds if find.look is not None]
    if not (own and seen):
        return list(finds)
    known = _resolved(own, deck)
    apart = FACES.compared(np.array([find.look for find in seen]), known.patterns).min(axis=2)
    mended = {
        id(find): replace(find, odds=_odds(find.odds, row, known, _dice(deck)))
        for find, row in zip(seen, apart, strict=True)
        if row.min() < _UNLIKE
    }
    return [mended.get(id(find), find) for find in finds]


@cache
def _dice(deck: str) -> Array:
    """For each die, which of `labels.PIECES` are its faces."""
    dice = labels.DECK_DICE[deck].values()
    return np.array([[name in faces for name in labels.PIECES] for faces in dice])


@lru_cache(maxsize=1)
def _resolved(lessons: tuple[RollLesson, ...], deck: str) -> _Known:
    looks = unpacked((look for lesson in lessons for look in lesson.looks), FACES.side)
    rolls = np.repeat(range(len(lessons)), [len(lesson.looks) for lesson in lessons])
    patterns, kin = FACES.patterns(looks), _dice(deck).T @ _dice(deck)
    apart = np.vstack([FACES.compared(look[None], patterns).min(axis=2) for look in looks])
    apart = np.where(rolls[:, None] == rolls, 1, np.minimum(apart, apart.T))
    said = _named(lessons, rolls, apart, kin)
    is_alike, is_agreed = (apart < _ALIKE) & (said @ kin @ said.T), said @ said.T
    # Two faces of a die may be alike too, so only the nearest looks have a say.
    is_alike &= apart <= 2.5 * np.where(is_alike, apart, 1).min(axis=1, keepdims=True) + 0.02
    votes = (is_alike & is_agreed).sum(axis=1) - (is_alike & ~is_agreed).sum(axis=1)
    is_borne_out = (is_alike & is_alike.T & is_agreed).any(axis=1) & (votes >= 0)
    return _Known(patterns, said & (votes > -2)[:, None], said & is_borne_out[:, None])


def _named(lessons: Sequence[RollLesson], rolls: Array, apart: Array, kin: Array) -> Array:
    """Which look each correction meant: the one whose like lay there when it was said again."""
    faces = [[labels.PIECES.index(name) for name in lesson.names] for lesson in lessons]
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
    said, settled = (
        np.where(it, apart[:, None], np.inf).min(axis=0) for it in (known.said, known.settled)
    )
    face, is_known = int(settled.argmin()), np.isfinite(settled)
    guess, is_sure = int(read.argmax()), read.max() > _SURE * (read.sum() + 1)
    is_overruled = settled[face] < (_ALIKE if is_sure and not is_known[guess] else _UNLIKE)
    if is_overruled and not (is_sure and guess == face):
        others = np.minimum(said, np.where(is_known, _UNLIKE, _UNSEEN_FACE))
        odds = np.minimum(sameness(others, settled[face]), 1) * (dice.T @ dice)[face]
        odds[face], match = 1, float(sameness(settled[face], _UNLIKE))
        return np.asarray(_DIE_ODDS * min(match / 4, 20) * odds + read / match)
    if said.min() < _ALIKE and said[guess] > 2 * said.min():
        return np.asarray(read + read.max() * (said == said.min()))
    return read
