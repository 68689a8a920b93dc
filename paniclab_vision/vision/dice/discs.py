"""Read the kit's discs: the players' tokens and the start marker."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections
from paniclab_vision.vision.dice.sites import VIEWS, Tabletop
from paniclab_vision.vision.imaging.arrays import Array, length, softmax
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import Piece

_LEAST_SCORE = {"box": 0.55, "shapes": 0}
"""Discs are rare beside the box, and its chips are not worth reading."""
_KINDS = ((0.43, labels.TOKENS), (0.63, (labels.MARKER,)))
"""Each with its width in tile sides, which is surer than the detector's guess."""
_SURE_CHANCE = 0.99
_WORTH_READING_AGAIN = 0.03
_SURE_SCORE = 0.7
_USUAL_SIZE_ERROR = 0.45
_SIZE_SIGMA = 0.12
_LIKELY_ODDS = 4


@dataclass(frozen=True)
class Discs:
    """Things that may be discs."""

    pieces: list[Piece]
    odds: Array
    """For each of them and each of `labels.PIECES`, the odds against its being nothing."""

    def tokens(self) -> dict[int, Piece]:
        """The tokens in sight, by their numbers."""
        found = enumerate(map(self._pieces_likely_to_be, labels.TOKENS if self.pieces else ()), 1)
        return {number: pieces[0] for number, pieces in found if pieces}

    def markers(self) -> list[Piece]:
        """The start markers in sight. One that was detected twice counts once."""
        found = self._pieces_likely_to_be(labels.MARKER)
        return [
            piece
            for index, piece in enumerate(found)
            if all(length(piece.center - other.center) > piece.size for other in found[:index])
        ]

    def _pieces_likely_to_be(self, name: str) -> list[Piece]:
        odds = self.odds[:, labels.PIECES.index(name)]
        is_likely = odds > _LIKELY_ODDS * (1 + self.odds.sum(axis=1) - odds)
        return [self.pieces[index] for index in np.argsort(-odds) if is_likely[index]]


async def read_discs(
    network: Network, table: Tabletop, found: Detections, deck: str, temperature: float
) -> Discs:
    """Read each detection as a token and as the marker, since their sizes differ."""
    found = found.where(found.scores > _LEAST_SCORE[deck])
    pieces, odds = [], [np.zeros((0, len(labels.PIECES)))]
    for width, names in _KINDS if len(found.scores) else ():
        if not len(sites := table.sites(found, width, is_die=False)):
            continue
        wanted = np.array([name in names for name in labels.PIECES])
        logits = (await table.read(network, sites, is_die=False))[0]
        chances = softmax(logits[:, : len(wanted)])
        again = chances @ wanted * sites.scores > _WORTH_READING_AGAIN
        if (again := again & (chances.max(axis=1) < _SURE_CHANCE)).any():
            logits[again] = (await table.read(network, sites.where(again), VIEWS, is_die=False))[0]
        chances = softmax(logits[:, : len(wanted)] / temperature) * wanted
        misfits = np.maximum(np.abs(sites.size_errors) - _USUAL_SIZE_ERROR, 0) / _SIZE_SIGMA
        priors = np.minimum(sites.scores / _SURE_SCORE, 1) * np.exp(-(misfits**2) / 2)
        odds.append(chances * (priors / (1.002 - chances.sum(axis=1)))[:, None])
        pieces += table.pieces(sites)
    return Discs(pieces, np.concatenate(odds))
