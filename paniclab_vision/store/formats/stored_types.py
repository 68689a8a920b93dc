"""What the files hold: a match in format 4, the table in format 2, settings and box in format 1.

Field names and defaults are part of a format. To change one, add a format and a migration.
A player is an index from 0. A ring is a string with one of `CARD_LETTERS` for each card.
"""

from dataclasses import dataclass, field
from string import ascii_letters
from typing import Literal

# fmt: off
_CARD_NAMES = (
    "tentacle-orange-striped", "tentacle-orange-dotted",
    "tentacle-purple-striped", "tentacle-purple-dotted",
    "slug-orange-striped", "slug-orange-dotted", "slug-purple-striped", "slug-purple-dotted",
    "lab-red", "lab-yellow", "lab-blue", "vent",
    "mutation-shape", "mutation-color", "mutation-pattern",
    "circle-red", "circle-blue", "circle-green", "circle-yellow",
    "square-red", "square-blue", "square-green", "square-yellow",
    "triangle-red", "triangle-blue", "triangle-green", "triangle-yellow",
    "star-red", "star-blue", "star-green", "star-yellow",
)
# fmt: on
CARD_LETTERS: dict[str | None, str] = {
    None: "?",
    **dict(zip(_CARD_NAMES, ascii_letters, strict=False)),
}
"""A match is written whole at each tap, and names would make it three times as long."""

Point = tuple[float, float]
PackedArray = tuple[str, tuple[int, ...], str]
"""NumPy's name for its type, its shape, and its bytes in Base64."""


@dataclass(frozen=True)
class Player:
    """A player and their handicaps."""

    name: str
    target: int | None = None
    no_fines: bool = False
    delay: float = 0.0
    level: str | None = None


@dataclass(frozen=True)
class Guess:
    """Where a hand or a token was seen."""

    player: int
    position: int
    card: str | None
    right: bool
    seconds: float | None = None
    slip: str | None = None


@dataclass(frozen=True)
class Result:
    """A round's outcome, as the release that stored it gave it."""

    winners: tuple[int, ...] | None = None
    wrong: tuple[int, ...] = ()
    proposed: tuple[int, ...] = ()
    close: tuple[int, ...] = ()
    sides: tuple[float, ...] = ()
    claimants: tuple[int, ...] = ()
    guesses: tuple[Guess, ...] = ()
    left: str | None = None
    relaid: bool = False
    is_unscored: bool = False
    is_disputed: bool = False


@dataclass(frozen=True)
class Answer:
    """The ring of a decided roll, and the answer's place in it."""

    place: int | None
    card_ids: str
    """Separated by spaces."""
    cards: str
    left: str
    steps: int
    slips: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Corrections:
    """Cards by their IDs, written as `--set` takes them; dice; and the start card's ID."""

    cards: dict[str, str] = field(default_factory=dict)
    dice: dict[str, str] = field(default_factory=dict)
    start: str | None = None


@dataclass(frozen=True)
class Touch:
    """A hand on a tile, with its chance for each card ID."""

    time: float
    hour: float
    tiles: dict[str, float]
    time_doubt: float = 0.0
    hour_doubt: float = 0.0
    frame_time: float = 1 / 30


@dataclass(frozen=True)
class Blackout:
    """A stretch of a race that was not seen."""

    since: float
    until: float


@dataclass(frozen=True)
class Token:
    """A token on a card, whose ID is `tag`."""

    number: int
    tag: str
    time: float | None = None


@dataclass(frozen=True)
class Race:
    """What was seen of a race."""

    touches: tuple[Touch, ...] = ()
    blackouts: tuple[Blackout, ...] = ()
    tokens: tuple[Token, ...] = ()
    opponent: float | None = None
    is_over: bool = False
    is_unraced: bool = False


@dataclass(frozen=True)
class Arrangement:
    """How cards and dice lay. `tags` are the cards' IDs."""

    tags: tuple[int, ...]
    cards: tuple[str | None, ...]
    centers: tuple[Point, ...]
    dice: tuple[tuple[str | None, Point], ...]


@dataclass(frozen=True)
class Evidence:
    """What was seen of a roll."""

    roll: str
    answer: Answer | None = None
    corrections: Corrections = field(default_factory=Corrections)
    race: Race = field(default_factory=Race)
    expected: str | None = None
    arrangement: Arrangement | None = None
    may_repeat: int | None = None


@dataclass(frozen=True)
class Entry:
    """Something written in a row. Its kind says which of the other fields it has."""

    kind: Literal[
        "won", "penalised", "relaid", "corrected", "claimed", "readmitted", "called", "recorded"
    ]
    players: tuple[int, ...] = ()
    count: int = 1
    corrections: Corrections = field(default_factory=Corrections)
    answer: Answer | None = None
    hour: float = 0.0
    takes_seat: bool = False
    tokens: tuple[int, ...] = ()
    counts_penalties: bool = False
    result: Result = field(default_factory=Result)


@dataclass(frozen=True)
class Seats:
    """Each seated player with their hour, and the hours of those who do not play."""

    hours: tuple[tuple[int, float], ...] = ()
    strangers: tuple[float, ...] = ()
    moves: int = 0


@dataclass(frozen=True)
class Round:
    """A row of the sheet."""

    evidence: Evidence | None = None
    seats: Seats = field(default_factory=Seats)
    entries: tuple[Entry, ...] = ()
    result: Result = field(default_factory=Result)
    is_ended: bool = False
    awaited_bytes: int | None = None


