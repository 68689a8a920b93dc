"""Recognise a card or a die's face by what the family said of its like.

Two lessons that agree name it. One only casts doubt on a reading that it contradicts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.learning.matcher import Comparison, Matcher, Templates, sameness

SURE_CHANCE = 0.95
"""A reading that is surer is never overruled. A verdict needs at least as much."""
_CENTERED_CHANCE = 0.998
"""The networks find the exact middle only of a print that they know well."""
_MOST_ALIGNED = 10
_WORTH_A_QUESTION_DISTANCE = 0.65
"""Before aligning. A lesson that is further from a sure reading is not looked at."""
_EXPLAINED_MARGIN = 0.05
_SPREADS = 3
"""An untaught print lies at least so many times as far from a taught one as its own lessons do."""


@dataclass(frozen=True)
class Distances:
    """The thresholds by which two thumbnails count as alike or unlike, for cards or for dice."""

    alike: float
    """Two thumbnails of one print are usually nearer."""
    unlike: float
    """They are hardly ever further apart."""
    untaught: float
    """A print that has no lesson may come this near to another's, unless the table shows more."""


@dataclass(frozen=True)
class Recognition:
    """What the lessons make of one piece."""

    chances: Array
    """For each name, up to a common factor."""
    odds: float = 0
    """That it is the print that two lessons name. It is 0 if a lesson only casts doubt."""
    turns: Array | None = None
    """For each lesson and turn, its distance."""


