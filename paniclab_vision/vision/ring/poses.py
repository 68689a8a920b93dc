"""Which way each tile faces, and whether the picture is mirrored."""

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array, length, sigmoid
from paniclab_vision.vision.ring.plane import Plane
from paniclab_vision.vision.ring.tiles import SeenTile

_WAYS = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])
# For each pose: where the artwork's right (the white arrows' way) and its bottom lie in the crop.
_RIGHTS = np.vstack([np.roll(_WAYS, -1, 0), np.roll(_WAYS, 1, 0)])
_DOWNS = -np.vstack([_WAYS, _WAYS])
_SIDEWAYS_DEGREES = 60
_SIDEWAYS_SIGMA_DEGREES = 1.5
SURELY_MIRRORED = 0.9999
"""Cards of another design vote at random, and their looks must not flip with that."""


class Poses:
    """The chances of each tile's eight poses, given what all of them say of the mirror."""

    def __init__(self, tiles: list[SeenTile]) -> None:
        self._centers = np.array([tile.center for tile in tiles])[:, None]
        self._steps = np.array([tile.axes.T for tile in tiles])
        poses = np.array([tile.poses for tile in tiles])
        is_card = np.array([tile.names[: len(labels.CARDS)].sum() for tile in tiles])
        votes = np.log((poses[:, 4:].sum(axis=1) + 0.02) / (poses[:, :4].sum(axis=1) + 0.02))
        self.mirrored = float(sigmoid(votes @ is_card))
        # All the tiles together know better than one whether the picture is mirrored.
        poses *= np.repeat([1.0001 - self.mirrored, self.mirrored + 0.0001], 4)
        self._chances = poses / poses.sum(axis=1, keepdims=True)

    def corners(self) -> Array:
        """Each tile's corners, from the artwork's top left."""
        best = self._chances.argmax(axis=1)
        frames = np.stack([_RIGHTS[best], _DOWNS[best]], 1)
        return np.asarray(self._centers + UNIT_SQUARE @ frames @ self._steps)

    def white_arrows(self, plane: Plane, lines: Array) -> Array:
        """For each tile, the chances that a lab's would point along its line, and against it."""
        tips = plane.on_table(self._centers + 0.5 * _RIGHTS @ self._steps)
        arrows = tips - plane.on_table(self._centers)
        along = np.clip((arrows * lines[:, None]).sum(axis=2) / (length(arrows) + 1e-9), -1, 1)
        sideways = sigmoid(
            (np.degrees(np.arccos(np.abs(along))) - _SIDEWAYS_DEGREES) / _SIDEWAYS_SIGMA_DEGREES
        )
        chances = self._chances * (1 - sideways)
        return np.stack([(chances * way).sum(axis=1) for way in (along > 0, along <= 0)], 1)
