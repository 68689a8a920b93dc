"""One row of the score sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from paniclab_vision.game.seats import Lineup, apart
from paniclab_vision.match.entries import Claimed, Corrected, Entry, Readmitted
from paniclab_vision.match.evidence import Answer, Evidence
from paniclab_vision.match.result import Player, Result
from paniclab_vision.match.seat_plan import SAME_HAND_HOURS, SeatPlan
from paniclab_vision.referee.options import Corrections


@dataclass(frozen=True)
class Round:
    """One roll: what was seen of it, the seats that it was played with, and what was said."""

    evidence: Evidence | None = None
    """None for a round that is scored by taps alone."""
    seats: SeatPlan = field(default_factory=SeatPlan)
    entries: tuple[Entry, ...] = ()
    result: Result = field(default_factory=Result)
    """As of the row's last change, so that a later release never scores it anew."""
    is_ended: bool = False
    """Whether play has gone on to the next round."""
    awaited_bytes: int | None = None
    """The size of the photo that was chosen for this round, until it has been read."""

    @property
    def is_blank(self) -> bool:
        """Whether nothing was seen or said of the round."""
        return self.evidence is None and not self.entries

    @property
    def corrections(self) -> Corrections:
        """The corrections that stand."""
        return holder.corrections if (holder := self._answer_holder) else Corrections()

    @property
    def answer(self) -> Answer | None:
        """The answer, with the corrections that stand."""
        return holder.answer if (holder := self._answer_holder) else None

    def with_answer(self, answer: Answer | None) -> "Round":
        """Return the round with the answer that a later look gives, by the same corrections."""
        holder = self._answer_holder
        if holder is None or holder.answer == answer:
            return self
        if isinstance(holder, Evidence):
            return replace(self, evidence=replace(holder, answer=answer))
        updated = replace(holder, answer=answer)
        return replace(
            self, entries=tuple(updated if one is holder else one for one in self.entries)
        )

    def lineup(self, players: Sequence[Player]) -> Lineup:
        """Return who raced from where, with the players' answers to "whose hand?"."""
        names, seats = tuple(player.name for player in players), self.seats
        claims: list[tuple[float, str | None]] = []
        for entry in self.entries:
            if isinstance(entry, Claimed | Readmitted):
                claims = [one for one in claims if apart(one[0], entry.hour) > SAME_HAND_HOURS]
                seats = seats.without_stranger(entry.hour)
            if isinstance(entry, Claimed):
                claims.append((entry.hour, None if entry.player is None else names[entry.player]))
        return Lineup(
            names,
            {names[player]: hour for player, hour in seats.hours.items()},
            {player.name: player.delay for player in players},
            seats.strangers,
            next((player.name for player in players if player.level), None),
            tuple(claims),
        )

    @property
    def _answer_holder(self) -> Corrected | Evidence | None:
        """The latest correction, or else the evidence: whichever has the answer that stands."""
        corrected = (one for one in reversed(self.entries) if isinstance(one, Corrected))
        return next(corrected, self.evidence)
