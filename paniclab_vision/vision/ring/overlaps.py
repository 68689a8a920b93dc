"""Detected tiles that lie on each other: which are real, and which part of each is its own."""

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections, DetectorOutput
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import TILE_CROP, TILE_MARGIN

OVERLAP_TILES = 0.88
"""Tiles whose middles are nearer than this lie on each other."""
_PLAIN_SCORE = 0.7
_OWN_CARD_SCORE = 0.55
"""What it adds to a detection's score to show, for sure, a card that its neighbours do not."""
_MOST_SHARED = 0.75
"""Of a crop. With more painted over, too little would be left to read."""
_SKIN = np.array([0.55, 0.7, 0.9])
"""As shares of a crop's bright level. The reader has learnt to look past hands."""
_BRIGHT_PERCENTILE = 90
_CROP_POINTS = TILE_MARGIN * ((np.indices((TILE_CROP,) * 2).T + 0.5) / TILE_CROP - 0.5)


def overlaps_among(found: Detections) -> Array:
    """For each pair of different detections, whether they lie on each other."""
    is_near = found.contain(found.centers, OVERLAP_TILES - 0.5)
    return np.asarray((is_near | is_near.T) & ~np.eye(len(is_near), dtype=bool))


def own_card_chances(names: Array, overlaps: Array) -> Array:
    """For each tile, the chance that it shows one certain card, and not its neighbour's."""
    cards = names[:, : len(labels.CARDS)]
    repeats = (cards @ cards.T * overlaps).max(axis=1, initial=0)
    return np.asarray(cards.max(axis=1) * (1 - repeats))


def real_tiles(detected: DetectorOutput, found: Detections, names: Array) -> Array:
    """Which detections to keep, where parts of other cards may have passed for one more.

    The outline of a tile in a shingled row lies wholly within its neighbours'. So one that is
    detected and read plainly enough is kept, even if it explains no more of the picture.
    """
    own_card = own_card_chances(names, overlaps_among(found))
    is_plain = found.scores + _OWN_CARD_SCORE * own_card**2 > _PLAIN_SCORE
    return detected.needed_tiles(found, ~is_plain)


def paint_over(crop: Array, center: Array, axes: Array, neighbours: Detections) -> None:
    """Hide the neighbours in a tile's crop, or the card on top would be read in its place."""
    points = center + _CROP_POINTS.reshape(-1, 2) @ axes.T
    is_shared = neighbours.contain(points, 0).any(axis=0).reshape(crop.shape[:2])
    if is_shared.mean() < _MOST_SHARED:
        crop[is_shared] = _SKIN * np.percentile(crop[::4, ::4], _BRIGHT_PERCENTILE)
