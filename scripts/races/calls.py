"""Play a generated race to a session, and grade its call."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from paniclab_vision.hosts.desktop.session_thread import new_session
from paniclab_vision.hosts.desktop.video.feed import Frame
from paniclab_vision.hosts.desktop.video.live_runner import events_of
from paniclab_vision.session.state import Snapshot
from paniclab_vision.vision.table_reader import TableReader
from scripts.scenes.play.race_film import RaceFilm
from scripts.scenes.play.races import Landing

GRADES = ("right", "asked", "incomplete", "unread", "missed", "wrong", "miscredited")
"""A race is `unread` when its roll gets no verdict, and `incomplete` when a fine is left out.
One that is `miscredited` gives a point to the wrong player, and counts as `wrong` too."""


class Truth(Protocol):
    """What happened in a race."""

    fps: int
    answer: int
    seats: dict[str, float]
    landings: list[Landing]


@dataclass(frozen=True)
class Outcome:
    """A race's call, with when each player first landed."""

    first: str | None = None
    close: frozenset[str] = frozenset()
    wrong: frozenset[str] = frozenset()
    landed: Mapping[str, float] = field(default_factory=dict, compare=False)


def frames_of(film: RaceFilm) -> Iterator[Frame]:
    """The film's frames, each drawn when it is asked for."""
    return (Frame(time, film.picture(time)) for time in film.times)


def true_outcome(truth: Truth) -> Outcome:
    """The call that the rules make, worked out with none of the product's code."""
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
    """The first call that a session makes of the film. None if the roll got no verdict."""
    session, made = new_session(Snapshot(), seats=film.seats), None
    for events in events_of(session, frames_of(film), reader):
        for event in events:
            if event["event"] in ("verdict", "withdrawn"):
                made = Outcome() if event["event"] == "verdict" else None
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
    if made.first not in (None, wanted.first, *wanted.close):
        return "miscredited"
    passed_over = {wanted.first, *wanted.close} - {None, made.first, *made.close}
    if made.wrong - wanted.wrong or made.first not in (None, wanted.first) or passed_over:
        return "wrong"
    return "asked" if made.close else "incomplete"


class Tally:
    """The grades of many races, in groups."""

    def __init__(self) -> None:
        self._groups: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, result: str, groups: Iterable[str]) -> None:
        """Count a race with that grade in each of its groups."""
        for group in groups:
            self._groups[group].update(["races", result, *["wrong"] * (result == "miscredited")])

    def __str__(self) -> str:
        columns = ("races", *GRADES)
        rows: list[tuple[str, tuple[str, ...]]] = [("", columns)]
        for group, counts in sorted(self._groups.items()):
            rows.append((group, tuple(str(counts[name]) for name in columns)))
        return "\n".join(f"{name:20}" + "".join(f"{one:>12}" for one in row) for name, row in rows)
