"""The stabilised view: a small picture of the ring and the room round it, fixed to the table."""

import numpy as np

from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.stabiliser import Stabiliser
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.imaging.homography import perspective_transform, scale_at, scaling
from paniclab_vision.vision.imaging.masks import erode
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading, Tile

TILE_PIXELS = 12  # A tile's side, as the networks were taught. A finger or a die is 3 wide.
_LEVEL_SLACK_OCTAVES = 0.15  # A level that is a little coarser than the view serves as well.
_SETTINGS = SETTINGS.view


def tiles_of(reading: Reading) -> list[Tile]:
    """Return the ring's tiles, without its gaps."""
    return [entry for entry in reading.ring if isinstance(entry, Tile)]


def tile_side(tiles: list[Tile]) -> float:
    """Return a tile's side in pixels, along the way in which a leaning camera shortens it least."""
    corners = np.array([tile.corners for tile in tiles])
    return median(np.linalg.norm(corners[:, [1, 3]] - corners[:, :1], 2, axis=(1, 2)))


def differs(image: Array, other: Array) -> bool:
    """Tell whether more than a sensor's noise lies between two small pictures."""
    if image.shape != other.shape:
        return True
    noise = _SETTINGS.noise_levels
    # Bytes wrap round, so this is a difference either way.
    return bool(np.count_nonzero(image - other + noise > 2 * noise) > _SETTINGS.noisy_pixels)


