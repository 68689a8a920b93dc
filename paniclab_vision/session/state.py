"""What a session gives out: its state, for the screens, and its snapshot, for storage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from paniclab_vision.game.seats import Bearing, Lineup
from paniclab_vision.locales import Text
from paniclab_vision.match.match import Match
from paniclab_vision.referee.aiming import Aim
from paniclab_vision.referee.options import Corrections
from paniclab_vision.referee.table import Table
from paniclab_vision.session.commands import KeepPhoto, Settings
from paniclab_vision.session.live.replay_buffer import Clip
from paniclab_vision.session.live.sight import KnownRing
from paniclab_vision.session.roll import Roll
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.reading import Reading


@dataclass(frozen=True)
class Live:
    """The state of the table that a camera watches: its rolls, reading, picture and notices."""

    roll: Roll | None
    """The one that is to be seen."""
    last: Roll | None
    rolls: int
    reading: Reading | None
    picture: Picture | None
    table: Table
    corrections: Corrections
    away: Text | None
    """Why no frames come."""
    is_restless: bool
    notices: Sequence[Text]
    fps: float | None
    frame: bytes | None
    is_checked: bool
    """Whether the family is past the ready check with the camera aimed as it is."""
    skips_seats: bool


@dataclass(frozen=True)
class State:
    """All that the screens are drawn from."""

    id: str | None
    match: Match | None
    settings: Settings
    lineup: Lineup
    bearing: Bearing
    """From the seats' hours to the picture's."""
    awaited: tuple[int, ...]
    live: Live | None
    photo: Roll | None
    judged: str | None
    """The roll that the last `JudgePhoto` gave."""
    rolls: Mapping[str, Roll]
    rounds: Mapping[str, int]
    """Of those rolls that count in the match."""
    photos: Mapping[str, KeepPhoto]
    clips: Mapping[str, Clip]
    box: FamilyBox


@dataclass(frozen=True)
class TableState:
    """What lies on the table."""

    ring: KnownRing = field(default_factory=KnownRing)
    checked: Aim | None = None
    live: Roll | None = None
    photo: Roll | None = None


@dataclass(frozen=True)
class Snapshot:
    """All that a restart needs."""

    id: str | None = None
    match: Match | None = None
    settings: Settings = field(default_factory=Settings)
    table: TableState = field(default_factory=TableState)
    jpeg: bytes = b""
    """Of the photo on the table."""
    box: FamilyBox = field(default_factory=FamilyBox)
