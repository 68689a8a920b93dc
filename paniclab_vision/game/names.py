"""Players' names, as people type and paste them."""

import unicodedata
from collections.abc import Iterable, Sequence

from paniclab_vision.locales import InputError, listed

LONGEST_NAME = 40
_NUMBER_DIGITS = 2  # A match has at most ten players.
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
# Letters and symbols by their category, yet they show nothing.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
# Persian and Arabic keyboards type yeh and kaf differently; a tatweel only stretches a word.
_ALIKE = {0x64A: 0x6CC, 0x649: 0x6CC, 0x643: 0x6A9, 0x640: None}


def _is_invisible(letter: str) -> bool:
    return unicodedata.category(letter) == "Cf" or letter in _BLANKS


def cleaned(name: str) -> str:
    """Remove a name's invisible marks, but for the joiners that Persian and emoji need."""
    visible = "".join(letter for letter in name if letter in _JOINERS or not _is_invisible(letter))
    return " ".join(filter(None, (word.strip(_JOINERS) for word in visible.split())))


def name_key(name: str) -> str:
    """Return a key that is equal for names that look or sound the same."""
    plain = unicodedata.normalize("NFKC", name).casefold().translate(_ALIKE)
    words = "".join(
        str(unicodedata.decimal(letter, letter))
        for letter in plain
        if not _is_invisible(letter) and not "\u064b" <= letter <= "\u0652"
        if not "\ufe00" <= letter <= "\ufe0f"
    )
    return "".join(words.split())


def check_printable(names: Iterable[str]) -> None:
    """Raise InputError for a name that no release would have accepted."""
    for number, name in enumerate(names, 1):
        is_sized = len(name) <= LONGEST_NAME and name.strip()
        if not is_sized or {"Cc", "Cs"} & set(map(unicodedata.category, name)):
            raise InputError(
                "Player {number} needs a name of 1 to {most} printable characters.",
                number=number,
                most=LONGEST_NAME,
            )


def check_distinct(names: Sequence[str], keys: Sequence[str]) -> None:
    """Raise InputError if two names have the same key."""
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise InputError("Two players are called {name}. Give them different names.", name=name)


def checked_names(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names cleaned, or raise InputError if they cannot be told apart."""
    check_printable(players := tuple(map(cleaned, names)))
    keys = list(map(name_key, players))
    # Accents with no letter under them show nothing either.
    check_printable(
        name if any(unicodedata.category(letter)[0] != "M" for letter in key) else ""
        for name, key in zip(players, keys, strict=True)
    )
    check_distinct(players, keys)
    return players


def find_player(name: str, players: Sequence[str]) -> int:
    """Return a player's index, by name or else by player number.

    An exact name comes first, since stored matches may have names that are nearly twins.
    """
    for form in (str, str.casefold, name_key):
        if (wanted := form(" ".join(name.split()))) in (names := list(map(form, players))):
            return names.index(wanted)
    if wanted.isdecimal() and len(wanted) <= _NUMBER_DIGITS and 1 <= int(wanted) <= len(players):
        return int(wanted) - 1
    raise InputError(
        "Nobody is called {name}. The players are {players}.", name=name, players=listed(players)
    )
