"""A camera above a table. The world is in millimetres: x right, y down, height towards the lens."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, rotation


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]
    focal: float
    distance: float
    tilt: float = 0
    heading: float = 0
    roll: float = 0
    barrel: float = 0
    shift: tuple[float, float] = (0, 0)
    mirrored: bool = False

    @cached_property
    def _matrices(self) -> tuple[Array, Array, Array, Array]:
        cos, sin = np.cos(self.tilt), np.sin(self.tilt)
        table = rotation(self.heading).T @ np.array([[1, 0, 0], [0, cos, -sin]])
        sensor = rotation(self.roll).T * self.focal * (-1 if self.mirrored else 1, 1)
        return table, np.array([0, -sin, -cos]), sensor, np.array(self.size) / 2 + self.shift

    def project(self, points: Array, height: Array | float = 0) -> Array:
        table, up, sensor, middle = self._matrices
        seen = points @ table + np.multiply.outer(height, up)
        flat = seen[..., :2] / np.maximum(self.distance + seen[..., 2:], 0.05 * self.distance)
        if self.barrel:
            flat = flat / np.sqrt(1 + self.barrel * (flat**2).sum(-1, keepdims=True))
        return np.asarray(flat @ sensor + middle)

    def nearness(self, points: Array, height: Array) -> Array:
        """How much larger things look there than in the table's middle."""
        table, up, *_ = self._matrices
        return np.asarray(
            1 / np.maximum(1 + (points @ table[:, 2] + height * up[2]) / self.distance, 0.3)
        )

    def towards(self, point: Array) -> Array:
        """The unit vector from a point on the table to the lens."""
        foot = np.array([0, self.distance * np.sin(self.tilt)]) @ rotation(self.heading)
        ray = np.append(foot - point, self.distance * np.cos(self.tilt))
        return np.asarray(ray / np.linalg.norm(ray))

    def axes(self, point: Array) -> Array:
        """Pixels per millimetre round a point on the table."""
        return np.asarray((self.project(point + np.eye(2)) - self.project(point)).T)

    def sees(self, pixels: Array, margin: float = 0) -> Array:
        return np.asarray(((pixels >= margin) & (pixels < np.array(self.size) - margin)).all(-1))

    def framing(self, points: Array, fill: float, offset: Array) -> "Camera":
        """Moved so that the points fill that share of the picture, off centre by `offset`."""
        camera = replace(self, distance=2500, shift=(0, 0))
        for _ in range(8):
            share = (np.ptp(camera.project(points), axis=0) / self.size).max()
            camera = replace(camera, distance=camera.distance * (share / fill) ** 0.75)
        pixels = camera.project(points)
        slack = np.maximum(self.size - np.ptp(pixels, axis=0), 0) / 2
        x, y = (self.size - pixels.min(0) - pixels.max(0)) / 2 + offset * slack
        return replace(camera, shift=(x, y))
