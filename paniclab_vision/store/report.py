"""A misjudged roll, as one file that a family can send: a labelled folder in a ZIP."""

import json
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from paniclab_vision.game.rules import rule_set
from paniclab_vision.referee.options import Corrections
from paniclab_vision.session.live.replay_buffer import Clip
from paniclab_vision.session.roll import Roll
from paniclab_vision.store.converter import to_json
from paniclab_vision.store.formats.evidence_mapping import dump_corrections, dump_race

FORMAT = 1
PICTURE = "picture.jpg"
LABELS = "labels.jsonl"
DETAILS = "report.json"


def label_of(roll: Roll, file: str) -> dict[str, Any]:
    """Return a roll's label. A verdict that was not corrected is only kept as `disputed`."""
    verdict, rules = roll.verdict.to_dict(), rule_set(roll.verdict.table.rules)
    answer, start = verdict["answer"], verdict["start"]
    label = {
        "status": verdict["status"],
        "rules": verdict["rules"],
        "start": start["position"] if start and not rules.starts_at_lab else None,
        "ring": [
            {
                "card": entry["card"],
                "center": [part / roll.reading.reduction for part in entry["center"]],
                "reversed": entry.get("reversed"),
            }
            for entry in verdict["ring"]
        ],
        "dice": verdict["dice"],
        "answer": answer
        and {"index": answer["position"] - 1, "card": answer["card"], "outcome": answer["outcome"]},
    }
    if roll.corrections == Corrections() or roll.has_screen_dice:
        label = {"status": None, "ring": [], "dice": {}, "answer": None, "disputed": label}
    return {"format": FORMAT, "file": file, "kind": "reported"} | label


def report_file(roll: Roll, jpeg: bytes, clip: Clip, details: dict[str, Any]) -> bytes:
    """Return a report's ZIP file. It has player numbers and seats, but no names."""
    frames = {f"frames/{index:03}.jpg": time for index, time in enumerate(sorted(clip))}
    seen = {
        "corrections": to_json(dump_corrections(roll.corrections)),
        "race": to_json(dump_race(roll.race)),
        "frames": frames,
    }
    with ZipFile(stream := BytesIO(), "w") as archive:
        archive.writestr(PICTURE, jpeg)
        archive.writestr(LABELS, json.dumps(label_of(roll, PICTURE)) + "\n")
        archive.writestr(DETAILS, json.dumps({"format": FORMAT} | details | seen, indent=1))
        for name, time in frames.items():
            archive.writestr(name, clip[time])
    return stream.getvalue()
