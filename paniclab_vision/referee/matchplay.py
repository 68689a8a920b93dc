"""A verdict within a running match: the ring it expects, and what the tokens score."""

from collections import Counter
from collections.abc import Sequence

from paniclab_vision.game.cards import CARDS
from paniclab_vision.game.match import Erred, Match, Names, Rolled, Won
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import Text, listed
from paniclab_vision.referee.ruling_text import card_text
from paniclab_vision.referee.verdict import Verdict


def _on_the_table(table: Verdict, first: int = 0) -> list[int]:
    """The places, clockwise on the real table."""
    count = len(table.ring)
    return [(first + (-step if table.mirrored else step)) % count for step in range(count)]


def _names(table: Verdict, places: Sequence[int]) -> Names:
    return tuple(card.name if (card := table.ring[place].card) else None for place in places)


def names_on_table(table: Verdict) -> Names:
    return _names(table, _on_the_table(table))


def _misplaced(table: Verdict, expected: Names, first: int) -> list[int]:
    places = _on_the_table(table, first)
    pairs = zip(places, _names(table, places), expected, strict=True)
    return [place for place, seen, wanted in pairs if seen and wanted and seen != wanted]


def expected_starts(table: Verdict, expected: Names) -> list[int]:
    """The places from which the ring reads as expected. None do when it is another ring."""
    if len(table.ring) != len(expected):
        return []
    return [first for first in range(len(expected)) if not _misplaced(table, expected, first)]


def differences(table: Verdict, expected: Names) -> list[Text]:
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


def with_roll(match: Match, verdict: Verdict) -> Match:
    """Note what will be left of the ring, so that the round's end can shrink it."""
    if verdict.ruling is None or verdict.answer is None or match.standing.winner is not None:
        return match
    first = verdict.answer if match.rules is Rules.GUIDE else 0
    rolled = Rolled(
        _names(
            verdict,
            [
                place
                for place in _on_the_table(verdict, first)
                if place not in verdict.ruling.remove
            ],
        )
    )
    return match if rolled.left == match.standing.left else match.record(rolled)


def with_photo(match: Match, verdict: Verdict) -> Match:
    """A photo cannot show which of two right tokens came first, so it leaves that to the table."""
    if verdict.answer is None:
        return match
    right = [token.number for token in verdict.tokens if token.place == verdict.answer]
    wrong = [token.number for token in verdict.tokens if token.place != verdict.answer]
    return with_tokens(with_roll(match, verdict), right, wrong, together=False)


def with_tokens(
    match: Match, right: Sequence[int], wrong: Sequence[int], *, together: bool
) -> Match:
    """Score tokens by their numbers. Several right ones score only if they came `together`."""
    if match.rules is not Rules.GUIDE or match.standing.winner is not None:
        return match
    before = match.standing
    winners, losers = (
        [
            number - 1
            for number in numbers
            if number <= len(match.players) and number - 1 not in before.out
        ]
        for numbers in (right, wrong)
    )
    for player in losers:
        match = match.record(Erred(player))
    return (
        match.record(Won(tuple(winners))) if len(winners) == 1 or (winners and together) else match
    )