@dataclass(frozen=True)
class Match:
    """A whole match, as `matches/ID.json` holds it."""

    players: tuple[Player, ...]
    rules: str
    target: int
    seats: Seats = field(default_factory=Seats)
    undone: tuple[tuple[tuple[int, Entry], ...], ...] = ()
    revision: int = 0
    by_deck: bool = False
    counts_penalties: bool = False
    awaits_go: bool = False
    began: str | None = None
    last_played: str | None = None
    is_removed: bool = False
    history: tuple[tuple[tuple[int, int], ...], ...] = ()
    rounds: tuple[Round, ...] = ()


@dataclass(frozen=True)
class Settings:
    """The settings that every screen shares, as `settings.json` holds them."""

    timer: float = 0
    auto_score: bool = True
    screen_dice: bool = False
    hints_first: bool = False
    photo_rules: str | None = None


@dataclass(frozen=True)
class CardLesson:
    """A corrected card. Its look is 36 by 36 BGR pixels, in Base64."""

    occasion: str
    card: str
    look: str
    copies: int
    is_reversed: bool = False


@dataclass(frozen=True)
class RollLesson:
    """Corrected faces, and the looks of the dice that may show them."""

    occasion: str
    names: tuple[str, ...]
    looks: tuple[str, ...]


@dataclass(frozen=True)
class Box:
    """The lessons about the family's own cards and dice, as `box.json` holds them."""

    cards: tuple[CardLesson, ...] = ()
    rolls: tuple[RollLesson, ...] = ()


@dataclass(frozen=True)
class Tile:
    """A tile as it was read. Its `cards` are in the order of `labels.DECK_CARDS`."""

    kind: Literal["tile"]
    center: PackedArray
    corners: PackedArray
    cards: PackedArray
    absent: float
    white_arrows: tuple[float, float, float]
    covered: float
    tag: int
    look: PackedArray | None
    hidden: float = 0
    is_burnt: bool = False
    is_overlapped: bool = False
    swap_chance: float = 0
    before_lessons: "Tile | None" = None


@dataclass(frozen=True)
class Gap:
    """A stretch of the ring that may hide tiles."""

    kind: Literal["gap"]
    counts: PackedArray
    corners: tuple[PackedArray, ...]
    outside: bool
    located_counts: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Piece:
    """Where a die, a token or a marker lay."""

    center: PackedArray
    size: float


@dataclass(frozen=True)
class Die:
    """A die, with the chance of each face."""

    piece: Piece | None
    faces: dict[str, float]
    has_rival: bool = False


@dataclass(frozen=True)
class Find:
    """Something that may be a die. Its `odds` are in the order of `labels.DICE`."""

    piece: Piece
    odds: PackedArray
    look: PackedArray | None
    is_burnt: bool = False
    is_leaning: bool = False


@dataclass(frozen=True)
class Plane:
    """The homography from the picture to the table."""

    flatten: PackedArray


@dataclass(frozen=True)
class Reading:
    """A picture as it was read."""

    size: tuple[int, int]
    problem: str | None = None
    deck: str | None = None
    ring: tuple[Tile | Gap, ...] = ()
    dice: dict[str, Die] = field(default_factory=dict)
    tokens: dict[str, Piece] = field(default_factory=dict)
    markers: tuple[Piece, ...] = ()
    mirrored: float = 0.5
    plane: Plane | None = None
    reduction: int = 1
    flaw: str | None = None
    has_burnt_die: bool = False
    finds: tuple[Find, ...] = ()
    blur: float = 0
    earlier_count: int = 0


@dataclass(frozen=True)
class Terms:
    """What a roll is judged by."""

    rules: str | None = None
    start: int | None = None
    expected: tuple[str | None, ...] | None = None
    players: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roll:
    """A roll that lies on the table."""

    id: str
    reading: Reading
    phase: str
    corrections: Corrections = field(default_factory=Corrections)
    asked: Terms = field(default_factory=Terms)
    terms: Terms = field(default_factory=Terms)
    photo: str | None = None
    match: str | None = None
    is_aside: bool = False
    is_thrown: bool = False
    is_watched: bool = False
    race: Race = field(default_factory=Race)
    began: float = 0.0
    decided_at: float | None = None
    closed_at: float | None = None
    shown_at: float | None = None
    hints: int = 0


@dataclass(frozen=True)
class Bearing:
    """How the seats' clock lies on the picture."""

    turn: float = 0.0
    is_flipped: bool = False


@dataclass(frozen=True)
class Ring:
    """The ring as a camera last saw it. `tags` are its cards' IDs."""

    arrangement: Arrangement | None = None
    bearing: Bearing = field(default_factory=Bearing)
    corrections: Corrections = field(default_factory=Corrections)
    tags: tuple[int, ...] = ()


@dataclass(frozen=True)
class Framing:
    """The picture's size, and the ring's box in it."""

    size: tuple[int, int]
    box: tuple[int, int, int, int]


@dataclass(frozen=True)
class Table:
    """What lies on the table, kept in `table.json` for a restart."""

    time: str
    photo_size: int
    ring: Ring = field(default_factory=Ring)
    checked: Framing | None = None
    live: Roll | None = None
    photo: Roll | None = None
