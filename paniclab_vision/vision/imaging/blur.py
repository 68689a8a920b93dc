"""Blur small crops, and measure how blurred a picture is by the edges that every card has."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, median
from paniclab_vision.vision.imaging.crops import TILE_CROP, TILE_MARGIN

_SAMPLES = 9
_SIGMAS_PIXELS = (1.0, 2.5)
"""In a crop. The finer one is coarser than a sensor's noise."""
_LEAST_WEIGHT = 1e-6
"""Smaller ones would be denormal, which is slow."""


@cache
def smoothing(side: int, sigma: float) -> Array:
    """The matrix that blurs a square image's columns, or transposed, its rows."""
    steps = np.arange(side)
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / sigma) ** 2)
    weights[weights < _LEAST_WEIGHT] = 0
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


_ACROSS = smoothing(TILE_CROP, 1.0)[4:-4:2]
_SLOPES = np.vstack(
    [np.diff(smoothing(TILE_CROP, sigma), axis=0)[4:-4] for sigma in _SIGMAS_PIXELS]
)


def blur_of(crops: Sequence[Array]) -> float:
    """The sigma of a Gaussian, in tile sides, along the way in which it is worst.

    Blurring an edge again flattens it the less, the more blurred it already is.
    """
    if not crops:
        return 0
    grey = np.array([crop[..., 1] for crop in crops[:: max(len(crops) // _SAMPLES, 1)]], "f")
    slopes = np.abs(_SLOPES @ (np.stack([grey, grey.transpose(0, 2, 1)]) @ _ACROSS.T))
    steepest = slopes.reshape(2, len(grey), 2, -1, len(_ACROSS)).max(axis=3) ** 2
    fine, coarse = steepest.sum(axis=3).transpose(2, 0, 1) + 1e-3
    ratio = median((fine / coarse).min(axis=0))
    variance = (_SIGMAS_PIXELS[1] ** 2 - ratio * _SIGMAS_PIXELS[0] ** 2) / max(ratio - 1, 0.05)
    return float(max(variance, 0) ** 0.5 * TILE_MARGIN / TILE_CROP)
