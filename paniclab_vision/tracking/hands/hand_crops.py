"""Cut a hand out for the hand reader and the touch reader, so that it points to the right."""

from collections.abc import Sequence

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.pixels import Pixels

# The hand reader's crop, in pixels.
LONG = 64
WIDE = 48
PALM_AT = np.array([30, (WIDE - 1) / 2])

# The touch reader's crop, in pixels.
CLOSE_UP = 64
CLOSE_UP_TILE = 24
FINGERS_AT = np.array([38.0, 31.5])


def hand_axes(palm: Array, forearm: Array) -> Array:
    """Return a crop's right and down in the picture, as rows."""
    x, y = (palm - forearm) / (length(palm - forearm) + 1e-9)
    return np.array([(x, y), (-y, x)])


def hand_crops(frames: Sequence[Array], palms: Array, axes: Array, pixels: Pixels) -> Array:
    """Cut each hand from all the frames, channel upon channel."""
    steps = axes.transpose(0, 2, 1)
    warps = np.concatenate([steps, (palms - steps @ PALM_AT)[..., None]], axis=2)
    return np.concatenate([pixels.cut(each, warps, LONG)[:, :WIDE] for each in frames], axis=3)


def close_up_warp(fingers: Array, axes: Array, tile: float) -> Array:
    """Return the map from a close-up to a picture in which a tile's side is `tile` pixels."""
    steps = axes.T * tile / CLOSE_UP_TILE
    return np.vstack([np.column_stack([steps, fingers - steps @ FINGERS_AT]), (0, 0, 1)])
