"""What was seen of a round: its answer, and the hands or tokens that raced for it."""

from dataclasses import dataclass, field, replace

from paniclab_vision.game.cards import Names
from paniclab_vision.game.race import LIKELY, Blackout, Call, Touch
from paniclab_vision.game.seats import Lineup
from paniclab_vision.referee.options import Corrections
from paniclab_vision.referee.registration import Arrangement


@dataclass(frozen=True)
class LaidToken:
    """A player's token that has come to rest on a card."""

    number: int
    """The player number that is printed on it, from 1."""
    card_id: str
    time: float | None = None
    """A photo tells none."""


@dataclass(frozen=True)
class Answer:
    """What a match needs of a verdict. A `Reading` is too large to keep for every round."""

    place: int | None
    """None if no card fits the roll."""
    card_ids: tuple[str, ...]
    cards: Names
    left: Names
    steps: int
    slips: dict[int, str] = field(default_factory=dict)

    @property
    def card_id(self) -> str | None:
        """The ID of the card to point at."""
        return None if self.place is None else self.card_ids[self.place]


@dataclass(frozen=True)
class Race:
    """The hands and tokens that were seen in a race. Times are seconds from the roll."""

    touches: tuple[Touch, ...] = ()
    blackouts: tuple[Blackout, ...] = ()
    tokens: tuple[LaidToken, ...] = ()
    opponent: float | None = None
    """When the referee, as a player, put its hand on the answer."""
    is_over: bool = False
    """Whether no more hands can count."""
    is_unraced: bool = False
    """Whether the camera watched from the throw to the gathering, and nobody went for a card."""

    @property
    def is_begun(self) -> bool:
        """Whether anybody may have gone for a card."""
        return bool(self.touches or self.tokens) or self.opponent is not None

    @property
    def has_hands(self) -> bool:
        """Whether any hand came down. One that is taken for no player's may prove to be one's."""
        return any(touch.chance > LIKELY for touch in self.touches)

    def call(self, answer: Answer, lineup: Lineup) -> Call:
        """Call the race. A card that the table has taken out of the ring cannot be touched."""
        in_ring = set(answer.card_ids)
        touches = [
            replace(touch, tiles={card: p for card, p in touch.tiles.items() if card in in_ring})
            for touch in self.touches
        ]
        return lineup.call(touches, answer.card_id, self.blackouts, self.opponent)


@dataclass(frozen=True)
class Evidence:
    """What was seen of one roll."""

    roll: str
    answer: Answer | None = None
    """None while the table cannot be decided."""
    corrections: Corrections = field(default_factory=Corrections)
    """Those that the roll began with: the screen's dice, and cards that were corrected before."""
    race: Race = field(default_factory=Race)
    expected: Names | None = None
    """The ring that it was judged against."""
    arrangement: Arrangement | None = None
    """How it lay, by which a second photo is known. Only the last few rolls keep one."""
    may_repeat: int | None = None
    """An earlier round whose roll this may be. The camera gives no point until that is settled."""
