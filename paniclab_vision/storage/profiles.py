"""The camera profile that `calibrate` stores."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from paniclab_vision.language import InputError
from paniclab_vision.resources import CALIBRATION
from paniclab_vision.session.storage import parse_record, record_bytes, set_aside
from paniclab_vision.storage.files import read_bytes
from paniclab_vision.storage.folder import Folder

FORMAT, _FILE = 1, "camera.json"


@dataclass(frozen=True)
class Profile:
    source: str | None
    """A camera's name where it has one, since numbers change. None for the first camera."""
    width: int
    height: int
    fps: int
    mirrored: bool


def _parse(fields: dict[str, Any]) -> Profile:
    match fields:
        case {
            "source": str() | None as source,
            "width": int(width),
            "height": int(height),
            "fps": int(fps),
            "mirrored": bool(mirrored),
        }:
            return Profile(source, width, height, fps, mirrored)
    raise ValueError(fields)


def default_profile() -> Profile:
    path = CALIBRATION / _FILE
    return parse_record(read_bytes(path) or b"", str(path), {FORMAT: _parse})


def stored_profile() -> Profile | None:
    if (data := (folder := Folder()).read(_FILE)) is None:
        return None
    return parse_record(data, folder.place(_FILE), {FORMAT: _parse})


def store_profile(profile: Profile) -> Path:
    folder = Folder()
    try:
        stored_profile()
    except InputError:
        set_aside(folder, _FILE)
    folder.write(_FILE, record_bytes(FORMAT, asdict(profile)))
    return folder.path / _FILE
