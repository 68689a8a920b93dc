"""What lies on a generated table."""

from dataclasses import dataclass, field

import numpy as np

from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, Array, rotation
from scripts.scenes.artwork.stock import Stock

TILE = 60.0


@dataclass
class Flat:
    """A tile, a token or the start marker. `name` is a card's, also when it lies face down."""

    name: str
    at: Array
    turn: float
    size: float = TILE
    face_down: bool = False
    layer: int = 0
    """It lies on those of a lower layer, and on earlier ones of its own."""

    def corners(self) -> Array:
        corners: Array = self.at + UNIT_SQUARE @ rotation(self.turn).T * self.size
        return corners

    def covers(self, points: Array) -> Array:
        """Whether each point of the table lies under it."""
        own = (points - self.at) @ rotation(self.turn)
        return np.asarray(np.abs(own).max(axis=-1) < self.size / 2)


@dataclass
class Die:
    top: str
    sides: list[str]
    at: Array
    turn: float
    glare: float = 0
    """How much of its top's print a lamp's reflection hides."""
    lean: float = 0
    """How far it is tipped onto an edge, in radians."""
    height: float = 0
    """Of what it lies on, in millimetres."""


@dataclass
class Prop:
    """A `hand` (whose fingertips are at `at`), the `tin`, a `mug` or a `sheet`."""

    kind: str
    at: Array
    turn: float
    seed: int


@dataclass
class Table:
    stock: Stock
    top: Array
    tiles: list[Flat] = field(default_factory=list)
    """For a ring: clockwise."""
    strays: list[Flat] = field(default_factory=list)
    discs: list[Flat] = field(default_factory=list)
    dice: list[Die] = field(default_factory=list)
    chips: list[Array] = field(default_factory=list)
    props: list[Prop] = field(default_factory=list)

    def cards_from_below(self) -> list[Flat]:
        """Every card on the table, the lowest first."""
        return sorted((*self.strays, *self.tiles), key=lambda card: card.layer)
