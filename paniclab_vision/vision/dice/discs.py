"""Read the tokens and the start marker."""

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Spots
from paniclab_vision.vision.dice.candidates import DiscCandidates
from paniclab_vision.vision.dice.pieces import VIEWS, Tabletop
from paniclab_vision.vision.imaging.arrays import softmax
from paniclab_vision.vision.networks import Network

_LEAST_HEAT = {"box": 0.55, "shapes": 0}
"""Discs are rare beside the box, and its chips are not worth reading."""
_KINDS = ((0.43, labels.TOKENS), (0.63, (labels.MARKER,)))
"""Each with its width in tile sides, which is surer than the detector's guess."""
_SURE, _SURE_HEAT = 0.99, 0.7


async def read_discs(
    network: Network, table: Tabletop, spots: Spots, deck: str, temperature: float
) -> DiscCandidates:
    spots = spots.where(spots.heat > _LEAST_HEAT[deck])
    pieces, odds = [], [np.zeros((0, len(labels.PIECES)))]
    for width, names in _KINDS if len(spots.heat) else ():
        places = table.places(spots, width, is_die=False)
        if not len(places.heat):
            continue
        wanted = np.array([name in names for name in labels.PIECES])
        logits = await table.read(network, places, is_die=False)
        chances = softmax(logits)
        if (again := (chances @ wanted * places.heat > 0.03) & (chances.max(1) < _SURE)).any():
            logits[again] = await table.read(network, places.where(again), VIEWS, is_die=False)
        chances = softmax(logits / temperature) * wanted
        priors = np.minimum(places.heat / _SURE_HEAT, 1)
        priors *= np.exp(-((np.maximum(np.abs(places.misfit) - 0.45, 0) / 0.12) ** 2) / 2)
        odds.append(chances * (priors / (1.002 - chances.sum(axis=1)))[:, None])
        pieces += table.pieces(places)
    return DiscCandidates(pieces, np.concatenate(odds))
