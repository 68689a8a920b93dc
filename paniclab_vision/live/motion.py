"""Whether anything has moved: cheap enough to ask of every frame."""

import cv2
import numpy as np

from paniclab_vision.referee.verdict import Spot
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.picture import Picture

_MOST_WIDTH = 500
_LEAST_STEP = 0.16
"""A change in a pixel, as a share of the picture's brightness."""
_FEWEST_PIXELS = 4


class Glance:
    """A small grey copy of a frame."""

    def __init__(self, picture: Picture) -> None:
        self.level = max(int(np.ceil(np.log2(max(picture.size) / _MOST_WIDTH))), 0)
        self.grey = cv2.cvtColor(picture.pyramid.level(self.level), cv2.COLOR_BGR2GRAY)
        self.brightness = cv2.mean(self.grey)[0] + 1

    def _changes(self, earlier: "Glance") -> Array:
        if earlier.grey.shape != self.grey.shape:
            return np.ones_like(self.grey)
        # A webcam's exposure breathes; only a real change of light should count.
        gain = min(max(self.brightness / earlier.brightness, 0.85), 1.15)
        step = cv2.absdiff(self.grey, cv2.convertScaleAbs(earlier.grey, alpha=gain))
        return cv2.threshold(
            step, min(max(_LEAST_STEP * self.brightness, 9), 20), 1, cv2.THRESH_BINARY
        )[1]

    def differs(self, earlier: "Glance") -> bool:
        return cv2.countNonZero(self._changes(earlier)) >= _FEWEST_PIXELS

    def differs_at(self, earlier: "Glance", spots: list[Spot]) -> bool:
        changes = self._changes(earlier)
        for spot in spots:
            corners = (
                np.array(spot.center) + np.array([[-0.6], [0.6]]) * spot.size
            ) / 2**self.level
            (left, top), (right, bottom) = np.maximum(corners, 0).astype(int)
            patch = changes[top : bottom + 1, left : right + 1]
            if patch.sum() > 0.08 * patch.size:
                return True
        return False
