"""Measure calibration/thresholds.json on generated folders, with the left-out weights.

python -m scripts.calibrate build/calibration*
"""

import argparse
import json
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from paniclab_vision.hosts.desktop.calibration import load_calibration
from paniclab_vision.referee.inference.calibration import Calibration, log_odds
from paniclab_vision.referee.inference.decide import decide
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.resources import THRESHOLDS
from paniclab_vision.store.disk.files import write_atomically
from paniclab_vision.vision import labels
from paniclab_vision.vision.dice.assign import dice_among
from paniclab_vision.vision.dice.odds import DieCalibration, DieEvidence
from paniclab_vision.vision.imaging.arrays import Array, sigmoid
from paniclab_vision.vision.learning.lessons import SURE_CHANCE
from paniclab_vision.vision.reading import DieCandidate, Piece
from scripts.calibrate.findings import Findings, findings
from scripts.calibrate.fitting import logistic, lowest, surprise
from scripts.measure.grading import LEFT_OUT_WEIGHTS, labels_of, outcome

_LEAST_CONFIDENCE = 0.98
"""One wrong verdict is taken to cost as much as 50 declined ones."""
_READ = 0.3
"""A die whose own kind gets less than this was not read, and its score should say so."""
_MISLABELLED = 1e-4
"""How often a site is matched with the wrong die, so that no single one bends a fit."""
_LOST_WEIGHT = 0.3
"""These suites lose, burn and cover dice far more often than a table does."""
_TEMPERATURES = [step / 20 for step in range(13, 25)]
"""A colder reader would trust itself too far on boxes that are less like its own."""
_FITTED_FROM = 0.7
"""No verdict is given near so low an agreement, so those tables do not bend the fit."""
_BANDS = ((0, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 0.995), (0.995, 2))


def fit_tile_temperature(found: list[Findings], old: float) -> float:
    """The tables were read at the `old` one."""
    tiles = [case for table in found for case in table.tiles]
    return min(_TEMPERATURES, key=lambda new: surprise(tiles, new / old))


def _dice(found: list[Findings]) -> Iterator[tuple[DieEvidence, Array, Array, int, Array]]:
    """For each die: the evidence, which site it is, which no other is, its face and its kind's."""
    for table in found:
        if not table.dice or table.label["tops"][-1]["face"] not in _last_die(table.dice.deck):
            continue
        for die, top in enumerate(table.label["tops"]):
            if not top.get("is_leaning"):
                is_it, kind = table.truths == die, labels.DIE_KINDS[table.dice.deck][die]
                face = labels.DICE.index(top["face"])
                yield table.dice, is_it, is_it | (table.truths < 0), face, kind


def _last_die(deck: str) -> tuple[str, ...]:
    return list(labels.DECK_DICE[deck].values())[-1]


def fit_die_faces(found: list[Findings], old: Mapping[str, float]) -> dict[str, float]:
    """The weights under which each die's true face is likeliest among its kind's."""
    groups: dict[str, list[Array]] = {}
    for deck in labels.DECK_DICE:
        rows = [
            (each.logits[at], [each.blur], each.widths[at], face, kind)
            for each, is_it, _, face, kind in _dice(found)
            for at in np.flatnonzero(is_it)
            if each.deck == deck
        ]
        if rows:
            groups[deck] = [np.array(column) for column in zip(*rows, strict=True)]

    def loss(weights: dict[str, float]) -> float:
        total = 0.0
        for deck, (logits, blur, widths, face, kind) in groups.items():
            chances = DieCalibration(weights, {}).face_chances(logits, deck, blur, widths)
            # A top that is taken for unreadable says nothing of its face.
            unread = chances[:, labels.UNREAD :].sum(axis=1)
            true = chances[np.arange(len(face)), face] + unread / kind.sum(axis=1)
            true /= (chances * kind).sum(axis=1) + unread
            total -= np.log(true + _MISLABELLED).sum()
        return total

    return lowest(loss, old)


def fit_die_presence(found: list[Findings], old: DieCalibration) -> dict[str, float]:
    """The weights under which each die is likeliest to be at the site where it is, or at none."""
    features, shares, is_true, owners = [], [], [], []
    for owner, (each, is_it, is_free, _, kind) in enumerate(_dice(found)):
        faces = old.face_chances(each.logits, each.deck, each.blur, each.widths)
        features.append(np.column_stack([each.features()[name] for name in old.presence])[is_free])
        shares.append(np.column_stack([faces @ kind, faces[:, labels.UNREAD] / 4])[is_free])
        is_true.append(is_it[is_free])
        owners += [owner] * int(is_free.sum())
    terms, true, dice = np.vstack(features), np.hstack(is_true), np.array(owners)
    share, unread = np.vstack(shares).T

    def loss(weights: dict[str, float]) -> float:
        odds = np.exp(terms @ np.array([*weights.values()]))
        odds = odds * share / (1 + odds * unread)
        own, every = np.bincount(dice, odds * true), np.bincount(dice, odds)
        is_read = np.bincount(dice, true * (share > _READ)) > 0
        chances = np.where(is_read, own, 1) / (1 + every)
        pull = sum(weight**2 for weight in weights.values()) / 10
        return float(pull - np.log(chances + _MISLABELLED) @ np.where(is_read, 1, _LOST_WEIGHT))

    return lowest(loss, old.presence)


def judged_again(table: Findings, calibration: Calibration) -> tuple[float, str]:
    """The agreement and the outcome, with the dice weighed anew and no threshold."""
    reading = table.reading
    if (evidence := table.dice) and reading.deck == evidence.deck:
        odds, _ = DieCalibration(calibration.die_faces, calibration.die_presence).odds(evidence)
        candidates = [
            DieCandidate(Piece(center, 1), each, thumbnail=None)
            for center, each in zip(evidence.centers, odds, strict=True)
        ]
        reading = replace(reading, dice=dice_among(candidates, evidence.deck))
    raw = replace(calibration, confidence_slope=1, confidence_offset=0, least_agreement=0)
    verdict = decide(reading, Terms(), Corrections(), raw)
    return verdict.confidence, outcome(table.label, verdict.to_dict())


def fit(found: list[Findings], old: Calibration) -> dict[str, Any]:
    """The contents of `thresholds.json`."""
    faces = fit_die_faces(found, old.die_faces)
    new = replace(
        old,
        tile_temperature=fit_tile_temperature(found, old.tile_temperature),
        die_faces=faces,
        die_presence=fit_die_presence(found, DieCalibration(faces, old.die_presence)),
    )
    return fit_confidence([judged_again(table, new) for table in found], new)


def fit_confidence(outcomes: list[tuple[float, str]], old: Calibration) -> dict[str, Any]:
    agreements = np.array([share for share, grade in outcomes if grade != "declined"])
    right = np.array([grade == "right" for _, grade in outcomes if grade != "declined"])
    terms = np.array([(log_odds(share), 1) for share in agreements])
    near = agreements >= _FITTED_FROM
    line = logistic(terms[near], right[near], np.array([1, 0]), np.array([4, 1])).round(2) + 0
    (slope, offset), risks = line.tolist(), 1 - sigmoid(terms @ line)
    least = round(float(sigmoid((log_odds(_LEAST_CONFIDENCE) - offset) / slope)), 3)
    # Or a lesson could overrule a reading that is sure enough for a verdict.
    least = max(least, SURE_CHANCE)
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
