"""Which tokens have come to rest on which cards, from look to look."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from paniclab_vision.match.round import LaidToken
from paniclab_vision.referee.table import Table

_RESTS, _LOOKS_MISSED, _UNCOVERED = 0.3, 3, 0.1


@dataclass
class _Lying:
    tag: str
    since: float
    missed: int = 0


class Tokens:
    def __init__(self) -> None:
        self._lying: dict[int, _Lying] | None = None

    def see(self, time: float, table: Table, in_view: Collection[int]) -> None:
        # Nobody knows how long those of the first look have lain there.
        since, lying = (-math.inf, {}) if self._lying is None else (time, self._lying)
        on_cards = {token.number: table.ring[token.place].tag for token in table.tokens}
        for number, old in list(lying.items()):
            place = table.place_of(old.tag)
            if on_cards.get(number) == old.tag:
                old.missed = 0
            elif number in in_view or time - old.since < _RESTS or old.missed >= _LOOKS_MISSED:
                del lying[number]
            else:
                # Under a hand it may well lie there still.
                old.missed += place is None or table.ring[place].covered < _UNCOVERED
        self._lying = {number: _Lying(tag, since) for number, tag in on_cards.items()} | lying

    def laid(self, after: float, now: float) -> list[LaidToken]:
        """Timed from the roll. Those left over from before it are no guesses."""
        return [
            LaidToken(number, one.tag, round(one.since - after, 3))
            for number, one in sorted((self._lying or {}).items())
            if after < one.since <= now - _RESTS
        ]
