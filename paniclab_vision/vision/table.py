"""The path of a picture: find, read the tiles, order the ring, read the dice."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.vision.arrange import arrange, without_ring
from paniclab_vision.vision.arrays import Array
from paniclab_vision.vision.finder import Finds, find
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.pieces import read_pieces
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.ring import FEWEST_TILES
from paniclab_vision.vision.tiles import SeenTile, read_tiles

Recall = Callable[[list[SeenTile], Finds], list[SeenTile]]
"""Adds what earlier frames showed to the tiles of this one."""

# A tile's side in the finder's pixels: its usual range, its best, and a close look's.
_SMALLEST, _LARGEST, _BEST, _CLOSE = 21, 64, 33, 44
_SHARP_TILE = 75
"""A smaller tile, in pixels, is worth decoding more of the photo for."""


@dataclass(frozen=True)
class TableReader:
    networks: Networks
    tile_temperature: float
    piece_temperature: float

    def read(self, picture: Picture, recall: Recall | None = None) -> Reading:
        finds = find(self.networks.finder, picture)
        if (side := _side(finds)) is None and recall is None:
            finds = find(self.networks.finder, picture, 2 * finds.scale)
            side = _side(finds)
        if side and side < _SHARP_TILE and picture.at_reduction:
            return self.read(picture.at_reduction(picture.reduction // 2), recall)
        if side and not _SMALLEST < side * finds.scale < _LARGEST:
            finds = find(self.networks.finder, picture, _BEST / side, _surroundings(finds, side))
        reading = self._read(picture, finds, recall)
        if side and recall is None and not reading.problem and _lacks_dice(reading):
            # Dice are the smallest things on the table.
            closer = self._read(picture, find(self.networks.finder, picture, _CLOSE / side), None)
            if not closer.problem and not _lacks_dice(closer):
                return closer
        return reading

    def _read(self, picture: Picture, finds: Finds, recall: Recall | None) -> Reading:
        tiles = read_tiles(self.networks.tiles, picture, finds, self.tile_temperature)
        tiles = recall(tiles, finds) if recall else tiles
        if len(tiles) < FEWEST_TILES:
            return without_ring(picture, tiles)
        centers = np.array([tile.center for tile in tiles])
        plane = Plane.fit(centers, np.array([tile.axes for tile in tiles]))
        reading = arrange(self.networks.tiles, picture, finds, tiles, plane)
        if reading.deck is None:
            return reading
        pieces = read_pieces(
            self.networks.pieces, picture, finds, plane, centers, self.piece_temperature
        )
        return replace(
            reading,
            dice=pieces.dice(reading.deck),
            tokens=pieces.tokens(),
            markers=pieces.markers(),
        )


def _lacks_dice(reading: Reading) -> bool:
    return any(sum(die.faces.values()) < 0.99 for die in reading.dice.values())


def _side(finds: Finds) -> float | None:
    sizes = finds.tiles.sizes[finds.tiles.heat > 0.35]
    return float(np.median(sizes)) if len(sizes) >= 3 else None


def _surroundings(finds: Finds, side: float) -> Array:
    centers = finds.tiles.centers
    return np.array([centers.min(axis=0) - 4 * side, centers.max(axis=0) + 4 * side])
