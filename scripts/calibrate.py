"""Measure calibration/thresholds.json on a generated folder, with the left-out weights.

python -m scripts.generate calibration build/calibration --printings DIR
python -m scripts.calibrate build/calibration
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from paniclab_vision.referee.calibration import Calibration, log_odds
from paniclab_vision.storage.files import write_atomically
from paniclab_vision.vision.arrays import Array, sigmoid, softmax
from paniclab_vision.vision.labels import DECK_CARDS
from paniclab_vision.vision.reading import Tile
from scripts.measure.grading import LEFT_OUT_WEIGHTS, judged, outcome, place_at

_RAW = Calibration(1, 1, confidence_slope=1, confidence_offset=0, least_agreement=0)
_TEMPERATURES = np.arange(0.6, 2.01, 0.05)
_LEAST_CONFIDENCE = 0.98
"""One wrong verdict is taken to cost as much as 50 declined ones."""
Case = tuple[Array, int]
"""A reader's chances, and the index of the truth."""


def _cases(folder: Path) -> tuple[list[Case], list[Case]]:
    tiles: list[Case] = []
    dice: list[Case] = []
    for label, result in judged(folder, LEFT_OUT_WEIGHTS, _RAW):
        if (reading := result.reading) is None or reading.deck is None:
            continue
        names = DECK_CARDS[reading.deck]
        for tile in (entry for entry in reading.ring if isinstance(entry, Tile)):
            place = place_at(label, tile.center.tolist())
            if place is not None and (card := label["ring"][place]["card"]) in names:
                tiles.append((tile.cards, names.index(card)))
        for die, seen in reading.dice.items():
            face = label["dice"].get(die)
            face = f"{face}-{label['dice']['arrow']}" if die == "lab" and face else face
            if seen.piece and face in seen.faces:
                dice.append((np.array(list(seen.faces.values())), list(seen.faces).index(face)))
    return tiles, dice


def _temperature(cases: list[Case]) -> float:
    """The one under which the truth is least surprising."""

    def surprise(temperature: float) -> float:
        chances = (softmax(np.log(each + 1e-12) / temperature)[truth] for each, truth in cases)
        return -float(np.log(list(chances)).sum())

    return round(float(min(_TEMPERATURES, key=surprise)), 2)


def _logistic(odds: Array, right: Array) -> Array:
    """Slope and offset by Newton's method, drawn weakly to 1 and 0 because errors are few."""
    terms, usual = np.column_stack([odds, np.ones(len(odds))]), np.array([1.0, 0])
    fit, pull = usual.copy(), np.diag([4.0, 1])
    for _ in range(100):
        chances = sigmoid(terms @ fit)
        curvature = terms.T * (chances * (1 - chances)) @ terms + pull
        fit += 0.3 * np.linalg.solve(curvature, terms.T @ (right - chances) - pull @ (fit - usual))
    return fit


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="with a labels.jsonl")
    folder = parser.parse_args().folder
    if not (folder / "labels.jsonl").is_file():
        parser.error(f"{folder} has no labels.jsonl")
    tile, piece = map(_temperature, _cases(folder))
    tempered = replace(_RAW, tile_temperature=tile, piece_temperature=piece)
    outcomes = [
        (result.verdict.confidence, outcome(label, result.verdict.to_dict()))
        for label, result in judged(folder, LEFT_OUT_WEIGHTS, tempered)
    ]
    agreements = np.array([share for share, grade in outcomes if grade != "declined"])
    right = np.array([grade == "right" for _, grade in outcomes if grade != "declined"])
    odds = np.array([log_odds(share) for share in agreements])
    slope, offset = (_logistic(odds, right).round(2) + 0).tolist()
    risks = 1 - sigmoid(slope * odds + offset)
    least = round(float(sigmoid((log_odds(_LEAST_CONFIDENCE) - offset) / slope)), 3)
    bands = [
        {
            "agreement": [low, min(high, 1)],
            "tables": int((inside := (low <= agreements) & (agreements < high)).sum()),
            "wrong": int((~right[inside]).sum()),
            "expected_wrong": round(float(risks[inside].sum()), 1),
        }
        for low, high in ((0, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 0.995), (0.995, 2))
    ]
    thresholds = asdict(Calibration(tile, piece, slope, offset, least))
    record = {"format": 1, "thresholds": thresholds, "tables": len(outcomes), "bands": bands}
    print(text := json.dumps(record, indent=2))
    write_atomically(THRESHOLDS, f"{text}\n".encode())


if __name__ == "__main__":
    main()
