"""Hands from the arm detector's maps. Each cell on a hand votes, and like votes are one hand."""

import numpy as np

from paniclab_vision.tracking.hands import outputs
from paniclab_vision.tracking.hands.pose import HandDetection
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid

_UNITS = np.array([outputs.UNIT_PIXELS, outputs.UNIT_PIXELS, 1])  # Of the palm, forearm and way.
_SETTINGS = SETTINGS.hands


def sigmas_of(logarithms: Array) -> Array:
    """Return a network's likely errors, within the range that it was trained on."""
    return np.asarray(np.exp(np.clip(logarithms, -4.5, 2)))


def detect_hands(maps: Array) -> list[HandDetection]:
    """Cluster the cells' votes into hands, so that hands which touch or cross stay apart."""
    rows, columns = np.nonzero(maps[outputs.HAND] > _SETTINGS.vote_log_odds)
    cells = maps[:, rows, columns].T.astype(float)
    chances = sigmoid(cells[:, outputs.HAND])
    votes = cells[:, outputs.ARM_VECTORS].reshape(-1, 3, 2) * _UNITS[:, None]
    votes[:, :2] += (np.stack([columns, rows], 1)[:, None] + 0.5) * outputs.CELL_PIXELS - 0.5
    sigmas = sigmas_of(cells[:, outputs.ARM_SIGMAS]) * _UNITS
    weights, alike = chances[:, None] / sigmas**2, _SETTINGS.alike_sigmas

    def mean(values: Array, chosen: Array) -> Array:
        """Average the chosen cells' values, each weighted by how sure it is."""
        shares = weights[chosen] / weights[chosen].sum(axis=0)
        return np.asarray(np.einsum("nk,nk...->k...", shares, values[chosen]))

    def misfits(chosen: Array) -> Array:
        """Return how far each cell's vote is from the chosen cells' mean, in likely errors."""
        slack = sigmas + mean(sigmas, chosen) + _SETTINGS.vote_slack_pixels
        apart = length(votes - mean(votes, chosen)) / slack
        return np.asarray(apart[:, 0] + apart[:, 1])

    merits, clusters = weights[:, 0] * weights[:, 1], list[Array]()
    while merits.any() and len(clusters) < _SETTINGS.most_hands:
        best = np.array([merits.argmax()])
        clusters.append(misfits((misfits(best) < alike / 2) & (merits > 0)))
        merits[clusters[-1] < alike] = merits[best] = 0
    found = []
    for cluster in clusters:
        own = (cluster < alike) & (cluster == np.min(clusters, axis=0))
        if (count := float(chances[own].sum())) > _SETTINGS.least_cells:
            palm, forearm, way = mean(votes, own)
            way_sigma = float(mean(sigmas, own)[2])
            found.append(HandDetection(palm, forearm, way / (length(way) + 1e-9), way_sigma, count))
    return found
