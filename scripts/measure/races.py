"""Play a generated race to a session, and grade its call."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from paniclab_vision.hosts.desktop.session_thread import new_session
from paniclab_vision.hosts.desktop.video.feed import Frame
from paniclab_vision.hosts.desktop.video.live_runner import events_of
from paniclab_vision.session.state import Snapshot
from paniclab_vision.vision.table_reader import TableReader
from scripts.scenes.race_film import RaceFilm
from scripts.scenes.races import Landing

GRADES = ("right", "asked", "incomplete", "unread", "missed", "wrong")
"""A race is `unread` when its roll gets no verdict, and `incomplete` when a fine is left out."""


class Truth(Protocol):
    fps: int
    answer: int
    seats: dict[str, float]
    landings: list[Landing]


@dataclass(frozen=True)
class Outcome:
    first: str | None = None
    close: frozenset[str] = frozenset()
    wrong: frozenset[str] = frozenset()
    landed: Mapping[str, float] = field(default_factory=dict, compare=False)


def frames_of(film: RaceFilm) -> Iterator[Frame]:
    return (Frame(time, film.picture(time)) for time in film.times)


def true_outcome(truth: Truth) -> Outcome:
    names = list(truth.seats)
    right = [one for one in truth.landings if one.index == truth.answer]
    ends = right[0].time + 0.7 if right else float("inf")
    wrong = [one for one in truth.landings if one not in right and one.time <= ends]
    margin = max(0.05, 2 / truth.fps)
    close = [names[one.player] for one in right if one.time - right[0].time < margin]
    fined = frozenset(names[one.player] for one in wrong)
    landed = {names[one.player]: one.time for one in truth.landings}
    if len(close) == 1:
        return Outcome(close[0], frozenset(), fined, landed)
    return Outcome(None, frozenset(close), fined, landed)


def called(film: RaceFilm, reader: TableReader) -> Outcome | None:
    """None if the roll got no verdict."""
    session, made = new_session(Snapshot(), seats=film.seats), None
    for events in events_of(session, frames_of(film), reader):
        for event in events:
            if event["event"] == "verdict":
                made = Outcome()
            elif event["event"] == "race":
                return _outcome(event)
    return made


def _outcome(race: Mapping[str, Any]) -> Outcome:
    landed = {hand["player"]: hand["landed"] for hand in reversed(race["hands"])}
    return Outcome(race["first"], frozenset(race["close"]), frozenset(race["wrong"]), landed)


def grade(made: Outcome | None, wanted: Outcome) -> str:
    """Wrong is to credit or fine a player who did not earn it, or to pass over one who did."""
    if made is None or made == wanted:
        return "right" if made else "unread"
    if not (made.landed or made.close):
        return "missed"
    passed_over = {wanted.first, *wanted.close} - {None, made.first, *made.close}
    if made.wrong - wanted.wrong or made.first not in (None, wanted.first) or passed_over:
        return "wrong"
    return "asked" if made.close else "incomplete"
