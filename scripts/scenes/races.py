"""A race by chance: who plays, and what their hands do."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.arrays import Array, length
from scripts.scenes.gestures import Gesture, Grip, Move, Player
from scripts.scenes.paint import pick

SETTLED = 0.8
"""When the dice come to rest."""
THROWN = 0.55
_GRIPS: tuple[Grip, ...] = ("point", "point", "flat", "flat", "slap")


@dataclass(frozen=True)
class Landing:
    player: int
    index: int
    time: float


def plan(rng: Generator, players: int, tiles: int, answer: int) -> list[Landing]:
    """Each racer's first landing. In three races of five the second comes within 300 ms."""
    is_tight = rng.random() < 0.6
    racers = min(pick(rng, [2, 2, 3, 4] if is_tight else [1, 2, 2, 3]), players)
    gaps = [rng.uniform(0, 0.3) if is_tight else rng.uniform(0.3, 0.9), *rng.uniform(0.03, 0.5, 2)]
    times = SETTLED + rng.uniform(0.8, 1.3) + np.cumsum([0, *gaps])
    landings = []
    for player, time in zip(rng.permutation(players)[:racers].tolist(), times, strict=False):
        miss = pick(rng, [-1, 1]) if rng.random() < 0.35 else int(rng.integers(2, tiles - 1))
        index = answer if rng.random() < 0.65 else (answer + miss) % tiles
        landings.append(Landing(player, index, float(time)))
    return landings


def act(rng: Generator, player: Player, landing: Landing, ring: Array, answer: int) -> Gesture:
    """`ring` holds the tiles' places."""
    gesture = Gesture(
        player, pick(rng, _GRIPS), rng.normal(0, 0.15), rng.uniform(0, 0.2), rng.uniform(0.65, 1)
    )
    target, time = ring[landing.index] + np.clip(rng.normal(0, 6, 2), -14, 14), landing.time
    fingers = target + gesture.joints(target)[2] * 95 * player.size
    if gesture.grip == "slap" and length(ring - fingers).min() < 55:
        gesture.grip = "flat"  # Its fingers would lie on another tile, which would count.
    style, takes = rng.random(), rng.uniform(0.25, 0.5)
    if style < 0.15:
        gesture.grip = "point"
        takes = _trace(rng, gesture, ring, landing)
    elif style < 0.27:
        over = answer if landing.index != answer else (answer + pick(rng, [-3, 3])) % len(ring)
        takes, pause = rng.uniform(0.18, 0.3), rng.uniform(0, 0.15)
        there = time - takes - pause
        gesture.moves.append(Move(there - 0.33, there, ring[over], 40, 50, 0.9))
    gesture.reach(target, time, takes, rng.uniform(0.7, 0.92))
    if landing.index != answer and rng.random() < 0.25:
        gesture.reach(ring[answer], time + rng.uniform(0.75, 1), 0.3)
    return gesture


def _trace(rng: Generator, gesture: Gesture, ring: Array, landing: Landing) -> float:
    """A finger follows the last few tiles of a route. Returns its time for each."""
    pace, way = rng.uniform(0.09, 0.2), pick(rng, [-1, 1])
    steps = min(int(rng.integers(2, 6)), int((landing.time - SETTLED - 0.4) / pace))
    for step in range(steps, 0, -1):
        there, takes = landing.time - step * pace, 0.35 if step == steps else pace
        place = ring[(landing.index - way * step) % len(ring)]
        gesture.moves.append(Move(there - takes, there, place, 0, 12, 0.75))
    return float(pace)


def throw(rng: Generator, player: Player) -> Gesture:
    gesture = Gesture(player, "flat")
    gesture.moves.append(Move(0.15, THROWN - 0.05, rng.normal(0, 50, 2), 40, 60))
    gesture.withdraw(THROWN, rng.uniform(0.25, 0.45))
    return gesture
