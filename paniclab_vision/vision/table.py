"""The path of a picture: find, read the tiles, order the ring, read the dice."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.vision.arrange import arrange, without_ring
from paniclab_vision.vision.arrays import median
from paniclab_vision.vision.finder import Detections, find, pooled
from paniclab_vision.vision.focus import is_sharp
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.pieces import PieceReader
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.reading import Die, Gap, Reading, Tile
from paniclab_vision.vision.ring import FEWEST_TILES
from paniclab_vision.vision.tiles import SeenTile, read_tiles

Recall = Callable[[list[SeenTile], Detections], list[SeenTile]]
"""Adds what earlier frames showed to the tiles of this one."""

# A tile's side in the finder's pixels: the range that needs no other look, and the best.
_SMALLEST, _LARGEST, _BEST = 24, 48, 33
_SECOND_LOOKS = (28, 37, 45)
_CLEAR_TILE, _MOST_CARDS = 0.35, 25
_SHARP_TILE = 75
"""A smaller tile, in pixels, is worth decoding more of the photo for."""


@dataclass(frozen=True)
class TableReader:
    networks: Networks
    tile_temperature: float
    piece_temperature: float

    async def read(
        self, picture: Picture, recall: Recall | None = None, *, thorough: bool = True
    ) -> Reading:
        """If `thorough`, a table that leaves doubts gets more looks, which take thrice as long."""
        detections = await find(self.networks.finder, picture)
        if (side := _side(detections)) is None and thorough:
            detections = await find(self.networks.finder, picture, 2 * detections.scale)
            side = _side(detections)
        if side and side < _SHARP_TILE and picture.at_reduction:
            return await self.read(
                picture.at_reduction(picture.reduction // 2), recall, thorough=thorough
            )
        if side and not _SMALLEST < side * detections.scale < _LARGEST:
            detections = await self._look(picture, detections, side, _BEST)
        reading = await self._read(picture, detections, recall)
        if side and thorough and _leaves_doubts(reading):
            looks = [await self._look(picture, detections, side, each) for each in _SECOND_LOOKS]
            return await self._read(picture, pooled([detections, *looks]), recall)
        return reading

    async def _look(
        self, picture: Picture, earlier: Detections, side: float, wanted: float
    ) -> Detections:
        centers = earlier.tiles.centers[earlier.tiles.heat > _CLEAR_TILE]
        around = np.array([centers.min(axis=0) - 4 * side, centers.max(axis=0) + 4 * side])
        return await find(self.networks.finder, picture, wanted / side, around)

    async def _read(
        self, picture: Picture, detections: Detections, recall: Recall | None
    ) -> Reading:
        tiles = await read_tiles(self.networks.tiles, picture, detections, self.tile_temperature)
        tiles = recall(tiles, detections) if recall else tiles
        if len(tiles) < FEWEST_TILES:
            return without_ring(picture, tiles)
        centers = np.array([tile.center for tile in tiles])
        plane = Plane.fit(centers, np.array([tile.axes for tile in tiles]))
        reading = await arrange(self.networks.tiles, picture, detections, tiles, plane)
        if reading.deck is None:
            return reading
        seen = [entry for entry in reading.ring if isinstance(entry, Tile)]
        ring = np.array([tile.center for tile in seen])
        reader = PieceReader(
            self.networks.pieces,
            picture,
            detections,
            plane,
            reading.on_table(ring),
            reading.deck,
            self.piece_temperature,
        )
        pieces = await reader.read()
        dice = pieces.dice(reading.deck)
        if reading.deck == "box" and not is_sharp(
            picture, np.array([tile.corners for tile in seen])
        ):
            dice = {name: _distrusted(die) for name, die in dice.items()}
        return replace(reading, dice=dice, tokens=pieces.tokens(), markers=pieces.markers())


def _distrusted(die: Die) -> Die:
    return Die(die.piece, {face: 0.4 * chance for face, chance in die.faces.items()})


def _leaves_doubts(reading: Reading) -> bool:
    def is_sure(entry: Tile | Gap) -> bool:
        return isinstance(entry, Tile) and entry.cards.max() > 0.9 * (
            entry.cards.sum() + entry.absent
        )

    return (
        reading.problem is not None
        or not all(map(is_sure, reading.ring))
        or any(max(die.faces.values()) < 0.99 for die in reading.dice.values())
        or (reading.deck == "shapes" and len(reading.markers) != 1)
    )


def _side(detections: Detections) -> float | None:
    sizes = detections.tiles.sizes[detections.tiles.heat > _CLEAR_TILE]
    return median(sizes[:_MOST_CARDS]) if len(sizes) >= 3 else None
