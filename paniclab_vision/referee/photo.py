"""The one referee that the command line, the page and the live table share."""

from collections.abc import Callable
from dataclasses import replace

from paniclab_vision.game.cards import Deck
from paniclab_vision.game.parsing import parse_corrections, parse_faces
from paniclab_vision.game.rules import place_of
from paniclab_vision.locales import InputError
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.inference.decide import decide, table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.vision.dice.odds import DieCalibration
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.reading import Reading
from paniclab_vision.vision.table_reader import TableReader


class Referee:
    """Reads pictures with its networks, and judges them by the game's rules."""

    def __init__(
        self, networks: Networks, calibration: Calibration, box: Callable[[], FamilyBox] = FamilyBox
    ) -> None:
        self.calibration = calibration
        self.reader = TableReader(
            networks,
            calibration.tile_temperature,
            calibration.piece_temperature,
            DieCalibration(calibration.die_faces, calibration.die_presence),
            box=box,
        )

    async def read(self, picture: Picture) -> Reading:
        """Read a picture, with no verdict."""
        return await self.reader.read(picture)

    async def judge(self, picture: Picture, options: JudgeOptions) -> tuple[Reading, Verdict]:
        """Read a picture and judge it, with the corrections that were typed."""
        reading = await self.read(picture)
        terms = Terms(options.rules, options.start)
        try:
            corrections = typed_corrections(reading, terms, options)
            verdict = decide(reading, terms, corrections, self.calibration)
        except InputError as error:
            verdict = Verdict(Status.ERROR, error.text)
        return reading, replace(verdict, lang=options.lang)


def typed_corrections(reading: Reading, terms: Terms, options: JudgeOptions) -> Corrections:
    """Tie `--set` and `--dice` to the table. Positions are those of the uncorrected ring."""
    if reading.deck is None:
        return Corrections()
    typed = parse_corrections(options.cards)
    ring = table_of(reading, terms, Corrections()).ring if typed else ()
    cards = {ring[place_of(position, len(ring))].card_id: card for position, card in typed.items()}
    return Corrections(cards, parse_faces(options.dice, Deck(reading.deck)))
