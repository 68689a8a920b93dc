"""Cut the networks' inputs from a picture. Training cuts them with the same code."""

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, rotation, stretch
from paniclab_vision.vision.imaging.pixels import Pixels

# A crop's side in pixels, and how many times as wide it is as the thing that it shows:
TILE_CROP = 64
TILE_MARGIN = 1.14
THUMBNAIL = 36
_THUMBNAIL_MARGIN = 1.3
PIECE_CROP = 40
DIE_MARGIN = 1.5
DISC_MARGIN = 1.25


def brightened(image: Array, pixels: Pixels) -> Array:
    """Lift a dim picture, so that the detector meets one range of light."""
    sample = image[::5, ::5].ravel()
    rank = int(0.995 * (sample.size - 1))
    gain = min(235 / (float(np.partition(sample, rank)[rank]) + 1), 4.0)
    return pixels.amplified(image, gain) if gain > 1 else image


def top_frames(
    centers: Array, sizes: Array, slants: Array, rises: Array, is_die: bool
) -> tuple[Array, Array]:
    """Each piece's top, and axes of its width that show it from straight above, its sides below.

    `slants` are the table's axes at each piece, and `rises` how a point moves in the picture
    as it rises from the table; both are in pixels per unit, of any one unit.
    """
    units = sizes / stretch(slants)
    ups = np.linalg.solve(slants, rises[..., None])[..., 0]
    turns = rotation(np.arctan2(ups[:, 0], -ups[:, 1]))
    return centers + rises * (is_die * units / 2)[:, None], slants @ turns * units[:, None, None]


class Pyramid:
    """A picture and its halvings, so that a crop of any size is cut without aliasing."""

    def __init__(self, image: Array, pixels: Pixels) -> None:
        self._levels, self.pixels = [image], pixels

    def level(self, index: int) -> Array:
        """The picture, halved that many times."""
        while len(self._levels) <= index:
            last = self._levels[-1]
            height, width = last.shape[0] // 2, last.shape[1] // 2
            if min(height, width) >= 1:
                last = self.pixels.halved(last[: 2 * height, : 2 * width])
            self._levels.append(last)
        return self._levels[index]

    def part(self, index: int, left: int, top: int, right: int, bottom: int) -> Array:
        """A copy of part of a level, which does not keep the whole level in memory."""
        return self.level(index)[top:bottom, left:right].copy()

    def tiles(self, centers: Array, axes: Array) -> Array:
        """The tile reader's crop of each square."""
        return self._cut(centers, axes * TILE_MARGIN, TILE_CROP)

    def thumbnails(self, centers: Array, axes: Array) -> Array:
        """A thumbnail of each square, as lessons store it."""
        return self._cut(centers, axes * _THUMBNAIL_MARGIN, THUMBNAIL)

    def pieces(self, tops: Array, axes: Array, is_die: bool) -> Array:
        """The piece reader's crop of each top, in the frames that `top_frames` gives."""
        return self._cut(tops, axes * (DIE_MARGIN if is_die else DISC_MARGIN), PIECE_CROP)

    def _cut(self, centers: Array, axes: Array, side: int) -> Array:
        """Cut a square crop for each centre and axes, from the level that suits its size."""
        steps = axes / side
        reach = np.sqrt(np.abs(np.linalg.det(steps))) + 1e-9
        levels = np.minimum(np.log2(np.maximum(reach, 1)) + 0.1, 6).astype(int)
        corners = centers + 0.5 - steps.sum(axis=2) * (side - 1) / 2
        warps = np.concatenate([steps, corners[:, :, None]], 2) / 2.0 ** levels[:, None, None]
        warps[:, :, 2] -= 0.5
        crops = np.empty((len(centers), side, side, 3), np.uint8)
        for level in set(levels.tolist()):
            wanted = levels == level
            crops[wanted] = self.pixels.cut(self.level(level), warps[wanted], side)
        return crops
