"""A second ring in view, as at a club."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Spots
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.ring.loop import Loop, find_loop
from paniclab_vision.vision.ring.plane import Plane
from paniclab_vision.vision.ring.tiles import SeenTile

_FEWEST, _LEAST_RADIUS, _WIDEST_STEP = 6, 1.3, 2.0


@dataclass(frozen=True)
class Ring:
    """Tiles on one table, and the loop that most of them make."""

    tiles: list[SeenTile]
    plane: Plane
    points: Array
    loop: Loop

    @classmethod
    def fit(cls, tiles: list[SeenTile]) -> "Ring | None":
        centers = np.array([tile.center for tile in tiles])
        if (plane := Plane.fit(centers, np.array([tile.axes for tile in tiles]))) is None:
            return None
        return cls(tiles, plane, points := plane.on_table(centers), find_loop(points))


def rings_among(tiles: list[SeenTile]) -> list[Ring]:
    """All the tiles as one; or two rings, the larger first, of which the second may be cut off."""
    if (whole := Ring.fit(tiles)) is None:
        return []
    points, loop = whole.points, whole.loop
    is_card = np.array([tile.names[: len(labels.CARDS)].max() > 0.6 for tile in tiles])
    # Cards inside the ring are strays or a spare pile, not a neighbour's.
    radius = median(length(points[loop.order] - loop.middle)) if loop.order else 0
    is_beyond = length(points - loop.middle) > radius + 0.8
    is_beyond[loop.order] = False
    if (is_beyond & is_card).sum() < _FEWEST:
        return [whole]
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
        return [whole]
    parts = sorted((list(compress(tiles, part)) for part in (is_beyond, ~is_beyond)), key=len)
    return [ring for ring in map(Ring.fit, parts[::-1]) if ring]


def inside(spots: Spots, plane: Plane, ring: Array) -> Spots:
    """Beside another ring, only what lies within this one is surely its own."""
    middle = ring.mean(axis=0)
    return spots.where(
        length(plane.on_table(spots.centers) - middle) < length(ring - middle).mean()
    )
