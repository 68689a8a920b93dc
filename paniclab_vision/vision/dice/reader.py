"""Read the dice: at a glance if all four are plain, and else with the stronger die reader."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections
from paniclab_vision.vision.dice.die_score import DieScore, Suspects
from paniclab_vision.vision.dice.pieces import VIEWS, Places, Tabletop
from paniclab_vision.vision.imaging.arrays import Array, length, softmax, stretch
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.reading import Find

_AS_DICE = [labels.PIECES.index(name) for name in labels.DICE]
_PLAIN_HEAT, _PLAIN_FACE, _PLAIN_ODDS = 0.55, 0.99, 10_000
_CLEAR_HEAT = 0.45
"""Such a find is kept whatever is read, since the family may know it for a die."""
_OWN_SIZE = 0.4
"""How far the detector's guess at a die's size is believed."""
_NO_DIE, _SAME_DIE, _CENTERED = 0.97, 0.7, 0.25
"""The chance past which a find is not read again; and in widths, how near two are that are one,
and how near its top a find was read."""
_MOST_READ, _SLANTING, _BEHIND = 32, 0.28, np.array([0, -0.8])
_WORTH_KEEPING, _LIKELY = 1e-3, 0.3
_BRIGHT = 215
"""A top that is whiter than this, print and all, has glare on it."""
_LOOK, _TOP = slice(2, -2), slice(8, -8)
_MOST_BLUR = 0.026
"""In tile sides. Past it any two faces of a die look alike."""
_LEAST_PRINT, _COVERED = 0.25, 0.3
"""Of a look that is worth keeping: its contrast, as a share of its white; what a hand may hide."""


@dataclass(frozen=True)
class DiceReader:
    networks: Networks
    score: DieScore
    detections: Detections
    table: Tabletop
    deck: str
    is_mirrored: bool
    blur: float

    async def read(self, *, closely: bool) -> list[Find]:
        """What may be dice, the likeliest first."""
        places = self.table.places(self.detections.dice, labels.DIE_WIDTHS[self.deck], is_die=True)
        if (is_faint := places.heat < _CLEAR_HEAT).any():
            # The networks stretch contrast, and then see dice in the grain of a bare cloth.
            crops = self.table.picture.pyramid.pieces(places.tops, places.axes, is_die=True)
            places = places.where(~is_faint | _has_print(crops.min(axis=3)))
        if not len(places.heat):
            return []
        return (not closely and await self._at_a_glance(places)) or await self._closely(places)

    async def _at_a_glance(self, places: Places) -> list[Find]:
        """Nothing, unless there is one die of each kind and no doubt about any."""
        kinds = labels.DIE_KINDS[self.deck]
        if len(places.heat) != len(kinds) or places.heat.min() < _PLAIN_HEAT:
            return []
        logits = await self._glance(places)
        faces = (softmax(logits) > _PLAIN_FACE).sum(axis=0)
        if (kinds @ faces != labels.DIE_COPIES[self.deck]).any():
            return []
        chances = self.score.faces(logits, logits, self.deck, self.blur, stretch(places.axes))
        return self._finds(places, _PLAIN_ODDS * chances)

    async def _closely(self, places: Places) -> list[Find]:
        pyramid, places = self.table.picture.pyramid, await self._likeliest(places)
        # In a slanting view, dice that stand one behind the other may be found as one.
        is_tall = length(places.tops - places.centers) > _SLANTING * stretch(places.axes)
        pairs = places.where(is_tall & (places.heat > _PLAIN_HEAT))
        is_clear = np.pad(places.heat > _CLEAR_HEAT, (0, 2 * len(pairs.heat)))
        places = places.plus(pairs.moved(_BEHIND)).plus(pairs.moved(-_BEHIND))
        first = await self.networks.dice(pyramid.dice(places.tops, places.axes))
        may_be = (softmax(first[:, : len(labels.DICE)])[:, -1] < _NO_DIE) | is_clear
        if not may_be.any():
            return []
        ways = first[may_be, labels.TO_THE_TOP]
        places = places.where(may_be).moved(np.clip(ways, -1, 1))
        places = places.where(_distinct(places, np.zeros(len(ways), bool)))
        crops = pyramid.dice(places.tops, places.axes)
        close, mirrored = np.split(
            await self.networks.dice(np.vstack([crops, crops[:, :, ::-1]])), 2
        )
        ways = (close[:, labels.TO_THE_TOP] + mirrored[:, labels.TO_THE_TOP] * (-1, 1)) / 2
        places = places.moved(np.clip(ways, -1, 1))
        kept = _distinct(places, length(ways) > _CENTERED)
        places, close = places.where(kept), (close + mirrored)[kept, : len(labels.DICE)] / 2
        suspects = Suspects(
            self.table.picture.in_photo(places.centers),
            stretch(places.axes),
            close,
            await self._glance(places, VIEWS),
            places.heat,
            self.table.plane.on_table(places.centers),
            self.table.ring,
            self.deck,
            self.blur,
        )
        return self._finds(places, self.score.odds(suspects))

    async def _likeliest(self, places: Places) -> Places:
        """A busy cloth gives more finds than the die reader has time for."""
        if len(places.heat) <= _MOST_READ:
            return places
        nothing = softmax(await self._glance(places))[:, -1]
        return places.where(np.sort(np.argsort(places.heat * (nothing - 1))[:_MOST_READ]))

    async def _glance(
        self, places: Places, views: Sequence[tuple[float, ...]] = VIEWS[:1]
    ) -> Array:
        places = places.zoomed(np.exp(_OWN_SIZE * places.misfit))
        return (await self.table.read(self.networks.pieces, places, views, is_die=True))[
            :, _AS_DICE
        ]

    def _finds(self, places: Places, odds: Array) -> list[Find]:
        # At the usual width, so that one box's dice are always of one size.
        crops = self.table.picture.pyramid.pieces(places.tops, places.axes, is_die=True)
        looks, totals = crops[:, _LOOK, _LOOK], odds.sum(axis=1)
        tops = looks[:, _TOP, _TOP].min(axis=3)
        is_burnt = (totals > _LIKELY) & (odds[:, : labels.UNREAD].max(axis=1) < 0.99 * totals)
        is_burnt &= tops[:, 2:-2, 2:-2].mean(axis=(1, 2)) > _BRIGHT
        has_look = _has_print(tops)
        has_look &= self.blur < _MOST_BLUR
        has_look &= self.detections.covered(places.centers, places.axes) < _COVERED
        looks, pieces = looks[:, ::-1] if self.is_mirrored else looks, self.table.pieces(places)
        return [
            Find(pieces[at], odds[at], bool(is_burnt[at]), look=looks[at] if has_look[at] else None)
            for at in np.argsort(-totals, kind="stable")
            if totals[at] > _WORTH_KEEPING
        ]


def _has_print(crops: Array) -> Array:
    return np.asarray(np.ptp(crops, axis=(1, 2)) > _LEAST_PRINT * crops.max(axis=(1, 2)))


def _distinct(places: Places, is_astray: Array) -> Array:
    """The detector may fire on a die's side as well, and both finds lead to its top."""
    offsets = places.tops[None] - places.tops[:, None]
    apart = length(offsets @ np.linalg.inv(places.axes).transpose(0, 2, 1))
    ranks = np.arange(len(apart)) + len(apart) * is_astray
    return np.asarray(~((apart < _SAME_DIE) & (ranks[:, None] < ranks)).any(axis=0))
