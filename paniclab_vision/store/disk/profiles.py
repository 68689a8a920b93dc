"""The camera profile that `calibrate` stores."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from paniclab_vision.resources import CALIBRATION
from paniclab_vision.store.disk.files import read_bytes
from paniclab_vision.store.disk.folder import Folder
from paniclab_vision.store.storage import parse_record, read_record, write_record

FORMAT = 1
_FILE = "camera.json"


@dataclass(frozen=True)
class Profile:
    """How to open the family's camera. It is also `camera.json`'s stored type."""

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
    """Return the profile that ships with the package."""
    path = CALIBRATION / _FILE
    return parse_record(read_bytes(path) or b"", str(path), {FORMAT: _parse})


def stored_profile() -> Profile | None:
    """Return the family's profile, if `calibrate` has stored one."""
    return read_record(Folder(), _FILE, {FORMAT: _parse})


def store_profile(profile: Profile) -> Path:
    """Store a profile, and return its path."""
    write_record(folder := Folder(), _FILE, {FORMAT: _parse}, asdict(profile))
    return folder.path / _FILE
