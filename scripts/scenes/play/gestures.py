"""Players round a table, and how their hands move. Lengths are in millimetres."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes.paint import Color, any_color, log_uniform, pick, some

Grip = Literal["point", "flat", "slap"]
"""What meets the tile: one fingertip, the fingers, or the palm."""
_GRIPS: tuple[Grip, ...] = ("point", "point", "flat", "flat", "slap")
PILE = 28
"""A hand no higher than this lies on the table, or on another hand."""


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
    """How far the hand shakes in the air. On the table a tenth of it reaches the fingertips."""
    drift: float
    """How far a hand that is held in the air wanders."""
    fidget: float
    """How far fingers that lie on the table wander. It may be further than they drift."""
    finger: float
    """An adult's would be so wide."""
    height: float
    """Of the shoulder, above the table."""
    hair: Color | None = None
    """With it, the head and the chest are drawn too."""

    @property
    def across(self) -> Array:
        """To the other shoulder."""
        x, y = self.shoulder / length(self.shoulder)
        return np.asarray(np.array([-y, x]) * self.side * 320 * self.size)

    @property
    def other_hand(self) -> "Player":
        shoulder, rest = self.shoulder + self.across, self.rest + 0.8 * self.across
        return replace(self, shoulder=shoulder, rest=rest, side=-self.side, hair=None)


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
        tremble=rng.uniform(1, 3) if rng.random() < 0.25 else 0.7 * rng.random() ** 4,
        drift=log_uniform(rng, 0.5, 8),
        fidget=log_uniform(rng, 0.1, 3) if rng.random() < 0.55 else 0,
        finger=rng.uniform(15, 20),
        height=rng.uniform(200, 360) * size,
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
    arch: float = 1
    """How high the knuckles are held. At 1 an open hand lies flat."""
    thumb: float = 0.7
    moves: list[Move] = field(default_factory=list)

    @property
    def knuckles(self) -> float:
        """Their height above the fingertips."""
        return 18 * self.arch + 27 * (self.grip == "point")

    def at(self, time: float) -> tuple[Array, float]:
        """Where it touches, or would, and how high it is."""
        place, height = self.path(np.asarray(time))
        return place, float(height)

    def path(self, times: Array) -> tuple[Array, Array]:
        """The places and heights at any number of times."""
        player = self.player
        rows = [(0, 1, 0, 1, *player.rest.tolist(), 0)]
        rows += [(m.start, m.end, m.lift, m.cut, *m.to.tolist(), m.height) for m in self.moves]
        table = np.array(rows)
        starts, ends, lifts, cuts = table[1:, :4].T
        shares = np.minimum(np.maximum((times[..., None] - starts) / (ends - starts), 0), 1)
        done = _smooth(shares * cuts) / _smooth(cuts)
        points = table[0, 4:] + done @ (table[1:, 4:] - table[:-1, 4:])
        heights = points[..., 2] + 4 * shares * (1 - shares) @ lifts
        aloft = np.minimum(np.maximum(heights - PILE, 0) / 4, 1)[..., None]
        slow = player.drift * aloft + player.fidget * (1 - aloft)
        wander = self._waves(times, (2.9, 4.3, 3.7), (8.3, 6.1, 7.3)) * slow
        wander += self._waves(times, (47, 59, 53), (13, 9, 11)) * player.tremble * (0.1 + aloft)
        return points[..., :2] + wander[..., :2], heights + wander[..., 2] * aloft[..., 0]

    def _waves(self, times: Array | float, *rates: tuple[float, float, float]) -> Array:
        phases = self.player.size * np.array([1000, 1700, 2300])
        first, second = (np.multiply.outer(times * (0.7 + phases[0] % 0.6), one) for one in rates)
        return np.asarray(0.8 * np.sin(first + phases) + 0.4 * np.sin(second - phases))

    def delay(self, seconds: float) -> None:
        """Let every move happen that much later."""
        self.moves = [
            replace(move, start=move.start + seconds, end=move.end + seconds) for move in self.moves
        ]

    def joints(self, place: Array, time: float = 0) -> tuple[Array, Array, Array]:
        """The shoulder, the elbow, and the way that the hand points."""
        player = self.player
        span = place - player.shoulder
        # A far tile is reached by leaning over the table.
        shoulder = player.shoulder + span * max(1 - (500 + 300 * player.size) / length(span), 0)
        span = place - shoulder
        elbow = shoulder + 0.4 * span + player.side * player.bend * np.array([-span[1], span[0]])
        twist = self.twist + player.tremble * self._waves(time, (47, 0, 0), (9, 0, 0))[0] / 170
        return shoulder, elbow, rotation(twist) @ (place - elbow) / length(place - elbow)

    def reach(
        self, to: Array, arrives: float, takes: float = 0.4, cut: float = 0.8, lift: float = 70
    ) -> None:
        start = max([arrives - takes, *(move.end for move in self.moves)])
        self.moves.append(Move(start, arrives, to, lift, 0, cut))

    def hover(self, over: Array, arrives: float, height: float, takes: float = 0.4) -> None:
        start = max([arrives - takes, *(move.end for move in self.moves)])
        self.moves.append(Move(start, arrives, over, 0.3 * height, height))

    def withdraw(self, leaves: float, takes: float = 0.35) -> None:
        self.moves.append(Move(leaves, leaves + takes, self.player.rest, 60))


def any_gesture(rng: Generator, player: Player) -> Gesture:
    """A hand of that player, held in any way, with no moves yet."""
    twist, spread, steepness = rng.normal(0, 0.15), rng.uniform(0, 0.25), rng.uniform(0.65, 1)
    arch, thumb = rng.uniform(0.5, 3), rng.uniform(0.25, 0.9)
    return Gesture(player, pick(rng, _GRIPS), twist, spread, steepness, arch, thumb)


def _smooth(shares: Array) -> Array:
    """A reach with the least jerk, as people make it."""
    return np.asarray(shares**3 * (10 + shares * (6 * shares - 15)))
