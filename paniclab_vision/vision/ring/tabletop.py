"""Tell whether a place looks like the bare table round it, with no network.

A thing that the networks have never seen may hide a tile, or be one.
"""

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.ring.fit import FittedRing

_PATCH_TILES = 0.55
_BESIDE_TILES = 1.2
_NEARBY_TILES = 8
_TOLERANCES = np.array([0.3, 0.07, 0.07, 0.5, 0.5])
"""As logarithms: of brightness, of two hues, and of contrast at a fine and a coarse scale."""
_FEWEST_ALIKE = 2


def looks_like_table(picture: Picture, ring: FittedRing, points: Array) -> Array:
    """Whether each point has the colour and the grain of the table beside the nearby tiles."""
    loop = ring.loop
    near = np.argsort(length(loop.points[:, None] - points).min(axis=1))[:_NEARBY_TILES]
    sideways = _BESIDE_TILES * loop.lines()[near, ::-1] * (-1, 1)
    places = np.vstack([points, loop.points[near] + sideways, loop.points[near] - sideways])
    axes = _PATCH_TILES * ring.plane.axes_at(places)
    features = _color_and_contrast_features(
        picture.pyramid.thumbnails(ring.plane.in_picture(places), axes)
    )
    own, table = features[: len(points)], features[len(points) :]
    is_alike = (np.abs(own[:, None] - table) < _TOLERANCES).all(axis=2)
    return np.asarray(is_alike.sum(axis=1) >= _FEWEST_ALIKE)


def _color_and_contrast_features(patches: Array) -> Array:
    blue, green, red = np.log(patches.mean(axis=(1, 2)) + 20).T
    grey = patches[..., 1] / np.exp(green)[:, None, None]
    count, side = grey.shape[:2]
    coarse = grey.reshape(count, 4, side // 4, 4, side // 4).mean(axis=(2, 4))
    # The floors keep a sensor's noise and a soft shadow from counting.
    fine_contrast = np.log(grey.std(axis=(1, 2)) + 0.03)
    coarse_contrast = np.log(coarse.std(axis=(1, 2)) + 0.05)
    return np.stack([green, blue - green, red - green, fine_contrast, coarse_contrast], 1)
