"""A roll on the table, from when the dice lie still until they are cleared away."""

from dataclasses import dataclass, field
from functools import cached_property

from paniclab_vision.locales import Text
from paniclab_vision.match.round import Answer, Race
from paniclab_vision.referee.inference.expected_ring import left_by
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.verdict import Status, Verdict
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading

OUTSIDE = ""
"""In place of a match's ID, for a roll that counts in none."""


@dataclass(frozen=True)
class Roll:
    id: str
    reading: Reading = field(compare=False)
    corrections: Corrections = field(default_factory=Corrections)
    asked: Terms = field(default_factory=Terms)
    """They hold where no match sets others."""
    terms: Terms = field(default_factory=Terms)
    """Those that it was last judged by."""
    photo: str | None = None
    """None for the camera's."""
    match: str | None = None
    """The match that it was played in. It never counts in a second one."""
    race: Race = field(default_factory=Race)
    began: float = 0.0
    """On the camera's clock. Its other times are seconds from this."""
    decided_at: float | None = None
    closed_at: float | None = None
    """No hand counts after this, though some from before it may be yet to be told."""
    shown_at: float | None = None
    is_gathered: bool = False
    is_thrown: bool = False
    """Its dice are the screen's."""
    is_ring_only: bool = False
    """A photo that waits for the screen's dice."""
    is_watched: bool = False
    """The camera saw it thrown. Dice that lay there before may be left from another day."""
    is_opposed: bool = False
    """Whether the referee races too."""
    hints: int = 0
    verdict: Verdict = field(default=Verdict(Status.UNSURE, Text("")), compare=False)
    picture: Picture | None = field(default=None, compare=False)
    """The camera's frame that was read."""

    @property
    def is_shown(self) -> bool:
        return self.shown_at is not None

    @property
    def is_secret(self) -> bool:
        return self.verdict.decided and not (self.is_shown or self.is_gathered or self.is_ring_only)

    @cached_property
    def answer(self) -> Answer | None:
        table, ruling, coach = self.verdict.table, self.verdict.ruling, self.verdict.coach
        if ruling is None or self.is_ring_only:
            return None
        return Answer(
            ruling.answer,
            tuple(place.tag for place in table.ring),
            tuple(place.card.name if place.card else None for place in table.ring),
            left_by(table, ruling),
            len(ruling.route),
            {place: slip.kind.value for place, slip in coach.slips.items()} if coach else {},
        )
