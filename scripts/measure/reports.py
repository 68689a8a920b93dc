"""Replay the file that "Report a mistake" saves."""

import json
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import cv2

from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.hosts.desktop.session_thread import new_session
from paniclab_vision.hosts.desktop.video.feed import Frame
from paniclab_vision.hosts.desktop.video.live_runner import events_of
from paniclab_vision.session.state import Snapshot
from paniclab_vision.store.report import DETAILS, LABELS, PICTURE

_MOST_BYTES, _LEAD_FRAMES, _FPS = 300_000_000, 45, 30


def unpack(report: Path, folder: Path) -> Path:
    try:
        with ZipFile(report) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise SystemExit(f"{report} holds more than any report does.")
            archive.extractall(folder)
    except (BadZipFile, OSError) as error:
        raise SystemExit(f"{report} is not a report: {error}") from None
    if not all((folder / name).is_file() for name in (DETAILS, LABELS, PICTURE)):
        raise SystemExit(f"{report} is not a report: it has no {DETAILS}.")
    return folder


def replayed(folder: Path, weights: Path) -> Iterator[str]:
    """What the table said of the race, beside what the referee now makes of its frames."""
    details = json.loads((folder / DETAILS).read_bytes())
    if not details["frames"]:
        return
    session = new_session(Snapshot(), seats=details.get("seats"))
    told = events_of(session, _frames(folder, details["frames"]), load_referee(weights).reader)
    race = next((event for events in told for event in events if event["event"] == "race"), None)
    yield f"  the table: won {details.get('won')}, wrong {details.get('wrong')}"
    if race is None:
        yield "  replayed:  no hand"
    else:
        yield f"  replayed:  first {race['first']}, close {race['close']}, wrong {race['wrong']}"


def _frames(folder: Path, times: dict[str, float]) -> Iterator[Frame]:
    """The picture that was read lies still first, so that the ring and the roll are known."""
    picture, first = open_picture(folder / PICTURE, reduction=1), min(times.values())
    for index in range(_LEAD_FRAMES):
        yield Frame(index / _FPS, picture)
    for name, time in times.items():
        image = cv2.resize(open_picture(folder / "frames" / Path(name).name).image, picture.size)
        yield Frame(_LEAD_FRAMES / _FPS + time - first, open_picture(image))
