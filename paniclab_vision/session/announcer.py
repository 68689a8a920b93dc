"""The camera's events, as `watch --json` prints them. Each thing is told once."""

from typing import Any

from paniclab_vision.game.cards import Names
from paniclab_vision.game.parsing import SMALLEST_RING
from paniclab_vision.locales import Language
from paniclab_vision.referee.inference import expected_ring
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Verdict

Event = dict[str, Any]
_PATIENCE_S = 0.7  # From the dice's rest, while more frames may yet settle a doubt.
_PLAIN_CONFIDENCE = 0.99  # A ring is told only when each card is this sure.
HALF_COVERED = 0.5  # A card that is covered more is not in plain sight.


class Announcer:
    """The events that are yet to be given out, and what has been told before."""

    def __init__(self, lang: Language) -> None:
        self.lang, self.time = lang, 0.0
        self.events: list[Event] = []
        self._ring: Names | None = None
        self.begin_roll()

    def tell(self, event: str, **fields: object) -> None:
        """Add an event, at the present time."""
        self.events.append({"event": event, "time": round(self.time, 3), **fields})

    def begin_roll(self) -> None:
        """Let the next verdict be told as a new roll's."""
        self._told: Verdict | None = None
        self._is_decided = False

    def withdraw(self) -> None:
        """Tell that the last verdict or doubt no longer holds, if there was one."""
        if self._told:
            self.tell("withdrawn")
        self.begin_roll()

    def verdict(self, verdict: Verdict, age: float) -> None:
        """Tell a roll's verdict, doubt or revision, if it is news."""
        told = self._told
        if verdict is told:
            return
        if verdict.decided and not self._is_decided:
            event, self._is_decided = "verdict", True
        elif told and outcome(verdict) == outcome(told) and _has_same_doubts(verdict, told):
            return
        elif self._is_decided:
            event = "revised"
        elif age >= _PATIENCE_S:
            event = "doubt"
        else:
            return
        self._told = verdict
        self.tell(event, **verdict.to_dict(self.lang))

    def ring(self, table: Table) -> bool:
        """Tell a ring that is news, and return whether it is plainly another than before."""
        before = self._ring
        is_plain = all(
            place.confidence >= _PLAIN_CONFIDENCE and place.covered <= HALF_COVERED
            for place in table.ring
        )
        if (
            len(table.ring) < SMALLEST_RING
            or not is_plain
            or (before and expected_ring.starts(table, before))
        ):
            return False
        self._ring = expected_ring.names_on_table(table)
        changes = expected_ring.differences(table, before) if before else []
        self.tell(
            "ring", ring=table.to_dict()["ring"], changes=[one.say(self.lang) for one in changes]
        )
        return before is not None


def _has_same_doubts(one: Verdict, other: Verdict) -> bool:
    """Where many cards are equally to blame, each read may name a few others of them."""
    causes, other_causes = ([(it.cause, it.die) for it in each.doubts] for each in (one, other))
    return causes == other_causes and (not causes or not {*one.doubts}.isdisjoint(other.doubts))


def outcome(verdict: Verdict) -> tuple[str, str | None]:
    """Return a verdict's status, and the ID of its answer's card."""
    place = verdict.answer
    return verdict.status, None if place is None else verdict.table.ring[place].card_id
