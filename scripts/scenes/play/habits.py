"""What one hand does on its way to a tile and after. Lengths are in millimetres.

Nothing but the height tells a touch from a hover here: a hand may stop as sharply in the air as on
the table, aim as well, and stay as long.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes.paint import log_uniform, pick
from scripts.scenes.play.gestures import PILE, Gesture, Move, Player, any_gesture

HABITS = {
    "pauses": "stops in the air over another tile for a moment",
    "creeps": "comes slowly, and lands softly",
    "thinks": "hangs over another tile, and then goes on or goes home first",
    "dithers": "hangs over its tile before it comes down",
    "poised": "waits in the air over the nearest tile",
    "feints": "darts at a tile, and pulls back without a touch",
    "traces": "follows the route in the air",
    "counts": "hops or slides along the route",
    "taps": "slaps its tile and goes home",
    "jabs": "jabs its tile several times",
    "shoves": "pushes on over the table",
    "retries": "goes on to another tile",
    "takes-chip": "reaches on for a chip",
    "other-hand": "is the player's other hand",
    "pile": "lands on other hands",
}
TIDY = "tidy"


@dataclass(frozen=True)
class Stay:
    """A hand is on a tile between these times, as the rules count it."""

    index: int
    start: float
    end: float


@dataclass
class Act:
    """One hand's moves in a race, and the truth about them."""

    gesture: Gesture
    stays: list[Stay]

    def delay(self, seconds: float) -> None:
        """Let it all happen that much later."""
        self.gesture.delay(seconds)
        self.stays = [Stay(one.index, one.start + seconds, one.end + seconds) for one in self.stays]


class _Hand:
    """Adds one move after another to a gesture, from the time 0."""

    def __init__(self, rng: Generator, player: Player, ring: Array) -> None:
        self.rng, self.ring, self.gesture = rng, ring, any_gesture(rng, player)
        self.time, self._scatter = 0.0, log_uniform(rng, 4, 12)
        self._haste = log_uniform(rng, 0.7, 1.5)

    def aim(self, index: int) -> Array:
        offset = np.clip(self.rng.normal(0, self._scatter, 2), -22, 22)
        return np.asarray(self.ring[index % len(self.ring)] + offset)

    @property
    def place(self) -> Array:
        return self.gesture.moves[-1].to if self.gesture.moves else self.gesture.player.rest

    def move(self, to: Array, takes: float, lift: float, height: float, cut: float = 1) -> None:
        self.gesture.moves.append(Move(self.time, self.time + takes, to, lift, height, cut))
        self.time += takes

    def go(self, to: Array, height: float = 0) -> None:
        """Reach at this hand's pace. A hand that is low rises on its way."""
        rng, far = self.rng, float(length(to - self.place))
        takes = (0.13 + 0.011 * far**0.5) * self._haste * rng.uniform(0.85, 1.15)
        cut = rng.uniform(0.62, 0.95) if rng.random() < 0.8 else 1
        self.move(to, takes, min(rng.uniform(25, 90), far / 3), height, cut)

    def hover(self, index: int, seconds: float) -> None:
        self.go(self.aim(index), log_uniform(self.rng, 33, 110))
        self.time += seconds

    def go_home(self) -> None:
        self.move(self.gesture.player.rest, self.rng.uniform(0.25, 0.5), 60, 0)


def any_act(
    rng: Generator, player: Player, ring: Array, index: int, habit: str, *, is_taken: bool
) -> Act:
    """A hand with that habit, which first lands on the tile at `index` at the time 0.

    If the tile `is_taken`, it may land on the hand that lies there.
    """
    hand = _Hand(rng, player.other_hand if habit == "other-hand" else player, ring)
    gesture, target = hand.gesture, hand.aim(index)
    fingers = target + gesture.joints(target)[2] * 95 * player.size
    # A slap whose fingers lie on another tile would count for that one.
    if gesture.grip == "slap" and (length(ring - fingers).min() < 55 or habit in _POINTING):
        gesture.grip = "flat"
    if habit in ("traces", "counts"):
        _follow_route(hand, index, target, is_counting=habit == "counts")
    elif habit == "creeps":
        hand.move(target, rng.uniform(0.7, 1.3), rng.uniform(30, 70), 0, rng.uniform(0.85, 1))
    else:
        _prelude(hand, index, habit)
        hand.go(target, rng.uniform(0, PILE if is_taken else pick(rng, [0, 7, 7, 16])))
    act = Act(gesture, _ending(hand, index, habit))
    act.delay(-act.stays[0].start)
    return act


