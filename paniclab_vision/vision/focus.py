"""Whether a picture is sharp enough for the dice."""

import cv2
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
    shares = []
    for crop in card_crops(picture, corners[:: max(len(corners) // _SAMPLES, 1)]):
        grey = cv2.transform(crop.astype(np.float32), np.full((1, 3), 1 / 3))
        detail = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 1.4)
        shares.append(detail.std() / (grey.std() + 1))
    return median(np.array(shares)) >= _LEAST_DETAIL
