"""Where examples come from. Worker processes draw them while the networks are trained."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.networks import OnnxNetwork
from scripts.scenes.artwork.editions import other_edition
from scripts.scenes.artwork.freehand import freehand
from scripts.scenes.artwork.printings import Printings, box_names, load_printings
from scripts.scenes.artwork.stock import box_stock, kit_stock
from scripts.scenes.photographed_tops import photos_in
from scripts.train.hands.frames import hand_frames
from scripts.train.hands.touch_clips import touch_clips
from scripts.train.reading.decoy_crops import decoy_crops
from scripts.train.reading.detector_scenes import detector_scenes
from scripts.train.reading.piece_crops import false_dice, piece_crops
from scripts.train.reading.tile_crops import tile_crops
from scripts.train.staging import Example, Stage

_DRAWN_SHARE, _SECONDS = 0.3, 1.5


@dataclass(frozen=True)
class Supplies:
    printings: Path
    left_out: frozenset[str]
    photos: Path
    weights: Path
    """Some examples are what these networks make of a scene."""


@dataclass(frozen=True)
class Source:
    pool: str
    share: float
    """Of the workers' time."""
    examples: Callable[[Generator, Supplies], Iterator[Example]]


@cache
def _printings(supplies: Supplies, *, whole: bool) -> Printings:
    boxes = box_names(supplies.printings)
    return load_printings(supplies.printings, boxes if whole else boxes - supplies.left_out)


@cache
def _detector(supplies: Supplies) -> OnnxNetwork:
    return OnnxNetwork(supplies.weights / "detector.onnx", threads=1)


_photos = cache(photos_in)


def _staged(
    make: Callable[..., Iterator[Example]],
    scenes: int,
    kits: float,
    *,
    by_detector: bool = False,
    whole: float | None = None,
) -> Callable[[Generator, Supplies], Iterator[Example]]:
    """So many `scenes` of each box. `kits` and `whole` are shares: the latter may be left out."""

    def examples(rng: Generator, supplies: Supplies) -> Iterator[Example]:
        is_kit = rng.random() < kits
        is_whole = not is_kit and rng.random() < (whole or 0)
        printings = _printings(supplies, whole=is_whole)
        if is_kit:
            stock = kit_stock(rng, printings.tin)
        else:
            stock = other_edition(rng, box_stock(rng, printings, _DRAWN_SHARE))
        mark = {} if whole is None else {"is_left_out": np.array(is_whole)}
        for _ in range(scenes):
            stage = Stage(freehand(rng, stock), _photos(supplies.photos, for_training=True))
            made = make(_detector(supplies), rng, stage) if by_detector else make(rng, stage)
            yield from (example | mark for example in made)

    return examples


_false_tiles, _false_pieces = (partial(decoy_crops, network=each) for each in ("tiles", "pieces"))
SOURCES = {
    "scenes": Source("detector", 7, _staged(detector_scenes, 4, 0.3)),
    "tiles": Source("tiles", 3.4, _staged(tile_crops, 2, 0.2, whole=0.4)),
    "crowded tiles": Source(
        "tiles", 0.5, _staged(partial(tile_crops, crowded=True), 2, 1, whole=0)
    ),
    "false tiles": Source("tiles", 0.8, _staged(_false_tiles, 2, 0.3, by_detector=True, whole=0)),
    "pieces": Source("pieces", 3.2, _staged(piece_crops, 1, 0.45)),
    "hardest pieces": Source("pieces", 2.2, _staged(partial(piece_crops, hardest=True), 1, 0)),
    "false dice": Source("pieces", 2, _staged(false_dice, 2, 0.55, by_detector=True)),
    "false pieces": Source("pieces", 0.8, _staged(_false_pieces, 3, 0.3, by_detector=True)),
    "hands": Source("hands", 10, _staged(hand_frames, 2, 0.2)),
    "touches": Source("touches", 5, _staged(touch_clips, 1, 0.1)),
}


def drawn(source: str, supplies: Supplies, seed: tuple[int, int]) -> tuple[Example, float]:
    """A few seconds' examples, stacked, and those seconds.

    The measuring scripts seed with one number, so they never meet a training scene.
    """
    cv2.setNumThreads(1)
    rng, made, began = np.random.default_rng(seed), list[Example](), time.monotonic()
    while not made or time.monotonic() - began < _SECONDS:
        made += SOURCES[source].examples(rng, supplies)
    return {key: np.stack([one[key] for one in made]) for key in made[0]}, time.monotonic() - began
