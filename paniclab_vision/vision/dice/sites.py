"""Where small pieces lie on the table, and how to cut each one's top out of the picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections
from paniclab_vision.vision.imaging.arrays import Array, stretch
from paniclab_vision.vision.imaging.crops import top_frames
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import Piece
from paniclab_vision.vision.ring.loop import Loop
from paniclab_vision.vision.ring.plane import Plane

_FURTHEST_OUTSIDE_TILES = 4
_WORST_SIZE_ERROR = 0.75
"""A detection that is further from a piece's size, as a logarithm, is not even read."""
_SMALLEST_TILE_AREA = 1e-3
"""In pixels. Less lies beyond the table's horizon."""
View = tuple[float, float, float]
"""A way to cut a crop: a zoom, and a shift in the piece's widths."""
VIEWS: tuple[View, ...] = (
    (1.02, 0, 0),
    (1.1, 0, -0.06),
    (0.96, 0, 0),
    (1.1, 0, 0.06),
    (1, -0.05, 0),
    (1, 0.05, 0),
)
"""Those for a doubtful piece. Every other one is mirrored too."""
_BALANCED_VIEWS = slice(2, None)
"""Those of a die in which the lamp's tint is taken out."""
_MOST_GAIN = 2


@dataclass(frozen=True)
class Sites:
    """Places in the picture where a piece of one kind may lie, the likeliest first."""

    centers: Array
    tops: Array
    axes: Array
    """Of a top of the usual width: see `top_frames`."""
    scores: Array
    size_errors: Array
    """The logarithm of the detected size over the usual one."""

    def __len__(self) -> int:
        return len(self.scores)

    def where(self, wanted: Array) -> "Sites":
        """Those that a mask or some indexes select."""
        return Sites(*(part[wanted] for part in vars(self).values()))

    def plus(self, more: "Sites") -> "Sites":
        """These, followed by more."""
        parts = zip(vars(self).values(), vars(more).values(), strict=True)
        return Sites(*map(np.concatenate, parts))

    def moved(self, offsets: Array) -> "Sites":
        """Each one shifted along its axes, by that many widths."""
        shifts = (self.axes @ offsets[..., None])[..., 0]
        return replace(self, centers=self.centers + shifts, tops=self.tops + shifts)

    def zoomed(self, zoom: Array | float) -> "Sites":
        """Each one taken to be that many times as wide."""
        return replace(self, axes=self.axes * np.reshape(zoom, (-1, 1, 1)))


@dataclass(frozen=True)
class Tabletop:
    """A picture with the plane and the ring that were found in it."""

    picture: Picture
    plane: Plane
    loop: Loop

    def sites(self, found: Detections, width: float, *, is_die: bool) -> Sites:
        """The detections that could be a piece of that width, in tile sides."""
        points = self.plane.on_table(found.centers)
        slants = self.plane.axes_at(points)
        usual = width * stretch(slants)
        errors = np.log(found.sizes / usual)
        fits = np.abs(errors) < _WORST_SIZE_ERROR
        fits &= np.linalg.det(slants) > _SMALLEST_TILE_AREA
        fits &= self.loop.distance_outside(points) < _FURTHEST_OUTSIDE_TILES
        centers = found.centers[fits]
        frames = top_frames(centers, usual[fits], slants[fits], self._rises(centers), is_die)
        return Sites(centers, *frames, found.scores[fits], errors[fits])

    async def read(
        self, network: Network, sites: Sites, views: Sequence[View] = VIEWS[:1], *, is_die: bool
    ) -> tuple[Array, Array]:
        """The piece reader's mean logits for each site, and the offset to a die's top there."""
        cuts = (sites.moved(np.array(shift)).zoomed(zoom) for zoom, *shift in views)
        crops = np.array([self.picture.pyramid.pieces(cut.tops, cut.axes, is_die) for cut in cuts])
        crops[1::2] = crops[1::2, ..., ::-1, :]
        if is_die and len(views) > 1:
            crops[_BALANCED_VIEWS] = _white_balanced(crops[_BALANCED_VIEWS])
        output = await network(crops.reshape(-1, *crops.shape[2:]))
        output = output.reshape(len(views), len(sites), -1)
        offsets = output[0, :, labels.TO_THE_TOP] * views[0][0] + views[0][1:]
        return output[..., : labels.TO_THE_TOP.start].mean(axis=0), offsets

    def pieces(self, sites: Sites) -> list[Piece]:
        """The sites in the full-size photo."""
        sizes = stretch(sites.axes) * self.picture.reduction
        return list(map(Piece, self.picture.in_photo(sites.centers), sizes.tolist()))

    @cached_property
    def _rises(self) -> Callable[[Array], Array]:
        """The function that gives how a pixel shifts when its point rises from the table."""
        return self.plane.rises(np.array(self.picture.image.shape[1::-1]))


def _white_balanced(crops: Array) -> Array:
    """Crops of dice, each with the colours that it would have if its brightest part were white."""
    side = crops.shape[-2]
    tops = crops[..., side // 6 : -side // 6 : 2, side // 6 : -side // 6 : 2, :]
    ordered = np.sort(tops.reshape(*tops.shape[:-3], -1, 3), axis=-2)
    whites = ordered[..., -ordered.shape[-2] // 10, :] + np.float32(1)
    gains = np.minimum(whites.max(axis=-1, keepdims=True) / whites, _MOST_GAIN)
    return np.asarray(np.minimum(crops * gains[..., None, None, :], 255), np.uint8)
