"""What a page needs once: the names of things, and the limits."""

from typing import TypedDict

from paniclab_vision.game.cards import DECKS
from paniclab_vision.game.dice import DICE
from paniclab_vision.locales import Language, Text
from paniclab_vision.referee.explain.ruling_text import card_text

MOST_PHOTO_BYTES = 100 * 10**6  # As documented.


class Setup(TypedDict):
    """The names of the cards and faces, and the limits."""

    live: bool
    lang: str
    most_bytes: int
    cards: dict[str, dict[str, str]]
    dice: dict[str, dict[str, list[str]]]
    faces: dict[str, str]


def setup_view(lang: Language, *, is_live: bool) -> Setup:
    """Return what a page needs once, in one language."""
    faces = {face for dice in DICE.values() for die in dice.values() for face in die}
    return {
        "live": is_live,
        "lang": lang,
        "most_bytes": MOST_PHOTO_BYTES,
        "cards": {
            deck: {card.name: card_text(card).say(lang) for card in cards}
            for deck, cards in DECKS.items()
        },
        "dice": {
            deck: {die: list(each) for die, each in dice.items()} for deck, dice in DICE.items()
        },
        "faces": {face: Text(face).say(lang) for face in faces},
    }
