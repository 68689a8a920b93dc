"""A match: its players, its sheet of rounds, and the order in which they can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from paniclab_vision.game.cards import Names
from paniclab_vision.game.guide import FEWEST_CARDS
from paniclab_vision.game.names import checked_names
from paniclab_vision.game.race import LONGEST_DELAY_S
from paniclab_vision.game.rules import RuleSet, rule_set
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Lineup
from paniclab_vision.locales import InputError
from paniclab_vision.match.entries import Claimed, Entry, Penalised, Readmitted, Won
from paniclab_vision.match.evidence import Evidence
from paniclab_vision.match.resolve import resolve
from paniclab_vision.match.result import USUAL_TARGET, Player, Result
from paniclab_vision.match.round import Round
from paniclab_vision.match.seat_plan import SeatPlan
from paniclab_vision.match.standing import Standing, after_round

FEWEST_PLAYERS = 2
MOST_PLAYERS = 10  # As in the rulebook, and the kit has as many tokens.
HIGHEST_TARGET = 99  # Points: two digits fit every screen.
RECOGNISED_ROUNDS = 30  # How far back a second photo of a roll is known. Each takes 1 kB.

Change = tuple[tuple[int, Entry], ...]
"""Entries that are made and undone as one, each with its round's number."""
Marks = tuple[tuple[int, int], ...]
"""Where a change stands on the sheet: round numbers, each with the index of its first entry."""


