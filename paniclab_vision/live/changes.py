"""Sort what differs from the bare table into arms, shadows, and things that were put down."""

import numpy as np

from paniclab_vision.live.backdrop import Backdrop, Difference
from paniclab_vision.live.masks import Pieces, around, grown, shrunk
from paniclab_vision.live.palette import Palette
from paniclab_vision.live.stage import TILE, Stage
from paniclab_vision.vision.arrays import Array

_LEAST_LIMB, _LEAST_HAND = 0.3 * TILE**2, 1.5 * TILE**2
_LEARN_EVERY, _LEARNT_SHARE = 0.4, 0.25
_GHOST_AFTER, _FURNITURE_AFTER = 0.4, 12.0
"""Seconds without a move, after which an arm may be a ghost, or is part of the table."""
_STIR = 0.11


def latest(times: Array) -> float:
    """When a thing last moved, by its pixels. One or two of them may only have flickered."""
    return float(np.sort(times)[-3:][0]) if len(times) else -np.inf


class Changes:
    def __init__(self, stage: Stage, time: float) -> None:
        self.backdrop = Backdrop(stage.colors)
        self._palette = Palette()
        nothing = np.zeros(stage.size[::-1], bool)
        self.arms = self.near_arms = nothing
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

    def see(self, stage: Stage, time: float) -> None:
        clear = stage.in_view & ~self.difference.faint
        self.difference = seen = self.backdrop.compare(stage.colors, clear)
        leeway = _STIR + (0.5 if stage.sways else 0.2) * grown(np.abs(seen.relief))
        stirs = np.abs(seen.relief - self._rested) > leeway
        self.stirred[stirs] = time
        np.copyto(self._rested, seen.relief, where=grown(stirs))

        covered = seen.covered & stage.in_view
        # A sleeve that passes for a shadow still ties its hand to the picture's edge.
        shapes = Pieces.of(grown(seen.faint & stage.in_view))
        reaching = shapes.mask((shapes.count(stage.rim) > 0) & (shapes.areas > _LEAST_LIMB))
        covered &= ~self._uncover(stage, covered & reaching)
        # In an arm's shadow a tile changes its colours a little, but only a thing is sharp.
        things = np.where(
            reaching, covered & grown(seen.specks) & ~stage.on_ring, covered | seen.specks
        )
        doubtful = seen.faint & reaching & ~self._uncovered & ~seen.shaded
        covered = self._palette.filled(covered, doubtful, seen.colors)
        pieces = Pieces.of(grown(covered, 2))
        areas = pieces.count(covered)
        is_tied = (pieces.count(reaching) > 0) & (areas > _LEAST_LIMB)
        is_followed = (areas > _LEAST_HAND) & self._is_near_arm(pieces, time)
        limbs = pieces.mask(is_tied | is_followed)
        # A fingertip on a tile may be all that shows of a finger.
        if (is_bit := ~is_tied & (areas > 3) & (pieces.count(reaching) > 0)).any():
            limbs |= pieces.mask(is_bit & (pieces.count(grown(limbs, 5)) > 0))
        self.arms = shrunk(grown(limbs & covered))
        self.near_arms = grown(self.arms, 4)
        news = things & ~self.near_arms & ~stage.rim & stage.in_view
        self.appeared[news & ~self.news] = time
        self.news = news
        self.touched = self.touched | self.arms | self.news

    def _uncover(self, stage: Stage, covered: Array) -> Array:
        """Learn the table where a hand that was taken for a part of it has been lifted."""
        places, colors = np.flatnonzero(covered & stage.outside), self.difference.colors
        bare = np.zeros_like(covered)
        bare.ravel()[places[self.backdrop.is_uncovered(places, colors)]] = True
        self._uncovered = bare
        return bare

    def _is_near_arm(self, pieces: Pieces, time: float) -> Array:
        """A hand whose sleeve cannot be seen at all, until it has lain too long to be one."""
        is_near = pieces.count(self.near_arms) > 0
        return np.asarray(is_near & (pieces.count(self.stirred > time - 1.5) > 0))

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
        """Follow slow changes of light. True when something taken for an arm was none."""
        if time - self._learnt < _LEARN_EVERY:
            return False
        self._learnt, seen = time, self.difference
        busy = grown(seen.faint | seen.specks, 2)
        # A shadow with no arm in view is a change of light that has come to stay.
        free = ~(busy if self.arms.any() else grown(seen.covered | seen.specks, 2))
        false = grown(self._false_arms(stage, time), 3)
        bare = grown(self._uncovered, 2) & ~grown(self.arms)
        shares = np.maximum(free * _LEARNT_SHARE, false | bare)
        self.backdrop.learn(seen.colors, shares * stage.in_view)
        return bool(false.any())

    def _false_arms(self, stage: Stage, time: float) -> Array:
        """The ghost of an arm that the backdrop was learnt with, or a thing at the table's edge."""
        pieces = Pieces.of(self.arms)
        outline = grown(self.arms) & ~shrunk(self.arms)
        now, before = np.abs(self.difference.relief), np.abs(self.backdrop.relief)
        is_ghost = pieces.count(outline & (before > now + 0.03)) > 2 * pieces.count(
            outline & (now > before + 0.03)
        )
        is_ghost &= pieces.count(self.stirred > time - _GHOST_AFTER) < 0.02 * pieces.areas
        # A patch of shadow beside an arm has no outline of its own either.
        is_ghost &= (pieces.count(stage.rim) > 0) | (pieces.areas.max(initial=0) == pieces.areas)
        return pieces.mask(is_ghost | (pieces.count(self.stirred > time - _FURNITURE_AFTER) == 0))
