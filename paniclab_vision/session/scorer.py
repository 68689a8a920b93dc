"""The match in play, and every change to it. Nothing else writes a score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from paniclab_vision.game.match import ConflictError, Match
from paniclab_vision.game.names import name_key
from paniclab_vision.game.result import Played, Player
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Seats
from paniclab_vision.language import InputError, Text
from paniclab_vision.referee import expected_ring
from paniclab_vision.session.calls import Lineup, Said, said_of, with_call
from paniclab_vision.session.matches import NO_MATCH, MatchStore
from paniclab_vision.session.round import Roll, Round


@dataclass(frozen=True)
class Meant:
    """The round that a score is for. With nothing named, it is whichever is open."""

    match: str | None = None
    round: int | None = None
    roll: str | None = None
    replace: bool = False


OPEN_ROUND = Meant()


class Scorer:
    def __init__(self, store: MatchStore | None, seats: Seats) -> None:
        """With no store no match is ever played, and the `seats` say who races."""
        self._store, self._seats = store, seats
        self.id: str | None = None
        self.match: Match | None = None
        self.trouble: Text | None = None
        """Why the match cannot be opened."""
        self.refresh()

    @property
    def store(self) -> MatchStore:
        if self._store is None:
            raise InputError("{one}", one=NO_MATCH)
        return self._store

    @property
    def needed(self) -> Match:
        if self.match is None:
            raise InputError("{one}", one=self.trouble or NO_MATCH)
        return self.match

    def refresh(self) -> bool:
        """True if the match has changed, perhaps by another program's hand."""
        before = self.id, self.match, self.trouble
        try:
            self.id, self.match = (self._store and self._store.current()) or (None, None)
            self.trouble = None
        except InputError as error:
            self.id, self.match, self.trouble = None, None, error.text
        return before != (self.id, self.match, self.trouble)

    def change(self, match: str | None, step: Callable[[Match], Match]) -> None:
        try:
            self.store.change(match, step)
        finally:
            self.refresh()

    def begin(self, players: Sequence[Player], rules: Rules, target: int) -> None:
        """Whoever played the last match keeps their seat."""
        seats = {name_key(name): hour for name, hour in self.lineup.seats.items()}
        seated = [replace(one, seat=one.seat or seats.get(name_key(one.name))) for one in players]
        self.store.add(Match.begin(seated, rules, target), play=True)

    @property
    def lineup(self) -> Lineup:
        if self.match is None:
            return Lineup(tuple(self._seats), self._seats, {})
        given = {name_key(name): hour for name, hour in self._seats.items()}
        seats = {one.name: one.seat or given.get(name_key(one.name)) for one in self.match.players}
        return Lineup(
            self.match.names,
            {name: hour for name, hour in seats.items() if hour},
            {one.name: one.delay for one in self.match.players},
        )

    def number_of(self, round_: Round) -> int | None:
        """The match's round that it was played in, or else would be played in."""
        if (match := self.match) is None or round_.match not in (None, self.id):
            return None
        now = match.standing
        if (number := match.round_of(round_.roll.key)) and number < now.round:
            return number
        return now.round if now.winner is None else None

    def holds(self, round_: Round) -> bool:
        """Whether the match has a note of its roll."""
        number = self.number_of(round_)
        return bool(self.match and number and self.match.round_of(round_.roll.key) == number)

    def is_over(self, round_: Round) -> bool:
        number = self.number_of(round_)
        return bool(self.match and number and self.match.result(number).is_over)

    def note(self, round_: Round) -> None:
        played = _played(round_.roll)
        if played and self.match and self.number_of(round_) == self.match.standing.round:
            number = self.match.standing.round
            if self.match.result(number).played != played:
                self.change(
                    self.id, lambda now: now.noted(played) if now.standing.round == number else now
                )

    def score(
        self, meant: Meant, roll: Roll | None, step: Callable[[Match, int | None], Match]
    ) -> None:
        """The table's own word. `roll` is the one that it names, if that is still known."""

        def change(match: Match) -> Match:
            number, now = meant.round, match.standing
            if roll and (own := match.round_of(roll.key)) and own < now.round:
                return step(match, own)
            if now.winner is not None and meant.match and (number or now.round) >= now.round:
                raise ConflictError("That match is no longer being played.")
            if roll and (played := _played(roll)):
                if number not in (None, now.round):
                    raise ConflictError("The dice have been rolled again since.")
                match = match.noted(played)
            return step(match, number)

        self.change(meant.match, change)

    def call(self, round_: Round, *, scores: bool) -> None:
        """The camera's word on a round, or its new word after a correction."""
        roll, number = round_.roll, self.number_of(round_)
        if number is None or not self.holds(round_):
            return

        def change(match: Match) -> Match:
            if match.round_of(roll.key) != number:
                return match
            old = match.result(number)
            fined = set(roll.fined)
            if round_.photo and old.by_camera and old.is_over:
                # An earlier run of the program may have judged these tokens.
                fined |= {token.number - 1 for token in roll.tokens}
            kept = [one for one in old.wrong if one not in fined]
            said = said_of(roll, match, kept, self.lineup.seats)
            new = replace(old, played=_played(roll) or old.played, guesses=said.guesses)
            if (scores and said != Said()) or old.by_camera:
                new = with_call(new, said, kept)
                roll.fined = new.wrong[len(kept) :]
            if old.is_over or not set(old.wrong) <= set(new.wrong):
                return match.amended(number, new)
            # One entry for each fine, as if the table had tapped them.
            for count in range(len(old.wrong), len(new.wrong)):
                fines = (*old.wrong, *(one for one in new.wrong if one not in old.wrong))
                match = match.entered(number, replace(new, winners=None, wrong=fines[: count + 1]))
            return match.entered(number, new) if new.is_over else match.amended(number, new)

        self.change(self.id, change)


def _played(roll: Roll) -> Played | None:
    verdict = roll.verdict
    if verdict.ruling is None:
        return None
    return expected_ring.played(verdict.table, verdict.ruling, roll.key)
