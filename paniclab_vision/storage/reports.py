"""Pictures that players marked as misjudged, as a labelled folder."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from paniclab_vision.storage.files import free_path, locked, write_atomically

FORMAT = 1


def save_report(
    home: Path, jpeg: bytes, verdict: dict[str, Any], reduction: int, *, is_corrected: bool
) -> Path:
    """The picture is `reduction` times smaller than the photo.

    A verdict that was not corrected is kept as `disputed`: it is no label.
    """
    folder, answer, start = home / "reports", verdict["answer"], verdict["start"]
    with locked(folder):
        picture = free_path(folder / f"{datetime.now():%Y-%m-%d-%H%M%S}.jpg")
        label = {
            "format": FORMAT,
            "file": picture.name,
            "kind": "reported",
            "status": verdict["status"],
            "rules": verdict["rules"],
            "start": start["position"] if start and verdict["rules"] == "guide" else None,
            "ring": [
                {
                    "card": entry["card"],
                    "center": [part / reduction for part in entry["center"]],
                    "reversed": entry.get("reversed"),
                }
                for entry in verdict["ring"]
            ],
            "dice": verdict["dice"],
            "answer": answer
            and {
                "index": answer["position"] - 1,
                "card": answer["card"],
                "outcome": answer["outcome"],
            },
        }
        if not is_corrected:
            kept = {name: label.pop(name) for name in ("format", "file", "kind")}
            label = kept | {
                "status": None,
                "ring": [],
                "dice": {},
                "answer": None,
                "disputed": label,
            }
        write_atomically(picture, jpeg)
        labels = folder / "labels.jsonl"
        earlier = labels.read_bytes().rstrip(b"\n") + b"\n" if labels.exists() else b""
        write_atomically(labels, earlier + json.dumps(label).encode() + b"\n")
    return picture
