"""A match is its settings and one result for each round. The score follows from those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from paniclab_vision.game.names import checked_names, find_player
from paniclab_vision.game.race import LONGEST_DELAY
from paniclab_vision.game.result import USUAL_TARGET, Played, Player, Result
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.standing import Scoring, Standing
from paniclab_vision.language import InputError, listed

FEWEST_PLAYERS, MOST_PLAYERS, HIGHEST_TARGET = 2, 10, 99


class ConflictError(InputError):
    """What was said no longer fits the table: somebody else was quicker."""


@dataclass(frozen=True)
class Entry:
    """A round's whole result from now on. The last entry for a round stands."""

    round: int
    result: Result
    is_note: bool = False
    """The referee noted a roll, which no player can undo."""


@dataclass(frozen=True)
class Match:
    players: tuple[Player, ...]
    rules: Rules
    target: int = USUAL_TARGET
    entries: tuple[Entry, ...] = ()
    undone: tuple[tuple[Entry, ...], ...] = ()
    """What `redo` would put back, the next one last."""
    revision: int = 0
    """Counts the changes to the score, so that an undo can name the one that it means."""
    began: str | None = None
    """Local time, in ISO form."""

    @classmethod
    def begin(cls, players: Sequence[Player], rules: Rules, target: int = USUAL_TARGET) -> "Match":
        names = checked_names(player.name for player in players)
        named = (replace(player, name=name) for player, name in zip(players, names, strict=True))
        return cls(tuple(named), rules, target).checked()

    def checked(self) -> "Match":
        if not FEWEST_PLAYERS <= len(self.players) <= MOST_PLAYERS:
            raise InputError("A match needs 2 to 10 players, not {count}.", count=len(self.players))
        targets = (self.target, *(player.target for player in self.players))
        if any(target is not None and not 1 <= target <= HIGHEST_TARGET for target in targets):
            raise InputError("The target must be from 1 to {most}.", most=HIGHEST_TARGET)
        if not all(0 <= player.delay <= LONGEST_DELAY for player in self.players):
            raise InputError("A delay must be from 0 to 1 second.")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    def player(self, name: str) -> int:
        return find_player(name, self.names)

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.players, self.rules, self.target)

    @cached_property
    def results(self) -> tuple[Result, ...]:
        last = {entry.round: entry.result for entry in self.entries}
        return tuple(last.get(number, Result()) for number in range(1, max(last, default=0) + 1))

    @cached_property
    def standing(self) -> Standing:
        return self.scoring.standing(self.results)

    def result(self, number: int) -> Result:
        return self.results[number - 1] if number <= len(self.results) else Result()

    def before(self, number: int) -> Standing:
        """How the table stood while that round was played."""
        opening = Result(relaid=self.result(number).relaid)
        return self.scoring.standing([*self.results[: number - 1], opening])

    def round_of(self, roll: str) -> int | None:
        """The round that was played with that roll."""
        for number in range(len(self.results), 0, -1):
            if (played := self.result(number).played) and played.roll == roll:
                return number
        return None

    def check_open(self) -> None:
        if (winner := self.standing.winner) is not None:
            raise InputError(
                "{name} has won this match. Start a new one, or undo.", name=self.names[winner]
            )

    def check_round(self, number: int) -> None:
        if number == self.standing.round:
            self.check_open()
        elif not 1 <= number < self.standing.round:
            raise ConflictError("Round {round} is not being played.", round=number)

    def check_players(self, players: Sequence[int]) -> None:
        for player in players:
            if not 0 <= player < len(self.players):
                raise InputError("There is no player {number}.", number=player + 1)

    def entered(self, number: int, result: Result) -> "Match":
        """Give a round its result. Saying it again changes nothing."""
        if result == self.result(number):
            return self
        self.check_round(number)
        self.check_players([*(result.winners or ()), *result.wrong, *result.close])
        if self.rules is Rules.OFFICIAL and len(result.winners or ()) > 1:
            raise InputError("Under the official rules only the first hand wins a chip.")
        entries = (*self.entries, Entry(number, self._ended(number, result)))
        return replace(self, entries=entries, undone=(), revision=self.revision + 1)

    def amended(self, number: int, result: Result) -> "Match":
        """A correction replaces all that was said of a round, and is no step of its own."""
        if (result := self._ended(number, result)) == self.result(number):
            return self
        opening = Result(played=result.played, relaid=result.relaid)
        said = [Entry(number, opening, is_note=True), Entry(number, result)]
        if not (result.is_over or result.wrong):
            said = [Entry(number, result, is_note=True)]
        first = [entry.round for entry in self.entries].index(number)
        later = (entry for entry in self.entries[first:] if entry.round != number)
        entries = (*self.entries[:first], *said, *later)
        return replace(self, entries=entries, undone=(), revision=self.revision + 1)

    def noted(self, played: Played) -> "Match":
        """Note the open round's roll, so that its end can shrink the ring."""
        result = self.result(number := self.standing.round)
        if self.standing.winner is not None or result.played == played:
            return self
        entries = self.entries
        if entries and entries[-1].is_note and entries[-1].round == number:
            entries = entries[:-1]
        note = Entry(number, replace(result, played=played), is_note=True)
        # Another roll takes the round over, so what was undone cannot come back.
        is_taken = bool(result.played and result.played.roll != played.roll) and any(
            entry.round == number and not entry.is_note for step in self.undone for entry in step
        )
        return replace(self, entries=(*entries, note), undone=() if is_taken else self.undone)

    def won(
        self, players: Sequence[int], number: int | None = None, *, overrule: bool = False
    ) -> "Match":
        """With no `number` it ends the open round, whichever that is."""
        self.check_round(number := self.standing.round if number is None else number)
        result, winners = self.result(number), tuple(sorted(set(players)))
        if result.winners == winners and not result.close:
            return self
        if overrule:
            result = replace(result, wrong=tuple(one for one in result.wrong if one not in winners))
        elif result.is_over and not result.close:
            raise self._decided(number)
        self._check_playing(result, winners)
        return self.entered(number, replace(result, winners=winners, close=(), by_camera=False))

    def erred(self, player: int, number: int | None = None, *, overrule: bool = False) -> "Match":
        """With no `number` each call is another fine."""
        if number is not None and number > 0 and player in self.result(number).wrong:
            return self
        self.check_round(number := self.standing.round if number is None else number)
        self._check_playing(result := self.result(number), [player])
        if player in (result.winners or ()) and not overrule:
            raise self._decided(number)
        winners = result.winners and tuple(one for one in result.winners if one != player)
        close = tuple(one for one in result.close if one != player)
        wrong = (*result.wrong, player)
        return self.entered(number, replace(result, winners=winners, close=close, wrong=wrong))

    def pardoned(self, player: int, number: int) -> "Match":
        self.check_round(number)
        wrong = tuple(one for one in self.result(number).wrong if one != player)
        return self.entered(number, replace(self.result(number), wrong=wrong))

    def relaid(self) -> "Match":
        """Take the ring as it lies."""
        self.check_open()
        result = self.result(number := self.standing.round)
        return self.entered(number, replace(result, relaid=True, played=None))

    def seated(self, player: int, hour: float | None) -> "Match":
        self.check_players([player])
        players = list(self.players)
        players[player] = replace(players[player], seat=hour)
        return replace(self, players=tuple(players))

    @property
    def can_undo(self) -> bool:
        return not all(entry.is_note for entry in self.entries)

    def undo(self, *, whole_round: bool = False) -> "Match":
        """Take back the last entry, or all the last ones that are about one round."""
        if not self.can_undo:
            raise InputError("There is nothing to undo.")
        said = [index for index, entry in enumerate(self.entries) if not entry.is_note]
        cut = said.pop()
        while whole_round and said and self.entries[said[-1]].round == self.entries[cut].round:
            cut = said.pop()
        undone = (*self.undone, self.entries[cut:])
        return replace(self, entries=self.entries[:cut], undone=undone, revision=self.revision + 1)

    def redo(self) -> "Match":
        if not self.undone:
            raise InputError("There is nothing to redo.")
        entries = (*self.entries, *self.undone[-1])
        return replace(self, entries=entries, undone=self.undone[:-1], revision=self.revision + 1)

    def _ended(self, number: int, result: Result) -> Result:
        """A round is over when everybody is out, or a later one has begun."""
        is_over = len(self._out(result)) == len(self.players) or number < len(self.results)
        return replace(result, winners=()) if is_over and not result.is_over else result

    def _out(self, result: Result) -> set[int]:
        is_guide = self.rules is Rules.GUIDE
        return {one for one in result.wrong if is_guide and not self.players[one].no_fines}

    def _check_playing(self, result: Result, players: Sequence[int]) -> None:
        self.check_players(players)
        for player in self._out(result).intersection(players):
            raise InputError(
                "{name} was already on a wrong card in this round.", name=self.names[player]
            )

    def _decided(self, number: int) -> ConflictError:
        if not (winners := self.result(number).winners):
            return ConflictError("Round {round} has ended with no winner.", round=number)
        names = listed(self.names[player] for player in winners)
        return ConflictError("Round {round} has gone to {names}.", round=number, names=names)
