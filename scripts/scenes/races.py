"""A race by chance: who plays, and what their hands do."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.scenes.gestures import Gesture, Grip, Move, Player
from scripts.scenes.paint import pick

SETTLED = 0.8
"""When the dice come to rest."""
THROWN = 0.55
HABITS = (
    *("traces", "thinks", "dithers", "poised", "taps", "counts"),
    *("shoves", "pile", "takes-chip", "other-hand"),
)
_TAKES_TIME = {"traces": 1.2, "thinks": 0.9, "dithers": 0.7, "poised": 0.6, "counts": 1.2}
_GRIPS: tuple[Grip, ...] = ("point", "point", "flat", "flat", "slap")


@dataclass(frozen=True)
class Landing:
    player: int
    index: int
    time: float


def plan(rng: Generator, players: int, tiles: int, answer: int, habit: str) -> list[Landing]:
    """Each racer's first landing. In three races of five the second comes within 300 ms."""
    is_tight = rng.random() < 0.6
    racers = min(pick(rng, [2, 2, 3, 4] if is_tight else [1, 2, 2, 3]), players)
    gaps = [rng.uniform(0, 0.3) if is_tight else rng.uniform(0.3, 0.9), *rng.uniform(0.03, 0.5, 2)]
    if habit == "pile":
        racers, gaps = min(3, players), rng.uniform(0.1, 0.25, 2).tolist()
    times = SETTLED + rng.uniform(0.8, 1.3) + _TAKES_TIME.get(habit, 0) + np.cumsum([0, *gaps])
    landings = []
    for player, time in zip(rng.permutation(players)[:racers].tolist(), times, strict=False):
        miss = pick(rng, [-1, 1]) if rng.random() < 0.35 else int(rng.integers(2, tiles - 1))
        index = answer if rng.random() < 0.65 or habit == "pile" else (answer + miss) % tiles
        landings.append(Landing(player, index, float(time)))
    return landings


def any_gesture(rng: Generator, player: Player) -> Gesture:
    twist, spread, steepness = rng.normal(0, 0.15), rng.uniform(0, 0.25), rng.uniform(0.65, 1)
    arch, thumb = rng.uniform(0.7, 1.5), rng.uniform(0.25, 0.9)
    return Gesture(player, pick(rng, _GRIPS), twist, spread, steepness, arch, thumb)


def fit_grip(gesture: Gesture, target: Array, ring: Array) -> None:
    """No slap whose fingers would lie on another tile, which would count."""
    fingers = target + gesture.joints(target)[2] * 95 * gesture.player.size
    if gesture.grip == "slap" and length(ring - fingers).min() < 55:
        gesture.grip = "flat"


def acted(
    rng: Generator,
    players: list[Player],
    landings: list[Landing],
    ring: Array,
    answer: int,
    habit: str,
) -> list[Gesture]:
    """The first to land has the habit, or the last if it dithers; all are poised together."""
    actor = landings[-1 if habit == "dithers" else 0]
    gestures = [
        _act(rng, players[one.player], one, ring, answer, habit if has_habit else "tidy")
        for one in landings
        for has_habit in [one is actor or habit == "poised"]
    ]
    idle = [one for at, one in enumerate(players) if all(at != each.player for each in landings)]
    if habit == "poised":
        gestures += [_think(rng, one, _nearest(ring, one.rest), "flat") for one in idle]
    elif habit in ("thinks", "dithers") and idle:
        gestures.append(_think(rng, idle[0], pick(rng, [*ring, *[ring[answer]] * 8]), "point"))
    return gestures


def _nearest(ring: Array, point: Array) -> Array:
    return np.asarray(ring[length(ring - point).argmin()])


