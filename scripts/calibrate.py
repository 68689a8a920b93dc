"""Measure calibration/thresholds.json on generated folders, with the left-out weights.

python -m scripts.calibrate build/calibration build/calibration-cameras build/calibration-focus
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from itertools import product, repeat
from pathlib import Path
from typing import Any

import numpy as np

from paniclab_vision.desktop.calibration import load_calibration
from paniclab_vision.referee.calibration import Calibration, log_odds
from paniclab_vision.referee.decide import decide
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.resources import THRESHOLDS
from paniclab_vision.storage.files import write_atomically
from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import sigmoid, softmax
from paniclab_vision.vision.blur import warmed
from paniclab_vision.vision.candidates import dice_among
from paniclab_vision.vision.die_score import DieScore
from paniclab_vision.vision.reading import Find, Piece
from scripts.measure.fitting import logistic, surprise
from scripts.measure.grading import LEFT_OUT_WEIGHTS, labels_of, outcome
from scripts.measure.suspects import Findings, findings

_LEAST_CONFIDENCE = 0.98
"""One wrong verdict is taken to cost as much as 50 declined ones."""
_MISREAD = 0.02
"""A die whose true face gets less than this was not read, and its score should say so."""
_TEMPERATURES, _RISES = [step / 20 for step in range(13, 25)], [step / 5 for step in range(8)]
"""A colder reader would trust itself too far on boxes that are less like its own."""
_FITTED_FROM = 0.7
"""No verdict is given near so low an agreement, so those tables do not bend the fit."""
_BANDS = ((0, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 0.995), (0.995, 2))


def _warming(new: Calibration, old: Calibration, blur: float) -> float:
    before, after = (warmed(it.piece_temperature, it.blur_rise, blur) for it in (old, new))
    return after / before


def fit_temperatures(found: list[Findings], old: Calibration) -> Calibration:
    """The tables were read at the `old` ones."""
    tiles = [case for table in found for case in table.tiles]
    tile = min(_TEMPERATURES, key=lambda it: surprise(tiles, repeat(it / old.tile_temperature)))
    dice, blurs = [], []
    for table in found:
        for suspects, truths in table.suspects[-1:]:
            for faces, truth in zip(suspects.faces, truths.tolist(), strict=True):
                if truth >= 0 and faces.sum() > 0.5 and faces[truth] > 0:
                    dice.append((faces, truth))
                    blurs.append(table.reading.blur)
    trials = (
        replace(old, tile_temperature=tile, piece_temperature=piece, blur_rise=rise)
        for piece, rise in product(_TEMPERATURES, _RISES)
    )
    return min(trials, key=lambda new: surprise(dice, map(partial(_warming, new, old), blurs)))


def tempered(table: Findings, new: Calibration, old: Calibration) -> Findings:
    looks = []
    for suspects, truths in table.suspects:
        chances = softmax(np.log(suspects.chances + 1e-30) / _warming(new, old, table.reading.blur))
        faces = chances * (suspects.faces > 0)
        looks.append((replace(suspects, chances=chances, faces=faces), truths))
    return replace(table, suspects=looks)


def fit_die_score(found: list[Findings]) -> dict[str, float]:
    terms, is_read = [], []
    for suspects, truths in (look for table in found for look in table.suspects[-1:]):
        faces, signs = suspects.faces, suspects.signs()
        is_readable = suspects.chances[:, labels.UNREADABLE] < 0.5
        terms.append(np.column_stack(list(signs.values()))[is_readable])
        shares = faces[np.arange(len(truths)), truths] / (faces.sum(axis=1) + 1e-30)
        is_read.append(((truths >= 0) & (shares > _MISREAD))[is_readable])
    count = len(signs)
    weights = logistic(np.vstack(terms), np.hstack(is_read), np.zeros(count), np.full(count, 0.2))
    return dict(zip(signs, weights.round(2).tolist(), strict=True))


def judged_again(table: Findings, calibration: Calibration) -> tuple[float, str]:
    """The agreement and the outcome, with the last look's dice scored anew and no threshold."""
    reading = table.reading
    if table.suspects and reading.deck:
        suspects = table.suspects[-1][0]
        odds = DieScore(calibration.die_score).odds(suspects)
        finds = [
            Find(Piece(at, 1), it, look=None) for at, it in zip(suspects.centers, odds, strict=True)
        ]
        reading = replace(reading, dice=dice_among(finds, reading.deck))
    raw = replace(calibration, confidence_slope=1, confidence_offset=0, least_agreement=0)
    verdict = decide(reading, Terms(), Corrections(), raw)
    return verdict.confidence, outcome(table.label, verdict.to_dict())


def fit(found: list[Findings], old: Calibration) -> dict[str, Any]:
    new = fit_temperatures(found, old)
    found = [tempered(table, new, old) for table in found]
    new = replace(new, die_score=fit_die_score(found))
    return fit_confidence([judged_again(table, new) for table in found], new)


def fit_confidence(outcomes: list[tuple[float, str]], old: Calibration) -> dict[str, Any]:
    agreements = np.array([share for share, grade in outcomes if grade != "declined"])
    right = np.array([grade == "right" for _, grade in outcomes if grade != "declined"])
    terms = np.array([(log_odds(share), 1) for share in agreements])
    near = agreements >= _FITTED_FROM
    line = logistic(terms[near], right[near], np.array([1, 0]), np.array([4, 1])).round(2) + 0
    (slope, offset), risks = line.tolist(), 1 - sigmoid(terms @ line)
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
    old, found = load_calibration(), list[Findings]()
    with ProcessPoolExecutor() as pool:
        for folder in folders:
            read = partial(findings, folder, LEFT_OUT_WEIGHTS, old)
            found += pool.map(read, labels_of(folder), chunksize=10)
    print(text := json.dumps(fit(found, old), indent=2))
    write_atomically(THRESHOLDS, f"{text}\n".encode())


if __name__ == "__main__":
    main()
