"""A round on the table, from its first roll until its answer is cleared away."""

import hashlib
from dataclasses import dataclass, field
from enum import Enum, auto

from paniclab_vision.game.race import Call, Touch
from paniclab_vision.language import Text
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.reading import Reading


class Phase(Enum):
    UNCLEAR = auto()
    """The dice lie still, but the table cannot be decided."""
    SECRET = auto()
    """The answer is known, and the race is on."""
    GATHERED = auto()
    """The dice were picked up before the answer was shown."""
    SHOWN = auto()
    CLEARED = auto()
    """The answer was shown, and the dice have gone."""


class Turn(Enum):
    ROLL = auto()
    DECIDE = auto()
    DOUBT = auto()
    SHOW = auto()
    GATHER = auto()


TRANSITIONS = {
    Phase.UNCLEAR: {
        Turn.ROLL: Phase.UNCLEAR,
        Turn.DECIDE: Phase.SECRET,
        Turn.GATHER: Phase.GATHERED,
    },
    Phase.SECRET: {
        Turn.ROLL: Phase.UNCLEAR,
        Turn.DOUBT: Phase.UNCLEAR,
        Turn.SHOW: Phase.SHOWN,
        Turn.GATHER: Phase.GATHERED,
    },
    Phase.GATHERED: {Turn.ROLL: Phase.UNCLEAR, Turn.SHOW: Phase.CLEARED},
    Phase.SHOWN: {Turn.GATHER: Phase.CLEARED},
    Phase.CLEARED: {},
}
"""Any other turn changes nothing. So a roll after a shown answer begins another round."""
OUTSIDE = ""
"""In place of a match's ID, for a round that counts in none."""
_KEPT_ROLLS = 3


def photo_id(data: bytes) -> str:
    """The same photo is the same roll, however often it is sent."""
    return hashlib.sha256(data).hexdigest()[:16]


@dataclass(frozen=True)
class Landing:
    seen: Touch
    owners: tuple[str, ...]


@dataclass(frozen=True)
class LaidToken:
    number: int
    tag: str
    time: float | None = None
    """A photo tells none."""


@dataclass(eq=False)
class Roll:
    id: str
    reading: Reading
    corrections: Corrections
    began: float = 0.0
    verdict: Verdict = field(default_factory=lambda: Verdict(Status.UNSURE, Text("")))
    picture: Picture | None = None
    """The frame that was read, for a report."""
    landings: list[Landing] = field(default_factory=list)
    tokens: list[LaidToken] = field(default_factory=list)
    call: Call | None = None
    """Once its race is over."""
    fined: tuple[int, ...] = ()
    """The fines in the round's result that are the camera's, and that a correction may lift."""
    hints: int = 0
    told: Verdict | None = None
    """What the last event said of it."""
    is_announced: bool = False
    reported: tuple[Corrections, str] | None = None
    same_as: str | None = None
    """The roll that it shows again, if it is a second photo of one."""

    @property
    def key(self) -> str:
        """What a match knows it by."""
        return self.same_as or self.id


@dataclass(eq=False)
class Round:
    rolls: list[Roll]
    """The last is on the table. A late score may still name an earlier one."""
    options: JudgeOptions
    photo: str | None = None
    """None for the camera's."""
    match: str | None = None
    """The match that it has counted in. It never counts in a second one."""
    phase: Phase = Phase.UNCLEAR
    shown_at: float = 0.0
    terms: Terms | None = None
    """Those that it was last judged by."""
    is_aside: bool = False
    """Such a photo is judged within the match, but changes nothing in it."""
    is_dispute: bool = False
    """Whether it stays aside even when it is corrected."""
    is_secret_at_first: bool = False
    """For a photo, whose answer is otherwise shown at once."""
    is_thrown: bool = False
    """A photo with the screen's dice, whose tokens were laid before the roll."""

    @property
    def roll(self) -> Roll:
        return self.rolls[-1]

    @property
    def is_shown(self) -> bool:
        return self.phase in (Phase.SHOWN, Phase.CLEARED)

    def take(self, turn: Turn) -> bool:
        """False if that cannot happen now."""
        following = TRANSITIONS[self.phase].get(turn)
        self.phase = following or self.phase
        return following is not None

    def roll_again(self, roll: Roll) -> bool:
        if is_open := self.take(Turn.ROLL):
            self.rolls = [*self.rolls, roll][-_KEPT_ROLLS:]
        return is_open

    def split_off(self, roll: Roll) -> "Round":
        """An earlier roll turns out to have been played, so it was a round of its own."""
        self.rolls.remove(roll)
        return Round([roll], self.options, self.photo, phase=Phase.CLEARED)
