"""The ring as hands meet it: flat, in tiles from its middle, whatever the camera's lean."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.hands.pose import Pose
from paniclab_vision.tracking.stabilise.moves import affine_at, moved, zoom
from paniclab_vision.tracking.stabilise.orientation import Orientation
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.reading import Tile
from paniclab_vision.vision.ring.plane import Plane

_NEAR = 1.6


@dataclass(frozen=True)
class Ring:
    tags: list[str]
    centers: Array
    radius: float
    from_stage: Array
    foot: Array
    nearness: float
    """The point below the camera and one over its height, of which `foot` is the product."""
    to_clock: Array
    """From a direction on the table to the same in the first picture."""

    @classmethod
    def of(
        cls, tiles: list[Tile], plane: Plane, size: Array, to_frame: Array, turned: Orientation
    ) -> "Ring":
        pixels = np.array([tile.center for tile in tiles])
        flat = plane.on_table(pixels)
        middle = (flat.min(axis=0) + flat.max(axis=0)) / 2
        centers = flat - middle
        leans = np.linalg.solve(plane.axes_at(flat), plane.rises(size)(pixels)[..., None])[..., 0]
        spread = centers - centers.mean(axis=0)
        nearness = float((leans * spread).sum() / (spread**2).sum())
        return cls(
            tags=[str(tile.tag) for tile in tiles],
            centers=centers,
            radius=float(length(centers).mean()),
            from_stage=zoom(1, *-middle) @ plane.flatten @ to_frame,
            foot=(nearness * centers - leans).mean(axis=0),
            nearness=nearness,
            to_clock=np.linalg.solve(turned.from_first, plane.axes_at(middle[None])[0]),
        )

    def flat(self, points: Array) -> Array:
        """From the stage's pixels."""
        return moved(self.from_stage, points)

    def scale(self, point: Array) -> float:
        """Tiles to a pixel of the stage, round a point."""
        return float(np.sqrt(abs(np.linalg.det(affine_at(self.from_stage, point)))))

    def flat_way(self, point: Array, way: Array) -> Array:
        flat = affine_at(self.from_stage, point)[:2, :2] @ way
        return np.asarray(flat / (length(flat) + 1e-9))

    def gaps(self, point: Array) -> Array:
        """From a point on the stage to each tile's centre."""
        return length(self.centers - self.flat(point))

    def is_under(self, pose: Pose) -> bool:
        """Whether a hand's fingers or its palm may be on a tile."""
        return bool(min(self.gaps(point).min() for point in (pose.fingers, pose.palm)) < _NEAR)

    def lean(self, points: Array) -> Array:
        """How far each point would seem to move if it rose by a tile."""
        return np.asarray(self.nearness * points - self.foot)

    def hour(self, points: Array) -> Array:
        x, y = (points @ self.to_clock.T).T
        return np.asarray(12 - np.arctan2(-x, -y) * 6 / np.pi % 12)
