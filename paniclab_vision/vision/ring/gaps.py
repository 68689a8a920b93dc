"""Check the ring against the picture: where could a tile lie that was not detected?

To miss a tile is to rule wrongly, so any one witness keeps a place open. The deck's counts decide
later whether a tile is missing at all.
"""

from functools import cached_property

import numpy as np

from paniclab_vision.vision.detector import Detections, DetectorOutput
from paniclab_vision.vision.imaging.arrays import (
    UNIT_SQUARE,
    Array,
    length,
    median,
    rotation,
    sigmoid,
    unit,
)
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import Gap
from paniclab_vision.vision.ring.fit import FittedRing
from paniclab_vision.vision.ring.loop import Loop
from paniclab_vision.vision.ring.overlaps import OVERLAP_TILES
from paniclab_vision.vision.ring.tabletop import looks_like_table
from paniclab_vision.vision.ring.tiles import bareness

_ROOM_TILES = 1.7
"""Between tiles that are this far apart, there is room for another."""
_VACATED_SPACINGS = 1.5
_MOST_HIDDEN = 12
_BARE_CHANCE = 0.8
_ODD_BARE_CHANCE = 0.6
"""That a place is bare though it looks unlike the table round it."""
_PROBE_TILES = 0.8
_FILLED_SHARES = (0.3, 0.7)
"""Of a place that is covered or shows card: with less it is bare, and with more it may hold one."""
_EDGE_MARGIN_TILES = 0.15
_LOOSELY_LAID_FIT = 0.004
"""How well a wide gap fits a ring that was simply laid loosely."""
_LOCATED_FIT = 0.2
"""Of the best count's fit: with less, the hidden tiles are not evenly spaced."""
_BURIED_FIT = 0.008
"""How well a tile that lies unseen beneath another fits a sign of play, such as an overlap."""
_LIKELY_BURIED_FIT = 0.1
"""The same beside a vacancy that no overlap explains: a third of buried tiles show no sliver.
It holds anywhere in a ring with a doubtful space, which must not claim a missing tile too easily.
"""
_BOTH_SIGNS = 7
"""How much more a sliver of card counts beside the space that a tile has left."""
_OUTLINE_MARGIN_TILES = 0.08
"""The error of a detected outline."""
_SLIVER_REACH_TILES = 1.5
_SLIVER_AREAS = (0.08, 0.14, 0.2, 0.3, 0.5)
_SLIVER_FITS = (0, 0.1, 0.6, 2, 10)
"""From an area of card that no detected tile explains, in tiles, to the fit of one more tile.

Beside a vacancy, one small sliver in four points at the wrong step, and one middling one in ten.
"""


