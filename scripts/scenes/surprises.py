"""Kinds of mess that training never shows. They measure whether the referee knows its limits."""

import numpy as np
from numpy.random import Generator

from scripts.scenes.disorder import Mishap, across, lay_on, ring_line
from scripts.scenes.paint import pick
from scripts.scenes.table import TILE, Flat, Prop, Table


def _at(table: Table, index: int) -> Flat:
    return table.tiles[index % len(table.tiles)]


def flung(rng: Generator, table: Table, index: int) -> None:
    """The tile has been sent far out of the ring, or into it."""
    way = ring_line(table, index)
    offset = pick(rng, [-1, 1]) * rng.uniform(1.3, 3) * across(way) + rng.normal(0, 0.15) * way
    table.tiles[index].at = table.tiles[index].at + TILE * offset


def heaped(rng: Generator, table: Table, index: int) -> None:
    """Both neighbours lie on the tile."""
    way = ring_line(table, index)
    for layer, side in enumerate(rng.permutation([-1, 1]), 1):
        mover = _at(table, index + side)
        offset = side * rng.uniform(0.2, 0.55) * way + rng.normal(0, 0.12) * across(way)
        mover.at, mover.layer = table.tiles[index].at + TILE * offset, layer


def squared_up(rng: Generator, table: Table, index: int) -> None:
    """A neighbour lies exactly on the tile."""
    side, lower = pick(rng, [-1, 1]), table.tiles[index]
    upper = _at(table, index + side)
    upper.at, upper.turn, upper.layer = lower.at + side * ring_line(table, index), lower.turn, 1


def abreast(rng: Generator, table: Table, index: int) -> None:
    """A neighbour lies beside the tile, in a second row."""
    side, way = pick(rng, [-1, 1]), ring_line(table, index)
    offset = side * rng.uniform(0.02, 0.5) * way + pick(rng, [-1, 1]) * 1.05 * across(way)
    _at(table, index + side).at = table.tiles[index].at + TILE * offset


def flipped(rng: Generator, table: Table, index: int) -> None:
    """A neighbour has flipped over, and lies face down on part of the tile."""
    side, way = pick(rng, [-1, 1]), ring_line(table, index)
    mover = _at(table, index + side)
    lay_on(rng, mover, table.tiles[index], TILE * side * rng.uniform(0.3, 0.8) * way)
    mover.face_down = True


def under_a_thing(rng: Generator, table: Table, index: int) -> None:
    """The tile has slid under a mug or a napkin beside the ring."""
    tile = table.tiles[index]
    tile.at = tile.at - TILE * rng.uniform(0.9, 1.6) * across(ring_line(table, index))
    seed = int(rng.integers(1 << 30))
    table.props.append(Prop(pick(rng, ["mug", "sheet"]), tile.at, rng.uniform(0, 7), seed))


def dented(rng: Generator, table: Table, index: int) -> None:
    """An elbow has pushed a stretch of the ring far in."""
    inward, depth = across(ring_line(table, index)), TILE * rng.uniform(1.2, 2.6)
    for step in range(-4, 5):
        tile = _at(table, index + step)
        tile.at = tile.at + inward * depth * np.exp(-0.5 * (step / 1.7) ** 2)


def spares_beside(rng: Generator, table: Table, index: int) -> None:
    """Tiles of another box lie in a row close to the ring."""
    way, tile = ring_line(table, index), table.tiles[index]
    start = tile.at - TILE * rng.uniform(1.3, 2.2) * across(way)
    table.strays += [
        Flat(pick(rng, table.tiles).name, start + step * 1.1 * TILE * way, tile.turn)
        for step in range(rng.integers(1, 4))
    ]


SURPRISES: dict[str, Mishap] = {
    mishap.__name__.replace("_", "-"): mishap
    for mishap in (
        flung,
        heaped,
        squared_up,
        abreast,
        flipped,
        under_a_thing,
        dented,
        spares_beside,
    )
}