def any_onlooker(rng: Generator, player: Player, ring: Array, index: int, habit: str) -> Act:
    """A hand that sets out at the time 0, stops over the tile at `index`, and touches nothing."""
    hand = _Hand(rng, player, ring)
    hand.gesture.grip = pick(rng, ["point", "flat"])
    hand.hover(index, rng.uniform(0, 0.12) if habit == "feints" else _any_hold(rng))
    hand.go_home()
    return Act(hand.gesture, [])


def nearest_tile(ring: Array, player: Player) -> int:
    """The index of the tile in front of a player."""
    return int(length(ring - player.rest).argmin())


_POINTING = ("pauses", "thinks", "dithers", "poised", "feints", "jabs", "retries")
"""In these a palm over one tile would put the fingers over another."""


def _any_hold(rng: Generator) -> float:
    return rng.uniform(0.1, pick(rng, [0.8, 1.6, 2.6]))


def _prelude(hand: _Hand, index: int, habit: str) -> None:
    rng = hand.rng
    other = index + pick(rng, [-3, -1, 1, 3, *rng.integers(len(hand.ring), size=3)])
    if habit == "pauses":
        hand.hover(other, rng.uniform(0, 0.25))
    elif habit == "dithers":
        hand.hover(index, _any_hold(rng))
    elif habit == "poised":
        hand.hover(nearest_tile(hand.ring, hand.gesture.player), _any_hold(rng))
    elif habit in ("thinks", "feints"):
        hand.hover(other, rng.uniform(0, 0.12) if habit == "feints" else _any_hold(rng))
        if habit == "feints" or rng.random() < 0.4:
            back = rng.uniform(0.3, 1) * (hand.gesture.player.rest - hand.place)
            hand.go(hand.place + back, 60)
            hand.time += rng.uniform(0, 0.3)


def _follow_route(hand: _Hand, index: int, target: Array, *, is_counting: bool) -> None:
    rng, gesture = hand.rng, hand.gesture
    gesture.grip, way, pace = "point", pick(rng, [-1, 1]), rng.uniform(0.12, 0.52)
    steps, hops = int(np.clip(rng.uniform(0.6, 1.5) / pace, 2, 8)), rng.random() < 0.7
    height = 0 if is_counting else log_uniform(rng, 33, 80)
    takes, lift = pace * rng.uniform(0.42, 1 - 0.25 * hops), rng.uniform(8, 28) * hops * is_counting
    cut = rng.uniform(0.7, 1)
    hand.go(hand.aim(index - way * steps), height)
    for step in range(steps - 1, -1, -1):
        # A finger in the air may stop for as long as it likes.
        stops = not is_counting and rng.random() < 0.15
        hand.time += rng.uniform(0.3, 0.9) if stops else pace - takes
        if step or (height and rng.random() < 0.4):
            hand.move(hand.aim(index - way * step), takes, lift, height, cut)
    hand.move(target, takes, lift, 0, cut)


def _ending(hand: _Hand, index: int, habit: str) -> list[Stay]:
    rng, landed, place = hand.rng, hand.time, hand.place
    stay = rng.uniform(0.5, 2.6)
    if habit == "taps":
        stay = log_uniform(rng, 0.06, 0.35)
    elif habit in ("retries", "takes-chip"):
        stay = rng.uniform(0.5 if habit == "retries" else 0.3, 1.2)
    elif habit == "shoves":
        way = hand.gesture.joints(place)[2] @ rotation(rng.normal(0, 0.5))
        hand.time += pick(rng, [0, 0, 0.15]) * rng.random()
        hand.move(place + way * rng.uniform(3, 25), rng.uniform(0.08, 0.3), 0, 0)
    elif habit == "jabs":
        _jab(hand)
        stay = pick(rng, [0.08, rng.uniform(0.1, 1.5)])
    hand.time += stay
    stays = [Stay(index, landed, hand.time)]
    if habit == "retries":
        other = (index + int(rng.integers(2, len(hand.ring) - 1))) % len(hand.ring)
        hand.go(hand.aim(other))
        stays.append(Stay(other, hand.time, hand.time + (again := rng.uniform(0.5, 2))))
        hand.time += again
    elif habit == "takes-chip":
        hand.go(rng.normal(0, 60, 2))
        hand.time += rng.uniform(0.1, 0.5)
    hand.go_home()
    return stays


def _jab(hand: _Hand) -> None:
    rng, place = hand.rng, hand.place
    down, up, lift = log_uniform(rng, 0.04, 0.2), rng.uniform(0.08, 0.3), log_uniform(rng, 12, 70)
    back = hand.gesture.joints(place)[2] * lift * rng.uniform(0, 0.7)
    for _ in range(int(rng.integers(1, 5))):
        hand.time += down
        hand.move(place - back, up / 2, 0, lift)
        hand.move(place + rng.normal(0, 3, 2), up / 2, 0, 0, rng.uniform(0.6, 0.9))
