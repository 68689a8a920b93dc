"""The engine's referee with this computer's networks and photo files."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from paniclab_vision.desktop.calibration import load_calibration
from paniclab_vision.desktop.networks import load_networks
from paniclab_vision.desktop.photos import Photo, open_picture
from paniclab_vision.language import InputError
from paniclab_vision.referee.calibration import Calibration
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.resources import MODELS
from paniclab_vision.vision.networks import finished
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    picture: Picture | None = None
    reading: Reading | None = None


def load_referee(
    models: Path = MODELS, calibration: Calibration | None = None, threads: int | None = None
) -> Referee:
    return Referee(load_networks(models, threads), calibration or load_calibration())


def judge_photo(photo: Photo, options: JudgeOptions, referee: Referee | None = None) -> Judged:
    source = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
    try:
        picture = open_picture(photo)
        reading, verdict = finished((referee or load_referee()).judge(picture, options))
    except InputError as error:
        return Judged(Verdict(Status.ERROR, error.text, options.lang, source))
    return Judged(replace(verdict, source=source), picture, reading)
