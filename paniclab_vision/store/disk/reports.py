"""Pictures that a program marked as misjudged, as a labelled folder."""

import json
from datetime import datetime

from paniclab_vision.session.roll import Roll
from paniclab_vision.store.disk.files import data_folder, free_path, locked, write_atomically
from paniclab_vision.store.report import LABELS, label_of


def save_report(jpeg: bytes, roll: Roll) -> str:
    """Add a roll's picture and label to the reports' folder, and return the picture's path."""
    with locked(folder := data_folder() / "reports"):
        picture = free_path(folder / f"{datetime.now():%Y-%m-%d-%H%M%S}.jpg")
        write_atomically(picture, jpeg)
        labels = folder / LABELS
        earlier = labels.read_bytes().rstrip(b"\n") + b"\n" if labels.exists() else b""
        write_atomically(
            labels, earlier + json.dumps(label_of(roll, picture.name)).encode() + b"\n"
        )
    return str(picture)
