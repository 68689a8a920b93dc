"""A match is its settings and a list of what happened. The score follows from those."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from paniclab_vision.game.guide import FEWEST_CARDS
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, listed

FEWEST_PLAYERS, MOST_PLAYERS, LONGEST_NAME, USUAL_TARGET, HIGHEST_TARGET = 2, 10, 40, 5, 99
Names = tuple[str | None, ...]
"""Cards clockwise on the real table; None for one that was not seen."""


@dataclass(frozen=True)
class Rolled:
    """The referee has ruled on a roll."""

    left: Names
    """The ring once this round is over. Under the `guide` rules it begins at the next start."""


@dataclass(frozen=True)
class Erred:
    player: int


@dataclass(frozen=True)
class Won:
    """The round is over. Nobody won it when `players` is empty."""

    players: tuple[int, ...]


@dataclass(frozen=True)
class Relaid:
    """The ring is to be taken as it lies."""


Event = Rolled | Erred | Won | Relaid


@dataclass(frozen=True)
class Standing:
    scores: tuple[int, ...]
    round: int = 1
    out: frozenset[int] = frozenset()
    """Under the `guide` rules, who has been on a wrong card in this round."""
    ring: Names | None = None
    """The ring that should lie on the table; None for any."""
    left: Names | None = None
    lay_out_again: bool = False
    winner: int | None = None


def _key(name: str) -> str:
    # Persian and Arabic keyboards type these two letters differently.
    return unicodedata.normalize("NFKC", name).casefold().translate({0x64A: 0x6CC, 0x643: 0x6A9})


@dataclass(frozen=True)
class Match:
    players: tuple[str, ...]
    rules: Rules
    target: int = USUAL_TARGET
    events: tuple[Event, ...] = ()

    @classmethod
    def begin(cls, names: Iterable[str], rules: Rules, target: int = USUAL_TARGET) -> "Match":
        players = tuple(" ".join(name.split()) for name in names)
        if not FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS:
            raise InputError("A match needs 2 to 10 players, not {count}.", count=len(players))
        for name in players:
            if not 0 < len(name) <= LONGEST_NAME or {"Cc", "Cs"} & set(
                map(unicodedata.category, name)
            ):
                raise InputError(
                    "A name needs 1 to {most} printable characters.", most=LONGEST_NAME
                )
            if sum(_key(other) == _key(name) for other in players) > 1:
                raise InputError(
                    "Two players are called {name}. Give them different names.", name=name
                )
        if not 1 <= target <= HIGHEST_TARGET:
            raise InputError("The target must be from 1 to {most}.", most=HIGHEST_TARGET)
        return cls(players, rules, target)

    def player(self, name: str) -> int:
        """A player by name, or else by token number."""
        wanted = _key(" ".join(name.split()))
        for index, player in enumerate(self.players):
            if _key(player) == wanted:
                return index
        if wanted.isdecimal() and len(wanted) < 3 and 1 <= int(wanted) <= len(self.players):
            return int(wanted) - 1
        raise InputError(
            "Nobody is called {name}. The players are {players}.",
            name=name,
            players=listed(self.players),
        )

    @cached_property
    def standing(self) -> Standing:
        standing = Standing((0,) * len(self.players))
        for event in self.events:
            standing = self._after(standing, event)
        return standing

    def record(self, event: Event) -> "Match":
        self._after(self.standing, event)
        match = replace(self, events=(*self.events, event))
        return match.record(Won(())) if match._all_out else match

    def undo(self) -> "Match":
        """Take back the last thing that a player did."""
        events = list(self.events)
        while events and isinstance(events[-1], Rolled):
            events.pop()
        if not events:
            raise InputError("There is nothing to undo.")
        match = replace(self, events=tuple(events[:-1]))
        return match.undo() if match._all_out else match

    def is_same_round(self, other: "Match") -> bool:
        return (self.players, self.rules, self.standing.round) == (
            other.players,
            other.rules,
            other.standing.round,
        )

    def check_open(self, now: Standing | None = None) -> None:
        if (winner := (now or self.standing).winner) is not None:
            raise InputError(
                "{name} has won this match. Start a new one, or undo.", name=self.players[winner]
            )

    @property
    def _all_out(self) -> bool:
        return len(self.standing.out) == len(self.players)

    def _after(self, now: Standing, event: Event) -> Standing:
        self.check_open(now)
        match event:
            case Rolled(left):
                return replace(now, left=left, lay_out_again=False)
            case Relaid():
                return replace(now, ring=None, left=None)
            case Erred(player):
                self._check_playing(now, [player])
                if self.rules is Rules.GUIDE:
                    return replace(now, out=now.out | {player})
                # Nobody is out, so a chip can be returned before or after the winner is named.
                scores = list(now.scores)
                scores[player] = max(scores[player] - 1, 0)
                return replace(now, scores=tuple(scores))
            case Won(players):
                return self._end_round(now, players)

    def _check_playing(self, now: Standing, players: Sequence[int]) -> None:
        for player in players:
            if not 0 <= player < len(self.players):
                raise InputError("There is no player {number}.", number=player + 1)
            if player in now.out:
                raise InputError(
                    "{name} was already on a wrong card in this round.", name=self.players[player]
                )

    def _end_round(self, now: Standing, players: Sequence[int]) -> Standing:
        self._check_playing(now, players)
        if self.rules is Rules.OFFICIAL and len(set(players)) > 1:
            raise InputError("Under the official rules only the first hand wins a chip.")
        scores = tuple(score + (index in players) for index, score in enumerate(now.scores))
        best = max(scores)
        winner = scores.index(best) if best >= self.target and scores.count(best) == 1 else None
        if self.rules is Rules.OFFICIAL:
            return Standing(scores, now.round + 1, ring=now.left or now.ring, winner=winner)
        too_few = now.left is not None and len(now.left) < FEWEST_CARDS
        ring = None if too_few else now.left
        return Standing(scores, now.round + 1, ring=ring, lay_out_again=too_few, winner=winner)
