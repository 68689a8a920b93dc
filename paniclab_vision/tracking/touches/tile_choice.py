"""Which tile a resting hand is on. Lengths are in tiles, on the table's plane."""

import numpy as np

from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.touches.flat_ring import FlatRing
from paniclab_vision.vision.imaging.arrays import Array, length

_PALM_SAMPLES = 5
_SETTINGS = SETTINGS.tile


def tile_chances(ring: FlatRing, pose: Pose) -> dict[str, float]:
    """Return the chance of each likely tile, if the hand is down."""
    seen = ring.flat(np.array([pose.fingers, pose.palm]))
    fingers, palm = seen - _SETTINGS.finger_height_tiles * ring.parallax(seen)
    sigma = pose.fingers_sigma * ring.scale(pose.fingers)
    scatter = float(np.hypot(_SETTINGS.scatter_tiles, _SETTINGS.sigma_share * sigma))
    gaps = length(ring.centers - fingers)

    by_palm = np.interp(gaps.min(), _SETTINGS.past_tile_tiles, (0, 1))
    under_palm = palm + np.linspace(*_SETTINGS.palm_shares, _PALM_SAMPLES)[:, None] * (
        fingers - palm
    )
    fits = _fits(ring.centers, fingers[None], scatter)
    fits += by_palm * _fits(ring.centers, under_palm, scatter)

    shares = fits / (fits.sum() + _SETTINGS.no_tile_weight)
    chances = zip(ring.card_ids, shares.tolist(), strict=True)
    return {card_id: chance for card_id, chance in chances if chance > _SETTINGS.least_chance}


def _fits(centers: Array, points: Array, scatter: float) -> Array:
    """For each centre, how well the points fit it, by Student's distribution."""
    outside = np.maximum(length(centers[:, None] - points) - _SETTINGS.middle_tiles, 0)
    degrees = _SETTINGS.tail_degrees
    densities = (1 + (outside / scatter) ** 2 / degrees) ** (-(degrees + 1) / 2)
    return np.asarray(densities.mean(axis=1))
