"""All that a hand may do on its way to a tile and after, more variously than a measured race."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes.gestures import Gesture, Move, Player
from scripts.scenes.paint import log_uniform, pick
from scripts.scenes.races import any_gesture, fit_grip, follow_route

_QUICK = ("none",) * 6 + ("pauses", "pauses", "drops")
_SLOW = ("thinks",) * 4 + ("dithers",) * 3 + ("throws", "pauses", "traces", "counts") * 2
_ENDINGS = ("stays",) * 8 + ("taps",) * 3 + ("shoves", "shoves", "fidgets", "retries", "takes-chip")
_GIVES_UP, _TIME_TO_THINK = 0.3, 1.1


@dataclass(frozen=True)
class Act:
    gesture: Gesture
    landings: list[tuple[float, float]]
    """From when and until when it lies on a tile, by the rules."""


def any_act(rng: Generator, player: Player, ring: Array, index: int, time: float) -> Act:
    """It sets out after the time 0, and lands at `time` unless it gives up."""
    gesture = any_gesture(rng, replace(player, drift=log_uniform(rng, 0.8, pick(rng, [3, 10]))))
    target = ring[index] + np.clip(rng.normal(0, pick(rng, [6, 6, 10]), 2), -22, 22)
    fit_grip(gesture, target, ring)
    prelude = pick(rng, _SLOW if time > _TIME_TO_THINK else _QUICK)
    takes, lift = _prelude(rng, gesture, prelude, ring, index, time)
    if prelude not in ("none", "drops", "counts") and rng.random() < _GIVES_UP:
        gesture.withdraw(max(time + rng.uniform(-0.3, 0.5), gesture.moves[-1].end))
        return Act(gesture, [])
    cut = rng.uniform(0.62, 0.93) if rng.random() < 0.88 else 1
    gesture.reach(target, time, takes, cut, lift)
    gesture.moves[-1] = replace(gesture.moves[-1], height=rng.uniform(0, 8) * (rng.random() < 0.3))
    return Act(gesture, _ending(rng, gesture, ring, target, time))


def _hang(rng: Generator, gesture: Gesture, over: Array, there: float) -> None:
    takes, height = min(rng.uniform(0.25, 0.55), there), rng.uniform(30, 110)
    cut = pick(rng, [1, 1, rng.uniform(0.85, 1)])
    place = over + rng.normal(0, 8, 2)
    gesture.moves.append(Move(there - takes, there, place, rng.uniform(0, 50), height, cut))


def _prelude(
    rng: Generator, gesture: Gesture, kind: str, ring: Array, index: int, time: float
) -> tuple[float, float]:
    """Returns how long the last move takes, and how high it rises."""
    other = ring[(index + pick(rng, [-3, 3, int(rng.integers(len(ring)))])) % len(ring)]
    if kind == "pauses":
        takes = rng.uniform(0.16, 0.3)
        _hang(rng, gesture, other, max(time - takes - rng.uniform(0, 0.22), 0.2))
        return takes, rng.uniform(10, 70)
    if kind == "drops":
        _hang(rng, gesture, ring[index], time - (takes := rng.uniform(0.05, 0.16)))
        return takes, 0
    if kind in ("thinks", "dithers"):
        _hang(rng, gesture, ring[index] if kind == "dithers" else other, rng.uniform(0.35, 0.6))
        is_above = kind == "dithers"
        return (rng.uniform(0.1, 0.28), 0) if is_above else (rng.uniform(0.2, 0.4), 20)
    if kind == "throws":
        _hang(rng, gesture, rng.normal(0, 80, 2), there := rng.uniform(0.2, 0.35))
        gesture.withdraw(there + rng.uniform(0, 0.1), rng.uniform(0.2, 0.4))
        return rng.uniform(0.2, min(0.5, time - gesture.moves[-1].end)), 60
    if kind in ("traces", "counts"):
        return follow_route(rng, gesture, ring, index, (0, time), is_counting=kind == "counts")
    return rng.uniform(0.2, min(0.6, time)), rng.uniform(30, 100)


def _ending(
    rng: Generator, gesture: Gesture, ring: Array, target: Array, time: float
) -> list[tuple[float, float]]:
    kind, way = pick(rng, _ENDINGS), gesture.joints(target)[2] @ rotation(rng.normal(0, 0.4))
    if kind == "taps":
        gesture.withdraw(leaves := time + rng.uniform(0.08, 0.3), rng.uniform(0.25, 0.45))
        return [(time, leaves)]
    if kind == "retries":
        takes, again = rng.uniform(0.2, 0.4), time + rng.uniform(0.7, 1)
        gesture.reach(pick(rng, list(ring[length(ring - target) > 50])), again, takes)
        return [(time, again - takes), (again, np.inf)]
    if kind == "takes-chip":
        leaves = time + rng.uniform(0.3, 0.7)
        gesture.reach(rng.normal(0, 70, 2), leaves + 0.4, 0.4)
        return [(time, leaves)]
    if kind == "shoves":
        start, pushed = time + pick(rng, [0, 0, 0.15]) * rng.random(), way * rng.uniform(3, 25)
        gesture.moves.append(Move(start, start + rng.uniform(0.08, 0.3), target + pushed, 0))
    elif kind == "fidgets":
        for start in time + 0.1 + 0.3 * np.arange(3):
            gesture.moves.append(Move(start, start + 0.1, target + rng.normal(0, 0.7, 2), 0))
    return [(time, np.inf)]
