"""What vision hands on: a table with its doubts. Pixels are the full-size photo's."""

from dataclasses import dataclass, field

from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.ring.plane import Plane

Arrows = tuple[float, float, float]
"""The chances that a lab's white arrows point clockwise, counter-clockwise, or off the ring."""


@dataclass(frozen=True)
class Tile:
    """One tile that was seen on the ring, or near enough to belong to it."""

    center: Array
    corners: Array
    """From the artwork's top left, then its top right."""
    cards: Array
    """How well each of the deck's cards fits what is seen; all 1 when nothing is."""
    absent: float
    """The same, for the ring's having no tile here."""
    white_arrows: Arrows
    covered: float
    """The share of it that lies under a hand or another thing."""
    card_id: int
    """Its own within a picture. In a video it stays the same until the card is moved."""
    hidden: float = 0
    """How far it is covered, or seems to lie face down."""
    is_burnt: bool = False
    thumbnail: Array | None = field(kw_only=True)
    """A small picture of it, unmirrored, with the ring running clockwise to the right."""
    is_overlapped: bool = False
    spare_odds: float = 0
    """How much of `absent`, against its best card, is for its lying out of line."""
    swap_chance: float = 0
    """The chance that the next tile really comes first, as when the two lie abreast."""
    before_lessons: "Tile | None" = None
    """The tile as the networks read it, if the family's lessons changed that."""


@dataclass(frozen=True)
class Gap:
    """A place between two tiles where more may lie unseen."""

    counts: Array
    """How well 0, 1, 2... hidden tiles fit."""
    corners: list[Array]
    """For each count, the corners of that many tiles."""
    outside: bool
    """Whether it leaves the picture."""
    located_counts: tuple[int, ...] = ()
    """The counts whose tiles would lie where `corners` has them, under something that is seen.

    With any other count they are under a neighbour or out of line, and none can be the answer.
    """


@dataclass(frozen=True)
class Piece:
    """Where a die, a token or the start marker lies."""

    center: Array
    size: float


@dataclass(frozen=True)
class Die:
    """One of the game's four dice, with the chance of each of its faces."""

    piece: Piece | None
    faces: dict[str, float]
    """What is missing from 1 is the chance that this die is not in the picture."""
    has_rival: bool = False
    """Whether a second die of its kind lies in plain sight."""


@dataclass(frozen=True)
class DieCandidate:
    """Something that may be a die."""

    piece: Piece
    odds: Array
    """For each of `labels.DICE`, the odds against its being no die."""
    is_burnt: bool = False
    thumbnail: Array | None = field(kw_only=True)
    """A small picture of its top, unmirrored, if it is a die with a print in plain sight."""
    is_leaning: bool = False


@dataclass(frozen=True)
class Reading:
    """All that one picture shows of a table, as chances."""

    size: tuple[int, int]
    problem: str | None = None
    """`no-game`, `ring-cut`, `ring-open`, `two-rings` or `no-color`."""
    deck: str | None = None
    ring: list[Tile | Gap] = field(default_factory=list)
    dice: dict[str, Die] = field(default_factory=dict)
    tokens: dict[int, Piece] = field(default_factory=dict)
    markers: list[Piece] = field(default_factory=list)
    mirrored: float = 0.5
    plane: Plane | None = None
    reduction: int = 1
    """How much smaller than the photo the plane's pixels are."""
    flaw: str | None = None
    """What is worst about the picture, if anything: `glare`, `blur`, `dark` or `too-small`."""
    has_burnt_die: bool = False
    die_candidates: list[DieCandidate] = field(default_factory=list)
    """What `dice` was made from."""
    blur: float = 0
    """How far an edge is spread, in tile sides."""
    earlier_count: int = 0
    """In a video, the most cards that this ring was seen with."""

    @property
    def tiles(self) -> list[Tile]:
        """The ring without its gaps."""
        return [entry for entry in self.ring if isinstance(entry, Tile)]

    def on_table(self, pixels: Array) -> Array:
        """Where pixels lie on the table's plane, in tile sides."""
        return self.plane.on_table(pixels / self.reduction) if self.plane else pixels
