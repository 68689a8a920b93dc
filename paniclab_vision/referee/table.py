"""What lies where, as the players are shown it. It tells nothing of the answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from paniclab_vision.game.cards import Card, Deck, Lab
from paniclab_vision.game.dice import DICE, SHAPE_DICE
from paniclab_vision.game.ruling import Rules

Point = tuple[float, float]


@dataclass(frozen=True)
class Place:
    """One position of the ring."""

    card: Card | None
    confidence: float = 1.0
    center: Point | None = None
    corners: tuple[Point, ...] | None = None
    covered: float = 0.0
    card_id: str = ""
    """It stays with the card on the table, whatever its position."""


@dataclass(frozen=True)
class Spot:
    """Where a die lies in the picture, and its width."""

    center: Point
    size: float


@dataclass(frozen=True)
class Token:
    """A player's token on a card."""

    number: int
    center: Point
    place: int
    player: str | None = None


@dataclass(frozen=True)
class Table:
    """The ring, the dice and the tokens of one picture."""

    deck: Deck | None = None
    rules: Rules | None = None
    ring: tuple[Place, ...] = ()
    dice: Mapping[str, str | None] = field(default_factory=dict)
    dice_at: Mapping[str, Spot] = field(default_factory=dict)
    mirrored: bool = False
    size: tuple[int, int] | None = None
    tokens: tuple[Token, ...] = ()

    def place_of(self, card_id: str) -> int | None:
        """The index in the ring of the card with that ID, if it is still there."""
        return next(
            (place for place, here in enumerate(self.ring) if here.card_id == card_id), None
        )

    def to_dict(self) -> dict[str, Any]:
        """Its fields of the verdict's JSON."""
        return {
            "deck": self.deck and self.deck.value,
            "rules": self.rules and self.rules.value,
            "size": self.size and list(self.size),
            "mirrored": self.mirrored,
            "ring": [self._ring_entry_json(place) for place in range(len(self.ring))],
            "dice": dice_fields(self.deck or Deck.BOX, self.dice),
            "dice_at": {
                die: {"center": list(at.center), "size": at.size}
                for die, at in self.dice_at.items()
            },
        }

    def pointer(self, place: int) -> dict[str, Any]:
        """The JSON that points at one card."""
        card, center = self.ring[place].card, self.ring[place].center
        return {
            "position": place + 1,
            "card": card and card.name,
            "center": center and list(center),
        }

    def _ring_entry_json(self, place: int) -> dict[str, Any]:
        here = self.ring[place]
        corners = here.corners and [list(corner) for corner in here.corners]
        entry = self.pointer(place) | {"corners": corners, "confidence": here.confidence}
        return entry | {"reversed": here.card.reversed} if isinstance(here.card, Lab) else entry


def dice_fields(deck: Deck, roll: Mapping[str, str | None]) -> dict[str, Any]:
    """The verdict's JSON for the dice."""
    faces = {die: roll.get(die) for die in DICE[deck]}
    if deck is Deck.SHAPES:
        return {"shapes": [faces.pop(die) for die in SHAPE_DICE], **faces}
    return faces
