"""A second ring in view, as at a club."""

from itertools import compress

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, median
from paniclab_vision.vision.finder import Spots
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.ring import find_loop
from paniclab_vision.vision.tiles import SeenTile

_FEWEST, _LEAST_RADIUS, _WIDEST_STEP = 6, 1.3, 2.0


def rings_among(tiles: list[SeenTile]) -> list[list[SeenTile]]:
    """All the tiles as one; or two rings, the larger first, of which the second may be cut off."""
    plane = Plane.fit(*_geometry(tiles))
    if plane is None:
        return [tiles]
    points = plane.on_table(_geometry(tiles)[0])
    loop = find_loop(points)
    is_card = np.array([tile.names[: len(labels.CARDS)].max() > 0.6 for tile in tiles])
    # Cards inside the ring are strays or a spare pile, not a neighbour's.
    radius = median(length(points[loop.order] - loop.middle)) if loop.order else 0
    is_beyond = length(points - loop.middle) > radius + 0.8
    is_beyond[loop.order] = False
    if (is_beyond & is_card).sum() < _FEWEST:
        return [tiles]
    rest = points[is_beyond & is_card]
    other = find_loop(rest)
    places = rest[other.order]
    is_ring = (
        len(places) >= _FEWEST
        and median(length(places - other.middle)) > _LEAST_RADIUS
        and median(length(np.diff(places, axis=0))) < _WIDEST_STEP
        and length(other.middle - loop.middle) > radius
    )
    if not is_ring:
        return [tiles]
    return sorted((list(compress(tiles, part)) for part in (~is_beyond, is_beyond)), key=len)[::-1]


def inside(spots: Spots, plane: Plane, ring: Array) -> Spots:
    """Beside another ring, only what lies within this one is surely its own."""
    middle = ring.mean(axis=0)
    return spots.where(
        length(plane.on_table(spots.centers) - middle) < length(ring - middle).mean()
    )


def _geometry(tiles: list[SeenTile]) -> tuple[Array, Array]:
    return np.array([tile.center for tile in tiles]), np.array([tile.axes for tile in tiles])
