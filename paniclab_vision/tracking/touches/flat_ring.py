"""The ring as hands meet it: flat, in tiles from its middle, whatever the camera's lean."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.homography import (
    affine_at,
    perspective_transform,
    scale_at,
    scaling,
)
from paniclab_vision.vision.reading import Tile
from paniclab_vision.vision.ring.plane import Plane


@dataclass(frozen=True)
class FlatRing:
    """The tiles on the table's plane, and how the camera sees that plane.

    Attributes:
        card_ids: Those of the tiles, as a `Touch` names them.
        from_view: The homography from the stabilised view to the plane.
        nearness: One over the camera's height.
        foot: The point below the camera, times `nearness`.
        to_clock: From a direction on the table to the same in the first picture.
    """

    card_ids: list[str]
    centers: Array
    from_view: Array
    nearness: float
    foot: Array
    to_clock: Array

    @classmethod
    def of(
        cls, tiles: list[Tile], plane: Plane, size: Array, to_frame: Array, turned: Orientation
    ) -> "FlatRing":
        """Lay out the tiles of a frame of that size, given the map from the view to the frame."""
        pixels = np.array([tile.center for tile in tiles])
        flat = plane.on_table(pixels)
        middle = (flat.min(axis=0) + flat.max(axis=0)) / 2
        centers = flat - middle
        leans = np.linalg.solve(plane.axes_at(flat), plane.rises(size)(pixels)[..., None])[..., 0]
        spread = centers - centers.mean(axis=0)
        nearness = float((leans * spread).sum() / (spread**2).sum())
        return cls(
            card_ids=[str(tile.card_id) for tile in tiles],
            centers=centers,
            from_view=scaling(1, *-middle) @ plane.flatten @ to_frame,
            nearness=nearness,
            foot=(nearness * centers - leans).mean(axis=0),
            to_clock=np.linalg.solve(turned.from_first, plane.axes_at(middle[None])[0]),
        )

    @property
    def radius(self) -> float:
        """The tiles' mean distance from the middle."""
        return float(length(self.centers).mean())

    def flat(self, points: Array) -> Array:
        """Return where points of the view lie on the plane."""
        return perspective_transform(points, self.from_view)

    def scale(self, point: Array) -> float:
        """Return how many tiles a pixel of the view spans, round a point."""
        return scale_at(self.from_view, point)

    def flat_way(self, point: Array, way: Array) -> Array:
        """Return the direction on the plane of one at a point of the view."""
        flat = affine_at(self.from_view, point)[:2, :2] @ way
        return np.asarray(flat / (length(flat) + 1e-9))

    def gap(self, point: Array) -> float:
        """Return the distance from a point of the view to the nearest tile's centre."""
        return float(length(self.centers - self.flat(point)).min())

    def parallax(self, points: Array) -> Array:
        """Return how far each point of the plane would seem to move if it rose by a tile."""
        return np.asarray(self.nearness * points - self.foot)

    def hour(self, points: Array) -> Array:
        """Return the hour at which each point of the plane lay in the first picture."""
        x, y = (points @ self.to_clock.T).T
        return np.asarray(12 - np.arctan2(-x, -y) * 6 / np.pi % 12)
