"""The engine's referee with this computer's networks and photo files."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from paniclab_vision.hosts.desktop.calibration import load_calibration
from paniclab_vision.hosts.desktop.networks import load_networks
from paniclab_vision.hosts.desktop.photos import Photo, open_picture
from paniclab_vision.locales import InputError
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.resources import MODELS
from paniclab_vision.store.disk.files import data_folder
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Reading


@dataclass(frozen=True)
class Judged:
    """A verdict, with the picture and the reading that it came from."""

    verdict: Verdict
    picture: Picture | None = None
    reading: Reading | None = None


def load_referee(
    models: Path = MODELS, calibration: Calibration | None = None, threads: int | None = None
) -> Referee:
    """A referee that has learnt nothing of the family's box."""
    return Referee(load_networks(models, threads), calibration or load_calibration())


def family_referee() -> Referee:
    """A referee that knows the family's box as the page last stored it."""
    return Referee(load_networks(MODELS, None), load_calibration(), _stored_box)


def _stored_box() -> FamilyBox:
    """Return what was learnt of the family's own cards and dice, or nothing if none is stored."""
    with suppress(InputError, OSError):
        path = data_folder() / "box.json"
        return _load_box_cached(path, (stored := path.stat()).st_mtime_ns, stored.st_ino)
    return FamilyBox()


@lru_cache(1)
def _load_box_cached(*_: object) -> FamilyBox:
    """Load the family's lessons. The arguments only key the cache to the file's version."""
    # Late, since it slows a cold start, and most have no such file.
    from paniclab_vision.store.disk.folder import Folder
    from paniclab_vision.store.table_file import load_box

    return load_box(Folder())


def judge_photo(photo: Photo, options: JudgeOptions, referee: Referee | None = None) -> Judged:
    """Open a photo and judge it. One that cannot be read gives the status `error`."""
    source = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
    try:
        picture = open_picture(photo)
        reading, verdict = run_sync((referee or family_referee()).judge(picture, options))
    except InputError as error:
        return Judged(Verdict(Status.ERROR, error.text, options.lang, source))
    return Judged(replace(verdict, source=source), picture, reading)
