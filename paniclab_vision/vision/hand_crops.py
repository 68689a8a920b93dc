"""Cut a hand out for the hand reader and the touch reader, so that it points to the right."""

import numpy as np

from paniclab_vision.vision.arrays import Array, length

LONG, WIDE = 64, 48
_PALM_AT = 30
_ALONG = np.arange(LONG, dtype=np.float32) - _PALM_AT
_ACROSS = np.arange(WIDE, dtype=np.float32)[:, None] - (WIDE - 1) / 2

CLOSE_UP, CLOSE_UP_TILE = 64, 24
"""The side of the touch reader's crop, and of a tile in it."""
FINGERS_AT = np.array([38.0, 31.5])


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


def close_up_warp(fingers: Array, axes: Array, tile: float) -> Array:
    """From a close-up's pixels to those of a picture in which a tile's side is `tile`."""
    steps = axes.T * tile / CLOSE_UP_TILE
    return np.vstack([np.column_stack([steps, fingers - steps @ FINGERS_AT]), (0, 0, 1)])
