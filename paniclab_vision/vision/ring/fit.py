"""Fit a ring to the tiles that were read: the table's plane, the tiles' order, and the strays."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from paniclab_vision.vision.imaging.arrays import LIKELY, Array, length
from paniclab_vision.vision.ring.loop import FEWEST_TILES, Loop, loop_order
from paniclab_vision.vision.ring.plane import Plane
from paniclab_vision.vision.ring.tiles import SeenTile

_AREA_RANGE = (0.45, 2)
"""A tile's area, as a share of the others'. Anything else is no tile of this game."""
_KNOCKED_TILES = 2.2
"""How far from the ring a tile may have been knocked, and still have a place in it."""
_FEWEST_IN_SECOND_RING = 6
_TIGHTEST_SPACING_TILES = 0.45
_WIDEST_SPACING_TILES = 2.8
_CROWDING_TILES = 1.6


@dataclass(frozen=True)
class FittedRing:
    """The tiles of one table, with the order of those that make its ring."""

    tiles: list[SeenTile]
    plane: Plane
    points: Array
    """Where each tile lies on the table, in tile sides."""
    in_line: list[int]
    """The indexes of the tiles that plainly belong to the ring, clockwise."""

    @classmethod
    def of(cls, tiles: list[SeenTile]) -> "FittedRing | None":
        """None if the tiles are too few, or lie on no table."""
        centers = np.array([tile.center for tile in tiles])
        axes = np.array([tile.axes for tile in tiles])
        if (plane := Plane.fit(centers, axes)) is None:
            return None
        points = plane.on_table(centers)
        areas = np.linalg.det(axes) / np.linalg.det(plane.axes_at(points))
        fits = (areas > _AREA_RANGE[0]) & (areas < _AREA_RANGE[1])
        if fits.sum() < FEWEST_TILES:
            return None
        return cls(list(compress(tiles, fits)), plane, points[fits], loop_order(points[fits]))

    @cached_property
    def loop(self) -> Loop:
        """The line through the tiles that are in line."""
        return Loop(self.points[self.in_line])

    @cached_property
    def spacing(self) -> float:
        """The usual distance between neighbours, in tile sides."""
        steps = np.sort(length(self.loop.steps))
        # Gaps are commoner than overlaps, so it lies a little under the median.
        return float(steps[(len(steps) - 1) * 2 // 5])

    @cached_property
    def strays(self) -> list[int]:
        """The indexes of the other tiles."""
        return [index for index in range(len(self.tiles)) if index not in self.in_line]

    @cached_property
    def order(self) -> list[int]:
        """The tiles in line, and among them the strays that may have been knocked out of it."""
        order = list(self.in_line)
        distances = self.loop.nearest_steps(self.points[self.strays])[1]
        for stray in compress(self.strays, distances < _KNOCKED_TILES):
            if self.tiles[stray].score > LIKELY or self.tiles[stray].is_read:
                reach = length(self.points[order] - self.points[stray])
                detours = reach + np.roll(reach, -1) - length(Loop(self.points[order]).steps)
                order.insert(int(detours.argmin()) + 1, stray)
        return order

    @property
    def is_ring_shaped(self) -> bool:
        """False for tiles in a row, a grid or a heap, or strewn far apart."""
        distances = self.loop.nearest_steps(self.points[self.strays])[1]
        return (
            _TIGHTEST_SPACING_TILES < self.spacing < _WIDEST_SPACING_TILES
            and self.loop.is_round
            and (distances < _CROWDING_TILES).sum() <= max(len(self.in_line) / 3, 2)
        )


def rings_among(tiles: list[SeenTile]) -> list[FittedRing]:
    """All the tiles as one ring; or two, as at a club, of which the smaller may be cut off."""
    if (whole := FittedRing.of(tiles)) is None:
        return []
    # Cards inside the ring are strays or a spare pile, not a neighbour's.
    outside = compress(whole.strays, ~whole.loop.contains(whole.points[whole.strays]))
    others = [index for index in outside if whole.tiles[index].is_read]
    if len(others) < _FEWEST_IN_SECOND_RING:
        return [whole]
    second = FittedRing.of([whole.tiles[index] for index in others])
    if not (second and len(second.in_line) >= _FEWEST_IN_SECOND_RING and second.is_ring_shaped):
        return [whole]
    first = FittedRing.of([tile for index, tile in enumerate(whole.tiles) if index not in others])
    return sorted(filter(None, (first, second)), key=lambda ring: -len(ring.in_line))
