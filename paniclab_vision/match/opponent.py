"""The referee as a player: how long it takes to follow a route."""

from collections.abc import Iterable
from enum import StrEnum
from math import sqrt


class Level(StrEnum):
    """How well the referee plays."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    KEEPS_PACE = "keeps-pace"


_STEP_SECONDS = {Level.EASY: 1.0, Level.MEDIUM: 0.55, Level.HARD: 0.28}
_READING_STEPS = 5  # Reading the dice takes as long as this many steps.
_EASES_OFF = 1.2  # The factor by which it slows after a win of its own.
_QUICKEST_STEP_S = 0.1  # No player follows a route faster.
_SLOWEST_STEP_S = 3.0  # Any slower, and it seems to have stopped.


def seconds_for(level: Level, steps: int, races: Iterable[tuple[int, float | None]]) -> float:
    """Return the seconds that the referee takes for a route of so many steps.

    `races` are the earlier ones: their steps, and the winner's seconds, or None if it won.
    """
    pace = _STEP_SECONDS.get(level, _STEP_SECONDS[Level.EASY])
    for length, seconds in races if level is Level.KEEPS_PACE else ():
        # When it wins, the player's time is never seen, so it can only ease off.
        theirs = seconds / (length + _READING_STEPS) if seconds else pace * _EASES_OFF**2
        pace = min(max(sqrt(pace * theirs), _QUICKEST_STEP_S), _SLOWEST_STEP_S)
    return round(pace * (steps + _READING_STEPS), 2)
