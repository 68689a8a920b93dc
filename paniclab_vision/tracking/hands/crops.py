"""Cut a hand out for the hand reader and the touch reader, so that it points to the right."""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.pixels import Pixels

LONG, WIDE = 64, 48
PALM_AT = np.array([30, (WIDE - 1) / 2])

CLOSE_UP, CLOSE_UP_TILE = 64, 24
"""The side of the touch reader's crop, and of a tile in it."""
FINGERS_AT = np.array([38.0, 31.5])


def hand_axes(palm: Array, forearm: Array) -> Array:
    """The crop's right and down, as rows."""
    x, y = (palm - forearm) / (length(palm - forearm) + 1e-9)
    return np.array([(x, y), (-y, x)])


def hand_crops(frames: Sequence[Array], palms: Array, axes: Array, pixels: Pixels) -> Array:
    """Each hand from all the frames, channel upon channel."""
    steps = axes.transpose(0, 2, 1)
    warps = np.concatenate([steps, (palms - steps @ PALM_AT)[..., None]], axis=2)
    return np.concatenate([pixels.cut(each, warps, LONG)[:, :WIDE] for each in frames], axis=3)


def close_up_warp(fingers: Array, axes: Array, tile: float) -> Array:
    """From a close-up's pixels to those of a picture in which a tile's side is `tile`."""
    steps = axes.T * tile / CLOSE_UP_TILE
    return np.vstack([np.column_stack([steps, fingers - steps @ FINGERS_AT]), (0, 0, 1)])
