"""What the readers made of each tile and each suspected die of a table, beside the truth."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.vision import labels
from paniclab_vision.vision.dice.die_score import DieScore, Suspects
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Reading, Tile
from scripts.measure.fitting import Case
from scripts.measure.grading import place_at
from scripts.measure.truth import Label

_ON_THE_DIE = 0.2
"""In the distance from one tile to the next."""


@dataclass(frozen=True)
class _Recorder(DieScore):
    seen: list[Suspects] = field(default_factory=list)

    def odds(self, suspects: Suspects) -> Array:
        self.seen.append(suspects)
        return super().odds(suspects)


@dataclass(frozen=True)
class Findings:
    label: Label
    reading: Reading
    tiles: list[Case]
    suspects: Suspects | None
    """Of the last look, unless a glance was enough."""
    truths: Array
    """For each suspect, which of the label's dice it is, or -1."""


def findings(folder: Path, weights: Path, calibration: Calibration, label: Label) -> Findings:
    cv2.setNumThreads(1)
    recorder = _Recorder(calibration.die_reading, calibration.die_score)
    reader = replace(load_referee(weights, calibration, 1).reader, die_score=recorder)
    reading = run_sync(reader.read(open_picture(folder / label["file"])))
    names, tiles = labels.DECK_CARDS[reading.deck or "box"], []
    for tile in (entry for entry in reading.ring if isinstance(entry, Tile)):
        place = place_at(label, tile.center.tolist())
        if place is not None and (card := label["ring"][place]["card"]) in names:
            tiles.append((tile.cards, names.index(card)))
    if not recorder.seen:
        return Findings(label, reading, tiles, None, np.zeros(0, int))
    ring, suspects = np.array([tile["center"] for tile in label["ring"]]), recorder.seen[-1]
    reach = _ON_THE_DIE * np.median(length(np.diff(ring, axis=0)))
    apart = length(suspects.centers[:, None] - np.array([die["center"] for die in label["tops"]]))
    is_nearest = apart.argmin(axis=0)[apart.argmin(axis=1)] == np.arange(len(apart))
    truths = np.where(is_nearest & (apart.min(axis=1) < reach), apart.argmin(axis=1), -1)
    return Findings(label, reading, tiles, suspects, truths)
