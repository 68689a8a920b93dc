"""What play does to a table: hands shove and pile its tiles, and dice stop in odd places."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.scenes import laying
from scripts.scenes.paint import pick
from scripts.scenes.table import TILE, Die, Flat, Table

Mishap = Callable[[Generator, Table, int], None]
"""Something that happens at the ring's tile of that index. The tiles keep their order."""
LEANING_RADIANS = (0.6, np.pi / 4)
"""A die that leans this far has no face clearly up."""


def any_outline(rng: Generator) -> laying.Outline:
    """A circle, a long oval or an oblong, as the table's width allows."""
    luck = rng.random()
    if luck < 0.5:
        return laying.Outline()
    if luck < 0.8:
        return laying.Outline(elongation=rng.uniform(1.3, 2.7))
    return laying.Outline(elongation=rng.uniform(1, 2.4), squareness=rng.uniform(3, 8))


def ring_line(table: Table, index: int) -> Array:
    """The unit vector along the ring at a tile, clockwise."""
    tiles = table.tiles
    chord = tiles[(index + 1) % len(tiles)].at - tiles[index - 1].at
    return np.asarray(chord / length(chord))


def across(way: Array) -> Array:
    """A vector turned by a quarter: inward, from the ring's clockwise line."""
    return np.array([-way[1], way[0]])


def lay_on(rng: Generator, mover: Flat, other: Flat, offset: Array) -> None:
    """Move a tile to that offset from another: mostly onto it, and at times beneath it."""
    mover.at = other.at + offset
    lower, upper = (other, mover) if rng.random() < 0.8 else (mover, other)
    upper.layer = lower.layer + 1


def shove(rng: Generator, table: Table, index: int) -> None:
    """A neighbour slides over as much as two thirds of the tile."""
    side, way = pick(rng, [-1, 1]), ring_line(table, index)
    mover = table.tiles[(index + side) % len(table.tiles)]
    offset = side * rng.uniform(0.33, 0.85) * way + rng.normal(0, 0.17) * across(way)
    lay_on(rng, mover, table.tiles[index], TILE * offset)
    mover.turn += np.clip(rng.normal(0, 0.25), -0.6, 0.6)


def stack(rng: Generator, table: Table, index: int) -> None:
    """A neighbour slides over nearly all of the tile."""
    side, way = pick(rng, [-1, 1]), ring_line(table, index)
    mover = table.tiles[(index + side) % len(table.tiles)]
    offset = side * rng.uniform(0.05, 0.3) * way + rng.normal(0, 0.1) * across(way)
    lay_on(rng, mover, table.tiles[index], TILE * offset)
    mover.turn += rng.normal(0, 0.15)


def shingle(rng: Generator, table: Table, index: int) -> None:
    """A sleeve sweeps a few tiles together, each onto the last."""
    side, count = pick(rng, [-1, 1]), int(rng.integers(3, 5))
    run = [table.tiles[(index + side * step) % len(table.tiles)] for step in range(count)]
    steps = np.diff([tile.at for tile in run], axis=0)
    for lower, upper, step in zip(run, run[1:], steps, strict=False):
        upper.at = lower.at + step / length(step) * TILE * rng.uniform(0.55, 0.9)
        upper.layer = lower.layer + 1


def knock(rng: Generator, table: Table, index: int) -> None:
    """The tile is knocked out of line."""
    tile, way = table.tiles[index], ring_line(table, index)
    offset = pick(rng, [-1, 1]) * rng.uniform(0.3, 1.1) * across(way) + rng.normal(0, 0.12) * way
    tile.at = tile.at + TILE * offset
    tile.turn += np.clip(rng.normal(0, 0.3), -0.7, 0.7)
    tile.layer += 1


def spin(rng: Generator, table: Table, index: int) -> None:
    """The tile is turned where it lies, so that its corners ride up on its neighbours."""
    tile = table.tiles[index]
    tile.turn += rng.uniform(-0.7, 0.7) if tile.name.startswith("lab") else rng.uniform(0, 7)
    tile.layer += 1


_USUAL_MISHAPS: tuple[Mishap, ...] = (
    *[shove] * 9,
    *[knock] * 4,
    *[spin] * 3,
    *[shingle] * 3,
    stack,
)
_MISHAP_TILES = 7
"""The stretch of the ring that one mishap may touch."""


def disturb(rng: Generator, table: Table, most: int, first: int = 0) -> list[int]:
    """Let up to `most` mishaps happen far apart, one of them at `first`, and return where."""
    count = len(table.tiles)
    others = rng.permutation(np.arange(1, max(count // _MISHAP_TILES, 1))) * _MISHAP_TILES
    places = [int(first + step) % count for step in (0, *others)][:most]
    for place in places:
        pick(rng, _USUAL_MISHAPS)(rng, table, place)
    return places


def land_on_tile(rng: Generator, table: Table, die: Die) -> None:
    """The die stops on a tile or against one, and is tipped a little if it is on the edge."""
    tile, others = pick(rng, table.tiles), [each.at for each in table.dice if each is not die]
    at = tile.at + rng.uniform(-0.62, 0.62, 2) * TILE
    if all(length(at - other) > 1.4 * table.stock.die_size for other in others):
        die.at, die.height = at, 2.0
        die.lean = rng.uniform(0, 0.2) * bool(length(at - tile.at) > 0.4 * TILE)


def cock(rng: Generator, table: Table, die: Die) -> None:
    """The die stands on an edge, often against some chips."""
    die.lean = rng.uniform(*LEANING_RADIANS)
    if rng.random() < 0.5:
        way = pick(rng, [-1, 1]) * across(np.array([np.cos(die.turn), np.sin(die.turn)]))
        table.chips += list(rng.normal(die.at + way * table.stock.die_size, 2, (3, 2)))
