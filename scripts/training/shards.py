"""Examples made ahead of training and kept on disk, so that a stopped run loses little."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress, islice
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.desktop.networks import OnnxNetwork
from paniclab_vision.vision.arrays import Array, softmax
from paniclab_vision.vision.networks import finished
from scripts.scenes.editions import other_edition
from scripts.scenes.freehand import freehand
from scripts.scenes.printings import Printings
from scripts.scenes.stock import box_stock, kit_stock
from scripts.training.decoy_crops import decoy_crops
from scripts.training.die_crops import die_crops
from scripts.training.finder_scenes import finder_scenes
from scripts.training.hand_stock import hand_stock
from scripts.training.hand_stories import hand_stories
from scripts.training.piece_crops import piece_crops
from scripts.training.staging import Example, Stage
from scripts.training.tile_crops import tile_crops
from scripts.training.touch_clips import touch_clips

_MAKERS = {
    "finder": finder_scenes,
    "tiles": tile_crops,
    "pieces": piece_crops,
    "hands": hand_stock,
    "touches": touch_clips,
}
SHARD = {
    "dice": 10_000,
    "finder": 500,
    "tiles": 10_000,
    "pieces": 10_000,
    "hands": 500,
    "touches": 6_000,
}
_SCENES_PER_STOCK = {"dice": 8, "finder": 6, "tiles": 2, "pieces": 3, "hands": 10, "touches": 3}
_KIT_SHARE = {
    "dice": 0.27,
    "finder": 0.35,
    "tiles": 0.3,
    "pieces": 0.3,
    "hands": 0.2,
    "touches": 0.1,
}
_DRAWN_SHARE, _EASY_SHARE, _STORIES = 0.3, 0.12, 300


def write_shard(
    path: Path, network: str, kind: str, printings: Printings, photos: Sequence[Path], scout: Path
) -> None:
    """`kind` is `plain`, `kit`, `crowded`, `hardest`, or `decoys`: the false finds of a finder.

    `scout` is the folder of earlier weights. Its piece reader, if any, thins out the easy pieces.
    """
    make: Callable[[Generator, Stage], Iterator[Example]]
    if network == "dice":
        make = partial(die_crops, OnnxNetwork(scout / "finder.onnx", 1), is_busy=kind == "decoys")
    elif kind == "decoys":
        make = partial(decoy_crops, OnnxNetwork(scout / "finder.onnx", threads=1), network)
    elif kind == "hardest":
        make = partial(piece_crops, hardest=True)
    elif kind == "crowded":
        make = partial(tile_crops, crowded=True)
    else:
        make = _MAKERS[network]
    rng = _seeded(path)

    def examples() -> Iterator[Example]:
        while True:
            is_kit = rng.random() < _KIT_SHARE[network] or kind in ("kit", "crowded")
            if is_kit and kind != "hardest":
                stock = kit_stock(rng, printings.tin)
            else:
                stock = other_edition(rng, box_stock(rng, printings, _DRAWN_SHARE))
            for _ in range(_SCENES_PER_STOCK[network]):
                yield from make(rng, Stage(freehand(rng, stock), photos))

    wanted = examples()
    if network == "pieces" and kind != "decoys" and (reader := scout / "pieces.onnx").exists():
        wanted = _mostly_doubtful(rng, OnnxNetwork(reader, threads=1), wanted)
    _save(path, list(islice(wanted, SHARD[network])))


def write_stories(path: Path) -> None:
    """For the landing reader, by the other networks for hands that lie beside `path`."""
    _save(path, list(islice(hand_stories(path.parent, _seeded(path)), _STORIES)))


def _seeded(path: Path) -> Generator:
    cv2.setNumThreads(1)
    # Two numbers: the measuring scripts seed with one, so they never meet a training scene.
    return np.random.default_rng([zlib.crc32(f"{path.parent.name}/{path.name}".encode()), 3])


def _save(path: Path, made: list[Example]) -> None:
    with (part := path.with_suffix(".part")).open("wb") as stream:
        np.savez(
            stream,
            allow_pickle=False,
            **{key: np.stack([one[key] for one in made]) for key in made[0]},
        )
    part.replace(path)


def _mostly_doubtful(
    rng: Generator, reader: OnnxNetwork, examples: Iterator[Example]
) -> Iterator[Example]:
    """The label has no say in what is kept, so the chances that are learnt stay true."""
    while batch := list(islice(examples, 100)):
        chances = softmax(finished(reader(np.stack([one["image"] for one in batch]))))
        yield from compress(batch, rng.random(len(batch)) < _EASY_SHARE + 10 * (1 - chances.max(1)))


def read_shards(paths: list[Path]) -> dict[str, Array]:
    whole: dict[str, Array] = {}
    for index, path in enumerate(paths):
        with np.load(path) as shard:
            for key, rows in shard.items():
                if key not in whole:
                    whole[key] = np.empty((len(paths) * len(rows), *rows.shape[1:]), rows.dtype)
                whole[key][index * len(rows) : (index + 1) * len(rows)] = rows
    return whole
