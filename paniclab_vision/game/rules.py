"""Which rules go with which deck, and which dice they use."""

from paniclab_vision.game.cards import Deck
from paniclab_vision.game.dice import DICE
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError


def rules_for(deck: Deck, wanted: Rules | None, start: int | None = None) -> Rules:
    rules = wanted or (Rules.OFFICIAL if deck is Deck.BOX else Rules.GUIDE)
    if rules is Rules.OFFICIAL and deck is Deck.SHAPES:
        raise InputError(
            "The official rules need the box's tiles. Use the guide rules for these cards."
        )
    if rules is Rules.OFFICIAL and start is not None:
        raise InputError(
            "Under the official rules the dice choose the start. "
            "A start card needs the guide rules."
        )
    return rules


def dice_needed(deck: Deck, rules: Rules) -> list[str]:
    return [die for die in DICE[deck] if die != "lab" or rules is Rules.OFFICIAL]


def place_of(position: int, count: int) -> int:
    """Positions count from 1, places from 0."""
    if not 1 <= position <= count:
        raise InputError(
            "There is no position {position}: the ring has {count} cards.",
            position=position,
            count=count,
        )
    return position - 1
