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
class CameraProfile:
    """How to open the family's camera. It is also `camera.json`'s stored type."""

    source: str | None
    """A camera's name where it has one, since numbers change. None for the first camera."""
    width: int
    height: int
    fps: int
    mirrored: bool


def _parse_camera_profile(fields: dict[str, Any]) -> CameraProfile:
    match fields:
        case {
            "source": str() | None as source,
            "width": int(width),
            "height": int(height),
            "fps": int(fps),
            "mirrored": bool(mirrored),
        }:
            return CameraProfile(source, width, height, fps, mirrored)
    raise ValueError(fields)


def default_camera_profile() -> CameraProfile:
    """Return the profile that ships with the package."""
    path = CALIBRATION / _FILE
    return parse_record(read_bytes(path) or b"", str(path), {FORMAT: _parse_camera_profile})


def stored_camera_profile() -> CameraProfile | None:
    """Return the family's profile, if `calibrate` has stored one."""
    return read_record(Folder(), _FILE, {FORMAT: _parse_camera_profile})


def store_camera_profile(profile: CameraProfile) -> Path:
    """Store a profile, and return its path."""
    write_record(folder := Folder(), _FILE, {FORMAT: _parse_camera_profile}, asdict(profile))
    return folder.path / _FILE
