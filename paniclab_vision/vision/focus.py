"""Whether a picture is sharp enough for the dice."""

import numpy as np

from paniclab_vision.vision.arrays import Array, median
from paniclab_vision.vision.picture import Picture

_LEAST_DETAIL = 0.135
"""Just under the blurriest 1% of hard generated tables. Below it, a die's stripes pass for dots."""
_SAMPLES = 7


def card_crops(picture: Picture, corners: Array) -> Array:
    """The inside of each card. `corners` are in the full-size photo."""
    corners = corners / picture.reduction
    axes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 2)
    return picture.pyramid.tiles(corners.mean(axis=1), axes / 1.3)


def is_sharp(picture: Picture, corners: Array) -> bool:
    """By the cards' fine detail, as a share of all their contrast."""
    grey = card_crops(picture, corners[:: max(len(corners) // _SAMPLES, 1)]) @ np.full(3, 1 / 3)
    fine, coarse = (blur @ grey @ blur.T for blur in map(_blur, (0.7, 1.4)))
    shares = (fine - coarse).std(axis=(1, 2)) / (grey.std(axis=(1, 2)) + 1)
    return median(shares) >= _LEAST_DETAIL


def _blur(spread: float) -> Array:
    steps = np.arange(64)
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / spread) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
