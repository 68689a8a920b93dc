"""Where small pieces lie on the table, and how to cut them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from paniclab_vision.vision.detector import Spots
from paniclab_vision.vision.imaging.arrays import Array, length, stretch
from paniclab_vision.vision.imaging.crops import top_frames
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import Piece
from paniclab_vision.vision.ring.plane import Plane

_FURTHEST, _WORST_MISFIT = 4, 0.75
"""What lies further outside the ring, or is further from its size, is not even read."""
VIEWS = ((1.02, 0, 0), (1.1, 0, -0.06), (0.96, 0, 0), (1.1, 0, 0.06), (1, -0.05, 0), (1, 0.05, 0))
"""Zoom, and a shift in the piece's widths. Every other view is mirrored."""


@dataclass(frozen=True)
class Places:
    """Finds of one kind of piece, the likeliest first."""

    centers: Array
    tops: Array
    axes: Array
    """Of a top of the usual width: see `top_frames`."""
    heat: Array
    misfit: Array
    """The logarithm of its size over the usual one."""

    def where(self, wanted: Array) -> "Places":
        return Places(*(part[wanted] for part in vars(self).values()))

    def plus(self, more: "Places") -> "Places":
        return Places(
            *map(np.concatenate, zip(vars(self).values(), vars(more).values(), strict=True))
        )

    def moved(self, ways: Array) -> "Places":
        """By that many widths along their axes."""
        shifts = (self.axes @ ways[..., None])[..., 0]
        return replace(self, centers=self.centers + shifts, tops=self.tops + shifts)

    def zoomed(self, zoom: Array | float) -> "Places":
        return replace(self, axes=self.axes * np.reshape(zoom, (-1, 1, 1)))


@dataclass(frozen=True)
class Tabletop:
    picture: Picture
    plane: Plane
    ring: Array
    """Where its tiles lie on the table."""

    def places(self, spots: Spots, width: float, *, is_die: bool) -> Places:
        """The spots that could be a piece of that width, in tile sides."""
        points, middle = self.plane.on_table(spots.centers), self.ring.mean(axis=0)
        slants = self.plane.axes_at(points)
        usual = width * stretch(slants)
        misfit = np.log(spots.sizes / usual)
        fits = (np.abs(misfit) < _WORST_MISFIT) & (np.linalg.det(slants) > 1e-3)
        fits &= length(points - middle) < length(self.ring - middle).mean() + _FURTHEST
        centers = spots.centers[fits]
        frames = top_frames(centers, usual[fits], slants[fits], self._rises(centers), is_die)
        return Places(centers, *frames, spots.heat[fits], misfit[fits])

    async def read(
        self,
        network: Network,
        places: Places,
        views: Sequence[tuple[float, ...]] = VIEWS[:1],
        *,
        is_die: bool,
    ) -> Array:
        """The piece reader's mean logits."""
        seen = (places.moved(np.array(shift)).zoomed(zoom) for zoom, *shift in views)
        crops = np.array([self.picture.pyramid.pieces(it.tops, it.axes, is_die) for it in seen])
        crops[1::2] = crops[1::2, ..., ::-1, :]
        logits = await network(crops.reshape(-1, *crops.shape[2:]))
        return np.asarray(logits.reshape(*crops.shape[:2], -1).mean(axis=0))

    def pieces(self, places: Places) -> list[Piece]:
        sizes = stretch(places.axes) * self.picture.reduction
        return list(map(Piece, self.picture.in_photo(places.centers), sizes.tolist()))

    @cached_property
    def _rises(self) -> Callable[[Array], Array]:
        return self.plane.rises(np.array(self.picture.image.shape[1::-1]))
