"""Read the tiles that the detector found."""

from dataclasses import dataclass
from itertools import compress, count

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections, Spots
from paniclab_vision.vision.imaging.arrays import Array, rotation, softmax
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network

_SURE = 0.98
_VOUCHED, _IN_SIGHT, _STRANGE = 0.45, 0.25, 0.8
_PLAIN_HEAT, _OVERLAP = 0.5, 0.85
"""The latter is in tile sides, from middle to middle."""
_NO_TILE = [labels.COVERED, labels.TABLE]
_ZOOMS = (1.05, 0.95, 1.0, 1.0)


@dataclass(frozen=True)
class SeenTile:
    center: Array
    axes: Array
    names: Array
    """A probability for each of `labels.TILES`."""
    poses: Array
    covered: float
    colorful: bool
    tag: int
    """See `Tile.tag`."""
    heat: float = 1
    crop: Array | None = None


def _chances(logits: Array, temperature: float) -> tuple[Array, Array]:
    logits = logits / temperature
    return softmax(logits[:, : -labels.POSES]), softmax(logits[:, -labels.POSES :])


async def bareness(network: Network, crops: Array) -> Array:
    """For each crop, the chance that it shows bare table."""
    return _chances(await network(crops), 1)[0][:, labels.TABLE]


async def _read_again(network: Network, picture: Picture, centers: Array, axes: Array) -> Array:
    """The mean logits of four more crops, each turned another way."""
    crops = [
        picture.pyramid.tiles(centers, axes @ rotation(turns * np.pi / 2) * zoom)
        for turns, zoom in enumerate(_ZOOMS)
    ]
    views = (await network(np.concatenate(crops))).reshape(len(crops), len(centers), -1)
    for turns, view in enumerate(views):
        poses = view[:, -labels.POSES :].reshape(-1, 2, 4)
        view[:, -labels.POSES :] = np.roll(poses, turns, axis=2).reshape(-1, labels.POSES)
    return np.asarray(views.mean(axis=0))


async def read_tiles(
    network: Network, picture: Picture, detections: Detections, temperature: float
) -> list[SeenTile]:
    spots = detections.tiles
    if not len(spots.centers):
        return []
    crops = picture.pyramid.tiles(spots.centers, spots.axes)
    logits = await network(crops)
    names, poses = _chances(logits, temperature)
    facing = (poses[:, :4] + poses[:, 4:]).max(axis=1)
    sureness = names.max(axis=1) * np.where(names[:, labels.LABS].sum(axis=1) > 0.5, facing, 1)
    doubtful = (sureness < _SURE) & (names[:, labels.TABLE] + names[:, labels.COVERED] < 0.9)
    if doubtful.any():
        logits[doubtful] = await _read_again(
            network, picture, spots.centers[doubtful], spots.axes[doubtful]
        )
        names, poses = _chances(logits, temperature)
    covered = detections.covered(spots.centers, spots.axes)
    # To the reader a card of unknown design may pass for a cloth; the detector saw its edges.
    is_vouched = (spots.heat > _VOUCHED) & (covered < _IN_SIGHT)
    refused = names[:, _NO_TILE] * (_STRANGE * is_vouched)[:, None]
    names[:, _NO_TILE] -= refused
    names[:, labels.STRANGE] += refused.sum(axis=1)
    colorful = is_colorful(crops)
    tiles = map(
        SeenTile,
        spots.centers,
        spots.axes,
        names,
        poses,
        covered.tolist(),
        colorful.tolist(),
        count(),
        spots.heat.tolist(),
        crops,
    )
    return list(compress(tiles, _is_real(spots, names)))


def is_colorful(crops: Array) -> Array:
    sample = crops[:, 8:-8:6, 8:-8:6].transpose(3, 0, 1, 2).reshape(3, len(crops), -1).astype("f")
    return np.asarray((sample[:2] - sample[1:]).std(axis=2).max(axis=0) > 2.5)


def _is_real(spots: Spots, names: Array) -> Array:
    """A tile that is dropped here leaves a gap, which is weighed later."""
    presence = 1 - names[:, labels.COVERED] - names[:, labels.TABLE]
    card = names[:, : len(labels.CARDS)].max(axis=1)
    # Without clear artwork to vouch for it, the detector must.
    is_real = (presence > 0.5) & ((card > 0.5) | (spots.heat > 0.4))
    is_sure = is_real & (card > 0.9) & (spots.heat > _PLAIN_HEAT)
    # A part of a card, or halves of two, can look like a third.
    overlaps = (spots.apart()[is_sure] < _OVERLAP).any(axis=0)
    return np.asarray(is_sure | (is_real & ~overlaps))
