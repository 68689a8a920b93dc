"""Sort what differs from the bare table into arms, shadows, and things that were put down."""

import numpy as np

from paniclab_vision.live.arm import Arm
from paniclab_vision.live.backdrop import Backdrop, Difference
from paniclab_vision.live.masks import Pieces, around, grown, neighbours, points_of, shrunk
from paniclab_vision.live.palette import Palette
from paniclab_vision.live.pose import HAND
from paniclab_vision.live.stage import TILE, Stage
from paniclab_vision.vision.arrays import Array, length

_LEAST_LIMB, _LEAST_HAND = 0.2 * TILE**2, 1.5 * TILE**2
_LEARN_EVERY, _LEARNT_SHARE = 0.3, 0.4
_FALSE_AFTER, _FURNITURE_AFTER = 0.6, 4.0
"""Seconds without a move, after which what is not like an arm, or even what is, is the table."""
_WIDEST_ARM, _LEAST_TRAVEL, _SHOWS_THROUGH = 3 * TILE, 1.5 * TILE, 0.55
_SOLID, _FAINTLY, _FAR = 1.35, 1.15, 4 * TILE
_DOUBTED, _UNLIKELY = 0.6, 0.3
_RELIT = 0.35
"""When this share of the stage differs, the light has changed."""
_STIR = 0.085


def latest(times: Array) -> float:
    """When a thing last moved, by its pixels. One or two of them may only have flickered."""
    return float(np.sort(times)[-3:][0]) if len(times) else -np.inf


class Changes:
    def __init__(self, stage: Stage, time: float) -> None:
        self.backdrop = Backdrop(stage.colors)
        self._is_relit = False
        self._palette = Palette()
        nothing = np.zeros(stage.size[::-1], bool)
        self.arms = self.near_arms = self._reaching = nothing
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
        # An edge that was there and still is may only have trembled with the camera.
        edges = grown(np.minimum(np.abs(seen.relief), grown(np.abs(self._rested))))
        stirs = np.abs(seen.relief - self._rested) > _STIR + (0.6 if stage.sways else 0.2) * edges
        self.stirred[stirs] = time
        np.copyto(self._rested, seen.relief, where=grown(stirs))

        covered = seen.covered & stage.in_view
        # A sleeve that passes for a shadow still ties its hand to the picture's edge.
        shapes = Pieces.of(grown(seen.faint & stage.in_view, 2))
        reaching = shapes.mask((shapes.count(stage.rim) > 0) & (shapes.areas > 3 * _LEAST_LIMB))
        self._reaching = reaching
        covered &= ~self._uncover(covered & reaching & stage.outside)
        # In an arm's shadow a tile changes its colours a little, but only a thing is sharp.
        things = np.where(
            reaching, covered & grown(seen.specks) & ~stage.on_ring, covered | seen.specks
        )
        doubtful = seen.faint & reaching & ~self._uncovered & ~seen.shaded
        covered = self._palette.filled(covered, doubtful, seen.lit, seen.colors)
        pieces = Pieces.of(grown(covered, 2))
        areas = pieces.count(covered)
        is_tied = (pieces.count(reaching) > 0) & (areas > _LEAST_LIMB)
        is_followed = (areas > _LEAST_HAND) & self._is_near_arm(pieces, time)
        is_limb = is_tied | is_followed
        for number in np.flatnonzero(is_limb):
            places = pieces.places[pieces.numbers == number]
            likeness = self.backdrop.likeness(seen.relief, places[covered.take(places)])
            is_limb[number] = likeness < _SHOWS_THROUGH + 0.1
        limbs = pieces.mask(is_limb)
        # A fingertip on a tile may be all that shows of a finger.
        if (is_bit := ~is_tied & (areas > 3) & (pieces.count(reaching) > 0)).any():
            is_bit &= pieces.count(stage.on_ring & covered) > areas / 2
            limbs |= pieces.mask(is_bit & (pieces.count(grown(limbs, 7)) > 0))
        self.arms = shrunk(grown(limbs & covered))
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

    def _solidity(self, arm: Arm, stage: Stage) -> float:
        """Above 1 for an arm. Light and shadow stay near it, and an arm's ghost is below."""
        seen, body = self.difference, np.zeros_like(self.arms)
        body.ravel()[arm.body] = True
        hand = arm.body[length(points_of(arm.body, body.shape[1]) - arm.pose.tip) < HAND]
        is_slim = len(arm.body) < _WIDEST_ARM * max(arm.pose.reach, HAND)
        shows = (self.backdrop.likeness(seen.relief, each) for each in (hand, arm.body))
        if not is_slim or min(shows) > _SHOWS_THROUGH:
            return 0
        outline = np.flatnonzero(body & ~shrunk(self.arms) & ~stage.on_ring & ~stage.rim)
        if len(outline) < TILE:
            return _SOLID
        # On a busy cloth an arm's edge is no steeper than the cloth, but its middle is smoother.
        inside = self.backdrop.steepening(seen.colors, np.flatnonzero(shrunk(body, 3)))
        return self.backdrop.steepening(seen.colors, outline) / min(inside, 1)

    def belief(self, arm: Arm, since: float, stage: Stage) -> float:
        """The chance that it is a hand, which came no earlier than `since`."""
        stirred = around(self.stirred, arm.pose.tip - TILE * arm.pose.way, TILE).ravel()
        solidity, has_come = self._solidity(arm, stage), arm.travel > _LEAST_TRAVEL
        is_new, is_driven = latest(stirred) >= since, arm.travel > _FAR and solidity > _FAINTLY
        if is_new and (solidity >= _SOLID or is_driven):
            return _DOUBTED if self._is_relit else 1
        # An arm of the table's own colour has no outline, and is first seen where it lands.
        is_disguised = is_new and solidity > 0
        if (has_come and solidity > 1) or (is_disguised and not arm.was_rooted):
            return _DOUBTED
        return _UNLIKELY * (is_disguised and not arm.is_scrap)

    def keep_up(self, stage: Stage, time: float, arms: list[Arm]) -> bool:
        """Follow changes of light. True when something taken for an arm was none."""
        if time - self._learnt < _LEARN_EVERY:
            return False
        self._learnt, seen = time, self.difference
        real = np.zeros_like(self.arms)
        for arm in arms:
            if latest(self.stirred.take(arm.body)) > time - _FURNITURE_AFTER:
                real.ravel()[arm.body] |= self._solidity(arm, stage) >= _SOLID
        busy = grown((seen.faint & ~seen.shaded) | seen.covered | seen.specks, 2)
        false = grown(self.arms | (seen.covered & self._reaching), 3) & ~grown(real, 4)
        # Patches learnt in different lights would never fit together again.
        self._is_relit = (seen.faint & ~real).mean() > _RELIT
        if self._is_relit:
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
