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
_PLAIN_ODDS = 1000
"""When each die is seen with such odds, fainter detections are not read."""
_SURE_CHANCE = 0.998
_RIVAL_SHARE = 0.003
"""Of the least sure die's odds. A site with less is not worth more views."""
_DETECTED_SIZE_SHARE = 0.4
"""How far the detector's guess at a die's size is believed."""
_CENTERED_WIDTHS = 0.25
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
        found = self.table.sites(detected.dice, labels.DIE_WIDTHS[self._deck], is_die=True)
        found = found.where(np.arange(len(found))[:_MOST_SITES])
        is_clear = found.scores > _CLEAR_SCORE
        is_clear[: len(labels.DECK_DICE[self._deck])] = True
        sites, logits = _distinct(*await self._centered(found.where(is_clear)))
        odds, leaning = self._odds(sites, logits)
        if not is_clear.all() and _odds_of_least_sure_die(odds, self._deck) < _PLAIN_ODDS:
            faint, more = await self._centered(found.where(~is_clear))
            sites, logits = _distinct(sites.plus(faint), np.vstack([logits, more]))
            odds, leaning = self._odds(sites, logits)
        if (is_doubtful := _is_worth_more_views(odds, self._deck)).any():
            logits[is_doubtful] = (await self._read(sites.where(is_doubtful), VIEWS))[0]
            odds, leaning = self._odds(sites, logits)
        return self._candidates(sites, odds, leaning, detected.covered(sites.centers, sites.axes))

    @property
    def _deck(self) -> str:
        return self.ring.deck or "box"

    def _odds(self, sites: Sites, logits: Array) -> tuple[Array, Array]:
        """Weigh what is known of each site: see `DieCalibration.odds`."""
        evidence = DieEvidence(
            centers=self.table.picture.in_photo(sites.centers),
            widths=stretch(sites.axes),
            logits=logits,
            scores=sites.scores,
            outside=self.table.loop.distance_outside(self.table.plane.on_table(sites.centers)),
            deck=self._deck,
            blur=self.ring.blur,
        )
        return self.calibration.odds(evidence)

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
            return sites, np.zeros((0, labels.TO_THE_TOP.start))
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
        return sites, logits

    def _candidates(
        self, sites: Sites, odds: Array, leaning: Array, covered: Array
    ) -> list[DieCandidate]:
        """Make a candidate of each site that may be a die, with its thumbnail, glare and lean."""
        if not len(sites):
            return []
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


def _distinct(sites: Sites, logits: Array) -> tuple[Sites, Array]:
    """Each die once. The detector may fire on its side as well, and both sites lead to its top."""
    offsets = sites.tops[None] - sites.tops[:, None]
    widths_apart = length(offsets @ np.linalg.inv(sites.axes).transpose(0, 2, 1))
    is_first = np.triu(widths_apart < _SAME_DIE_WIDTHS, 1).sum(axis=0) == 0
    return sites.where(is_first), logits[is_first]


def _is_worth_more_views(odds: Array, deck: str) -> Array:
    """Which sites are in doubt, and likely enough to be one of the dice."""
    totals, least = odds.sum(axis=1), min(_odds_of_least_sure_die(odds, deck), _PLAIN_ODDS)
    is_sure = odds.max(axis=1) > _SURE_CHANCE * (1 + totals)
    return np.asarray(~is_sure & (totals > _RIVAL_SHARE * least))


def _odds_of_least_sure_die(odds: Array, deck: str) -> float:
    """Of the deck's dice, the one whose best site is the worst. Two alike need a site each."""
    copies = labels.DIE_COPIES[deck]
    by_die = np.pad(labels.DIE_KINDS[deck] @ odds.T, ((0, 0), (copies.max(), 0)))
    return float(np.sort(by_die)[np.arange(len(copies)), -copies].min())
