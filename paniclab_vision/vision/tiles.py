"""Read the tiles that the finder found."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, softmax
from paniclab_vision.vision.finder import Finds
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.picture import Picture


@dataclass(frozen=True)
class SeenTile:
    center: Array
    axes: Array
    names: Array
    """A probability for each of `labels.TILES`."""
    poses: Array
    covered: float
    colorful: bool

    @property
    def presence(self) -> float:
        return 1 - float(self.names[labels.COVERED] + self.names[labels.TABLE])


def read_crops(network: Network, crops: Array, temperature: float) -> tuple[Array, Array]:
    logits = network(crops) / temperature
    return softmax(logits[:, : -labels.POSES]), softmax(logits[:, -labels.POSES :])


def read_tiles(
    network: Network, picture: Picture, finds: Finds, temperature: float
) -> list[SeenTile]:
    spots = finds.tiles
    if not len(spots.centers):
        return []
    crops = picture.pyramid.tiles(spots.centers, spots.axes)
    names, poses = read_crops(network, crops, temperature)
    covered = finds.covered(spots.centers, spots.axes)
    sample = crops[:, 8:-8:6, 8:-8:6].astype(np.int16)
    colorful = (sample[..., :2] - sample[..., 1:]).std(axis=(1, 2)).max(axis=1) > 2.5
    tiles = map(
        SeenTile, spots.centers, spots.axes, names, poses, covered.tolist(), colorful.tolist()
    )
    # A back has no artwork to vouch for it, so the finder must.
    return [
        tile
        for tile, heat in zip(tiles, spots.heat, strict=True)
        if tile.presence - tile.names[labels.BACK] * (heat < 0.45) > 0.5
    ]
