"""All that can be asked of a session. Each names what it means, so a repeat changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError, Text
from paniclab_vision.match.match import Match
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.tracking.observations import Moment
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading

LONGEST_TIMER = 600


@dataclass(frozen=True, kw_only=True)
class InMatch:
    match: str | None = None
    """With none named, the one that is being played."""


@dataclass(frozen=True, kw_only=True)
class InRound(InMatch):
    round: int | None = None
    """With none named, the open one."""
    roll: str | None = None
    replace: bool = False
    """Whether it may overrule the round's result."""


@dataclass(frozen=True)
class Win(InRound):
    tokens: tuple[int, ...]


@dataclass(frozen=True)
class Fine(InRound):
    token: int


@dataclass(frozen=True)
class Pardon(InRound):
    token: int


@dataclass(frozen=True)
class Relay(InMatch):
    """Take the ring as it lies."""


@dataclass(frozen=True)
class Undo(InMatch):
    revision: int | None = None


@dataclass(frozen=True)
class Redo(InMatch):
    revision: int | None = None


@dataclass(frozen=True)
class Seat(InMatch):
    """The rounds that were played from a wrong seat are called again."""

    hour: float
    """In the picture."""
    token: int | None = None
    """None for somebody who does not play."""
    is_answer: bool = False
    """Whether it says whose hand came from there."""


@dataclass(frozen=True)
class ChangePlaces(InMatch):
    """The seats that were just moved were right until now."""


@dataclass(frozen=True)
class AwaitHands(InMatch):
    """Each of these in turn puts a hand on a card, which takes their seat."""

    tokens: tuple[int, ...] = ()


@dataclass(frozen=True)
class Ready:
    """The ready check is over, until the camera is aimed anew."""


@dataclass(frozen=True)
class Forget:
    """All that was learnt of the family's box."""


@dataclass(frozen=True)
class Show:
    roll: str | None = None
    """With none named, the camera's."""


@dataclass(frozen=True)
class Hint:
    roll: str
    hints: int = 0
    """How many the asker had, so that two who ask together get one more."""


@dataclass(frozen=True)
class Throw:
    """Roll the dice on the screen."""

    after: str | None = None
    """The last roll that the asker saw."""


@dataclass(frozen=True)
class Correct:
    """A card by its `tag`, a `die`, or the `start`. With no `value` it is put back."""

    roll: str | None = None
    """None between rolls."""
    tag: str | None = None
    die: str | None = None
    start: bool = False
    value: str | None = None


@dataclass(frozen=True)
class CorrectTyped:
    """Replace the camera's corrections, or begin a roll whose dice it misses."""

    options: JudgeOptions


@dataclass(frozen=True)
class Settings:
    """How the table likes to play. Every screen shares these."""

    timer: float = 0
    """Seconds from the roll until its answer is shown; 0 for never."""
    auto_score: bool = True
    screen_dice: bool = False
    hints_first: bool = False
    """Whether a photo's answer is kept secret, as a live one is."""
    photo_rules: Rules | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.timer <= LONGEST_TIMER:
            raise InputError("The timer takes 0 to {most} seconds.", most=LONGEST_TIMER)


@dataclass(frozen=True)
class ChangeSettings:
    settings: Settings


@dataclass(frozen=True)
class KeepPhoto:
    id: str
    reading: Reading
    jpeg: bytes = b""


@dataclass(frozen=True)
class LayPhoto(InMatch):
    """Put a kept photo on every screen."""

    id: str
    counts: bool = True
    round: int | None = None
    """The one that was open when the photo was chosen. It may have been scored meanwhile."""


@dataclass(frozen=True)
class JudgePhoto:
    """For a program: the screens do not show it."""

    id: str
    options: JudgeOptions
    counts: bool


@dataclass(frozen=True)
class NextRound:
    """Take that photo off the screens. With the screen's dice its ring stays."""

    roll: str


@dataclass(frozen=True)
class OpenCamera:
    away_text: Text | None = None
    """What to say while no frames come."""


@dataclass(frozen=True)
class CloseCamera:
    has_ended: bool = False
    """A video's last race ends with it."""


@dataclass(frozen=True)
class Observe:
    """All that the session is to know of one frame."""

    moment: Moment
    looked_at: Picture | None = None
    is_away: bool = False
    is_fresh: bool = False
    """The watching began anew, so its tags and hours are not those of before."""
    has_ended: bool = False
    notices: Sequence[Text] = ()
    fps: float | None = None


@dataclass(frozen=True)
class AddFrame:
    time: float
    jpeg: bytes


@dataclass(frozen=True)
class OpenMatch:
    """The match to play, as it is stored."""

    id: str | None
    match: Match | None


Word = Win | Fine | Pardon | Relay | Undo | Redo | ChangePlaces
"""The table's word on the score."""
Tap = (
    Word | Seat | AwaitHands | Ready | Forget | Show | Hint | Throw | Correct | LayPhoto | NextRound
)
"""What a page may send."""
Command = (
    Tap
    | CorrectTyped
    | ChangeSettings
    | KeepPhoto
    | JudgePhoto
    | OpenCamera
    | CloseCamera
    | Observe
    | AddFrame
    | OpenMatch
)
