"""What the latest frame shows at a die's place."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.background.foreground import Foreground, latest
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.tracking.stabilise.view import StabilisedView
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.homography import perspective_transform, scale_at
from paniclab_vision.vision.imaging.masks import square_at
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.imaging.sampling import remap
from paniclab_vision.vision.reading import Piece

# A close-up's samples, and the shifts by which the stabiliser may be off, both in its sides.
_GRID = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 10)] * 2), -1).reshape(-1, 2)
_NUDGES = np.stack(np.meshgrid(*[(0, -0.05, 0.05, -0.1, 0.1)] * 2), -1).reshape(-1, 2)
_FINER_OCTAVES = 2  # A die is then 12 pixels wide, and its print shows.
_GREEN = 1
_SETTINGS = SETTINGS.dice


@dataclass(frozen=True)
class DiePlaces:
    """One frame, as dice see it. Their places are in the pixels of the frame that was last read.

    Attributes:
        to_view: The homography from those pixels to the stabilised view.
    """

    time: float
    picture: Picture
    view: StabilisedView
    foreground: Foreground
    to_view: Array

    def _patch_around_die(self, image: Array, piece: Piece, reach: int | None = None) -> Array:
        point = perspective_transform(piece.center, self.to_view)
        return square_at(image, point, _SETTINGS.reach_pixels if reach is None else reach)

    def is_hidden(self, piece: Piece, arms: Array | None = None) -> bool:
        """Tell whether an arm may hide the place, now or in an earlier mask of the `arms`."""
        arms = self.foreground.arms if arms is None else arms
        return bool(self._patch_around_die(arms, piece, _SETTINGS.arm_reach_pixels).any())

    def is_disturbed(self, piece: Piece) -> bool:
        """Tell whether the place looks other than the background has it."""
        seen = self.foreground.difference
        return any(self._patch_around_die(each, piece).any() for each in (seen.foreign, seen.sharp))

    def pattern(self, piece: Piece) -> Array:
        """Return the local contrast at the place."""
        return self._patch_around_die(self.foreground.difference.contrast, piece).copy()

    def shows(self, piece: Piece, pattern: Array) -> bool:
        """Tell whether the place still has most of that local contrast."""
        now = self._patch_around_die(self.foreground.difference.contrast, piece)
        kept = (now * pattern).sum() if now.shape == pattern.shape else np.inf
        return bool(kept >= _SETTINGS.same_pattern_share * (pattern**2).sum())

    def rested_at(self, piece: Piece) -> float:
        """Return when what lies there last moved."""
        return latest(self._patch_around_die(self.foreground.rested_at, piece))

    def arrived_at(self, piece: Piece) -> float:
        """Return when a thing that was not part of the table last came to rest there."""
        return latest(self._patch_around_die(self.foreground.arrived_at, piece))

    def covered_at(self, piece: Piece) -> float:
        """Return when an arm was last over the place."""
        return latest(self._patch_around_die(self.foreground.covered_at, piece))

    def close_ups(self, piece: Piece) -> Array:
        """Return the die from close by, free of the light: in place, and nudged every way."""
        point = perspective_transform(piece.center, self.to_view)
        side = _SETTINGS.close_up_sides * piece.size * scale_at(self.to_view, piece.center)
        image, from_view = self.view.close_up(self.picture, point, side + 1, _FINER_OCTAVES)
        points = perspective_transform(point + side * (_NUDGES[:, None] + _GRID), from_view)
        levels = remap(image, points, _GREEN) if min(image.shape[:2]) > 1 else 0 * points[..., 0]
        return np.asarray(levels / (levels.mean(axis=1, keepdims=True) + 1))

    def has_turned(self, piece: Piece, close_up: Array) -> bool:
        """Tell whether the die looks other than in an earlier close-up: it spins, or rolls on."""
        change = np.sqrt(((self.close_ups(piece) - close_up) ** 2).mean(axis=1)).min()
        return bool(change > _SETTINGS.spin_share * (1 + self.view.sways))
