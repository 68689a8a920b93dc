"""The camera profile that `calibrate` stores."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from paniclab_vision.language import InputError
from paniclab_vision.resources import CALIBRATION
from paniclab_vision.storage.files import data_folder, free_path, read_record, write_record

FORMAT = 1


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


def _path() -> Path:
    return data_folder() / "camera.json"


def default_profile() -> Profile:
    return read_record(CALIBRATION / "camera.json", FORMAT, _parse)


def stored_profile() -> Profile | None:
    return read_record(_path(), FORMAT, _parse) if _path().exists() else None


def store_profile(profile: Profile) -> Path:
    try:
        stored_profile()
    except InputError:
        _path().rename(free_path(_path().with_suffix(".damaged")))
    write_record(_path(), FORMAT, asdict(profile))
    return _path()
