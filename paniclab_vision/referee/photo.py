"""The one referee that the command line, the page and the live table share."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from paniclab_vision.language import InputError
from paniclab_vision.referee.calibration import Calibration, load_calibration
from paniclab_vision.referee.hearing import hear
from paniclab_vision.referee.request import Request
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.resources import MODELS
from paniclab_vision.vision.networks import load_networks
from paniclab_vision.vision.picture import Photo, Picture, open_picture
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.table import TableReader


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    picture: Picture | None = None
    reading: Reading | None = None


class Referee:
    def __init__(
        self,
        models: Path = MODELS,
        calibration: Calibration | None = None,
        threads: int | None = None,
    ) -> None:
        self._threads = threads
        self._models, self.calibration = models, calibration or load_calibration()

    @cached_property
    def reader(self) -> TableReader:
        temperatures = self.calibration.tile_temperature, self.calibration.piece_temperature
        return TableReader(load_networks(self._models, self._threads), *temperatures)

    def judge(self, photo: Photo, request: Request) -> Judged:
        source = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
        try:
            picture = open_picture(photo)
            reading = self.reader.read(picture)
        except InputError as error:
            return Judged(Verdict(Status.ERROR, error.text, request.lang, source))
        return Judged(replace(self.hear(reading, request), source=source), picture, reading)

    def hear(self, reading: Reading, request: Request) -> Verdict:
        try:
            return hear(reading, request, self.calibration)
        except InputError as error:
            return Verdict(Status.ERROR, error.text, request.lang)
