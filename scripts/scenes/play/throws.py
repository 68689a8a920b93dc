"""How the dice come to lie before a race: plainly, or in one of the odd ways of real play."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.scenes import laying
from scripts.scenes.paint import pick
from scripts.scenes.play.gestures import Gesture, Move, Player
from scripts.scenes.table import Die, Table

ODD_THROWS = {
    "late-die": "one die spins on where it is",
    "lost-die": "one die leaves the table; somebody lands too early; it is thrown again",
    "thrown-again": "all four lie, and one or two are picked up and thrown again",
    "two-by-two": "two dice are thrown, and then the other two",
    "slid-die": "a die is slid aside after the start",
    "leans": "a hand lies on a tile from before the throw",
}
PLAIN = "plain"
_TUMBLING_SECONDS = 0.25


@dataclass
class Throwing:
    """A throw as it is filmed.

    Attributes:
        shots: From each time on, the dice that lie there; frames take turns among several.
        moves: Those of the thrower's hand.
        others: Hands that do not race.
        settled: When the race begins.
        ready: When the players set out.
    """

    shots: list[tuple[float, list[list[Die]]]] = field(default_factory=lambda: [(0, [[]])])
    moves: list[Move] = field(default_factory=list)
    others: list[Gesture] = field(default_factory=list)
    settled: float = 0.0
    ready: float = 0.0


class _Thrower:
    def __init__(self, rng: Generator, table: Table, player: Player) -> None:
        self.rng, self.table, self.player = rng, table, player
        self.made, self.time = Throwing(), 0.15

    def any_dice(self) -> list[Die]:
        table = replace(self.table)
        laying.roll(self.rng, table)
        return table.dice

    def go(self, to: Array, height: float, stay: float = 0) -> None:
        takes = self.rng.uniform(0.25, 0.4)
        self.made.moves.append(Move(self.time, self.time + takes, to, 30, height))
        self.time += takes + stay

    def show(self, *takes: list[Die]) -> None:
        self.made.shots.append((self.time, list(takes)))

    def throw(self, lying: list[Die], thrown: dict[int, Die]) -> None:
        """The hand stops in the air, often over the ring, and lets go."""
        way = self.player.rest / length(self.player.rest)
        reach = laying.radius(self.table) * pick(self.rng, [self.rng.uniform(0, 0.9), 0.8])
        self.go(way * reach, self.rng.uniform(50, 110), 0.05)
        tumbles = (self.any_dice() for _ in range(2))
        self.show(*([*lying, *(dice[at] for at in thrown)] for dice in tumbles))
        leaves = self.time + self.rng.uniform(0, 0.3)
        self.made.moves.append(Move(leaves, leaves + 0.3, self.player.rest, 30))
        self.time += _TUMBLING_SECONDS
        self.show([*lying, *thrown.values()])
        self.made.settled, self.time = self.time, leaves + 0.3


def any_throw(rng: Generator, table: Table, players: list[Player], kind: str) -> Throwing:
    """A throw by the first of the players, which ends with the table's own dice."""
    thrower, final = _Thrower(rng, table, players[0]), dict(enumerate(table.dice))
    made, count = thrower.made, pick(rng, [1, 2]) if kind == "thrown-again" else 1
    odd = rng.permutation(len(final))[: 2 if kind == "two-by-two" else count].tolist()
    last = {at: final[at] for at in odd}
    first = {at: die for at, die in final.items() if at not in odd}
    lying = list(first.values())
    if kind in ("lost-die", "two-by-two"):
        thrower.throw([], first)
        thrower.time += rng.uniform(0.2, 1.2)
        if kind == "lost-die" and rng.random() < 0.5:
            made.others.append(_lean(rng, table, players[-1], made.settled + 0.5, thrower.time))
        thrower.throw(lying, last)
    elif kind == "thrown-again":
        strays = {at: _beside(thrower, at, lying) for at in odd}
        thrower.throw([], first | strays)
        thrower.time += rng.uniform(0.2, 0.8)
        for at in odd:
            thrower.go(strays.pop(at).at, 12, 0.15)
            thrower.show([*lying, *strays.values()])
        thrower.throw(lying, last)
    elif kind == "slid-die":
        _slide(thrower, first, odd[0], final[odd[0]])
    else:
        thrower.throw([], final)
    if kind == "late-die":
        spins = ([*lying, replace(final[odd[0]], turn=rng.uniform(0, 7))] for _ in range(3))
        made.shots[-1] = made.settled, list(spins)
        made.settled += rng.uniform(0.4, 1.3)
        made.shots.append((made.settled, [table.dice]))
    if kind == "leans":
        made.others.append(_lean(rng, table, players[-1], 0.45, made.settled + rng.uniform(1, 4)))
    made.ready = max(made.settled + rng.uniform(0.3, 0.7), thrower.time)
    return made


def _beside(thrower: _Thrower, at: int, lying: list[Die]) -> Die:
    """Another roll of that die, clear of those that stay."""
    while True:
        die = thrower.any_dice()[at]
        if all(length(die.at - other.at) > 30 for other in lying):
            return die


def _slide(thrower: _Thrower, others: dict[int, Die], at: int, die: Die) -> None:
    lying = list(others.values())
    before = replace(die, at=die.at + thrower.rng.normal(0, 25, 2))
    while any(length(before.at - other.at) < 25 for other in lying):
        before = replace(die, at=die.at + thrower.rng.normal(0, 40, 2))
    thrower.throw([], others | {at: before})
    thrower.time += 0.3
    thrower.go(before.at, 14, 0.1)
    thrower.show(lying)
    thrower.made.moves.append(Move(thrower.time, thrower.time + 0.3, die.at, 0, 14))
    thrower.time += 0.3
    thrower.show([*lying, die])
    thrower.go(thrower.player.rest, 0)


def _lean(rng: Generator, table: Table, player: Player, lands: float, leaves: float) -> Gesture:
    """A player's other hand lies on a tile near them."""
    gesture = Gesture(player.other_hand, "flat")
    ring = np.array([tile.at for tile in table.tiles])
    gesture.reach(ring[length(ring - gesture.player.rest).argmin()], lands, rng.uniform(0.25, 0.4))
    gesture.withdraw(max(leaves, lands + 0.2))
    return gesture
