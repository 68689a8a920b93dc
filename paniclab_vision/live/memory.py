"""Remember the ring from frame to frame, so that hands and tokens do not matter."""

from dataclasses import replace

import cv2
import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.finder import Detections
from paniclab_vision.vision.ring import FEWEST_TILES
from paniclab_vision.vision.tiles import SeenTile

_SURE, _COVERED = 0.97, 0.12
# In tile sides.
_SAME_PLACE, _NUDGE = 0.45, 0.1


def _centers(tiles: list[SeenTile]) -> Array:
    return np.array([tile.center for tile in tiles]).reshape(-1, 2)


def _card(tile: SeenTile) -> int | None:
    best = int(tile.names.argmax())
    return best if best < len(labels.CARDS) and tile.names[best] > _SURE else None


class RingMemory:
    def __init__(self) -> None:
        self._tiles: list[SeenTile] = []
        self._finds: Detections | None = None
        self.nudge: Array | None = None
        """How the picture moved at the last look, as an affine matrix; None if it did not."""

    def covered(self, points: Array, size: float) -> Array:
        """The share of a square round each point that was under a hand at the last look."""
        if self._finds is None:
            return np.zeros(len(points))
        return self._finds.covered(points, np.tile(np.eye(2) * size, (len(points), 1, 1)))

    def recall(self, seen: list[SeenTile], finds: Detections) -> list[SeenTile]:
        self._finds, self.nudge = finds, None
        if len(seen) < FEWEST_TILES - 1:
            return seen
        if self._tiles:
            side = float(np.median([np.sqrt(abs(np.linalg.det(tile.axes))) for tile in seen]))
            self._follow_camera(seen, side)
            seen = self._merged(seen, finds, side)
        self._tiles = [tile for tile in seen if _card(tile) is not None]
        return seen

    def _follow_camera(self, seen: list[SeenTile], side: float) -> None:
        cards = [_card(tile) for tile in seen]
        pairs = [
            (old.center, new.center)
            for old in self._tiles
            for new, card in zip(seen, cards, strict=True)
            if _card(old) == card
        ]
        if len(pairs) < FEWEST_TILES:
            return
        before, after = np.array(pairs, np.float32).transpose(1, 0, 2).copy()
        most = 0.6 * min(len(self._tiles), sum(card is not None for card in cards))
        if (length(after - before) < _NUDGE * side).sum() >= most:
            return
        move, agreeing = cv2.estimateAffine2D(before, after, ransacReprojThreshold=0.15 * side)
        if move is not None and agreeing.sum() >= max(most, FEWEST_TILES):
            self.nudge = move
            self._tiles = [
                replace(tile, center=move @ np.append(tile.center, 1), axes=move[:, :2] @ tile.axes)
                for tile in self._tiles
            ]

    def _merged(self, seen: list[SeenTile], finds: Detections, side: float) -> list[SeenTile]:
        centers = _centers(self._tiles)
        apart = length(centers[:, None] - _centers(seen)) / side
        covered = finds.covered(centers, np.array([tile.axes for tile in self._tiles]))
        merged, hidden = list(seen), []
        for old, reach, cover in zip(self._tiles, apart, covered.tolist(), strict=True):
            new = seen[reach.argmin()]
            if reach.min() > _SAME_PLACE:
                if cover < _COVERED:
                    return seen  # A tile has left: what hands hide may have changed too.
                hidden += [replace(old, covered=cover)] * bool(reach.min() > 0.75)
            elif new.names[old.names.argmax()] < 0.01 and cover < _COVERED:
                return seen  # Likewise when one has been swapped.
            elif _card(new) is None or (cover >= _COVERED and _card(new) == _card(old)):
                merged[reach.argmin()] = replace(old, covered=cover)
        return merged + hidden
