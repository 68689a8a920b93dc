"""The stage: a small picture of the ring and the room round it, held still on the table."""

import numpy as np

from paniclab_vision.tracking.masks import erode
from paniclab_vision.tracking.stabilise.moves import moved, zoom
from paniclab_vision.tracking.stabilise.stabiliser import Stabiliser
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading, Tile

TILE = 12
"""A tile's side on the stage, in pixels. A finger or a die is then three pixels wide."""
_ROOM = 5.0
"""In tile sides, from the ring outward."""
_MOST_PIXELS, _LEAST_SIDE = 90_000, 3 * TILE
_ON_RING, _RIM = 0.7 * TILE, TILE // 4
_MISPLACED, _DRIFTED, _MOST_ZOOM = 2 * TILE, 3 * TILE, 1.3
_CALM_FRAMES = 4
_NOISE, _NOISY_PIXELS = 11, 5
"""In grey levels, and how many pixels may differ by more."""


def tiles_of(reading: Reading) -> list[Tile]:
    return [entry for entry in reading.ring if isinstance(entry, Tile)]


def tile_side(tiles: list[Tile]) -> float:
    """Along the way in which a leaning camera shortens it least, as the networks were taught."""
    corners = np.array([tile.corners for tile in tiles])
    return median(np.linalg.norm(corners[:, [1, 3]] - corners[:, :1], 2, axis=(1, 2)))


def differs(image: Array, other: Array) -> bool:
    """Whether more than a sensor's noise lies between two small pictures."""
    if image.shape != other.shape:
        return True
    # Bytes wrap round, so this is a difference either way.
    return bool(np.count_nonzero(image - other + _NOISE > 2 * _NOISE) > _NOISY_PIXELS)


class Stage:
    def __init__(self, picture: Picture, tiles: list[Tile]) -> None:
        self.frame_size = picture.size
        centers, side = np.array([tile.center for tile in tiles]), tile_side(tiles)
        low = np.maximum(centers.min(axis=0) - _ROOM * side, 0)
        high = np.minimum(centers.max(axis=0) + _ROOM * side, picture.size)
        scale = max(side / TILE, float(np.sqrt(np.abs(np.prod(high - low)) / _MOST_PIXELS)))
        self._level = max(int(np.floor(np.log2(scale) + 0.15)), 0)
        width, height = np.maximum((high - low) / scale, _LEAST_SIDE).astype(int).tolist()
        self.size = width, height
        self.to_frame = zoom(scale, *low)
        """From the stage's pixels to the latest frame's."""
        self._at_rest = _CALM_FRAMES
        self._first = self.to_frame
        self._to_level = np.linalg.inv(zoom(2**self._level))
        self._image = picture.pyramid.level(self._level)
        self._drawn_by: Array | None = None
        self._draw(picture)

    def from_frame(self, points: Array) -> Array:
        return moved(np.linalg.inv(self.to_frame), points)

    def anchor(self, colors: Array, centers: Array) -> None:
        """Take the ring at these places, in this picture of the stage, as what stands still."""
        self.middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
        self.radius = float(length(centers - self.middle).mean())
        x, y = np.arange(self.size[0]), np.arange(self.size[1])[:, None]
        on_ring = np.zeros(self.size[::-1], bool)
        for across, down in centers:
            on_ring |= (np.abs(x - across) < _ON_RING) & (np.abs(y - down) < _ON_RING)
        self.on_ring = on_ring
        reach = length(centers - self.middle).max()
        self.beyond = np.hypot(x - self.middle[0], y - self.middle[1]) - reach
        """How far each pixel lies outside the ring."""
        self._stabiliser = Stabiliser(colors[1], on_ring)

    def suits(self, tiles: list[Tile]) -> bool:
        """Whether a ring in the latest frame is still well placed, and the camera still near."""
        centers = self.from_frame(np.array([tile.center for tile in tiles]))
        middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
        growth = np.ptp(centers, axis=0).max() / 2 - self.radius
        scale = tile_side(tiles) / np.sqrt(abs(np.linalg.det(self.to_frame)))
        is_placed = length(middle - self.middle) < _MISPLACED and growth < _MISPLACED
        return bool(is_placed and scale < _MOST_ZOOM * TILE and not self.has_drifted)

    @property
    def has_drifted(self) -> bool:
        corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * self.size
        return bool(length(self.from_frame(moved(self._first, corners)) - corners).max() > _DRIFTED)

    @property
    def sways(self) -> bool:
        """Whether the camera has moved of late. Small things then blur and sharpen by turns."""
        return self._at_rest < _CALM_FRAMES

    def close_by(self, picture: Picture, point: Array, reach: float) -> tuple[Array, Array]:
        """The frame round a point of the stage, twice as fine; and the move from the stage."""
        level = max(self._level - 1, 0)
        move = np.linalg.inv(zoom(2**level)) @ self.to_frame
        middle, reach = moved(move, point), reach * float(length(move[:2, 0]))
        size = np.array(picture.size) >> level
        left, top = np.clip(middle - reach, 0, size - 1).astype(int).tolist()
        right, bottom = np.clip(middle + reach, (left + 1, top + 1), size).astype(int).tolist()
        return picture.pyramid.part(level, left, top, right, bottom), zoom(1, -left, -top) @ move

    def is_unchanged(self, picture: Picture) -> bool:
        return not differs(picture.pyramid.level(self._level), self._image)

    def follow(self, picture: Picture, hint: Array | None = None) -> bool:
        """Put the frame on the stage. False when the table is not found in it."""
        image = picture.pyramid.level(self._level)
        if picture.size != self.frame_size or min(image.shape[:2]) < 2:
            return False
        guess = self._to_level @ (self.to_frame if hint is None else hint @ self.to_frame)
        if (warp := self._stabiliser.follow(image, guess)) is None:
            return False
        self._at_rest = self._at_rest + 1 if warp is guess else 0
        self.to_frame = (
            self.to_frame if warp is guess and hint is None else zoom(2**self._level) @ warp
        )
        self._image = image
        self._draw(picture)
        return True

    def _draw(self, picture: Picture) -> None:
        warp = (self._to_level @ self.to_frame)[:2]
        image = picture.pyramid.pixels.warped(self._image, warp, self.size)
        self.colors = np.ascontiguousarray(image.transpose(2, 0, 1), np.float32)
        if self._drawn_by is None or np.abs(warp - self._drawn_by).max() > 1e-6:
            self._drawn_by = warp
            self._find_edges(warp)

    def _find_edges(self, warp: Array) -> None:
        x, y = (np.arange(count, dtype=np.float32) for count in self.size)
        self.in_view = np.ones(self.size[::-1], bool)
        for (a, b, c), count in zip(warp.tolist(), self._image.shape[1::-1], strict=True):
            self.in_view &= np.abs(a * x + (b * y + c - (count - 1) / 2)[:, None]) < count / 2
        inner = erode(self.in_view, _RIM)
        inner[:_RIM] = inner[-_RIM:] = inner[:, :_RIM] = inner[:, -_RIM:] = False
        self.rim = self.in_view & ~inner
        """Where an arm comes in."""
