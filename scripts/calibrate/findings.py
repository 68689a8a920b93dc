"""What the readers made of each tile and each possible die of a table, beside the truth."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.vision import labels
from paniclab_vision.vision.dice.odds import DieCalibration, DieEvidence
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Reading
from scripts.calibrate.fitting import Case
from scripts.measure.grading import place_at
from scripts.measure.truth import Label

_ON_THE_DIE_SPACINGS = 0.2


@dataclass(frozen=True)
class _Recorder(DieCalibration):
    seen: list[DieEvidence] = field(default_factory=list)

    def odds(self, evidence: DieEvidence) -> tuple[Array, Array]:
        self.seen.append(evidence)
        return super().odds(evidence)


@dataclass(frozen=True)
class Findings:
    """One table's reading, with what is needed to weigh it again."""

    label: Label
    reading: Reading
    tiles: list[Case]
    dice: DieEvidence | None
    truths: Array
    """For each possible die, which of the label's dice it is, or -1."""


def findings(folder: Path, weights: Path, calibration: Calibration, label: Label) -> Findings:
    """Read one labelled table."""
    cv2.setNumThreads(1)
    recorder = _Recorder(calibration.die_faces, calibration.die_presence)
    reader = replace(load_referee(weights, calibration, 1).reader, die_calibration=recorder)
    reading = run_sync(reader.read(open_picture(folder / label["file"])))
    names, tiles = labels.DECK_CARDS[reading.deck or "box"], []
    for tile in reading.tiles:
        place = place_at(label, tile.center.tolist())
        if place is not None and (card := label["ring"][place]["card"]) in names:
            tiles.append((tile.cards, names.index(card)))
    # The picture may have been read twice, and either reading kept.
    centers = [candidate.piece.center for candidate in reading.die_candidates[:1]]
    kept = [it for it in recorder.seen if centers and (it.centers == centers[0]).all(axis=1).any()]
    if not kept:
        return Findings(label, reading, tiles, None, np.zeros(0, int))
    return Findings(label, reading, tiles, kept[-1], _truths(label, kept[-1].centers))


def _truths(label: Label, centers: Array) -> Array:
    ring = np.array([tile["center"] for tile in label["ring"]])
    reach = _ON_THE_DIE_SPACINGS * np.median(length(np.diff(ring, axis=0)))
    distances = length(centers[:, None] - np.array([die["center"] for die in label["tops"]]))
    nearest = distances.argmin(axis=1)
    is_mutual = distances.argmin(axis=0)[nearest] == np.arange(len(centers))
    return np.where(is_mutual & (distances.min(axis=1) < reach), nearest, -1)