class StabilisedView:
    """The latest frame, warped so that the table keeps its place whatever the camera does.

    Attributes:
        to_frame: The homography from the view's pixels to the latest frame's.
        colors: The view, as floats with the channels first.
        in_frame: The mask of what the frame covers.
        rim: The border of that mask, where arms come in.
        on_ring: The mask of the tiles.
        beyond: How far each pixel lies outside the ring.
    """

    def __init__(self, picture: Picture, tiles: list[Tile]) -> None:
        centers, side = np.array([tile.center for tile in tiles]), tile_side(tiles)
        low = np.maximum(centers.min(axis=0) - _SETTINGS.margin_tiles * side, 0)
        high = np.minimum(centers.max(axis=0) + _SETTINGS.margin_tiles * side, picture.size)
        area = abs(float(np.prod(high - low)))
        scale = max(side / TILE_PIXELS, (area / _SETTINGS.most_pixels) ** 0.5)
        sides = np.maximum((high - low) / scale, _SETTINGS.least_side_pixels)
        self.size = int(sides[0]), int(sides[1])
        self.to_frame = self._first_to_frame = scaling(scale, *low)
        self._frame_size, self._level = picture.size, _level_for(self.to_frame)
        self._calm_frames = _SETTINGS.calm_frames
        self._image = picture.pyramid.level(self._level)
        self._drawn_by = np.zeros((2, 3))
        self._warp_frame_into_view(picture)

    def from_frame(self, points: Array) -> Array:
        """Return where points of the latest frame lie in the view."""
        return perspective_transform(points, np.linalg.inv(self.to_frame))

    def anchor(self, colors: Array, centers: Array) -> None:
        """Take this picture of the view, with the tiles at these places, as what stands still."""
        self._middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
        self._half_span = np.ptp(centers, axis=0).max() / 2
        x, y = np.arange(self.size[0]), np.arange(self.size[1])[:, None]
        reach = _SETTINGS.on_ring_pixels
        self.on_ring = np.zeros(self.size[::-1], bool)
        for across, down in centers:
            self.on_ring |= (np.abs(x - across) < reach) & (np.abs(y - down) < reach)
        radius = length(centers - self._middle).max()
        self.beyond = np.hypot(x - self._middle[0], y - self._middle[1]) - radius
        self._stabiliser = Stabiliser(colors[1], self.on_ring)

    def suits(self, tiles: list[Tile]) -> bool:
        """Tell whether a ring in the latest frame is still well placed in the view."""
        centers = self.from_frame(np.array([tile.center for tile in tiles]))
        shift = length((centers.min(axis=0) + centers.max(axis=0)) / 2 - self._middle)
        growth = np.ptp(centers, axis=0).max() / 2 - self._half_span
        return bool(max(shift, growth) < _SETTINGS.misplaced_pixels and not self.has_drifted)

    @property
    def has_drifted(self) -> bool:
        """Whether the camera has moved far since the view was made."""
        corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * self.size
        now = self.from_frame(perspective_transform(corners, self._first_to_frame))
        return bool(length(now - corners).max() > _SETTINGS.drifted_pixels)

    @property
    def sways(self) -> bool:
        """Whether the camera has moved of late. Small things then blur and sharpen by turns."""
        return self._calm_frames < _SETTINGS.calm_frames

    def close_up(
        self, picture: Picture, point: Array, reach: float, octaves: int
    ) -> tuple[Array, Array]:
        """Return the frame round a point of the view, so many octaves finer, and the map to it."""
        level = max(self._level - octaves, 0)
        to_level = _frame_to_level_homography(level) @ self.to_frame
        middle = perspective_transform(point, to_level)
        reach *= float(length(to_level[:2, 0]))
        size = np.array(picture.size) >> level
        left, top = np.clip(middle - reach, 0, size - 1).astype(int).tolist()
        right, bottom = np.clip(middle + reach, (left + 1, top + 1), size).astype(int).tolist()
        part = picture.pyramid.part(level, left, top, right, bottom)
        return part, scaling(1, -left, -top) @ to_level

    def is_unchanged(self, picture: Picture) -> bool:
        """Tell whether a frame only repeats the last one that was drawn."""
        return not differs(picture.pyramid.level(self._level), self._image)

    def follow(self, picture: Picture, hint: Array | None = None) -> bool:
        """Draw a frame into the view, and tell whether the table was found in it.

        `hint` is how the picture has moved, if that is known.
        """
        resizing = _resizing(self._frame_size, picture.size)
        is_same = hint is None and picture.size == self._frame_size
        expected = (resizing if hint is None else hint) @ self.to_frame
        level = self._level if is_same else _level_for(expected)
        image, guess = picture.pyramid.level(level), _frame_to_level_homography(level) @ expected
        if (warp := self._stabiliser.follow(image, guess)) is None:
            return False
        is_calm = is_same and warp is guess
        self._calm_frames = self._calm_frames + 1 if is_calm else 0
        self.to_frame = self.to_frame if is_calm else scaling(2**level) @ warp
        self._first_to_frame = resizing @ self._first_to_frame
        self._frame_size, self._level, self._image = picture.size, level, image
        self._warp_frame_into_view(picture)
        return True

    def _warp_frame_into_view(self, picture: Picture) -> None:
        warp = (_frame_to_level_homography(self._level) @ self.to_frame)[:2]
        image = picture.pyramid.pixels.warped(self._image, warp, self.size)
        self.colors = np.ascontiguousarray(image.transpose(2, 0, 1), np.float32)
        if not np.array_equal(warp, self._drawn_by):
            self._drawn_by = warp
            self._update_in_frame_and_rim_masks(warp)

    def _update_in_frame_and_rim_masks(self, warp: Array) -> None:
        x, y = (np.arange(count, dtype=np.float32) for count in self.size)
        self.in_frame = np.ones(self.size[::-1], bool)
        for (a, b, c), count in zip(warp.tolist(), self._image.shape[1::-1], strict=True):
            self.in_frame &= np.abs(a * x + (b * y + c - (count - 1) / 2)[:, None]) < count / 2
        rim = _SETTINGS.rim_pixels
        inner = erode(self.in_frame, rim)
        inner[:rim] = inner[-rim:] = inner[:, :rim] = inner[:, -rim:] = False
        self.rim = self.in_frame & ~inner


def _level_for(to_frame: Array) -> int:
    """The level of a frame's pyramid that the view is drawn from."""
    octaves = np.log2(max(scale_at(to_frame, np.zeros(2)), 1))
    return int(octaves + _LEVEL_SLACK_OCTAVES)


def _frame_to_level_homography(level: int) -> Array:
    return scaling(0.5**level)


def _resizing(old: tuple[int, int], new: tuple[int, int]) -> Array:
    """How a picture moves when a stream changes its size: it is scaled about its middle."""
    scale = new[1] / old[1]
    return scaling(scale, (new[0] - scale * old[0]) / 2)
