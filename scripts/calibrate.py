"""Measure calibration/thresholds.json on generated folders, with the left-out weights.

python -m scripts.calibrate build/calibration build/calibration-cameras
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from paniclab_vision.desktop.calibration import load_calibration
from paniclab_vision.referee.calibration import Calibration, log_odds
from paniclab_vision.resources import THRESHOLDS
from paniclab_vision.storage.files import write_atomically
from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import sigmoid, softmax
from scripts.measure.fitting import logistic, temperature
from scripts.measure.grading import LEFT_OUT_WEIGHTS, judged, labels_of, outcome
from scripts.measure.suspects import Findings, findings

_LEAST_CONFIDENCE = 0.98
"""One wrong verdict is taken to cost as much as 50 declined ones."""
_MISREAD = 0.02
"""A die whose true face gets less than this was not read, and its score should say so."""
_BANDS = ((0, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 0.995), (0.995, 2))


def fit_readers(found: list[Findings], old: Calibration) -> Calibration:
    """`found` is at temperatures of 1."""
    looks = [look for table in found for look in table.suspects]
    dice = [
        (faces, int(truth))
        for suspects, truths in looks
        for faces, truth in zip(suspects.faces, truths, strict=True)
        if truth >= 0 and faces.sum() > 0.5 and faces[truth] > 0
    ]
    piece = temperature(dice)
    terms, is_read = [], []
    for suspects, truths in looks:
        chances = softmax(np.log(suspects.chances + 1e-30) / piece)
        faces = chances * (suspects.faces > 0)
        signs = replace(suspects, chances=chances, faces=faces).signs()
        is_readable = chances[:, labels.UNREADABLE] < 0.5
        terms.append(np.column_stack(list(signs.values()))[is_readable])
        shares = faces[np.arange(len(truths)), truths] / (faces.sum(axis=1) + 1e-30)
        is_read.append(((truths >= 0) & (shares > _MISREAD))[is_readable])
    count = len(signs)
    weights = logistic(np.vstack(terms), np.hstack(is_read), np.zeros(count), np.full(count, 0.2))
    return replace(
        old,
        tile_temperature=temperature([case for table in found for case in table.tiles]),
        piece_temperature=piece,
        die_score=dict(zip(signs, weights.round(2).tolist(), strict=True)),
    )


def fit_confidence(outcomes: list[tuple[float, str]], old: Calibration) -> dict[str, Any]:
    agreements = np.array([share for share, grade in outcomes if grade != "declined"])
    right = np.array([grade == "right" for _, grade in outcomes if grade != "declined"])
    terms = np.array([(log_odds(share), 1) for share in agreements])
    fit = logistic(terms, right, np.array([1, 0]), np.array([4, 1])).round(2) + 0
    (slope, offset), risks = fit.tolist(), 1 - sigmoid(terms @ fit)
    least = round(float(sigmoid((log_odds(_LEAST_CONFIDENCE) - offset) / slope)), 3)
    bands = [
        {
            "agreement": [low, min(high, 1)],
            "tables": int((inside := (low <= agreements) & (agreements < high)).sum()),
            "wrong": int((~right[inside]).sum()),
            "expected_wrong": round(float(risks[inside].sum()), 1),
        }
        for low, high in _BANDS
    ]
    new = replace(old, confidence_slope=slope, confidence_offset=offset, least_agreement=least)
    return {"format": 1, "thresholds": asdict(new), "tables": len(outcomes), "bands": bands}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+", help="each with a labels.jsonl")
    folders = parser.parse_args().folders
    for folder in folders:
        if not (folder / "labels.jsonl").is_file():
            parser.error(f"{folder} has no labels.jsonl")
    # The old die score only decides which tables get a second look.
    raw, found = Calibration(1, 1, 1, 0, 0, load_calibration().die_score), list[Findings]()
    with ProcessPoolExecutor() as pool:
        for folder in folders:
            read = partial(findings, folder, LEFT_OUT_WEIGHTS, raw)
            found += pool.map(read, labels_of(folder), chunksize=10)
    fitted = fit_readers(found, raw)
    outcomes = [
        (result.verdict.confidence, outcome(label, result.verdict.to_dict()))
        for folder in folders
        for label, result in judged(folder, LEFT_OUT_WEIGHTS, fitted)
    ]
    print(text := json.dumps(fit_confidence(outcomes, fitted), indent=2))
    write_atomically(THRESHOLDS, f"{text}\n".encode())


if __name__ == "__main__":
    main()
