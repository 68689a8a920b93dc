"""Judge every picture of a labelled folder, and grade the verdicts."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import cv2

from paniclab_vision.game.ruling import Rules
from paniclab_vision.hosts.desktop.referee import Judged, judge_photo, load_referee
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.options import JudgeOptions
from scripts.measure.truth import Label

LEFT_OUT_WEIGHTS = Path(__file__).with_name("left-out-weights")
_REACH_SPACINGS = 0.45


def labels_of(folder: Path) -> list[Label]:
    """A report that was not corrected is no label."""
    lines = (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    return [label for label in map(json.loads, lines) if "disputed" not in label]


def _judge(folder: Path, weights: Path, calibration: Calibration | None, label: Label) -> Judged:
    cv2.setNumThreads(1)
    request = JudgeOptions(
        Rules(label["rules"]) if label.get("rules") else None, label.get("start")
    )
    result = judge_photo(folder / label["file"], request, load_referee(weights, calibration, 1))
    return replace(result, picture=None)


def judged(
    folder: Path, weights: Path, calibration: Calibration | None = None
) -> Iterator[tuple[Label, Judged]]:
    """On every core. The pictures themselves are not handed back."""
    labels = labels_of(folder)
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(_judge, folder, weights, calibration), labels, chunksize=10)
        yield from zip(labels, results, strict=True)


def place_at(label: Label, point: list[float], card: str | None = None) -> int | None:
    """The labelled tile at a point. Of tiles that lie on each other, it is the one named `card`."""
    if not (ring := label.get("ring")):
        return None
    centers = [tile["center"] for tile in ring]
    reach = _REACH_SPACINGS * median(map(math.dist, centers, [*centers[1:], centers[0]]))
    near = [place for place, center in enumerate(centers) if math.dist(center, point) < reach]
    return min(
        near,
        key=lambda place: (ring[place].get("card") != card, math.dist(centers[place], point)),
        default=None,
    )


def outcome(label: Label, verdict: dict[str, Any]) -> str:
    if verdict["status"] in ("unsure", "error"):
        return "declined"
    if verdict["status"] == "no_match":
        return "right" if label.get("status") == "no_match" else "wrong"
    return (
        "right"
        if label["answer"]
        and place_at(label, verdict["answer"]["center"], verdict["answer"]["card"])
        == label["answer"]["index"]
        else "wrong"
    )


def grade(label: Label, verdict: dict[str, Any]) -> Counter[str]:
    result = outcome(label, verdict)
    is_decidable = label.get("decidable", bool(label["answer"]))
    marks = Counter(
        {
            "tables": 1,
            result: 1,
            "decidable": is_decidable,
            "answered": is_decidable and result != "declined",
        }
    )
    read = {place_at(label, entry["center"]): entry["card"] for entry in verdict["ring"]}
    for place, tile in enumerate(label.get("ring", ())):
        if tile.get("hidden", 0) < 0.3:
            marks.update({"cards": 1, "cards read": read.get(place) == tile["card"]})
    for die, face in label.get("dice", {}).items():
        seen = verdict["dice"].get(die)
        is_same = Counter(seen or ()) == Counter(face) if isinstance(face, list) else seen == face
        marks.update({"faces": 1, "faces read": is_same})
    tokens = {
        str(token["token"]): place_at(label, verdict["ring"][token["position"] - 1]["center"])
        for token in verdict["tokens"]
    }
    for number, place in label.get("tokens", {}).items():
        marks.update({"tokens": 1, "tokens placed": tokens.get(number) == place})
    marks["false tokens"] = len(tokens.keys() - label.get("tokens", tokens).keys())
    return marks
