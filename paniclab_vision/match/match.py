"""A match: its players, what was seen of each round, and every step. Nothing edits a result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from paniclab_vision.game.cards import Names
from paniclab_vision.game.names import checked_names
from paniclab_vision.game.race import LONGEST_DELAY_S
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.seats import Lineup, apart
from paniclab_vision.locales import InputError
from paniclab_vision.match.resolve import resolve
from paniclab_vision.match.result import USUAL_TARGET, Player, Result
from paniclab_vision.match.round import Called, Corrected, Evidence, Round, Seated, Step
from paniclab_vision.match.standing import Standing, standings

FEWEST_PLAYERS, MOST_PLAYERS, HIGHEST_TARGET = 2, 10, 99
_KNOWN_AGAIN = 2
"""How many of the last rolls keep their arrangement."""


@dataclass(frozen=True)
class Match:
    players: tuple[Player, ...]
    rules: Rules
    target: int = USUAL_TARGET
    evidence: tuple[Evidence, ...] = ()
    steps: tuple[Step, ...] = ()
    undone: tuple[tuple[Step, ...], ...] = ()
    """What `redo` would put back, the next one last."""
    resolved: tuple[Result, ...] = ()
    """Each round's, as of its last change, so that a later release never rescores it."""
    revision: int = 0
    """Counts the changes to the score, so that an undo can name the one that it means."""
    by_deck: bool = False
    """Whether the first cards that are seen choose the rules."""
    began: str | None = None
    last_played: str | None = None
    """Both are local time, in ISO form."""
    is_removed: bool = False

    @classmethod
    def begin(cls, players: Sequence[Player], rules: Rules | None, target: int) -> "Match":
        names = checked_names(player.name for player in players)
        named = (replace(player, name=name) for player, name in zip(players, names, strict=True))
        return cls(tuple(named), rules or Rules.OFFICIAL, target, by_deck=not rules).checked()

    def checked(self) -> "Match":
        if not FEWEST_PLAYERS <= len(self.players) <= MOST_PLAYERS:
            raise InputError("A match needs 2 to 10 players, not {count}.", count=len(self.players))
        targets = (self.target, *(player.target for player in self.players))
        if any(target is not None and not 1 <= target <= HIGHEST_TARGET for target in targets):
            raise InputError("The target must be from 1 to {most}.", most=HIGHEST_TARGET)
        if not all(0 <= player.delay <= LONGEST_DELAY_S for player in self.players):
            raise InputError("A delay must be from 0 to {most} seconds.", most=int(LONGEST_DELAY_S))
        if sum(player.level is not None for player in self.players) > 1:
            raise InputError("The referee can play only once in a match.")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def opponent(self) -> int | None:
        return next((at for at, player in enumerate(self.players) if player.level), None)

    def target_of(self, player: int) -> int:
        return self.players[player].target or self.target

    def lineup(self, number: int) -> Lineup:
        """As the table was seated for that round."""
        seats, strangers = {one.name: one.seat for one in self.players if one.seat}, list[float]()
        for step in (step for step in self._seatings if step.round <= number):
            strangers = [hour for hour in strangers if apart(hour, step.hour) > 0.5]
            if step.player is None:
                strangers.append(step.hour)
            else:
                seats[self.names[step.player]] = step.hour
        delays = {one.name: one.delay for one in self.players}
        opponent = None if self.opponent is None else self.names[self.opponent]
        return Lineup(self.names, seats, delays, tuple(strangers), opponent)

    @property
    def seated_since(self) -> int:
        """The round in which players last changed places."""
        return max((step.round for step in self._seatings), default=1)

    def has_moved(self, step: Seated) -> bool:
        """Whether that player had a seat before."""
        earlier = self._seatings[: self._seatings.index(step)]
        has_sat = step.player is not None and self.players[step.player].seat is not None
        return has_sat or (
            step.player is not None and any(one.player == step.player for one in earlier)
        )

    @cached_property
    def _seatings(self) -> list[Seated]:
        return [step for step in self.steps if isinstance(step, Seated)]

    @cached_property
    def _rounds(self) -> dict[int, Round]:
        seen, taken = defaultdict[int, list[Evidence]](list), defaultdict[int, list[Step]](list)
        for evidence in self.evidence:
            seen[evidence.round].append(evidence)
        for step in self.steps:
            taken[step.round] += [step] * (not isinstance(step, Seated))
        return {at: Round(tuple(seen[at]), tuple(taken[at])) for at in {*seen, *taken}}

    def round(self, number: int) -> Round:
        return self._rounds.get(number, Round())

    def evidence_of(self, roll: str | None) -> Evidence | None:
        return next((one for one in self.evidence[::-1] if one.roll == roll), None)

    @cached_property
    def last_begun(self) -> int:
        return max((step.round for step in self.steps if not isinstance(step, Seated)), default=1)

    @cached_property
    def results(self) -> tuple[Result, ...]:
        """A round is over once a later one has begun."""
        return tuple(
            replace(result, winners=(), is_unscored=True)
            if number < self.last_begun and not result.is_over
            else result
            for number, result in enumerate(self.resolved, 1)
        )

    def result(self, number: int) -> Result:
        return self.results[number - 1] if 0 < number <= len(self.results) else Result()

    @cached_property
    def standings(self) -> list[Standing]:
        """Rounds after the winning one do not count; only a late answer leaves any."""
        return list(standings(self.players, self.rules, self.target, self.results))

    @property
    def standing(self) -> Standing:
        return self.standings[-1]

    def ring_for(self, number: int) -> Names | None:
        """The ring that should lie on the table in that round."""
        before = self.standings[min(number, self.standing.round) - 1]
        return None if self.result(number).relaid or number > self.standing.round else before.ring

    def seen(self, evidence: Evidence) -> "Match":
        """A new roll takes its round over from those that were not scored in it."""
        if self.evidence_of(evidence.roll):
            all_seen = [evidence if one.roll == evidence.roll else one for one in self.evidence]
            return replace(self, evidence=tuple(all_seen))._resolving([evidence.round])
        all_seen = [*self.forgetting(evidence.round).evidence, evidence]
        if len(all_seen) > _KNOWN_AGAIN:
            all_seen[-_KNOWN_AGAIN - 1] = replace(all_seen[-_KNOWN_AGAIN - 1], arrangement=None)
        match = replace(self.forgetting(evidence.round), evidence=tuple(all_seen))
        return match._resolving([evidence.round])

    def forgetting(self, number: int) -> "Match":
        """Without the rolls that have no call, from that round on unless play has gone past it."""
        last = number if number < self.last_begun else len(self.resolved)
        gone = {
            one.roll
            for one in self.evidence
            if number <= one.round <= last and not self.round(one.round).calls(one.roll)
        }
        if not gone:
            return self
        steps = (one for one in self.steps if not (isinstance(one, Corrected) and one.roll in gone))
        is_taken = any(
            step.round >= number and not step.is_quiet for steps in self.undone for step in steps
        )
        return replace(
            self,
            evidence=tuple(one for one in self.evidence if one.roll not in gone),
            steps=tuple(steps),
            undone=() if is_taken else self.undone,
        )._resolving(range(number, last + 1))

    def taking(self, step: Step, *, always_counts: bool = False) -> "Match":
        """It is quiet if it changes no result."""
        after = replace(self, steps=(*self.steps, step))._stepped([step])
        if step.is_quiet or not (always_counts or after._outcomes != self._outcomes):
            return replace(after, steps=(*self.steps, replace(step, is_quiet=True)))
        # Calls that were undone to get at a seat's answer can be put back once it is mended.
        kept = (steps for steps in self.undone if isinstance(steps[0], Called))
        undone = tuple(kept) if isinstance(step, Seated) else ()
        return replace(after, undone=undone, revision=self.revision + 1)

    @property
    def last_step(self) -> Step | None:
        """The one that `undo` would take back."""
        return next((step for step in self.steps[::-1] if not step.is_quiet), None)

    def undo(self) -> "Match":
        if self.last_step is None:
            raise InputError("There is nothing to undo.")
        cut = max(index for index, step in enumerate(self.steps) if not step.is_quiet)
        last, *later = self.steps[cut:]
        seatings = [step for step in later if isinstance(step, Seated)]
        gone = (last, *(step for step in later if not isinstance(step, Seated)))
        steps, undone = (*self.steps[:cut], *seatings), (*self.undone, gone)
        return replace(self, steps=steps, undone=undone, revision=self.revision + 1)._stepped(gone)

    def redo(self) -> "Match":
        if not self.undone:
            raise InputError("There is nothing to redo.")
        steps, undone = (*self.steps, *self.undone[-1]), self.undone[:-1]
        after = replace(self, steps=steps, undone=undone, revision=self.revision + 1)
        return after._stepped(self.undone[-1])

    def reseated_from(self, number: int) -> "Match":
        """The seats that were moved since the last call hold only from that round."""
        steps = list(self.steps)
        for index in reversed(range(len(steps))):
            if not isinstance(steps[index], Seated):
                break
            steps[index] = replace(steps[index], round=number, is_quiet=True)
        after = replace(self, steps=tuple(steps), revision=self.revision + 1)
        return after._stepped(self._seatings)

    @cached_property
    def _outcomes(self) -> list[object]:
        counted = enumerate(self.results[: len(self.standings) - 1])
        return [
            (number, one.winners, one.wrong, one.close, one.sides, one.relaid, one.is_unscored)
            for number, one in counted
            if one.is_over or one.wrong or one.relaid
        ]

    def _stepped(self, steps: Sequence[Step]) -> "Match":
        """A seat bears on every race since it was taken."""
        since = min((step.round for step in steps if isinstance(step, Seated)), default=None)
        raced = (one.round for one in self.evidence if since and one.round >= since)
        return self._resolving({*raced, *(one.round for one in steps if type(one) is not Seated)})

    def _resolving(self, numbers: Iterable[int]) -> "Match":
        resolved = list(self.resolved)
        for number in numbers:
            resolved += [Result()] * (number - len(resolved))
            round_, lineup = self.round(number), self.lineup(number)
            resolved[number - 1] = resolve(round_, self.players, self.rules, lineup)
        return replace(self, resolved=tuple(resolved))
