"""Cards, rings, rolls and corrections as people type or paste them."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from paniclab_vision.game.cards import CARDS, Card, Deck, Lab, deck_of
from paniclab_vision.game.dice import DICE, SHAPE_DICE
from paniclab_vision.language import InputError, Text, listed

_SEPARATORS = re.compile(r"""[\s,;|/+>.،؛、→•"'“”‘’«»()\[\]]+""")
_LONGEST_WORD = 60


def _plain(text: str) -> str:
    """Lower case, with ordinary digits, dashes and spaces and no invisible marks."""
    letters = []
    for letter in unicodedata.normalize("NFKC", text).casefold():
        match unicodedata.category(letter):
            case "Nd":
                letters.append(str(unicodedata.decimal(letter)))
            case "Pd" | "Pc":
                letters.append("-")
            case "Cf" | "Cc" | "Cs":
                letters.append("" if letter == "\N{SOFT HYPHEN}" else " ")
            case _:
                letters.append(letter.replace("\N{MINUS SIGN}", "-"))
    joined = re.sub(
        r"(?<=\S) *([:=]) *|(?<=\w) ?(-)(?=\w)|(?<=\w)(-) (?=\w)", r"\1\2\3", "".join(letters)
    )
    return joined.replace("colour", "color")


def _words(text: str) -> list[str]:
    return [word for part in _SEPARATORS.split(_plain(text)) if (word := part.strip("-"))]


def _unknown(word: str, known: Collection[str]) -> InputError:
    from difflib import get_close_matches

    word = word[:_LONGEST_WORD]
    if nearest := get_close_matches(word, known, 1, 0.5):
        return InputError(
            "I do not know '{word}'. Did you mean '{nearest}'?", word=word, nearest=nearest[0]
        )
    return InputError(
        "I do not know '{word}'. Choose from: {known}.", word=word, known=", ".join(known)
    )


def parse_card(word: str) -> Card:
    name, _, suffix = word.partition(":")
    if name not in CARDS:
        raise _unknown(name, CARDS)
    card = CARDS[name]
    if not suffix:
        return card
    if not isinstance(card, Lab):
        raise InputError("Only a lab can be reversed, and '{word}' is not one.", word=name)
    if suffix != "reversed":
        raise _unknown(word, [f"{name}:reversed"])
    return Lab(card.color, reversed=True)


def parse_ring(text: str) -> list[Card]:
    ring: list[Card] = []
    for word in _words(text):
        # A pasted list may number its cards.
        word = word.removeprefix(f"{len(ring) + 1}").lstrip(":=") if word[0].isdigit() else word
        if word:
            ring.append(parse_card(word))
    if len(ring) < 2:
        raise InputError("A ring needs at least two cards. List their names clockwise.")
    if len({deck_of(card) for card in ring}) > 1:
        raise InputError("The ring mixes the box's tiles with the printed cards. Use one deck.")
    return ring


def parse_faces(text: str, deck: Deck) -> dict[str, str]:
    """The dice that are named. One shape alone stands for both shape dice."""
    dice, roll = DICE[deck], dict[str, str]()
    for word in _words(_plain(text).replace("-", " ")):
        fitting = [die for die, faces in dice.items() if word in faces]
        if not fitting:
            if any(word in faces for other in DICE.values() for faces in other.values()):
                raise InputError(
                    "'{word}' is on the other deck's dice, not on this ring's.", word=word
                )
            raise _unknown(word, dict.fromkeys(face for faces in dice.values() for face in faces))
        free = [die for die in fitting if die not in roll]
        if not free:
            raise InputError(
                "One die cannot show both '{one}' and '{other}'.", one=roll[fitting[-1]], other=word
            )
        roll[free[0]] = word
    if SHAPE_DICE[0] in roll:
        roll.setdefault(SHAPE_DICE[1], roll[SHAPE_DICE[0]])
    return roll


def parse_roll(text: str, deck: Deck, needed: Iterable[str]) -> dict[str, str]:
    roll = parse_faces(text, deck)
    if missing := dict.fromkeys("/".join(DICE[deck][die]) for die in needed if die not in roll):
        wanted = listed(Text("one of {faces}", faces=faces) for faces in missing)
        raise InputError("The roll is not complete. Add {wanted}.", wanted=wanted)
    return roll


def parse_position(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,6}", number := _plain(text).strip()):
        raise InputError(
            "'{word}' is not a position. Give a number, such as 7.", word=text[:_LONGEST_WORD]
        )
    return int(number)


def parse_corrections(texts: Iterable[str]) -> dict[int, Card | None]:
    """`7=vent` names the card at a position; `7=none` says that no card lies there."""
    corrections: dict[int, Card | None] = {}
    for word in (word for text in texts for word in _words(text)):
        position, _, name = word.partition("=")
        if not name:
            raise InputError(
                "'{word}' is not a correction. Write it like 7=slug-purple-dotted.",
                word=word[:_LONGEST_WORD],
            )
        corrections[parse_position(position)] = None if name == "none" else parse_card(name)
    return corrections
