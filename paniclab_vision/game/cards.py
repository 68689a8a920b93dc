"""The cards of both decks."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product


class Deck(StrEnum):
    """The box's tiles, or the printed kit's cards."""

    BOX = "box"
    SHAPES = "shapes"


TRAITS = {
    "shape": ("tentacle", "slug"),
    "color": ("orange", "purple"),
    "pattern": ("striped", "dotted"),
}
LAB_COLORS = ("red", "yellow", "blue")
CREATURE_SHAPES = ("circle", "square", "triangle", "star")
CREATURE_COLORS = ("red", "blue", "green", "yellow")


@dataclass(frozen=True)
class Amoeba:
    """An amoeba, on a tile or on the run."""

    shape: str
    color: str
    pattern: str

    @property
    def name(self) -> str:
        """The card's name, as it is typed and stored."""
        return f"{self.shape}-{self.color}-{self.pattern}"

    def mutated(self, trait: str) -> "Amoeba":
        """Return the amoeba with one trait flipped."""
        one, other = TRAITS[trait]
        return replace(self, **{trait: other if getattr(self, trait) == one else one})


@dataclass(frozen=True)
class Lab:
    """A tile from which the amoeba may start."""

    color: str
    reversed: bool | None = False
    """Whether its white arrows point counter-clockwise. None when they give no direction."""

    @property
    def name(self) -> str:
        """The card's name, as it is typed and stored."""
        return f"lab-{self.color}"


@dataclass(frozen=True)
class Vent:
    """A tile that takes the amoeba to the next vent."""

    @property
    def name(self) -> str:
        """The card's name, as it is typed and stored."""
        return "vent"


@dataclass(frozen=True)
class MutationRoom:
    """A tile that flips one trait of the amoeba."""

    trait: str

    @property
    def name(self) -> str:
        """The card's name, as it is typed and stored."""
        return f"mutation-{self.trait}"


@dataclass(frozen=True)
class Creature:
    """A card of the `shapes` deck."""

    shape: str
    color: str

    @property
    def name(self) -> str:
        """The card's name, as it is typed and stored."""
        return f"{self.shape}-{self.color}"


Card = Amoeba | Lab | Vent | MutationRoom | Creature

_AMOEBAS: tuple[Card, ...] = tuple(Amoeba(*traits) for traits in product(*TRAITS.values()))
BOX_WITHOUT_VENTS: tuple[Card, ...] = (*_AMOEBAS, *_AMOEBAS, *map(Lab, LAB_COLORS))
BOX_WITHOUT_ROOMS: tuple[Card, ...] = (*BOX_WITHOUT_VENTS, Vent(), Vent(), Vent())
BOX: tuple[Card, ...] = (*BOX_WITHOUT_ROOMS, *map(MutationRoom, TRAITS))

_CREATURES = tuple(Creature(*traits) for traits in product(CREATURE_SHAPES, CREATURE_COLORS))
# Spread so that every shape and every colour has six or seven cards.
_TWINS = tuple(_CREATURES[index] for index in (0, 1, 5, 6, 10, 11, 12, 15, 3))
SHAPES: tuple[Creature, ...] = (*_CREATURES, *_TWINS)
SMALL_RING = 15
"""The first cards of SHAPES are the subset for a small group."""

DECKS: dict[Deck, tuple[Card, ...]] = {Deck.BOX: BOX, Deck.SHAPES: SHAPES}
CARDS: dict[str, Card] = {card.name: card for card in (*BOX, *SHAPES)}


def deck_of(card: Card) -> Deck:
    """Return the deck that a card belongs to."""
    return Deck.SHAPES if isinstance(card, Creature) else Deck.BOX


Names = tuple[str | None, ...]
"""Cards in their order round the ring; None for one that was not seen."""
