"""A race by chance: who plays, who lands where, and when."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.paint import any_color, pick
from scripts.scenes.play.gestures import Player, seated
from scripts.scenes.play.habits import TIDY, Act, any_act, any_onlooker, nearest_tile

_SHARED_HABIT = 0.3  # The share of the other racers who have the habit too.


@dataclass(frozen=True)
class Landing:
    """A player's first landing."""

    player: int
    index: int
    time: float


def any_seats(rng: Generator, *, is_family: bool) -> Array:
    """The hours of 2 to 6 players of a family, or of up to 10 others."""
    count = int(rng.integers(2, 7 if is_family else 11))
    return (rng.uniform(0, 12) + (np.arange(count) + rng.normal(0, 0.07, count)) * 12 / count) % 12


def any_player(rng: Generator, way: Array, radius: float, *, is_family: bool) -> Player:
    """One of a family has a head, and a seat between the shoulders."""
    player = seated(rng, way, radius, in_view=rng.random() < (0.6 if is_family else 0.25))
    if not is_family:
        return player
    shoulder, rest = player.shoulder - player.across / 2, player.rest - player.across / 3
    return replace(player, shoulder=shoulder, rest=rest, hair=any_color(rng))


def any_race(
    rng: Generator, players: list[Player], ring: Array, answer: int, habit: str, start: float
) -> dict[int, Act]:
    """Each busy player's act, the first to land first. Nobody sets out before `start`.

    In three races of five the second hand comes within 300 ms of the first.
    """
    is_tight = rng.random() < 0.6
    racers = pick(rng, [2, 2, 3, 4] if is_tight else [1, 2, 2, 3])
    gaps = [rng.uniform(0, 0.3) if is_tight else rng.uniform(0.3, 0.9), *rng.uniform(0.03, 0.5, 2)]
    if habit == "pile":
        racers, gaps = 3, rng.uniform(0.1, 0.25, 2).tolist()
    order = rng.permutation(len(players)).tolist()
    racing, idle = order[:racers], order[racers:]
    actor = racing[-1] if habit == "dithers" else racing[0]
    acts: dict[int, Act] = {}
    for player, delay in zip(racing, np.cumsum([0, *gaps]).tolist(), strict=False):
        miss = pick(rng, [-1, 1]) if rng.random() < 0.35 else int(rng.integers(2, len(ring) - 1))
        index = answer if rng.random() < 0.65 or habit == "pile" else (answer + miss) % len(ring)
        has_habit = player == actor or habit == "poised" or rng.random() < _SHARED_HABIT
        is_taken = any(act.stays[0].index == index for act in acts.values())
        own = habit if has_habit else TIDY
        acts[player] = any_act(rng, players[player], ring, index, own, is_taken=is_taken)
        acts[player].delay(delay)
    first = start - min(act.gesture.moves[0].start for act in acts.values())
    for act in acts.values():
        act.delay(first)
    for player in idle[: {"poised": 2, "thinks": 1, "dithers": 1, "feints": 1}.get(habit, 0)]:
        over = pick(rng, [answer, int(rng.integers(len(ring)))])
        index = nearest_tile(ring, players[player]) if habit == "poised" else over
        acts[player] = any_onlooker(rng, players[player], ring, index, habit)
        acts[player].delay(rng.uniform(start, first))
    return acts


def first_landings(acts: dict[int, Act]) -> list[Landing]:
    """The truth of a race, in order of time."""
    stays = ((player, act.stays[0]) for player, act in acts.items() if act.stays)
    return [Landing(player, stay.index, stay.start) for player, stay in stays]
