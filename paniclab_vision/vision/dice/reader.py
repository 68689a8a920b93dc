"""Read the dice: find the top of each detected one, and tell its face."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import DetectorOutput
from paniclab_vision.vision.dice.odds import DieCalibration, DieEvidence
from paniclab_vision.vision.dice.sites import VIEWS, Sites, Tabletop, View
from paniclab_vision.vision.imaging.arrays import Array, length, softmax, stretch
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import DieCandidate, Reading

_MOST_SITES = 64
_NOTHING = labels.PIECES.index("nothing")
_NO_DIE_CHANCE = 0.99
_CLEAR_SCORE = 0.45
"""Such a detection is kept whatever is read, since the family may know it for a die."""
_SURE_CHANCE = 0.998
_DETECTED_SIZE_SHARE = 0.4
"""How far the detector's guess at a die's size is believed."""
_CENTERED_WIDTHS = 0.15
_SAME_DIE_WIDTHS = 0.7
_LEANING_CHANCE = 0.1
_MOST_MOVES = 2
_LEAST_ODDS = 1e-3
_GLARE_ODDS = 0.3
_GLARE_LEVEL = 215
"""A top that is whiter than this, print and all, has glare on it."""
_UNREAD_SHARE = 0.01
_THUMBNAIL = slice(2, -2)
_PRINT = slice(8, -8)
# A thumbnail is worth learning from only with less blur, more contrast, less cover and no lean:
_MOST_BLUR_TILES = 0.026
_LEAST_CONTRAST = 0.25
_MOST_COVERED = 0.3
_MOST_LEANING = 0.9


@dataclass(frozen=True)
class DiceReader:
    """Reads the dice that lie with one ring."""

    network: Network
    calibration: DieCalibration
    table: Tabletop
    ring: Reading
    is_mirrored: bool

    async def read(self, detected: DetectorOutput) -> list[DieCandidate]:
        """Whatever may be a die, the likeliest first."""
        deck = self.ring.deck or "box"
        sites = self.table.sites(detected.dice, labels.DIE_WIDTHS[deck], is_die=True)
        sites, logits = await self._centered(sites.where(np.arange(len(sites))[:_MOST_SITES]))
        if not len(sites):
            return []
        if (is_doubtful := softmax(logits).max(axis=1) < _SURE_CHANCE).any():
            logits[is_doubtful] = (await self._read(sites.where(is_doubtful), VIEWS))[0]
        outside = self.table.loop.distance_outside(self.table.plane.on_table(sites.centers))
        centers = self.table.picture.in_photo(sites.centers)
        evidence = DieEvidence(
            centers, stretch(sites.axes), logits, sites.scores, outside, deck, self.ring.blur
        )
        covered = detected.covered(sites.centers, sites.axes)
        return self._candidates(sites, *self.calibration.odds(evidence), covered)

    async def _read(self, sites: Sites, views: tuple[View, ...] = VIEWS[:1]) -> tuple[Array, Array]:
        """Run the piece reader on the sites: its logits, and the offset to each die's top."""
        zooms = np.exp(_DETECTED_SIZE_SHARE * sites.size_errors)
        logits, offsets = await self.table.read(
            self.network, sites.zoomed(zooms), views, is_die=True
        )
        return logits, np.clip(offsets * zooms[:, None], -1, 1)

    async def _centered(self, sites: Sites) -> tuple[Sites, Array]:
        """The sites that may hold a die, each moved onto its top, with the logits there."""
        if not len(sites):
            return sites, np.zeros(0)
        logits, offsets = await self._read(sites)
        may_be = (softmax(logits)[:, _NOTHING] < _NO_DIE_CHANCE) | (sites.scores > _CLEAR_SCORE)
        sites, logits, offsets = sites.where(may_be), logits[may_be], offsets[may_be]
        sites = sites.moved(offsets)
        for _ in range(_MOST_MOVES):
            if not (is_far := length(offsets) > _CENTERED_WIDTHS).any():
                break
            offsets[:] = 0
            logits[is_far], offsets[is_far] = await self._read(sites.where(is_far))
            sites = sites.moved(offsets)
        # The detector may fire on a die's side as well, and both sites lead to its top.
        is_first = np.triu(_distances(sites) < _SAME_DIE_WIDTHS, 1).sum(axis=0) == 0
        return sites.where(is_first), logits[is_first]

    def _candidates(
        self, sites: Sites, odds: Array, leaning: Array, covered: Array
    ) -> list[DieCandidate]:
        """Make a candidate of each site that may be a die, with its thumbnail, glare and lean."""
        # At the usual width, so that one box's dice are always of one size.
        crops = self.table.picture.pyramid.pieces(sites.tops, sites.axes, is_die=True)
        thumbnails, totals = crops[:, _THUMBNAIL, _THUMBNAIL], odds.sum(axis=1)
        prints = thumbnails[:, _PRINT, _PRINT].min(axis=3)
        is_unread = odds[:, : labels.UNREAD].max(axis=1) < (1 - _UNREAD_SHARE) * totals
        is_white = prints[:, 2:-2, 2:-2].mean(axis=(1, 2)) > _GLARE_LEVEL
        is_burnt = (totals > _GLARE_ODDS) & is_unread & is_white
        is_leaning = (leaning > _LEANING_CHANCE) & (sites.scores > _CLEAR_SCORE)
        is_plain = np.ptp(prints, axis=(1, 2)) > _LEAST_CONTRAST * prints.max(axis=(1, 2))
        is_plain &= (covered < _MOST_COVERED) & (leaning < _MOST_LEANING)
        is_plain &= self.ring.blur < _MOST_BLUR_TILES
        thumbnails = thumbnails[:, ::-1] if self.is_mirrored else thumbnails
        pieces = self.table.pieces(sites)
        return [
            DieCandidate(
                pieces[index],
                odds[index],
                bool(is_burnt[index]),
                thumbnail=thumbnails[index] if is_plain[index] else None,
                is_leaning=bool(is_leaning[index]),
            )
            for index in np.argsort(-totals, kind="stable")
            if totals[index] > _LEAST_ODDS
        ]


def _distances(sites: Sites) -> Array:
    """From each site's top (a row) to each other's, in the first one's widths."""
    offsets = sites.tops[None] - sites.tops[:, None]
    return length(offsets @ np.linalg.inv(sites.axes).transpose(0, 2, 1))
