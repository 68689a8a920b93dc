"""Cards, rings, rolls and corrections as people type or paste them."""

import re
import unicodedata
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import permutations

from paniclab_vision.game.cards import CARDS, Card, Deck, Lab, deck_of
from paniclab_vision.game.dice import DICE, SHAPE_DICE
from paniclab_vision.locales import InputError, Text, listed

_SEPARATORS = re.compile(r"""[\s,;|/+>.،؛、→•"'“”‘’«»()\[\]]+""")
_CARD_ENDS = re.compile("[,;|،؛、]")
SMALLEST_RING = 2  # Cards: a start, and one to walk to.
_LONGEST_WORD = 60  # Characters of a wrong word that an error repeats.
_FILLERS = ("the", "and", "room")
_DICE_FILLERS = ("the", "and", "lab", "arrow")
_BY_WORDS = {tuple(sorted(name.split("-"))): card for name, card in CARDS.items()}
_CARD_WORDS = dict.fromkeys(word for name in CARDS for word in name.split("-"))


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
    if not joined.isascii():
        from paniclab_vision.locales.persian_spellings import in_english

        joined = in_english(joined)
    return joined.replace("colour", "color")


def _normalised_words(text: str) -> list[str]:
    return [word for part in _SEPARATORS.split(_plain(text)) if (word := part.strip("-"))]


def _phrases(text: str) -> Iterator[deque[str]]:
    """Split typed text at its commas into runs of words. A card's name never crosses one."""
    return (deque(_normalised_words(part)) for part in _CARD_ENDS.split(_plain(text)))


def _closest_known_name(word: str, known: Iterable[str]) -> str | None:
    """Find the name that a misspelt word is most like. Its parts may come in any order."""
    from difflib import get_close_matches

    names = {"-".join(order): name for name in known for order in permutations(name.split("-"))}
    return next((names[each] for each in get_close_matches(word, names, 1, 0.5)), None)


def _unknown_word_error(word: str, known: Collection[str]) -> InputError:
    word = word[:_LONGEST_WORD]
    if re.search("[\u0621-\u06d3]", word):
        from paniclab_vision.locales.persian_spellings import in_persian

        known = [in_persian(each) for each in known]
    if nearest := _closest_known_name(word, known):
        return InputError(
            "I do not know '{word}'. Did you mean '{nearest}'?", word=word, nearest=nearest
        )
    return InputError(
        "I do not know '{word}'. Choose from: {known}.", word=word, known=", ".join(known)
    )


def _is_part_of_a_card_name(words: list[str]) -> bool:
    return len(set(words)) == len(words) and any(set(words) <= set(name) for name in _BY_WORDS)


def _take_card(words: deque[str]) -> Card:
    """Take one card's words off the front: `circle-red`, or `red circle` as it is printed."""
    said: list[str] = []
    suffix = ""
    while words and not suffix and tuple(sorted(said)) not in _BY_WORDS:
        if said and "=" in words[0]:
            break
        name, _, suffix = re.sub("-reversed$", ":reversed", words.popleft()).partition(":")
        parts = [part for part in name.split("-") if part not in _FILLERS]
        if not _is_part_of_a_card_name(parts):
            raise _unknown_word_error(
                name, CARDS if "-" in name and name.isascii() else _CARD_WORDS
            )
        if not _is_part_of_a_card_name(said + parts):
            break
        said += parts
    if (card := _BY_WORDS.get(tuple(sorted(said)))) is None:
        fitting = next(card for name, card in _BY_WORDS.items() if set(said) <= set(name))
        raise InputError(
            "'{word}' is not a whole card. Did you mean '{nearest}'?",
            word=" ".join(said),
            nearest=fitting.name,
        )
    while words and (words[0] in _FILLERS or (words[0] == "reversed" and not suffix)):
        suffix = "reversed" if words.popleft() == "reversed" else suffix
    if not suffix:
        return card
    if not isinstance(card, Lab):
        raise InputError("Only a lab can be reversed, and '{word}' is not one.", word=card.name)
    if suffix != "reversed":
        raise _unknown_word_error(f"{card.name}:{suffix}", [f"{card.name}:reversed"])
    return Lab(card.color, reversed=True)


def parse_card(word: str) -> Card:
    """Read one card's name."""
    card = _take_card(words := deque(_normalised_words(word)))
    if words:
        raise _unknown_word_error(word, CARDS)
    return card


def card_word(card: Card | None) -> str:
    """Write a card as `--set` takes it."""
    turned = ":reversed" if isinstance(card, Lab) and card.reversed else ""
    return f"{card.name}{turned}" if card else "none"


def parse_ring(text: str) -> list[Card]:
    """Read a list of cards, all of one deck."""
    ring: list[Card] = []
    for words in _phrases(text):
        while words:
            # A pasted list may number its cards.
            if words[0][0].isdigit():
                words[0] = words[0].removeprefix(f"{len(ring) + 1}").lstrip(":=")
            if words[0]:
                ring.append(_take_card(words))
            else:
                words.popleft()
    if len(ring) < SMALLEST_RING:
        raise InputError("A ring needs at least two cards. List their names clockwise.")
    if len({deck_of(card) for card in ring}) > 1:
        raise InputError("The ring mixes the box's cards with the printed ones. Use one deck.")
    return ring


def parse_faces(text: str, deck: Deck) -> dict[str, str]:
    """Read the faces of the dice that are named. One shape alone stands for both shape dice."""
    dice, roll = DICE[deck], dict[str, str]()
    for word in _normalised_words(_plain(text).replace("-", " ")):
        if word in _DICE_FILLERS:
            continue
        fitting = [die for die, faces in dice.items() if word in faces]
        if not fitting:
            if any(word in faces for other in DICE.values() for faces in other.values()):
                raise InputError(
                    "'{word}' is on the other deck's dice, not on this ring's.", word=word
                )
            raise _unknown_word_error(
                word, dict.fromkeys(face for faces in dice.values() for face in faces)
            )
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
    """Read a roll that names every `needed` die."""
    roll = parse_faces(text, deck)
    if missing := dict.fromkeys("/".join(DICE[deck][die]) for die in needed if die not in roll):
        wanted = listed(Text("one of {faces}", faces=faces) for faces in missing)
        raise InputError("The roll is not complete. Add {wanted}.", wanted=wanted)
    return roll


def parse_position(text: str) -> int:
    """Read a position, in any script's digits."""
    if not re.fullmatch(r"-?[0-9]{1,6}", number := _plain(text).strip()):
        raise InputError(
            "'{word}' is not a position. Give a number, such as 7.", word=text[:_LONGEST_WORD]
        )
    return int(number)


def parse_corrections(texts: Iterable[str]) -> dict[int, Card | None]:
    """Read corrections by position: `7=vent` names a card, and `7=none` says there is none."""
    corrections: dict[int, Card | None] = {}
    for words in (words for text in texts for words in _phrases(text)):
        while words:
            position, _, name = (word := words.popleft()).partition("=")
            if not name:
                raise InputError(
                    "'{word}' is not a correction. Write it like 7=slug-purple-dotted.",
                    word=word[:_LONGEST_WORD],
                )
            card = None
            if name != "none":
                words.appendleft(name)
                card = _take_card(words)
            corrections[parse_position(position)] = card
    return corrections
