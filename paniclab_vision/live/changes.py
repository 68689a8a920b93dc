"""Sort what differs from the bare table into arms, shadows, and things that were put down."""

import numpy as np

from paniclab_vision.live.backdrop import Backdrop, Difference
from paniclab_vision.live.masks import Pieces, around, grown, neighbours, shrunk
from paniclab_vision.live.stage import TILE, Stage
from paniclab_vision.vision.arrays import Array

_LEAST_LIMB = 0.2 * TILE**2
_LEARN_EVERY, _LEARNT_SHARE = 0.3, 0.4
_FALSE_AFTER, _FURNITURE_AFTER = 0.6, 4.0
"""Seconds without a move, after which what is not like an arm, or even what is, is the table."""
_SHOWS_THROUGH = 0.65
_RELIT = 0.35
"""When this share of the stage differs, the light has changed."""
_STIR = 0.085


def latest(times: Array) -> float:
    """When a thing last moved, by its pixels. One or two of them may only have flickered."""
    return float(np.sort(times)[-3:][0]) if len(times) else -np.inf


class Changes:
    def __init__(self, stage: Stage, time: float) -> None:
        self.backdrop = Backdrop(stage.colors)
        nothing = np.zeros(stage.size[::-1], bool)
        self.arms = self.near_arms = self._reaching = self._found = nothing
        self.unfound = nothing
        """What differs as an arm would, where the arm finder sees none."""
        self.news = nothing
        """Things that have come or gone since the last look, clear of every arm."""
        self.touched = nothing
        """Where an arm or a thing has been since the last look."""
        self.stirred = np.full(nothing.shape, time)
        """When each pixel last changed."""
        self.appeared = self.stirred.copy()
        """When each pixel of the news became so."""
        self.difference: Difference = self.backdrop.compare(stage.colors, stage.in_view)
        self._rested = self.difference.relief.copy()
        self._learnt, self._uncovered = time, nothing

    def compare(self, stage: Stage, time: float) -> None:
        clear = stage.in_view & ~self.difference.faint
        self.difference = seen = self.backdrop.compare(stage.colors, clear)
        # An edge that was there and still is may only have trembled with the camera.
        edges = grown(np.minimum(np.abs(seen.relief), grown(np.abs(self._rested))))
        stirs = np.abs(seen.relief - self._rested) > _STIR + (0.6 if stage.sways else 0.2) * edges
        self.stirred[stirs] = time
        np.copyto(self._rested, seen.relief, where=grown(stirs))

    def sort(self, stage: Stage, time: float, found: Array) -> None:
        """`found` is where the arm finder sees arms."""
        seen, self._found = self.difference, found
        covered = seen.covered & stage.in_view
        # A sleeve that passes for a shadow still ties its hand to the picture's edge.
        shapes = Pieces.of(grown(seen.faint & stage.in_view, 2))
        reaching = shapes.mask((shapes.count(stage.rim) > 0) & (shapes.areas > 3 * _LEAST_LIMB))
        self._reaching = reaching
        covered &= ~self._uncover(covered & reaching & stage.outside & ~found)
        # In an arm's shadow a tile changes its colours a little, but only a thing is sharp.
        things = np.where(
            reaching, covered & grown(seen.specks) & ~stage.on_ring, covered | seen.specks
        )
        pieces = Pieces.of(grown(covered, 2))
        is_limb = (pieces.count(reaching) > 0) & (pieces.count(covered) > _LEAST_LIMB)
        for number in np.flatnonzero(is_limb):
            places = pieces.places[pieces.numbers == number]
            likeness = self.backdrop.likeness(seen.relief, places[covered.take(places)])
            is_limb[number] = likeness < _SHOWS_THROUGH
        self.arms = shrunk(grown(pieces.mask(is_limb) & covered)) | found
        self.unfound = self.arms & ~grown(found, TILE)
        self.near_arms = grown(self.arms, 4)
        news = things & ~self.near_arms & ~stage.rim & stage.in_view
        self.appeared[news & ~self.news] = time
        self.news = news
        self.touched = self.touched | self.arms | self.news

    def _uncover(self, covered: Array) -> Array:
        """Learn the table where a hand that was taken for a part of it has been lifted."""
        places, colors = np.flatnonzero(covered), self.difference.colors
        bare = np.zeros_like(covered)
        bare.ravel()[places[self.backdrop.is_uncovered(places, colors)]] = True
        self._uncovered = bare
        return bare

    def stirred_at(self, point: Array) -> float:
        return latest(around(self.stirred, point, 2).ravel())

    def accept(self, where: Array) -> None:
        """What lies there is part of the table from now on."""
        if not where.any():
            return
        seen = self.difference
        colors = self.backdrop.unshaded(seen.colors, ~grown(seen.covered | where | self.arms))
        self.backdrop.learn(colors, grown(where, 2) & ~grown(self.arms))
        self.news = self.news & ~where

    def keep_up(self, stage: Stage, time: float) -> bool:
        """Follow changes of light. True when something taken for an arm was none."""
        if time - self._learnt < _LEARN_EVERY:
            return False
        self._learnt, seen = time, self.difference
        arms = Pieces.of(self._found)
        real = arms.mask(arms.count(self.stirred > time - _FURNITURE_AFTER) > 2)
        busy = grown((seen.faint & ~seen.shaded) | seen.covered | seen.specks, 2)
        false = grown(self.arms | (seen.covered & self._reaching), 3) & ~grown(real, 4)
        # Patches learnt in different lights would never fit together again.
        if (seen.faint & ~real).mean() > _RELIT:
            false = ~grown(real, 4) & ~grown(self.news, 2)
        elif real.any():
            # An arm's own shadow will leave with it. Other light has come to stay.
            shadows = grown(seen.faint & ~seen.lit, 2)
            busy |= shadows
            false &= ~shadows | ~grown(real, 6 * TILE)
        moving = neighbours((self.stirred > time - _FALSE_AFTER).view(np.uint8)) > 2
        false &= ~grown(moving, TILE // 2) & stage.in_view
        bare = grown(self._uncovered, 2) & ~grown(self.arms)
        shares = np.maximum(~busy * _LEARNT_SHARE, false | bare)
        self.backdrop.learn(seen.colors, shares * stage.in_view)
        return bool(false.any() or bare.any())
