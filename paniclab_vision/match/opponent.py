"""The referee as a player: how long it takes to follow a route."""

from collections.abc import Iterable
from enum import StrEnum
from math import sqrt


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    KEEPS_PACE = "keeps-pace"


_PACES = {Level.EASY: 1.0, Level.MEDIUM: 0.55, Level.HARD: 0.28}
"""Seconds for each step."""
_READING_THE_DICE = 5
"""It takes as long as that many steps."""
_EASES_OFF, _QUICKEST, _SLOWEST = 1.2, 0.1, 3.0


def seconds_for(level: Level, steps: int, races: Iterable[tuple[int, float | None]]) -> float:
    """`races` are the earlier ones: their steps, and the winner's seconds, or None if it won."""
    pace = _PACES.get(level, _PACES[Level.EASY])
    for length, seconds in races if level is Level.KEEPS_PACE else ():
        # When it wins, the player's time is never seen, so it can only ease off.
        theirs = seconds / (length + _READING_THE_DICE) if seconds else pace * _EASES_OFF**2
        pace = min(max(sqrt(pace * theirs), _QUICKEST), _SLOWEST)
    return round(pace * (steps + _READING_THE_DICE), 2)
