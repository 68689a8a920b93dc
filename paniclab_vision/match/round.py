"""A round is its evidence, which is what was seen, and the steps that the table and camera took."""

from dataclasses import dataclass, field, replace

from paniclab_vision.game.cards import Names
from paniclab_vision.game.race import Blackout, Call, Touch
from paniclab_vision.game.seats import Lineup
from paniclab_vision.match.result import Result
from paniclab_vision.referee.options import Corrections
from paniclab_vision.referee.registration import Arrangement


@dataclass(frozen=True)
class LaidToken:
    number: int
    tag: str
    time: float | None = None
    """A photo tells none."""


@dataclass(frozen=True)
class Answer:
    """What a match needs of a verdict. A `Reading` is too large to keep for every round."""

    place: int | None
    """None if no card fits the roll."""
    tags: tuple[str, ...]
    cards: Names
    left: Names
    steps: int
    slips: dict[int, str] = field(default_factory=dict)

    @property
    def tag(self) -> str | None:
        return None if self.place is None else self.tags[self.place]


@dataclass(frozen=True)
class Race:
    """Times are seconds from the roll."""

    touches: tuple[Touch, ...] = ()
    blackouts: tuple[Blackout, ...] = ()
    tokens: tuple[LaidToken, ...] = ()
    opponent: float | None = None
    """When the referee, as a player, put its hand on the answer."""
    is_over: bool = False
    """No more hands can count."""

    @property
    def is_begun(self) -> bool:
        return bool(self.touches or self.tokens) or self.opponent is not None

    @property
    def has_hands(self) -> bool:
        """Whoever's they were: a hand that is taken for no player's may turn out to be one's."""
        return any(touch.chance > 0.5 for touch in self.touches)

    def call(self, answer: Answer, lineup: Lineup) -> Call:
        """A card that the table has taken out of the ring cannot be touched."""
        touches = [
            replace(touch, tiles={tag: p for tag, p in touch.tiles.items() if tag in answer.tags})
            for touch in self.touches
        ]
        return lineup.call(touches, answer.tag, self.blackouts, self.opponent)


@dataclass(frozen=True)
class Evidence:
    """What was seen of one roll. No roll is in two rounds."""

    roll: str
    round: int
    answer: Answer | None = None
    """None while the table cannot be decided."""
    corrections: Corrections = field(default_factory=Corrections)
    race: Race = Race()
    arrangement: Arrangement | None = None
    """By which the last rolls are known again."""


@dataclass(frozen=True)
class _Step:
    round: int
    is_quiet: bool = field(default=False, kw_only=True)
    """It changed no score, so it is undone only along with the step before it."""


@dataclass(frozen=True)
class Won(_Step):
    players: tuple[int, ...]
    pardons: bool = False
    roll: str | None = None
    """The roll that the table was looking at, and its answer's tag then."""
    answer: str | None = None


@dataclass(frozen=True)
class Fined(_Step):
    player: int


@dataclass(frozen=True)
class Pardoned(_Step):
    player: int


@dataclass(frozen=True)
class Relaid(_Step):
    """The ring is taken as it lies."""


@dataclass(frozen=True)
class Corrected(_Step):
    roll: str
    corrections: Corrections
    answer: Answer | None


@dataclass(frozen=True)
class Seated(_Step):
    """From that round on. With no `player`, whoever sits there does not play."""

    player: int | None
    hour: float


@dataclass(frozen=True)
class Called(_Step):
    """The camera scores a roll's hands, or these of its tokens."""

    roll: str
    tokens: tuple[int, ...] = ()


@dataclass(frozen=True)
class Begun(_Step):
    """The round was begun while the one before it had no result."""


@dataclass(frozen=True)
class Recorded(_Step):
    """A whole result, where its evidence is not kept."""

    result: Result


Step = Won | Fined | Pardoned | Relaid | Corrected | Seated | Called | Begun | Recorded


@dataclass(frozen=True)
class Round:
    evidence: tuple[Evidence, ...] = ()
    """The last is the roll that it is played with. An earlier one is kept for its fines."""
    steps: tuple[Step, ...] = ()

    def corrected(self, evidence: Evidence) -> Evidence | Corrected:
        """Whichever has that roll's present `corrections` and `answer`."""
        own = (one for one in self.steps[::-1] if isinstance(one, Corrected))
        return next((step for step in own if step.roll == evidence.roll), evidence)

    def calls(self, roll: str) -> list[Called]:
        return [step for step in self.steps if isinstance(step, Called) and step.roll == roll]

    @property
    def answer(self) -> Answer | None:
        return self.corrected(self.evidence[-1]).answer if self.evidence else None
