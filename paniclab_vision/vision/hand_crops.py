"""Cut a hand out for the hand reader, so that it points to the right."""

import numpy as np

from paniclab_vision.vision.arrays import Array, length

LONG, WIDE = 64, 48
_PALM_AT = 30
_ALONG = np.arange(LONG, dtype=np.float32) - _PALM_AT
_ACROSS = np.arange(WIDE, dtype=np.float32)[:, None] - (WIDE - 1) / 2


def hand_axes(palm: Array, forearm: Array) -> Array:
    """The crop's right and down, as rows."""
    x, y = (palm - forearm) / (length(palm - forearm) + 1e-9)
    return np.array([(x, y), (-y, x)])


def hand_crop(frames: Array, palm: Array, axes: Array) -> Array:
    """What lies outside the picture is black."""
    height, width, channels = frames.shape
    x, y = (
        np.rint(at + right * _ALONG + down * _ACROSS).astype(np.intp)
        for at, right, down in zip(palm.tolist(), *axes.tolist(), strict=True)
    )
    crop: Array = frames.reshape(-1, channels).take(y * width + x, axis=0, mode="clip")
    crop[(x < 0) | (x >= width) | (y < 0) | (y >= height)] = 0
    return crop
