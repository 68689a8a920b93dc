"""Which tokens have come to rest on which cards, from read to read."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from paniclab_vision.match.evidence import LaidToken
from paniclab_vision.referee.table import Table

_RESTS_S = 0.3  # A token that lies for less is only passing.
_READS_MISSED = 3  # After so many reads of its bare card, a token has gone.
_UNCOVERED_SHARE = 0.1  # A card that is covered less would show its token.


@dataclass
class _Resting:
    """A token on a card: since when, and how many reads have missed it."""

    card_id: str
    since: float
    missed: int = 0


class Tokens:
    """The tokens that lie on cards, each with the time since when."""

    def __init__(self) -> None:
        self._lying: dict[int, _Resting] | None = None

    def see(self, time: float, table: Table, in_view: Collection[int]) -> None:
        """Take in a read of the table."""
        # Nobody knows how long those of the first read have lain there.
        since, lying = (-math.inf, {}) if self._lying is None else (time, self._lying)
        on_cards = {token.number: table.ring[token.place].card_id for token in table.tokens}
        for number, old in list(lying.items()):
            place = table.place_of(old.card_id)
            if on_cards.get(number) == old.card_id:
                old.missed = 0
            elif number in in_view or time - old.since < _RESTS_S or old.missed >= _READS_MISSED:
                del lying[number]
            else:
                # Under a hand it may well lie there still.
                old.missed += place is None or table.ring[place].covered < _UNCOVERED_SHARE
        self._lying = {number: _Resting(card, since) for number, card in on_cards.items()} | lying

    def laid(self, after: float, now: float) -> list[LaidToken]:
        """Return the tokens that were laid after a roll, timed from it. Older ones don't count."""
        return [
            LaidToken(number, one.card_id, round(one.since - after, 3))
            for number, one in sorted((self._lying or {}).items())
            if after < one.since <= now - _RESTS_S
        ]
