"""Read a picture between its pixels."""

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array

_INSIDE_PIXELS = 1.001  # A point on the last row or column still needs a pixel beyond it.


def remap(image: Array, points: Array, channel: int = 0) -> Array:
    """Return one channel at those points, bilinearly. The image's edge goes on outside it."""
    height, width = image.shape[:2]
    depth = image.size // (height * width)
    x = np.clip(points[..., 0], 0, width - _INSIDE_PIXELS)
    y = np.clip(points[..., 1], 0, height - _INSIDE_PIXELS)
    left, top = x.astype(np.intp), y.astype(np.intp)
    across, down = x - left, y - top
    flat, places = image.reshape(-1), (top * width + left) * depth + channel
    upper, lower = (
        flat.take(row) * (1 - across) + flat.take(row + depth) * across
        for row in (places, places + depth * width)
    )
    return np.asarray(upper * (1 - down) + lower * down)