def _act(
    rng: Generator, player: Player, landing: Landing, ring: Array, answer: int, habit: str
) -> Gesture:
    """`ring` holds the tiles' places."""
    gesture = any_gesture(rng, player.other_hand if habit == "other-hand" else player)
    target, time = ring[landing.index] + np.clip(rng.normal(0, 6, 2), -14, 14), landing.time
    fit_grip(gesture, target, ring)
    takes, lift = rng.uniform(0.25, 0.5), 70.0
    if habit in ("traces", "counts"):
        span, is_counting = (SETTLED + 0.1, time), habit == "counts"
        takes, lift = follow_route(rng, gesture, ring, landing.index, span, is_counting=is_counting)
    elif habit in ("thinks", "dithers", "poised"):
        home = _nearest(ring, player.rest)
        over = {"thinks": pick(rng, list(ring)), "dithers": ring[answer], "poised": home}[habit]
        gesture.grip = "flat" if habit == "poised" else "point"
        gesture.hover(over, SETTLED + rng.uniform(0.55, 0.8), rng.uniform(35, 100))
        takes, lift = (rng.uniform(0.12, 0.25), 0) if length(over - target) < 40 else (0.3, 20)
    elif rng.random() < 0.15:
        over = ring[
            answer if landing.index != answer else (answer + pick(rng, [-3, 3])) % len(ring)
        ]
        takes, pause = rng.uniform(0.18, 0.3), rng.uniform(0, 0.15)
        there = time - takes - pause
        gesture.moves.append(Move(there - 0.33, there, over, 40, 50, 0.9))
    gesture.reach(target, time, takes, rng.uniform(0.7, 0.92), lift)
    if habit == "taps":
        gesture.withdraw(time + rng.uniform(0.1, 0.25))
    elif habit == "shoves":
        pushed = target + gesture.joints(target)[2] * rng.uniform(8, 22)
        gesture.moves.append(Move(time, time + rng.uniform(0.1, 0.25), pushed, 0))
    elif habit == "takes-chip":
        gesture.reach(rng.normal(0, 50, 2), time + rng.uniform(0.8, 1), 0.4)
    elif landing.index != answer and rng.random() < 0.25:
        gesture.reach(ring[answer], time + rng.uniform(0.75, 1), 0.3)
    return gesture


def _think(rng: Generator, player: Player, over: Array, grip: Grip) -> Gesture:
    """A hand hangs over a tile, and goes home without a touch."""
    gesture = replace(any_gesture(rng, player), grip=grip)
    gesture.hover(over, there := SETTLED + rng.uniform(0.5, 1), rng.uniform(35, 100))
    gesture.withdraw(there + rng.uniform(0.6, 1.6))
    return gesture


def follow_route(
    rng: Generator,
    gesture: Gesture,
    ring: Array,
    index: int,
    span: tuple[float, float],
    *,
    is_counting: bool,
) -> tuple[float, float]:
    """A finger hops, slides or flies over the last tiles. Returns its last move's time and lift."""
    gesture.grip, way, spare = "point", pick(rng, [-1, 1]), span[1] - span[0] - 0.35
    pace = rng.uniform(0.12, min(0.55, spare / 2.01))
    steps, hops = min(int(spare / pace), 8), is_counting and rng.random() < 0.7
    height = 0 if is_counting else rng.uniform(30, 70)
    takes, lift = pace * rng.uniform(0.42, 0.75 if hops else 1), rng.uniform(8, 28) * hops
    for step in range(steps, 0, -1):
        there = span[1] - step * pace
        place = ring[(index - way * step) % len(ring)] + rng.normal(0, 3, 2)
        start, arc = (there - 0.35, 50) if step == steps else (there - takes, lift)
        gesture.moves.append(Move(start, there, place, arc, height, 0.85 if hops else 1))
    return takes, lift


def throw(rng: Generator, player: Player) -> Gesture:
    gesture = Gesture(player, "flat")
    gesture.moves.append(Move(0.15, THROWN - 0.05, rng.normal(0, 50, 2), 40, 60))
    gesture.withdraw(THROWN, rng.uniform(0.25, 0.45))
    return gesture
