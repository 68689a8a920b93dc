"""The camera's events, as `watch --json` prints them. Each thing is told once."""

from typing import Any

from paniclab_vision.game.cards import Names
from paniclab_vision.locales import Language
from paniclab_vision.referee.inference import expected_ring
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Verdict

Event = dict[str, Any]
_PATIENCE = 0.7
"""Seconds from the dice's rest, in which more frames may yet settle a doubt."""


class Announcer:
    def __init__(self, lang: Language) -> None:
        self.lang, self.time = lang, 0.0
        self.events: list[Event] = []
        self._ring: Names | None = None
        self.begin_roll()

    def tell(self, event: str, **fields: object) -> None:
        self.events.append({"event": event, "time": round(self.time, 3), **fields})

    def begin_roll(self) -> None:
        self._told: Verdict | None = None
        self._is_decided = False

    def verdict(self, verdict: Verdict, age: float) -> None:
        told = self._told
        if verdict is told:
            return
        if verdict.decided and not self._is_decided:
            event, self._is_decided = "verdict", True
        elif told and outcome(verdict) == outcome(told) and verdict.doubts == told.doubts:
            return
        elif self._is_decided:
            event = "revised"
        elif age >= _PATIENCE:
            event = "doubt"
        else:
            return
        self._told = verdict
        self.tell(event, **verdict.to_dict(self.lang))

    def ring(self, table: Table) -> bool:
        """Whether it is plainly another than before."""
        before = self._ring
        is_plain = all(place.confidence >= 0.99 and place.covered <= 0.5 for place in table.ring)
        if len(table.ring) < 2 or not is_plain or (before and expected_ring.starts(table, before)):
            return False
        self._ring = expected_ring.names_on_table(table)
        changes = expected_ring.differences(table, before) if before else []
        self.tell(
            "ring", ring=table.to_dict()["ring"], changes=[one.say(self.lang) for one in changes]
        )
        return before is not None


def outcome(verdict: Verdict) -> tuple[str, str | None]:
    place = verdict.answer
    return verdict.status, None if place is None else verdict.table.ring[place].tag
