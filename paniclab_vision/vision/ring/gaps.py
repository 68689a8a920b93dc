"""How many tiles may lie unseen between two that are seen."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision.detector import Detections
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array, length, rotation, sigmoid
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import Gap
from paniclab_vision.vision.ring.loop import Loop
from paniclab_vision.vision.ring.plane import Plane
from paniclab_vision.vision.ring.tiles import bareness

TIGHTEST = 0.85
"""Centres of neighbouring tiles are never closer, in tile sides."""
_MOST_HIDDEN = 12
_GLIMPSED = 0.25
"""The detector's heat for a card of unknown design, which the reader may take for the cloth."""
_LEFT_OPEN = 0.004
"""How well a wide gap fits a ring that was simply laid loosely."""


@dataclass(frozen=True)
class GapReader:
    network: Network
    picture: Picture
    detections: Detections
    plane: Plane
    loop: Loop
    points: Array
    """Every tile seen, on the ring or not."""

    async def read(self, start: Array, end: Array, spacing: float, spread: float) -> Gap | None:
        """None when the two are neighbours, or only bare table lies between them."""
        if length(end - start) < 2 * TIGHTEST:
            return None
        span = float(length(np.diff(self.loop.arc(start, end, np.linspace(0, 1, 9)), axis=0)).sum())
        steps = np.arange(1, min(int(span / TIGHTEST), _MOST_HIDDEN + 1) + 1)
        misfit = (span - steps * spacing) / (spread * np.sqrt(steps))
        counts = (1 + misfit**2 / 5) ** -3 * sigmoid((span / steps - TIGHTEST - 0.08) / 0.03)
        spare = np.maximum(span / spacing - steps, 1) - 1
        counts += _LEFT_OPEN * (steps * spacing < span) * 0.25**spare
        places = [self.loop.arc(start, end, np.arange(1, step) / step) for step in steps]
        probes = places[max(int(counts.argmax()), 1)]
        pixels, size = self.plane.in_picture(probes), np.array(self.picture.image.shape[1::-1])
        margin = 0.15 * length(self.plane.axes_at(probes))
        outside = ((pixels < margin) | (pixels > size - margin)).any(axis=1)
        if not outside.any():
            if (doubt := await self._doubt(probes)) == 0:
                return None
            counts[1:] *= doubt
        return Gap(
            counts / counts.max(), [self._corners(each) for each in places], bool(outside.any())
        )

    def _turns(self, places: Array) -> Array:
        x, y = (places - self.loop.middle).T
        return rotation(np.arctan2(y, x) + np.pi / 2)

    def _corners(self, places: Array) -> Array:
        corners = places[:, None] + UNIT_SQUARE @ self._turns(places).transpose(0, 2, 1)
        return self.picture.in_photo(self.plane.in_picture(corners))

    async def _doubt(self, probes: Array) -> float:
        """From 0 for bare table to 1. To miss a tile is to rule wrongly, so any witness counts."""
        strays = np.delete(self.points, self.loop.order, axis=0)
        if (length(strays[:, None] - probes) < 1.4).any():
            return 1
        pixels = self.plane.in_picture(probes)
        axes = self.plane.axes_at(probes) @ self._turns(probes)
        if self.detections.covered(pixels, axes).max() > 0.25:
            return 1
        crops = self.picture.pyramid.tiles(pixels, axes)
        bare = float((await bareness(self.network, crops)).min())
        finds = self.detections.tiles
        found = self.plane.on_table(finds.centers[finds.heat > _GLIMPSED])
        is_glimpsed = (length(found[:, None] - probes) < TIGHTEST).any()
        if is_glimpsed or not self._looks_like_table(probes, crops):
            return max(1 - bare, 0.25)
        return 0 if bare > 0.8 else 1 - bare

    def _looks_like_table(self, probes: Array, crops: Array) -> bool:
        """Whether each crop has the colour of the table beside the nearby tiles."""
        ring = self.points[self.loop.order]
        near = ring[np.argsort(length(ring[:, None] - probes).min(axis=1))[:8]]
        outward = (near - self.loop.middle) / length(near - self.loop.middle)[:, None]
        beside = np.vstack([near - 1.1 * outward, near + 1.1 * outward])
        samples = self.picture.pyramid.tiles(
            self.plane.in_picture(beside), self.plane.axes_at(beside)
        )
        table, gap = (
            each[:, 12:-12:2, 12:-12:2].mean(axis=(1, 2)) + 20 for each in (samples, crops)
        )
        alike = np.abs(np.log(gap[:, None] / table)).max(axis=2) < 0.2
        return bool(alike.sum(axis=1).min() >= 3)
