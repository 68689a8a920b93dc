"""Sort what differs from the bare table into arms, shadows, and things that were put down."""

import numpy as np

from paniclab_vision.tracking.background.backdrop import Backdrop, Difference
from paniclab_vision.tracking.background.light import gains
from paniclab_vision.tracking.masks import Components, dilate, neighbours
from paniclab_vision.tracking.stabilise.stage import TILE, Stage
from paniclab_vision.vision.imaging.arrays import Array

_LEAST_SLEEVE = 0.6 * TILE**2
_LEARN_EVERY, _LEARNT_SHARE = 0.3, 0.4
_FALSE_AFTER, _FURNITURE_AFTER = 0.6, 4.0
"""Seconds without a move, after which what is not like an arm, or even what is, is the table."""
_RELIT = 0.35
"""When this share of the stage differs, the light has changed."""
_STIR, _TREMBLE, _SWAYING_TREMBLE = 0.085, 0.2, 0.6
"""The least change of relief that is a move; and what an edge adds, as a share of its own."""
_MARGIN, _BY_ARM, _SHADOW_REACH = TILE // 6, TILE // 3, 6 * TILE
_FLICKERING = 2
"""So many pixels may change though nothing has moved."""


def latest(times: Array) -> float:
    """When a thing last moved, by its pixels."""
    return float(np.sort(times)[-1 - _FLICKERING :][0]) if len(times) else -np.inf


class Changes:
    def __init__(self, stage: Stage, time: float) -> None:
        self.backdrop = Backdrop(stage.colors)
        self.colors, self.relit_at = stage.colors, time
        """The latest frame in the backdrop's light, and its time."""
        nothing = np.zeros(stage.size[::-1], bool)
        self.arms = self.near_arms = self._reaching = self._found = nothing
        self.news = nothing
        """Things that have come or gone since the last look, clear of every arm."""
        self.touched = nothing
        """Where an arm or a thing has been since the last look."""
        self.stirred = np.full(nothing.shape, time, float)
        """When each pixel last changed."""
        self.appeared = self.stirred.copy()
        """When each pixel of the news became so."""
        self.difference: Difference = self.backdrop.compare(stage.colors, stage.in_view)
        self._rested, self._clear = self.difference.relief.copy(), stage.in_view
        self._learnt, self._uncovered = time, nothing

    def relight(self, stage: Stage, time: float) -> None:
        self.colors = stage.colors * gains(stage.colors, self.backdrop.colors, self._clear)
        self.relit_at = time

    def compare(self, stage: Stage) -> None:
        self.difference = seen = self.backdrop.compare(self.colors, self._clear)
        self._clear = stage.in_view & ~seen.faint
        # An edge that was there and still is may only have trembled with the camera. Sizes keep
        # their order as whole numbers, which a browser compares several times faster.
        now, rested = (np.abs(each).view(np.int32) for each in (seen.relief, self._rested))
        edges = dilate(np.minimum(now, dilate(rested))).view(np.float32)
        tremble = _SWAYING_TREMBLE if stage.sways else _TREMBLE
        stirs = np.abs(seen.relief - self._rested) > _STIR + tremble * edges
        self.stirred[stirs] = self.relit_at
        np.copyto(self._rested, seen.relief, where=dilate(stirs))

    def sort(self, stage: Stage, found: Array) -> None:
        """`found` is where the arm detector sees arms."""
        seen, self._found = self.difference, found
        covered = seen.covered & stage.in_view
        # The detector's outline is coarse, so an arm takes in what hangs together with it.
        parts = Components.of(dilate(covered, _MARGIN))
        self.arms = arms = found | (parts.mask(parts.count(found) > 0) & covered)
        self.near_arms = dilate(arms, _BY_ARM)
        # What hangs together with the picture's edge is a body or a shadow, and was not put down.
        shapes = Components.of(dilate(seen.faint & stage.in_view, _MARGIN))
        reaching = shapes.mask((shapes.count(stage.rim) > 0) & (shapes.areas > _LEAST_SLEEVE))
        self._reaching = reaching
        covered &= ~self._uncover(covered & reaching & (stage.beyond > TILE) & ~found)
        # In an arm's shadow a tile changes its colours a little, but only a thing is sharp.
        things = np.where(
            reaching, covered & dilate(seen.specks) & ~stage.on_ring, covered | seen.specks
        )
        news = things & ~self.near_arms & ~stage.rim & stage.in_view
        self.appeared[news & ~self.news] = self.relit_at
        self.news = news
        self.touched = self.touched | arms | news

    def _uncover(self, covered: Array) -> Array:
        """Learn the table where a hand that was taken for a part of it has been lifted."""
        places, colors = np.flatnonzero(covered), self.difference.colors
        bare = np.zeros_like(covered)
        bare.ravel()[places[self.backdrop.is_uncovered(places, colors)]] = True
        self._uncovered = bare
        return bare

    def accept(self, where: Array) -> None:
        """What lies there is part of the table from now on."""
        if not where.any():
            return
        seen = self.difference
        colors = self.backdrop.unshaded(seen.colors, ~dilate(seen.covered | where | self.arms))
        self.backdrop.learn(colors, dilate(where, _MARGIN) & ~dilate(self.arms))
        self.news = self.news & ~where

    def keep_up(self, stage: Stage, time: float, calm_wait: float) -> bool:
        """Follow changes of light. True when something taken for an arm was none."""
        if time - self._learnt < max(_LEARN_EVERY, 2 * calm_wait):
            return False
        self._learnt, seen = time, self.difference
        arms = Components.of(self._found)
        real = arms.mask(arms.count(self.stirred > time - _FURNITURE_AFTER) > _FLICKERING)
        busy = dilate((seen.faint & ~seen.shaded) | seen.covered | seen.specks, _MARGIN)
        false = dilate(self.arms | (seen.covered & self._reaching), _MARGIN + 1) & ~dilate(
            real, _BY_ARM
        )
        # Patches learnt in different lights would never fit together again.
        if (seen.faint & ~real).mean() > _RELIT:
            false = ~dilate(real, _BY_ARM) & ~dilate(self.news, _MARGIN)
        elif real.any():
            # An arm's own shadow will leave with it. Other light has come to stay.
            shadows = dilate(seen.faint & ~seen.lit, _MARGIN)
            busy |= shadows
            false &= ~shadows | ~dilate(real, _SHADOW_REACH)
        moving = neighbours((self.stirred > time - _FALSE_AFTER).view(np.uint8)) > _FLICKERING
        false &= ~dilate(moving, TILE // 2) & stage.in_view
        bare = dilate(self._uncovered, _MARGIN) & ~dilate(self.arms)
        shares = np.maximum(~busy * _LEARNT_SHARE, false | bare)
        self.backdrop.learn(seen.colors, shares * stage.in_view)
        return bool(false.any() or bare.any())