class GapReader:
    """Weighs each step of a ring, from one tile to the next, as a hiding place."""

    def __init__(
        self, network: Network, picture: Picture, detected: DetectorOutput, ring: FittedRing
    ) -> None:
        self._network, self._picture, self._detected, self._ring = network, picture, detected, ring
        self._loop = Loop(ring.points[ring.order])
        self._lengths = length(self._loop.steps)

    async def read(self, may_be_bare: Array, *, is_full: bool) -> list[Gap | None]:
        """For each step, what it may hide. A ring that `is_full` has no tile beneath another.

        `may_be_bare` marks the tiles that may be mere cloth, where a real one has been shoved away.
        """
        spaces = {
            step: await self._space(step)
            for step in np.flatnonzero(self._lengths > _ROOM_TILES).tolist()
        }
        buried = np.zeros(len(may_be_bare)) if is_full else self._buried_fits(spaces, may_be_bare)
        return [self._gap(step, spaces.get(step), fit) for step, fit in enumerate(buried.tolist())]

    def _gap(self, step: int, space: Gap | None, buried: float) -> Gap | None:
        """Return a step's gap, from its open space and the fit of a tile buried under another."""
        if not buried:
            return space
        if space is None:
            # As many may have left it as it has room for.
            room = min(round(self._lengths[step] / self._ring.spacing) - 1, _MOST_HIDDEN)
            counts = np.array(
                [1, buried, *[_BURIED_FIT] * (room - 1), min(buried, 1) * _BURIED_FIT]
            )
            corners = [self._beneath(step, count) for count in range(len(counts))]
            return Gap(counts, corners, outside=False)
        # The space may hold one more than it has room for, or a tile where it seems to hold none.
        counts = np.append(space.counts, 0)
        counts[1:] = np.maximum(counts[1:], min(buried, 1) * space.counts)
        corners = [*space.corners, self._corners_of_evenly_spaced_tiles(step, len(space.counts))]
        return Gap(counts, corners, space.outside, space.located_counts)

    async def _space(self, step: int) -> Gap | None:
        """What a long step has room for. None if it is bare table."""
        counts = self._counts_by_length(step)
        likeliest = max(int(counts.argmax()), 1)
        probes, angles = self._loop.arc(step, np.arange(1, likeliest + 1) / (likeliest + 1))
        plane, size = self._ring.plane, np.array(self._picture.image.shape[1::-1])
        pixels, axes = plane.in_picture(probes), plane.axes_at(probes) @ rotation(angles)
        margin = _EDGE_MARGIN_TILES * length(axes)
        is_outside = ((pixels < margin) | (pixels > size - margin)).any(axis=1)
        # A tile there would be covered or show itself. Its neighbours may reach into the corners.
        middles = pixels, _PROBE_TILES * axes
        covered = self._detected.covered(*middles) + is_outside
        filled = covered + self._detected.card_shown(*middles)
        bare = await bareness(self._network, self._picture.pyramid.tiles(pixels, axes))
        bare *= np.interp(filled, _FILLED_SHARES, (1, 0))
        bare *= np.where(looks_like_table(self._picture, self._ring, probes), 1, _ODD_BARE_CHANCE)
        if bare.min() > _BARE_CHANCE:
            return None
        is_hidden = (filled > _FILLED_SHARES[1]) & (covered > _FILLED_SHARES[0])
        located = (counts > _LOCATED_FIT * counts.max()) & is_hidden.all()
        counts[1:] *= 1 - bare.min()
        if not (covered > _FILLED_SHARES[0]).any():
            # With nothing seen to cover it, it may as well be an odd patch of the cloth.
            counts[0] = counts.max()
        # What lay in a bare part of it has been shoved elsewhere.
        in_sight = int((bare > _BARE_CHANCE).sum())
        counts[likeliest - in_sight : likeliest] = counts[likeliest]
        return Gap(
            counts / counts.max(),
            [self._corners_of_evenly_spaced_tiles(step, count) for count in range(len(counts))],
            bool(is_outside.any()),
            tuple(np.flatnonzero(located).tolist()),
        )

    def _counts_by_length(self, step: int) -> Array:
        """How well 0, 1, 2... tiles at the ring's own spacing fill a step."""
        spacing = self._ring.spacing
        spread = max(1.5 * median(np.abs(self._lengths - spacing)), 0.11 * spacing)
        curve = self._loop.arc(step, np.linspace(0, 1, 9))[0]
        span = float(length(np.diff(curve, axis=0)).sum())
        steps = np.arange(1, min(max(int(span / OVERLAP_TILES), 2), _MOST_HIDDEN + 1) + 1)
        misfit = (span - steps * spacing) / (spread * np.sqrt(steps))
        counts = (1 + misfit**2 / 5) ** -3 * sigmoid((span / steps - OVERLAP_TILES) / 0.05)
        spare = np.maximum(span / spacing - steps, 1) - 1
        return np.asarray(counts + _LOOSELY_LAID_FIT * (steps * spacing < span) * 0.25**spare)

    def _buried_fits(self, spaces: dict[int, Gap | None], may_be_bare: Array) -> Array:
        """For each step, how well a tile fits that lies beneath one of its two ends."""
        # A tile that slides onto its neighbour leaves a space behind it.
        is_vacated = self._lengths > max(_VACATED_SPACINGS * self._ring.spacing, _ROOM_TILES)
        is_vacated[[step for step, gap in spaces.items() if gap and gap.located_counts]] = False
        is_vacated |= may_be_bare | np.roll(may_be_bare, -1)
        is_overlap = self._lengths < OVERLAP_TILES
        is_disturbed = is_vacated | is_overlap
        is_touched = [not self._ring.tiles[index].is_in_sight for index in self._ring.order]
        areas = self._slivers[0] * np.where(_with_neighbours(is_vacated), _BOTH_SIGNS, 1)
        slivers = np.interp(areas, _SLIVER_AREAS, _SLIVER_FITS)
        is_disturbed |= slivers > _BURIED_FIT
        may_hide = _with_neighbours(is_disturbed) | is_touched | np.roll(is_touched, -1)
        has_rival = any(gap and not gap.located_counts for gap in spaces.values())
        is_unexplained = is_vacated & ~_with_neighbours(is_overlap)
        is_likely = _with_neighbours(is_unexplained) | has_rival | may_be_bare.any()
        fit = np.where(is_likely, _LIKELY_BURIED_FIT, _BURIED_FIT)
        return np.asarray(np.maximum(fit * may_hide, slivers))

    @cached_property
    def _slivers(self) -> tuple[Array, Array]:
        """For each step, the area of card beside it that no tile explains, and its middle."""
        pixels, cell_area = self._detected.card_pixels()
        centers, axes = zip(*((tile.center, tile.axes) for tile in self._ring.tiles), strict=True)
        # All the tiles together know a tile's size better than its own detection does.
        usual = np.linalg.det(self._ring.plane.axes_at(self._ring.points))
        zooms = np.sqrt(np.maximum(usual / np.linalg.det(axes), 1))[:, None, None]
        tiles = Detections(np.array(centers), np.array(axes) * zooms, np.ones(len(centers)))
        is_explained = tiles.contain(pixels, _OUTLINE_MARGIN_TILES).any(axis=0)
        points = self._ring.plane.on_table(pixels[~is_explained])
        steps, distances = self._loop.nearest_steps(points)
        shares = cell_area / np.abs(np.linalg.det(self._ring.plane.axes_at(points)))
        shares *= distances < _SLIVER_REACH_TILES
        areas, x, y = (np.bincount(steps, shares * by, len(self._lengths)) for by in (1, *points.T))
        return areas, np.stack([x, y], 1) / (areas[:, None] + 1e-9)

    def _corners_of_evenly_spaced_tiles(self, step: int, count: int) -> Array:
        return self._tile_corners_in_photo(
            *self._loop.arc(step, np.arange(1, count + 1) / (count + 1))
        )

    def _beneath(self, step: int, count: int) -> Array:
        """Tiles under the end of a step that a sliver sticks out from, or else its start."""
        area, middle = (each[step] for each in self._slivers)
        ends = self._loop.points[[step, (step + 1) % len(self._lengths)]]
        has_sliver = area * _BOTH_SIGNS > _SLIVER_AREAS[0]
        middle = middle if has_sliver else ends[1]
        cover = ends[length(ends - middle).argmin() if has_sliver else 0]
        # A square that is shifted by some share of its side shows that share of its area.
        offset = unit(middle - cover) * min(area + _OUTLINE_MARGIN_TILES, 1)
        places = cover + offset * np.linspace(1, 0.5, count)[:, None]
        return self._tile_corners_in_photo(places, self._loop.arc(step, np.full(count, 0.5))[1])

    def _tile_corners_in_photo(self, places: Array, angles: Array) -> Array:
        corners = places[:, None] + UNIT_SQUARE @ rotation(angles).transpose(0, 2, 1)
        return self._picture.in_photo(self._ring.plane.in_picture(corners))


def _with_neighbours(steps: Array) -> Array:
    """A mask of steps, widened by one each way."""
    return np.asarray(steps | np.roll(steps, 1) | np.roll(steps, -1))
