"""The one referee that the command line, the page and the live table share."""

from paniclab_vision.language import InputError
from paniclab_vision.referee.calibration import Calibration
from paniclab_vision.referee.decide import decide
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.table import TableReader


class Referee:
    def __init__(self, networks: Networks, calibration: Calibration) -> None:
        self.calibration = calibration
        self.reader = TableReader(
            networks, calibration.tile_temperature, calibration.piece_temperature
        )

    async def judge(self, picture: Picture, options: JudgeOptions) -> tuple[Reading, Verdict]:
        reading = await self.reader.read(picture)
        return reading, self.decide(reading, options)

    def decide(self, reading: Reading, options: JudgeOptions) -> Verdict:
        try:
            return decide(reading, options, self.calibration)
        except InputError as error:
            return Verdict(Status.ERROR, error.text, options.lang)
