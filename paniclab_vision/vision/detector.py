"""Find tiles, dice, discs and whatever covers the table, in a reduced picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging import squares
from paniclab_vision.vision.imaging.arrays import Array, length, rotation, sigmoid
from paniclab_vision.vision.imaging.crops import brightened
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network

FIRST_LOOK_PIXELS = 480 * 270
_MOST_PIXELS = 9 * FIRST_LOOK_PIXELS
_BLOCK = 32
_BAR = 0.08
"""The least heat of a find. It is low, since the readers sort out what is false."""
_MOST_FINDS = {labels.TILE_HEAT: 64, labels.DIE_HEAT: 200, labels.DISC_HEAT: 20}
_ECHO = 0.55
_AROUND = np.indices((3, 3)).reshape(2, 9, 1) - 1
_QUARTER_TURNS = rotation(np.arange(4) * np.pi / 2)
_PATCH = np.stack(np.meshgrid(*[np.linspace(-0.4, 0.4, 4)] * 2), -1).reshape(-1, 2)


@dataclass(frozen=True)
class Spots:
    """Things of one kind, the likeliest first. `axes` take the unit square to pixels."""

    centers: Array
    axes: Array
    heat: Array

    @property
    def sizes(self) -> Array:
        return np.asarray(np.sqrt(np.abs(np.linalg.det(self.axes))))

    def apart(self) -> Array:
        """From each one (a row) to each other, in the first one's sides."""
        offsets = self.centers[None] - self.centers[:, None]
        return length(offsets @ np.linalg.inv(self.axes).transpose(0, 2, 1))

    def where(self, wanted: Array) -> "Spots":
        return Spots(self.centers[wanted], self.axes[wanted], self.heat[wanted])


@dataclass(frozen=True)
class Detections:
    tiles: Spots
    dice: Spots
    discs: Spots
    cover: Array
    origin: Array
    scale: float

    def covered(self, centers: Array, axes: Array) -> Array:
        """The share of each square that lies under a hand or another thing."""
        points = centers[:, None] + _PATCH @ axes.transpose(0, 2, 1)
        cells = ((points - self.origin) * self.scale / labels.STRIDE).astype(int)
        cells = np.clip(cells, 0, np.array(self.cover.shape[::-1]) - 1)
        return np.asarray(sigmoid(self.cover[cells[..., 1], cells[..., 0]]).mean(axis=1))


async def find(
    network: Network,
    picture: Picture,
    scale: float | None = None,
    within: Array | None = None,
    bar: float = _BAR,
) -> Detections:
    """Look at the picture, or its part `within` two corners, reduced by `scale`."""
    size = np.array(picture.image.shape[1::-1])
    low, high = (np.zeros(2), size) if within is None else np.clip(within, 0, size)
    area = float(np.prod(np.maximum(high - low, _BLOCK)))
    scale = min(scale or (FIRST_LOOK_PIXELS / area) ** 0.5, (_MOST_PIXELS / area) ** 0.5, 2)
    level = max(int(np.floor(-np.log2(scale))), 0)
    left, top = (low // 2**level).astype(int)
    right, bottom = np.maximum(high // 2**level, (left + 1, top + 1)).astype(int)
    part, rest = picture.pyramid.level(level)[top:bottom, left:right], scale * 2**level
    if min(part.shape[:2]) < 2:
        part = np.zeros((_BLOCK, _BLOCK, 3), np.uint8)
    pixels = picture.pyramid.pixels
    small = brightened(part if rest == 1 else pixels.resized(part, rest), pixels)
    height, width = small.shape[:2]
    padded = np.empty((height + -height % _BLOCK, width + -width % _BLOCK, 3), np.uint8)
    padded[:height, :width], padded[:height, width:] = small, small[:, -1:]
    padded[height:] = padded[height - 1]
    maps = (await network(padded[None]))[
        0, :, : -(-height // labels.STRIDE), : -(-width // labels.STRIDE)
    ]
    origin = np.array([left, top]) * 2**level
    tiles, dice, discs = (_spots(maps, kind, origin, scale, bar) for kind in _MOST_FINDS)
    return Detections(tiles, dice, discs, maps[labels.COVER].copy(), origin, scale)


def pooled(looks: Sequence[Detections]) -> Detections:
    """Several looks at one picture as one: their errors partly cancel."""
    tiles = _pooled([look.tiles for look in looks])
    dice, discs = _pooled([look.dice for look in looks]), _pooled([look.discs for look in looks])
    return replace(looks[0], tiles=tiles, dice=dice, discs=discs)


def _pooled(looks: Sequence[Spots]) -> Spots:
    centers, axes, heat = (
        np.concatenate([getattr(look, part) for look in looks])
        for part in ("centers", "axes", "heat")
    )
    apart = Spots(centers, axes, heat).apart()
    free, groups = np.ones(len(heat), bool), []
    for best in np.argsort(-heat):
        if not free[best]:
            continue
        same = free & (apart[best] < _ECHO)
        free &= ~same
        shares = heat[same] ** 2 / (heat[same] ** 2).sum()
        # A square's axes are known only up to a quarter turn.
        turned = axes[same, None] @ _QUARTER_TURNS
        nearest = np.abs(turned - axes[best]).sum(axis=(2, 3)).argmin(axis=1)
        mean = np.tensordot(shares, turned[np.arange(len(turned)), nearest], 1)
        agreed = min(heat[same].sum() / len(looks), heat[best])
        groups.append((shares @ centers[same], mean, (agreed + heat[best]) / 2))
    groups.sort(key=lambda group: -group[2])
    return Spots(*map(np.array, zip(*groups, strict=True))) if groups else looks[0]


def _spots(maps: Array, kind: int, origin: Array, scale: float, bar: float) -> Spots:
    logits = maps[kind]
    rows, columns = np.divmod(np.flatnonzero(logits > np.log(bar / (1 - bar))), logits.shape[1])
    if not len(rows):
        return Spots(np.zeros((0, 2)), np.zeros((0, 2, 2)), np.zeros(0))
    around = logits[
        np.minimum(np.abs(rows + _AROUND[0]), len(logits) - 1),
        np.minimum(np.abs(columns + _AROUND[1]), logits.shape[1] - 1),
    ]
    is_peak = logits[rows, columns] >= around.max(axis=0)
    rows, columns = rows[is_peak], columns[is_peak]
    best = np.argsort(-logits[rows, columns])[: _MOST_FINDS[kind]]
    rows, columns = rows[best], columns[best]
    is_tile = kind == labels.TILE_HEAT
    geometry = maps[labels.TILE_GEOMETRY if is_tile else labels.PIECE_GEOMETRY][:, rows, columns].T
    cells = np.stack([columns, rows], 1) + 0.5 + geometry[:, :2]
    if is_tile:
        axes = squares.decode(geometry[:, 2:])
    else:
        axes = squares.USUAL_PIECE * np.exp(geometry[:, 2, None, None]) * np.eye(2)
    centers, axes = cells * labels.STRIDE / scale + origin - 0.5, axes / scale
    spots = Spots(centers, axes, sigmoid(logits[rows, columns]))
    # A weaker peak on the same thing is an echo.
    return spots.where(np.triu(spots.apart() < _ECHO, 1).sum(axis=0) == 0)