@dataclass(frozen=True)
class Match:
    """A score sheet. It is immutable: each method that changes it returns another.

    A round's ID is its number, from 1. Rows are only ever added at the end, so it never shifts.
    """

    players: tuple[Player, ...]
    rules: Rules
    target: int = USUAL_TARGET
    rounds: tuple[Round, ...] = ()
    seats: SeatPlan = field(default_factory=SeatPlan)
    """For the next roll."""
    history: tuple[Marks, ...] = ()
    """The changes to the score, the last one last."""
    undone: tuple[Change, ...] = ()
    """What `redo` would put back, the next one last."""
    revision: int = 0
    """Counts the changes to the score, so that an undo can name the one that it means."""
    by_deck: bool = False
    """Whether the first cards that are seen choose the rules."""
    counts_penalties: bool = False
    """Whether the camera's penalties count at once."""
    awaits_go: bool = False
    """Whether the players are still in the lobby, so that a camera scores nothing."""
    began: str | None = None
    last_played: str | None = None
    """Both are local time, in ISO form."""
    is_removed: bool = False

    @classmethod
    def begin(cls, players: Sequence[Player], rules: Rules | None, target: int) -> "Match":
        """Start a match. With no rules, the cards will choose them."""
        names = checked_names(player.name for player in players)
        named = (replace(player, name=name) for player, name in zip(players, names, strict=True))
        return cls(tuple(named), rules or Rules.OFFICIAL, target, by_deck=not rules).checked()

    def checked(self) -> "Match":
        """Return the match, or raise InputError if it cannot be played."""
        if not FEWEST_PLAYERS <= len(self.players) <= MOST_PLAYERS:
            raise InputError("A match needs 2 to 10 players, not {count}.", count=len(self.players))
        targets = (self.target, *(player.target for player in self.players))
        if any(target is not None and not 1 <= target <= HIGHEST_TARGET for target in targets):
            raise InputError("The points to win must be from 1 to {most}.", most=HIGHEST_TARGET)
        if not all(0 <= player.delay <= LONGEST_DELAY_S for player in self.players):
            raise InputError("A delay must be from 0 to {most} seconds.", most=int(LONGEST_DELAY_S))
        if sum(player.level is not None for player in self.players) > 1:
            raise InputError("The referee can play only once in a match.")
        return self

    # Reading the sheet.

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names."""
        return tuple(player.name for player in self.players)

    @property
    def rule_set(self) -> RuleSet:
        """The rules object."""
        return rule_set(self.rules)

    @property
    def opponent(self) -> int | None:
        """The player that is the referee, if it plays."""
        return next((at for at, player in enumerate(self.players) if player.level), None)

    def target_of(self, player: int) -> int:
        """Return the points that a player needs to win."""
        return self.players[player].target or self.target

    def round(self, number: int) -> Round:
        """Return a row. One that is not on the sheet yet is blank, with the present seats."""
        is_written = 0 < number <= len(self.rounds)
        return self.rounds[number - 1] if is_written else Round(seats=self.seats)

    def result(self, number: int) -> Result:
        """Return a round's result."""
        return self.round(number).result

    def lineup(self, number: int | None = None) -> Lineup:
        """Return who races from where in a round, or with none in the next."""
        return self.round(number or 0).lineup(self.players)

    @cached_property
    def standings(self) -> list[Standing]:
        """The standing at the start and after each round. Rounds after a win do not count."""
        nothing = (0,) * len(self.players)
        return self._standings_from([Standing(nothing, nothing)])

    @property
    def standing(self) -> Standing:
        """The present standing."""
        return self.standings[-1]

    @property
    def counted_rounds(self) -> tuple[Round, ...]:
        """The rows up to the winning one."""
        return self.rounds[: len(self.standings) - 1]

    @property
    def page_round(self) -> int:
        """The round that a page shows. Unlike the open round, it stays when it has been won."""
        if self.standing.winner is not None:
            return self.standing.round - 1
        return len(self.rounds) + (not self.rounds or self.rounds[-1].is_ended)

    @property
    def next_roll_round(self) -> int:
        """The round that a new roll would be: the last, if that still lacks its roll."""
        last = self.round(len(self.rounds))
        is_waiting = not last.is_ended and (last.awaited_bytes or not last.result.is_over)
        return len(self.rounds) + (not (self.rounds and last.evidence is None and is_waiting))

    def rings_for(self, number: int) -> tuple[Names | None, ...]:
        """Return the rings that may lie on the table in a round, the due one last. None is any.

        After a roll that nobody scored there are two, since its cards may have left or not.
        """
        row, before = self.round(number), self.round(number - 1)
        if row.result.relaid:
            return (None,)
        if row.evidence and row.answer:
            return (row.evidence.expected,)
        seen, answer, result = before.evidence, before.answer, before.result
        is_unclear = answer and (not result.is_over or result.left != answer.left)
        if self.rule_set.removes_cards and seen and answer and is_unclear:
            left = answer.left if len(answer.left) >= FEWEST_CARDS else None
            return (left, None if result.winners else seen.expected)
        return (self.standings[min(number, len(self.standings)) - 1].ring,)

    @property
    def last_entry(self) -> tuple[int, Entry] | None:
        """The entry that `undo` would take back, with its round's number."""
        if not self.history:
            return None
        number, index = self.history[-1][0]
        return number, self.round(number).entries[index]

    # Writing on it.

    def with_rounds(self, changed: Mapping[int, Round]) -> "Match":
        """Return the match with these rows, each resolved anew. A new row ends the one before."""
        rounds, rows = list(self.rounds), dict(changed)
        for number in range(len(rounds), max(rows)):
            if number and not (row := rows.get(number, self.round(number))).is_ended:
                rows[number] = replace(row, is_ended=True)
        rounds += [Round()] * (max(rows) - len(rounds))
        for number, row in rows.items():
            # A row that is only ended keeps a result that it has, whichever release gave it.
            is_kept = number not in changed and row.result.is_over
            result = row.result if is_kept else resolve(row, self.players, self.rule_set)
            rounds[number - 1] = replace(row, result=result)
        return self._replacing(min(rows), rounds=tuple(rounds), awaits_go=False)

    def with_roll(self, number: int, evidence: Evidence) -> "Match":
        """Return the match with a new roll in that round, which takes the present seats."""
        row = replace(self.round(number), evidence=evidence, seats=self.seats, awaited_bytes=None)
        match = self.with_rounds({number: row})
        rounds, oldest = list(match.rounds), number - RECOGNISED_ROUNDS
        if old := match.round(oldest).evidence:
            rounds[oldest - 1] = replace(
                rounds[oldest - 1], evidence=replace(old, arrangement=None)
            )
        # What was undone in this round was said of another roll.
        is_stale = any(at >= number for change in self.undone for at, _ in change)
        return match._replacing(
            number, rounds=tuple(rounds), undone=() if is_stale else self.undone
        )

    def with_last_ended(self, *, is_ended: bool = True) -> "Match":
        """Return the match with play gone on from its last row, or come back to it."""
        if not self.rounds or self.rounds[-1].is_ended == is_ended:
            return self
        row, number = replace(self.rounds[-1], is_ended=is_ended), len(self.rounds)
        if row.result.is_over and not row.result.is_unscored:
            return self._replacing(number, rounds=(*self.rounds[:-1], row))
        return self.with_rounds({number: row})

    def without_last_round(self) -> "Match":
        """Return the match without its last row, which has turned out to be no round."""
        number = len(self.rounds)
        history = (tuple(mark for mark in marks if mark[0] < number) for marks in self.history)
        return self._replacing(
            number,
            rounds=self.rounds[:-1],
            history=tuple(filter(None, history)),
            undone=tuple(one for one in self.undone if all(at < number for at, _ in one)),
            revision=self.revision + bool(self.rounds[-1].entries),
        )

    def entering(self, *change: tuple[int, Entry]) -> "Match":
        """Return the match with a change written in. If it alters no result, undo passes it by."""
        after, marks = self._with_entries_appended(change)
        is_same = all(after.result(at).outcome == self.result(at).outcome for at, _ in marks)
        if is_same and after.seats == self.seats:
            return after
        history = (*self.history, marks)
        return after._replacing(None, history=history, undone=(), revision=self.revision + 1)

    def undo(self) -> "Match":
        """Return the match without its last change to the score."""
        if not self.history:
            raise InputError("There is nothing to undo.")
        rows, seats = dict[int, Round](), self.seats
        gone: list[tuple[int, Entry]] = []
        for number, index in self.history[-1]:
            row = self.round(number)
            first, *later = row.entries[index:]
            # Later entries altered no result. Those that only agree with the first go with it.
            agreeing = (Won, Penalised, type(first))
            gone += [(number, one) for one in (first, *later) if isinstance(one, agreeing)]
            kept = (one for one in later if not isinstance(one, agreeing))
            rows[number] = replace(row, entries=(*row.entries[:index], *kept))
            if isinstance(first, Claimed) and first.takes_seat:
                seats = seats.unseating(first.player, first.hour)
            elif isinstance(first, Readmitted):
                seats = seats.seating(None, first.hour)
        match = self.with_rounds(rows)
        while match.rounds and match.rounds[-1].is_blank and not match.rounds[-1].awaited_bytes:
            match = match._replacing(len(match.rounds), rounds=match.rounds[:-1])
        if len(match.rounds) in rows:
            match = match.with_last_ended(is_ended=False)
        return match._replacing(
            None,
            seats=seats,
            history=self.history[:-1],
            undone=(*self.undone, tuple(gone)),
            revision=self.revision + 1,
        )

    def redo(self) -> "Match":
        """Return the match with the last undone change put back."""
        if not self.undone:
            raise InputError("There is nothing to redo.")
        after, marks = self._with_entries_appended(self.undone[-1])
        history, undone = (*self.history, marks), self.undone[:-1]
        return after._replacing(None, history=history, undone=undone, revision=self.revision + 1)

    def _with_entries_appended(self, change: Change) -> tuple["Match", Marks]:
        """Return the match with a change's entries in their rows, and where they stand."""
        rows, marks, seats = dict[int, Round](), dict[int, int](), self.seats
        for number, entry in change:
            row = rows.get(number) or self.round(number)
            marks.setdefault(number, len(row.entries))
            rows[number] = replace(row, entries=(*row.entries, entry))
            if isinstance(entry, Claimed) and entry.takes_seat:
                seats = seats.seating(entry.player, entry.hour)
            elif isinstance(entry, Readmitted):
                seats = seats.without_stranger(entry.hour)
        return self.with_rounds(rows)._replacing(None, seats=seats), tuple(marks.items())

    def _replacing(self, first_changed: int | None, **fields: object) -> "Match":
        """Replace fields, and keep the standings before the first changed round.

        So a tap takes as long in a long match as in a short one.
        """
        match = replace(self, **fields)  # type: ignore[arg-type]
        vars(match)["standings"] = match._standings_from(self.standings[:first_changed])
        return match

    def _standings_from(self, standings: list[Standing]) -> list[Standing]:
        """Extend the known standings through the remaining rounds, up to a win."""
        rules = self.rule_set
        for row in self.rounds[len(standings) - 1 :]:
            if standings[-1].winner is not None:
                break
            standings.append(
                after_round(standings[-1], row.result, self.players, rules, self.target)
            )
        return standings
