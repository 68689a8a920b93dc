"""What vision hands on: a table with its doubts. Pixels are the full-size photo's."""

from dataclasses import dataclass, field

from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.ring.plane import Plane


@dataclass(frozen=True)
class Tile:
    center: Array
    corners: Array
    """From the artwork's top left, then its top right."""
    cards: Array
    """How well each of the deck's cards fits what is seen; all 1 when nothing is."""
    absent: float
    """The same, for there being no tile at all."""
    white_arrows: tuple[float, float, float]
    """Were it a lab: clockwise, counter-clockwise, or off the ring's line."""
    covered: float
    tag: int
    """Its own within a picture. In a video it stays the same until the card is moved."""
    hidden: float = 0
    """How far it is covered, or seems to lie face down."""
    is_burnt: bool = False
    look: Array | None = field(kw_only=True)
    """A small picture of it, unmirrored, with the ring running clockwise to the right."""


@dataclass(frozen=True)
class Gap:
    """A stretch of the ring that may hide tiles."""

    counts: Array
    """How well 0, 1, 2... hidden tiles fit."""
    corners: list[Array]
    """For each count, the corners of that many tiles."""
    outside: bool


@dataclass(frozen=True)
class Piece:
    """A die, a token or the start marker."""

    center: Array
    size: float


@dataclass(frozen=True)
class Die:
    piece: Piece | None
    faces: dict[str, float]
    """What is missing from 1 is the chance that this die is not in the picture."""
    has_rival: bool = False
    """Whether a second die of its kind lies in plain sight."""


@dataclass(frozen=True)
class Find:
    """Something that may be a die."""

    piece: Piece
    odds: Array
    """For each of `labels.DICE`, the odds against its being no die."""
    is_burnt: bool = False
    look: Array | None = field(kw_only=True)
    """A small picture of its top, unmirrored, if it is a die with a print in plain sight."""


@dataclass(frozen=True)
class Reading:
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
    finds: list[Find] = field(default_factory=list)
    """What `dice` was made from."""
    blur: float = 0
    """How far an edge is spread, in tile sides."""

    def on_table(self, pixels: Array) -> Array:
        """In tile sides."""
        return self.plane.on_table(pixels / self.reduction) if self.plane else pixels
