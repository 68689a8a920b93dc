"""Players round a table, and how their hands move. Lengths are in millimetres."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.arrays import Array, length, rotation
from scripts.scenes.paint import Color, any_color, some

Grip = Literal["point", "flat", "slap"]
"""What meets the tile: one fingertip, the fingers, or the palm."""


@dataclass(frozen=True)
class Player:
    shoulder: Array
    rest: Array
    """Where the fingers wait."""
    size: float
    """1 for an adult."""
    skin: Color
    hand: Color
    """The skin, or a glove."""
    sleeve: Color
    stripes: Color | None
    cuff: float
    """How far behind the wrist the sleeve begins."""
    side: int
    """1 for a right hand, -1 for a left."""
    bend: float
    tremble: float


def seated(rng: Generator, way: Array, radius: float, *, in_view: bool = False) -> Player:
    """Anyone at all, at that side of a ring. `in_view` rests their hand close beside it."""
    size = rng.uniform(0.62, 0.82) if rng.random() < 0.4 else rng.uniform(0.88, 1.1)
    tone, beside = rng.random(), np.array([-way[1], way[0]])
    skin = some(
        rng, (8, 30), (0.5 - 0.35 * tone, 0.62 - 0.27 * tone), (0.2 + 0.7 * tone, 0.3 + 0.7 * tone)
    )
    away = radius + rng.uniform(430, 580)
    rest = radius + (rng.uniform(100, 200) if in_view else rng.uniform(300, 380))
    return Player(
        shoulder=way * away + beside * rng.normal(0, 45),
        rest=way * rest + beside * rng.normal(0, 35),
        size=size,
        skin=skin,
        hand=any_color(rng) if rng.random() < 0.1 else skin,
        sleeve=any_color(rng),
        stripes=any_color(rng) if rng.random() < 0.2 else None,
        cuff=rng.uniform(10, 90) if rng.random() < 0.65 else rng.uniform(250, 450),
        side=1 if rng.random() < 0.85 else -1,
        bend=rng.uniform(0, 0.1),
        tremble=rng.uniform(1, 3) if rng.random() < 0.35 else rng.uniform(0, 0.7),
    )


@dataclass(frozen=True)
class Move:
    start: float
    end: float
    to: Array
    lift: float
    """How high the hand rises on its way."""
    height: float = 0
    cut: float = 1
    """Below 1, the table stops the hand before it has slowed down."""


@dataclass
class Gesture:
    """One hand's moves through a film, in order."""

    player: Player
    grip: Grip = "point"
    twist: float = 0
    """Of the hand against the forearm, in radians."""
    spread: float = 0.1
    steepness: float = 0.85
    """How much of a pointing finger's length shows from above."""
    moves: list[Move] = field(default_factory=list)

    def at(self, time: float) -> tuple[Array, float]:
        """Where it touches, or would, and how high it is."""
        place, height = self.player.rest, 0.0
        for move in self.moves:
            if time <= move.start:
                break
            share = min((time - move.start) / (move.end - move.start), 1)
            done = _smooth(share * move.cut) / _smooth(move.cut)
            place = place + (move.to - place) * done
            height += (move.height - height) * done + move.lift * 4 * share * (1 - share)
        phase = self.player.size * 1000
        shake = np.sin(np.array([47, 59]) * time + phase) + np.sin(np.array([13, 9]) * time - phase)
        return place + self.player.tremble * shake / 1.5, height

    def joints(self, place: Array) -> tuple[Array, Array, Array]:
        """The shoulder, the elbow, and the way that the hand points."""
        player = self.player
        span = place - player.shoulder
        # A far tile is reached by leaning over the table.
        shoulder = player.shoulder + span * max(1 - (500 + 300 * player.size) / length(span), 0)
        span = place - shoulder
        elbow = shoulder + 0.4 * span + player.side * player.bend * np.array([-span[1], span[0]])
        return shoulder, elbow, rotation(self.twist) @ (place - elbow) / length(place - elbow)

    def reach(self, to: Array, arrives: float, takes: float = 0.4, cut: float = 0.8) -> None:
        start = max([arrives - takes, *(move.end for move in self.moves)])
        self.moves.append(Move(start, arrives, to, 70, 0, cut))

    def withdraw(self, leaves: float, takes: float = 0.35) -> None:
        self.moves.append(Move(leaves, leaves + takes, self.player.rest, 60))


def _smooth(share: float) -> float:
    """A reach with the least jerk, as people make it."""
    return share**3 * (10 - 15 * share + 6 * share**2)