class Lessons:
    """The thumbnails that the family has named, oldest first."""

    def __init__(self, matcher: Matcher, limits: Distances, thumbnails: Array, kin: Array) -> None:
        """Take the lessons in. `kin` tells which two names one piece could be confused between."""
        self._matcher, self._limits, self._thumbnails, self._kin = matcher, limits, thumbnails, kin
        self._known_distances: dict[int, Array] = {}
        self.said: Array = np.zeros((len(thumbnails), len(kin)), bool)
        """For each lesson and each name, whether it was called so."""
        self.copies: Array | None = None
        """For each lesson, how many pieces on a table have its print, if every print lies there."""

    @cached_property
    def _templates(self) -> Templates:
        """The lessons' thumbnails, prepared for comparing."""
        return self._matcher.templates(self._thumbnails)

    def distances_from(self, lesson: int) -> Array:
        """From one lesson's thumbnail to each. To itself it counts as 1."""
        if lesson not in self._known_distances:
            rough = self._compare_roughly_with_lessons(
                self._thumbnails[[lesson]], np.zeros(1, bool)
            )
            pairs = _nearest(rough.distances, 2 * _MOST_ALIGNED)
            distances = self._matcher.align(rough, self._templates, pairs)[0].min(axis=1)
            distances[lesson] = 1
            self._known_distances[lesson] = distances
        return self._known_distances[lesson]

    def recognise(self, thumbnails: Array, read: Array) -> list[Recognition | None]:
        """Say what the lessons take each thumbnail for, given the chances that networks `read`."""
        is_sure = read[:, : len(self._kin)].max(axis=1) > SURE_CHANCE
        rough = self._compare_roughly_with_lessons(
            thumbnails, read[:, : len(self._kin)].max(axis=1) > _CENTERED_CHANCE
        )
        is_open = ~is_sure | self._is_contested(rough.distances, read, is_sure)
        if not is_open.any():
            return [None] * len(read)
        pairs = _nearest(rough.distances, _MOST_ALIGNED) & is_open[:, None]
        by_turn = self._matcher.align(rough, self._templates, pairs)
        untaught = cache(partial(self._untaught_distance, rough))
        return [
            self._recognise(turns, chances, untaught) if is_wanted else None
            for turns, chances, is_wanted in zip(by_turn, read, is_open, strict=True)
        ]

    def _compare_roughly_with_lessons(self, thumbnails: Array, is_centered: Array) -> Comparison:
        return self._matcher.compare(thumbnails, self._templates, is_centered)

    def _is_contested(self, distances: Array, read: Array, is_sure: Array) -> Array:
        """Whether a lesson of another name fits a piece, and nothing that has that name does."""
        agrees = self.said.T[read[:, : len(self._kin)].argmax(axis=1)] & is_sure[:, None]
        agreeing = np.where(agrees, distances, 1)
        is_contrary = ~agrees & (distances < _WORTH_A_QUESTION_DISTANCE)
        is_contrary &= distances < agreeing.min(axis=1, keepdims=True)
        is_contrary &= distances + _EXPLAINED_MARGIN < agreeing.min(axis=0)
        return np.asarray(is_contrary.any(axis=1))

    def _recognise(
        self, by_turn: Array, read: Array, untaught_distance: Callable[[int], float]
    ) -> Recognition | None:
        """Name one piece by its two nearest lessons, or cast doubt by one, or return None."""
        limits, distances = self._limits, by_turn.min(axis=1)
        read, guess = read[: len(self._kin)], int(read[: len(self._kin)].argmax())
        is_sure = read[guess] > SURE_CHANCE
        if is_sure:
            distances = self._without_answered(distances, guess)
        first, second = self._nearest_by_name(distances)
        # One lesson may be mistaken, or a lucky likeness, so the nearest two speak together.
        both = np.sqrt(first * second)
        name = int(both.argmin())
        is_taught = np.isfinite(second)
        # Beside an untaught print, one of the two may have been that print.
        own = (
            max(both[name], second[name] / 1.7)
            if is_taught[self._kin[name]].all()
            else second[name]
        )
        if own < limits.unlike and not (is_sure and (name == guess or own > 2 * limits.alike)):
            untaught = untaught_distance(name) * np.where(np.isfinite(first), 1.5, 1)
            others = np.minimum(np.where(is_taught, both, untaught), 1.3 * first)
            chances = np.minimum(sameness(others, own), 1) * self._kin[name]
            chances[name] = 1
            chances += read * sameness(1.6 * limits.unlike, own)
            return Recognition(chances, float(sameness(own, limits.unlike)), by_turn)
        # Two lessons show that the networks misread this box, so a fainter likeness is enough.
        reach = np.where(is_taught & self._kin[guess], 1.2 * limits.unlike, limits.alike)
        if (is_rival := (first < reach) & (first[guess] > 2 * first)).any():
            return Recognition(read + read[guess] * is_rival)
        return None

    def _without_answered(self, distances: Array, guess: int) -> Array:
        """Once the table has sided with a sure reading, the lessons that questioned it are void."""
        near, distances = 2 * self._limits.alike, distances.copy()
        for lesson in np.flatnonzero(
            (distances < self._limits.unlike) & ~self.said[:, guess]
        ).tolist():
            later = self.said[:, guess] & (np.arange(len(distances)) > lesson)
            if (
                later.any()
                and np.minimum(distances, self.distances_from(lesson))[later].min() < near
            ):
                distances[lesson] = 1
        return distances

    def _nearest_by_name(self, distances: Array) -> tuple[Array, Array]:
        """The distances of each name's two nearest lessons, but for one that three outvote."""
        by_name = np.where(self.said.T, distances, np.inf)
        first, second, third = np.sort(np.pad(by_name, ((0, 0), (0, 3)), constant_values=np.inf)).T[
            :3
        ]
        is_outvoted = third.min() < np.minimum(second / 2, 2 * self._limits.alike)
        is_outvoted &= first < self._limits.unlike
        nearest, next_nearest = np.where(is_outvoted, [second, third], [first, second])
        # Two lessons that rule out a die's other face agree with a single one of this face.
        is_possible = np.isinf(next_nearest) | (first < 2 * self._limits.alike)
        is_last = (self._kin @ is_possible.astype(int) == 1) & np.isinf(next_nearest)
        return nearest, np.where(is_last, nearest, next_nearest)

    def _untaught_distance(self, rough: Comparison, name: int) -> float:
        """How near to that name's lessons a print may come that has none of its own."""
        own, most = self.said[:, name], 1.3 * self._limits.unlike
        if self.copies is None:
            spread = np.mean(
                [self.distances_from(it)[own].min() for it in np.flatnonzero(own).tolist()]
            )
            return float(np.clip(_SPREADS * spread, self._limits.untaught, most))
        # Past its copies, the next piece on the table is surely another print.
        rank = min(int(self.copies[own].max()), len(rough.images) - 1)
        pairs = _nearest(rough.distances.T, rank + 1).T & own
        distances = self._matcher.align(rough, self._templates, pairs)[:, own].min(axis=2)
        return float(min(np.sort(distances, axis=0)[rank].mean(), most))


def _nearest(distances: Array, count: int) -> Array:
    """A mask of the `count` smallest in each row."""
    return np.asarray(distances <= np.sort(distances, axis=1)[:, :count][:, -1:])
