"""The table's plane, from the sizes and slants of the tiles on it. Its unit is a tile's side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, median
from paniclab_vision.vision.ring.loop import FEWEST_TILES

_FOCALS = np.geomspace(0.5, 3, 16)
_USUAL_FOCAL = 0.85
"""Focal lengths, in the picture's longer side."""
_HORIZON = 0.05
"""A tile whose nearness is less, against the middle one's, lies beyond the horizon."""
_MOST_BEYOND_SHARE = 0.3
_FLATTEST = 12
"""The most by which one side of a tile may look longer than the other."""


def _apply_homography(matrix: Array, points: Array) -> Array:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-3))


def _homography_jacobians(matrix: Array, points: Array) -> Array:
    depth = np.maximum(points @ matrix[2, :2] + matrix[2, 2], 1e-3)[:, None, None]
    return np.asarray(
        (matrix[:2, :2] - _apply_homography(matrix, points)[:, :, None] * matrix[2, :2]) / depth
    )


@dataclass(frozen=True)
class Plane:
    """The homography between a picture and the table."""

    flatten: Array

    @classmethod
    def fit(cls, centers: Array, axes: Array) -> "Plane | None":
        """The plane of those tiles, or None if they lie on no table that a camera could see."""
        if len(centers) < FEWEST_TILES:
            return None
        # Under perspective the cube root of a tile's area is linear across the picture.
        middle, nearness = centers.mean(axis=0), np.abs(np.linalg.det(axes)) ** (1 / 3)
        side = median(nearness) ** 1.5
        terms = np.column_stack([(centers - middle) / side, np.ones(len(centers))])
        weights = np.ones(len(centers))
        for _ in range(3):
            weighted = terms.T * weights
            fit = np.linalg.solve(weighted @ terms + np.diag([0.3, 0.3, 0]), weighted @ nearness)
            weights = 1 / (1 + ((terms @ fit / nearness - 1) / 0.04) ** 2)
        upright = np.eye(3)
        upright[2, :2] = fit[:2] / fit[2] / side
        upright = upright @ np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]])
        if (centers @ upright[2, :2] + upright[2, 2] < _HORIZON).mean() > _MOST_BEYOND_SHARE:
            return None
        level = _homography_jacobians(upright, centers) @ axes
        shapes = (level @ level.transpose(0, 2, 1)).T @ weights / weights.sum()
        values, vectors = np.linalg.eigh(shapes)
        if not 0 < values[1] < values[0] * _FLATTEST**2:
            return None
        square = np.eye(3)
        square[:2, :2] = vectors @ np.diag(values**-0.5) @ vectors.T
        return cls(square @ upright)

    @cached_property
    def _table_to_picture_homography(self) -> Array:
        return np.linalg.inv(self.flatten)

    def on_table(self, pixels: Array) -> Array:
        """Where pixels lie on the table."""
        return _apply_homography(self.flatten, pixels)

    def in_picture(self, points: Array) -> Array:
        """Where points of the table lie in the picture."""
        return _apply_homography(self._table_to_picture_homography, points)

    def axes_at(self, points: Array) -> Array:
        """Pixels per tile side, round points on the table."""
        return _homography_jacobians(self._table_to_picture_homography, points)

    def rises(self, size: Array) -> Callable[[Array], Array]:
        """How far a point moves in the picture when it rises from the table by a tile's side."""
        columns = self._table_to_picture_homography[:, :2].copy()
        columns[:2] -= np.outer(size / 2, columns[2])
        focals = _FOCALS * size.max()
        rays = columns / np.stack([focals, focals, np.ones_like(focals)], 1)[:, :, None]
        # At the true focal length the table's axes are square and of one length.
        stretches = np.linalg.svd(rays, compute_uv=False)
        misfit = (np.log(stretches[:, 0] / stretches[:, 1]) / 0.05) ** 2
        best = np.argmin(misfit + (np.log(_FOCALS / _USUAL_FOCAL) / 0.35) ** 2)
        normal = np.cross(*rays[best].T)
        normal /= np.sqrt(np.linalg.norm(normal))

        def at(pixels: Array) -> Array:
            """Return how far each of these pixels shifts when it rises by a tile's side."""
            nearness = pixels @ self.flatten[2, :2] + self.flatten[2, 2]
            ways = (pixels - size / 2) * normal[2] - focals[best] * normal[:2]
            return np.asarray(ways * nearness[:, None])

        return at
