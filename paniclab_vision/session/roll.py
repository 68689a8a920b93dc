"""A roll on the table, its phases, and the one table of transitions between them."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from paniclab_vision.locales import Text
from paniclab_vision.match.evidence import Answer, Race
from paniclab_vision.referee.inference.expected_ring import left_by
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading


class Phase(Enum):
    """Where a roll stands."""

    RING_ONLY = auto()
    """A photo of a ring that waits for its dice."""
    UNDECIDED = auto()
    """The dice lie still, but the table cannot be decided."""
    RACING = auto()
    """The answer is known, and secret."""
    LIFTED = auto()
    """Some dice were picked up before anybody landed, to be thrown again or gathered."""
    CLOSING = auto()
    """The answer is shown, but a hand from before that may be yet to be told."""
    SHOWN = auto()
    CLEARED = auto()
    """The dice were gathered after the answer was shown."""
    ABANDONED = auto()
    """They were gathered before."""
    WITHDRAWN = auto()
    """The same throw went on, so this makes no round."""


class Trigger(Enum):
    """What can happen to a roll."""

    DECIDE = auto()
    DOUBT = auto()
    SHOW = auto()
    """The table or the timer asks for the answer."""
    SETTLE = auto()
    """No more hands can count."""
    LIFT = auto()
    RETHROW = auto()
    GATHER = auto()


TRANSITIONS: dict[Phase, dict[Trigger, Phase]] = {
    Phase.RING_ONLY: {},
    Phase.UNDECIDED: {
        Trigger.DECIDE: Phase.RACING,
        Trigger.LIFT: Phase.LIFTED,
        Trigger.GATHER: Phase.ABANDONED,
    },
    Phase.RACING: {
        Trigger.DOUBT: Phase.UNDECIDED,
        Trigger.SHOW: Phase.CLOSING,
        Trigger.SETTLE: Phase.SHOWN,
        Trigger.LIFT: Phase.LIFTED,
        Trigger.GATHER: Phase.ABANDONED,
    },
    Phase.LIFTED: {Trigger.RETHROW: Phase.WITHDRAWN, Trigger.GATHER: Phase.ABANDONED},
    Phase.CLOSING: {Trigger.SETTLE: Phase.SHOWN, Trigger.GATHER: Phase.CLEARED},
    Phase.SHOWN: {Trigger.GATHER: Phase.CLEARED},
    Phase.CLEARED: {},
    Phase.ABANDONED: {Trigger.SHOW: Phase.CLEARED},
    Phase.WITHDRAWN: {},
}
"""A trigger that is not listed for a phase changes nothing."""

_RACED = (Phase.UNDECIDED, Phase.RACING, Phase.CLOSING)
_SHOWN = (Phase.CLOSING, Phase.SHOWN, Phase.CLEARED)
_GONE = (Phase.CLEARED, Phase.ABANDONED, Phase.WITHDRAWN)


@dataclass(frozen=True)
class Roll:
    """One throw of the dice, from the camera, a photo or the screen."""

    id: str
    reading: Reading = field(compare=False)
    corrections: Corrections = field(default_factory=Corrections)
    """Those that it was last judged with. If it has a round, they follow that round's."""
    asked: Terms = field(default_factory=Terms)
    """They hold where no match sets others."""
    terms: Terms = field(default_factory=Terms)
    """Those that it was last judged by."""
    phase: Phase = Phase.UNDECIDED
    photo: str | None = None
    """None for the camera's."""
    match: str | None = None
    round: int | None = None
    """With the match's ID, its row on a sheet. It never gets a second one."""
    is_aside: bool = False
    """Whether it is judged for its own sake, whatever match is being played."""
    has_screen_dice: bool = False
    """Whether its dice were rolled on the screen, and lie nowhere on the table."""
    is_watched: bool = False
    """Whether the camera saw it thrown, and has not lost sight of it since."""
    race: Race = field(default_factory=Race)
    began: float = 0.0
    """On the camera's clock. Its other times are seconds from this."""
    decided_at: float | None = None
    closed_at: float | None = None
    """No hand counts after this, though some from before it may be yet to be told."""
    shown_at: float | None = None
    hints: int = 0
    verdict: Verdict = field(default=Verdict(Status.UNSURE, Text("")), compare=False)
    picture: Picture | None = field(default=None, compare=False)
    """The camera's frame that was read."""

    def after(self, trigger: Trigger, seconds: float = 0.0) -> "Roll":
        """Return the roll in the phase that a trigger leads to, so many seconds after it began."""
        if (phase := TRANSITIONS[self.phase].get(trigger)) is None:
            return self
        roll = replace(self, phase=phase)
        if roll.is_shown and not self.is_shown:
            roll = replace(roll, shown_at=seconds)
        if phase is Phase.CLOSING and self.closed_at is None:
            roll = replace(roll, closed_at=seconds)
        if phase is Phase.LIFTED:
            return replace(roll, race=Race())
        return roll if roll.is_raced else replace(roll, race=replace(self.race, is_over=True))

    @property
    def is_raced(self) -> bool:
        """Whether a hand can still count."""
        return self.phase in _RACED

    @property
    def is_secret(self) -> bool:
        """Whether the answer is known, and must reach no screen."""
        return self.phase is Phase.RACING

    @property
    def is_shown(self) -> bool:
        """Whether the answer has been shown."""
        return self.phase in _SHOWN

    @property
    def is_gathered(self) -> bool:
        """Whether the dice have left the table."""
        return self.phase in _GONE

    @cached_property
    def answer(self) -> Answer | None:
        """What a match keeps of the verdict; None while the table cannot be decided."""
        table, ruling, coach = self.verdict.table, self.verdict.ruling, self.verdict.coach
        if ruling is None or self.phase is Phase.RING_ONLY:
            return None
        return Answer(
            ruling.answer,
            tuple(place.card_id for place in table.ring),
            tuple(place.card.name if place.card else None for place in table.ring),
            left_by(table, ruling),
            len(ruling.route),
            {place: slips[0].kind.value for place, slips in coach.slips.items()} if coach else {},
        )
