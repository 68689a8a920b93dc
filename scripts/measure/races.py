"""Play a generated race to the watcher and the rulings, and grade their call."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from paniclab_vision.desktop.pixels import OPENCV
from paniclab_vision.game import race
from paniclab_vision.game.seats import Lineup
from paniclab_vision.live.observations import DiceSettled, Looked, Moment
from paniclab_vision.live.stage import tiles_of
from paniclab_vision.live.watcher import Watcher
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.crops import Pyramid
from paniclab_vision.vision.networks import finished
from paniclab_vision.vision.picture import Picture
from scripts.scenes.race_film import SIZE, RaceFilm
from scripts.scenes.races import Landing

GRADES = ("right", "asked", "incomplete", "missed", "wrong")


class Truth(Protocol):
    fps: int
    answer: int
    seats: dict[str, float]
    landings: list[Landing]

    def centers(self, time: float) -> Array: ...


@dataclass(frozen=True)
class Graded:
    grade: str
    made: race.Call
    wanted: race.Call
    errors: list[float]
    """Of the landing times, in seconds."""


class _Frame(Pyramid):
    """Drawn at half its size, and in full only when the networks look."""

    def __init__(self, film: RaceFilm, time: float) -> None:
        super().__init__(film.frame(time, halved=True), OPENCV)
        self._film, self._time = film, time
        self._full: Array | None = None

    def level(self, index: int) -> Array:
        if index:
            return super().level(index - 1)
        if self._full is None:
            self._full = self._film.frame(self._time)
        return self._full


def watched(film: RaceFilm, watcher: Watcher) -> Iterator[Moment]:
    for time in film.times:
        yield finished(watcher.see(time, Picture(_Frame(film, time), SIZE)))


def true_call(truth: Truth) -> race.Call:
    names = list(truth.seats)
    right = [one for one in truth.landings if one.index == truth.answer]
    ends = right[0].time + 0.7 if right else float("inf")
    wrong = [one for one in truth.landings if one not in right and one.time <= ends]
    margin = max(0.05, 2 / truth.fps)
    close = tuple(names[one.player] for one in right if one.time - right[0].time < margin)
    fined = tuple(names[one.player] for one in wrong)
    return race.Call(close[0], (), fined) if len(close) == 1 else race.Call(None, close, fined)


def called(truth: Truth, moments: Iterable[Moment]) -> race.Call:
    """As the session would: the call stands once every hand before the race's end is told."""
    answer, touches, made = None, list[race.Touch](), race.Call()
    for moment in moments:
        for seen in moment.observations:
            if isinstance(seen, Looked | DiceSettled) and (tiles := tiles_of(seen.reading)):
                center = truth.centers(moment.time)[truth.answer]
                answer = str(min(tiles, key=lambda tile: float(length(center - tile.center))).tag)
            elif isinstance(seen, race.Touch):
                touches.append(seen)
        made = Lineup(tuple(truth.seats), truth.seats).call(touches, answer, (), None)
        if made.ends is not None and made.ends <= moment.touches_until:
            break
    return made


def graded(truth: Truth, made: race.Call) -> Graded:
    wanted, names = true_call(truth), list(truth.seats)
    times = {hand.owners: hand.touch.time for hand in reversed(made.attempts)}
    errors = [
        abs(times[whose] - one.time)
        for one in truth.landings
        if (whose := (names[one.player],)) in times
    ]
    return Graded(_grade(made, wanted), made, wanted, errors)


def _grade(made: race.Call, wanted: race.Call) -> str:
    """Wrong is to credit or fine a player who did not earn it, or to pass over one who did."""

    def named(call: race.Call) -> Sequence[object]:
        return call.first, set(call.close), set(call.wrong)

    if named(made) == named(wanted):
        return "right"
    if not made.attempts:
        return "missed"
    passed_over = {wanted.first, *wanted.close} - {None, made.first, *made.close}
    if set(made.wrong) - set(wanted.wrong) or made.first not in (None, wanted.first) or passed_over:
        return "wrong"
    return "asked" if made.close else "incomplete"
