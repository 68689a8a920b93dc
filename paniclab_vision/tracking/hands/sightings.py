"""Hands from the arm detector's maps. Each cell on a hand votes, and like votes are one hand."""

import numpy as np

from paniclab_vision.tracking.hands.pose import Sighting
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length

_MOST_HANDS, _LEAST_LOGIT, _LEAST_SHOWN = 12, -0.8, 1.5
_ALIKE, _SLACK = 2.0, 1.0
"""How many likely errors two votes for one hand may lie apart, and what each is given in pixels."""
_UNITS = np.array([labels.HAND_UNIT, labels.HAND_UNIT, 1])


def sightings(maps: Array) -> list[Sighting]:
    rows, columns = np.nonzero(maps[labels.HAND] > _LEAST_LOGIT)
    cells = maps[:, rows, columns].T.astype(float)
    chances = 1 / (1 + np.exp(-cells[:, labels.HAND]))
    votes = cells[:, labels.ARM_VECTORS].reshape(-1, 3, 2) * _UNITS[:, None]
    votes[:, :2] += (np.stack([columns, rows], 1)[:, None] + 0.5) * labels.STRIDE - 0.5
    doubts = np.exp(np.clip(cells[:, labels.ARM_DOUBTS], -4.5, 2)) * _UNITS
    weights = chances[:, None] / doubts**2

    def mean(values: Array, chosen: Array) -> Array:
        shares = weights[chosen] / weights[chosen].sum(axis=0)
        return np.asarray(np.einsum("nk,nk...->k...", shares, values[chosen]))

    def misfits(chosen: Array) -> Array:
        apart = length(votes - mean(votes, chosen)) / (doubts + mean(doubts, chosen) + _SLACK)
        return np.asarray(apart[:, 0] + apart[:, 1])

    merits, fits, found = weights[:, 0] * weights[:, 1], list[Array](), []
    while merits.any() and len(fits) < _MOST_HANDS:
        best = np.array([merits.argmax()])
        fits.append(misfits((misfits(best) < _ALIKE / 2) & (merits > 0)))
        merits[fits[-1] < _ALIKE] = merits[best] = 0
    for fit in fits:
        own = (fit < _ALIKE) & (fit == np.min(fits, axis=0))
        if (shown := float(chances[own].sum())) > _LEAST_SHOWN:
            palm, forearm, way = mean(votes, own)
            doubt = float(mean(doubts, own)[2])
            found.append(Sighting(palm, forearm, way / (length(way) + 1e-9), doubt, shown))
    return found
