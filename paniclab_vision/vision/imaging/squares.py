"""A square in a picture, as five numbers that do not jump when it turns a quarter.

A square's `axes` is the matrix that takes the unit square to pixels. It splits into a stretch and
a turn; the code is the stretch's logarithm and the cosine and sine of four times the turn.
"""

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, rotation

USUAL_SIDE = 30.0
USUAL_PIECE = 10.0


def encode(axes: Array) -> Array:
    """Turn one square's axes into the five numbers that the detector predicts."""
    left, stretches, right = np.linalg.svd(axes)
    log = left @ np.diag(np.log(stretches / USUAL_SIDE)) @ left.T
    turn = left @ right
    angle = 4 * np.arctan2(turn[1, 0], turn[0, 0])
    size, squash = (log[0, 0] + log[1, 1]) / 2, (log[0, 0] - log[1, 1]) / 2
    return np.array([size, squash, log[0, 1], np.cos(angle), np.sin(angle)])


def decode(codes: Array) -> Array:
    """Turn the detector's five numbers for each square into its axes, up to a quarter turn."""
    size, squash, shear, cos, sin = codes.astype(np.float64).T
    skew = np.hypot(squash, shear) + 1e-9
    traceless = np.stack([squash, shear, shear, -squash], -1).reshape(-1, 2, 2)
    stretch = np.cosh(skew)[:, None, None] * np.eye(2)
    stretch += (np.sinh(skew) / skew)[:, None, None] * traceless
    turn = rotation(np.arctan2(sin, cos) / 4)
    axes: Array = USUAL_SIDE * np.exp(size)[:, None, None] * stretch @ turn
    return axes
