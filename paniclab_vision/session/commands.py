"""All that can be asked of a session. Each names what it means, so a repeat changes nothing.

A player is named by their number, from 1, and a round by its match's ID and its number.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError, Text
from paniclab_vision.match.match import Match
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.tracking.observations import Moment
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.reading import Reading

LONGEST_TIMER_S = 600  # Any longer, and it is no race.


@dataclass(frozen=True, kw_only=True)
class InMatch:
    """A command for one match."""

    match: str | None = None
    """With none named, the one that is being played."""


@dataclass(frozen=True)
class Win(InMatch):
    """Set a round's winners. With no players, nobody won it."""

    round: int
    players: tuple[int, ...]


@dataclass(frozen=True)
class Penalise(InMatch):
    """Set whether a player has a penalty in a round. It also settles one that is proposed."""

    round: int
    player: int
    counts: bool = True


@dataclass(frozen=True)
class Claim(InMatch):
    """Answer a round's "whose hand?"."""

    round: int
    hour: float
    """As the question gave it."""
    player: int | None = None
    """None for somebody who does not play."""


@dataclass(frozen=True)
class Relay(InMatch):
    """Accept a ring that was laid anew (re-laid), as it lies."""

    round: int | None = None
    """If that round's roll is undecided, it is meant. Otherwise the open round is."""


@dataclass(frozen=True)
class Undo(InMatch):
    """Take back the last change to the score."""

    revision: int | None = None


@dataclass(frozen=True)
class Redo(InMatch):
    """Put back the last change that was undone."""

    revision: int | None = None


@dataclass(frozen=True)
class DeclareWin(InMatch):
    """End a round with its winners, as the documented commands and routes do."""

    players: tuple[int, ...]
    round: int | None = None
    """With none named, the open one."""
    replace: bool = False
    """Whether it may overrule the round's result."""


@dataclass(frozen=True)
class DeclareWrong(InMatch):
    """Give penalties, as the documented commands and routes do."""

    players: tuple[int, ...]
    round: int | None = None
    """With none named, each call is another penalty in the open round."""
    replace: bool = False


@dataclass(frozen=True)
class NextRound(InMatch):
    """Go on from a round, and take its photo off the screens."""

    round: int | None = None
    roll: str | None = None
    """That of the photo."""


@dataclass(frozen=True)
class Go(InMatch):
    """Leave the lobby. The next throw is the first round."""


@dataclass(frozen=True)
class Seat(InMatch):
    """Move a player's seat, from the next roll."""

    player: int
    hour: float
    """In the picture."""


@dataclass(frozen=True)
class Readmit(InMatch):
    """Take back that the hand from that hour is no player's."""

    hour: float
    """As the view gave it."""


@dataclass(frozen=True)
class AwaitHands(InMatch):
    """Let each of these players in turn put a hand on a card, which takes their seat."""

    players: tuple[int, ...] = ()


@dataclass(frozen=True)
class Ready:
    """End the ready check, until the camera is aimed anew."""


@dataclass(frozen=True)
class Forget:
    """Forget all that was learnt of the family's box."""


@dataclass(frozen=True)
class Show:
    """Show a roll's answer."""

    roll: str | None = None
    """With none named, the camera's."""


@dataclass(frozen=True)
class Hint:
    """Give one more hint for a roll."""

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
    """Say what a card, a die or the start really is. With no `value` it is put back."""

    roll: str | None = None
    """None between rolls."""
    card_id: str | None = None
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
        if not 0 <= self.timer <= LONGEST_TIMER_S:
            raise InputError("The timer takes 0 to {most} seconds.", most=LONGEST_TIMER_S)


@dataclass(frozen=True)
class ChangeSettings:
    """Replace the settings."""

    settings: Settings


@dataclass(frozen=True)
class AnnouncePhoto:
    """Open the round of a photo that is yet to be read, so that taps can name it meanwhile."""

    file_bytes: int
    """The file's size, by which it is known when it comes, even if its page has gone."""


@dataclass(frozen=True)
class WithdrawPhoto:
    """Take back an announced file that turned out to be no photo."""

    file_bytes: int


@dataclass(frozen=True)
class KeepPhoto:
    """Keep a photo that has been read."""

    id: str
    reading: Reading
    jpeg: bytes = b""
    file_bytes: int = 0


@dataclass(frozen=True)
class LayPhoto:
    """Put a kept photo on every screen."""

    id: str
    counts: bool = True


@dataclass(frozen=True)
class SameRoll:
    """Answer whether the photo on the screens repeats an earlier round's roll."""

    roll: str
    is_same: bool


@dataclass(frozen=True)
class JudgePhoto:
    """Judge a kept photo for a program. The screens do not show it."""

    id: str
    options: JudgeOptions
    counts: bool


@dataclass(frozen=True)
class OpenCamera:
    """Give the table to a camera."""

    away_text: Text | None = None
    """What to say while no frames come."""


@dataclass(frozen=True)
class CloseCamera:
    """Take the table from its camera."""

    has_ended: bool = False
    """A video's last race ends with it."""


@dataclass(frozen=True)
class Observe:
    """All that the session is to know of one frame."""

    moment: Moment
    last_read_frame: Picture | None = None
    is_away: bool = False
    is_fresh: bool = False
    """The watching began anew, so its card IDs and hours are not those of before."""
    has_ended: bool = False
    notices: Sequence[Text] = ()
    fps: float | None = None


@dataclass(frozen=True)
class AddFrame:
    """Keep a frame for the live picture and the replays."""

    time: float
    jpeg: bytes


@dataclass(frozen=True)
class OpenMatch:
    """Play this match, as it is stored."""

    id: str | None
    match: Match | None


ScoreCommand = Win | Penalise | Claim | Readmit | Relay | Undo | Redo | DeclareWin | DeclareWrong
"""Those that only write on the sheet."""
SheetTap = (
    Win | Penalise | Claim | Readmit | Relay | Undo | Redo | NextRound | Go | Seat | AwaitHands
)
TableTap = Ready | Forget | Show | Hint | Throw | Correct
PhotoTap = AnnouncePhoto | WithdrawPhoto | LayPhoto | SameRoll
Tap = SheetTap | TableTap | PhotoTap
"""What a page may send."""
CameraCommand = OpenCamera | CloseCamera | Observe | AddFrame
ProgramCommand = CorrectTyped | ChangeSettings | KeepPhoto | JudgePhoto | OpenMatch
Command = Tap | ScoreCommand | CameraCommand | ProgramCommand
