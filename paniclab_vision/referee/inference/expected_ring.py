"""The ring that a match expects, and how the table differs from it."""

from collections import Counter
from collections.abc import Sequence

from paniclab_vision.game.cards import CARDS, Names
from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.ruling import Ruling
from paniclab_vision.locales import Text, listed
from paniclab_vision.referee.explain.ruling_text import card_text
from paniclab_vision.referee.table import Table


def _on_the_table(table: Table, first: int = 0) -> list[int]:
    """Return the ring's places, clockwise on the real table."""
    count = len(table.ring)
    return [(first + (-step if table.mirrored else step)) % count for step in range(count)]


def _card_names_at(table: Table, places: Sequence[int]) -> Names:
    return tuple(card.name if (card := table.ring[place].card) else None for place in places)


def names_on_table(table: Table) -> Names:
    """Return the cards' names, clockwise on the real table."""
    return _card_names_at(table, _on_the_table(table))


def _misplaced(table: Table, expected: Names, first: int) -> list[int]:
    """Return the places whose cards differ from the expected ring, if that begins at `first`."""
    places = _on_the_table(table, first)
    pairs = zip(places, _card_names_at(table, places), expected, strict=True)
    return [place for place, seen, wanted in pairs if seen and wanted and seen != wanted]


def starts(table: Table, expected: Names) -> list[int]:
    """Return the places from which the ring reads as expected: none for another ring."""
    if len(table.ring) != len(expected):
        return []
    return [first for first in range(len(expected)) if not _misplaced(table, expected, first)]


def differences(table: Table, expected: Names) -> list[Text]:
    """Say which cards are missing, extra or out of place."""
    seen, wanted = Counter(names_on_table(table)), Counter(expected)
    missing = [name for name in (wanted - seen).elements() if name]
    extra = [name for name in (seen - wanted).elements() if name]
    notes = []
    if len(missing) > seen[None]:
        notes.append(
            Text("Missing: {cards}.", cards=listed(card_text(CARDS[name]) for name in missing))
        )
    if len(extra) > wanted[None]:
        notes.append(
            Text(
                "Should not be there: {cards}.",
                cards=listed(card_text(CARDS[name]) for name in extra),
            )
        )
    if notes:
        return notes
    if len(table.ring) != len(expected):
        return [
            Text(
                "It should have {wanted} cards, not {count}.",
                wanted=len(expected),
                count=len(table.ring),
            )
        ]
    moved = min((_misplaced(table, expected, first) for first in range(len(expected))), key=len)
    cards = (
        Text(
            "{card} (number {position})", card=card_text(table.ring[place].card), position=place + 1
        )
        for place in sorted(moved)
    )
    return [Text("Changed places: {cards}.", cards=listed(cards))]


def left_by(table: Table, ruling: Ruling) -> Names:
    """Return the ring once the round is over. If cards leave, it begins at the next start."""
    first = ruling.start if ruling.answer is None else ruling.answer
    places = _on_the_table(table, first if rule_set(table.rules).removes_cards else 0)
    return _card_names_at(table, [place for place in places if place not in ruling.remove])
