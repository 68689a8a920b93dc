"""The Persian guide's simpler game, with either deck."""

from itertools import islice

from paniclab_vision.game.cards import Amoeba, Card, Creature
from paniclab_vision.game.dice import SHAPE_DICE, Faces
from paniclab_vision.game.ruling import Move, Ring, Ruling, Step, walk

FEWEST_CARDS = 5
"""With fewer left, all the cards are laid out again."""


def rule(ring: Ring, roll: Faces, start: int, *, mirrored: bool = False) -> Ruling:
    """Rule on a roll, from the start card.

    `mirrored` says that the ring is listed counter-clockwise, as a mirror shows it.
    """
    clockwise = ((roll.get("direction") or roll["arrow"]) in ("right", "down", "white")) != mirrored
    return follow(ring, roll, start, clockwise=clockwise)


def follow(ring: Ring, roll: Faces, start: int, *, clockwise: bool) -> Ruling:
    """Walk from the start to the first card that matches the roll."""
    route = [Step(start, Move.START)]
    for place, card in islice(walk(ring, start, clockwise=clockwise), len(ring)):
        if _card_matches_roll(card, roll):
            remove = tuple(step.place for step in route if step.place != place)
            return Ruling(start, clockwise, (*route, Step(place, Move.FOUND)), remove)
        route.append(Step(place, Move.PASS))
    return Ruling(start, clockwise)


def _card_matches_roll(card: Card, roll: Faces) -> bool:
    match card:
        case Creature(shape, color):
            return color == roll["color"] and shape in (roll[die] for die in SHAPE_DICE)
        case Amoeba():
            return card == Amoeba(roll["shape"], roll["color"], roll["pattern"])
    return False
