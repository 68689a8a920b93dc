"""Lay a game on a table, tidily or as a family does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paniclab_vision.game import cards
from paniclab_vision.kit import layout
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length
from scripts.scenes.camera import Camera
from scripts.scenes.paint import pick
from scripts.scenes.table import TILE, Die, Flat, Prop, Table


def _unit(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def deal(rng: Generator, deck: str, *, hard: bool) -> list[str]:
    """A shuffled ring: whole, junior, shrunken, or from a box that has lost a tile or two."""
    if deck == "shapes":
        count = pick(rng, [25, 15, *rng.integers(5, 26, 3)])
        return [cards.SHAPES[index].name for index in rng.permutation(25)[:count]]
    whole = pick(rng, [cards.BOX] * 10 + [cards.BOX_WITHOUT_ROOMS, cards.BOX_WITHOUT_VENTS])
    lost = int(rng.integers(1, 3)) if hard and rng.random() < 0.15 else 0
    return [whole[index].name for index in rng.permutation(len(whole))[lost:]]


@dataclass(frozen=True)
class Outline:
    """A ring's shape, as a superellipse."""

    elongation: float = 1
    squareness: float = 2
    """2 gives a circle or an oval, and more an oblong."""

    def points(self, angles: Array) -> Array:
        """Its points at those angles, before it is stretched."""
        circle = np.stack([np.cos(angles), np.sin(angles)], 1)
        reach = np.linalg.norm(circle, self.squareness, axis=1, keepdims=True)
        return np.asarray(circle / reach * (self.elongation, 1))


_CIRCLE = Outline()
_LONG_RING = 1.45


def lay_ring(
    rng: Generator, names: Sequence[str], *, messy: bool = False, outline: Outline = _CIRCLE
) -> list[Flat]:
    """Clockwise, the first at the top of the table, tops outward unless turned round."""
    count = len(names)
    # Small rings need more room, or the cards' inner corners would overlap.
    spacing = TILE * (rng.uniform(1.03, 1.32) + 2.6 / count)
    angles = np.linspace(0, 2 * np.pi, 721) - np.pi / 2
    lopsided = (0.075 if messy else 0.02) * min(count / 20, 1)
    radii = 1 + sum(
        rng.uniform(0, lopsided * 2 / k) * np.cos(k * angles + rng.uniform(0, 7)) for k in (2, 3, 4)
    )
    curve = outline.points(angles) * np.asarray(radii)[:, None]
    along = np.append(0, np.cumsum(length(np.diff(curve, axis=0))))
    places = (np.arange(count) + rng.normal(0, 0.06 if messy else 0.025, count)) % count
    tiles = []
    for name, index in zip(
        names, np.searchsorted(along, places / count * along[-1]) % 720, strict=True
    ):
        x, y = curve[index + 1] - curve[index]
        turn = np.arctan2(y, x) + np.clip(rng.normal(0, 0.2 if messy else 0.05), -0.6, 0.6)
        if messy and rng.random() < 0.25:
            turn += np.pi if name.startswith("lab") else rng.integers(4) * np.pi / 2
        at = curve[index] * spacing * count / along[-1] + rng.normal(0, 3.5 if messy else 1.2, 2)
        tiles.append(Flat(name, at, float(turn)))
    return tiles


def radius(table: Table) -> float:
    return float(np.median([length(tile.at) for tile in table.tiles]))


def make_die(rng: Generator, faces: Sequence[str], at: Array, top: str | None = None) -> Die:
    sides = [pick(rng, faces) for _ in range(4)]
    return Die(top or pick(rng, faces), sides, at, rng.uniform(0, 7))


def free_spot(rng: Generator, table: Table, low: float, high: float, room: float) -> Array:
    """A place between two distances from the middle, `room` clear of the other things."""
    things = [(tile.at, 42.0) for tile in (*table.tiles, *table.strays)]
    things += [(die.at, 0.62 * table.stock.die_size) for die in table.dice]
    things += [(disc.at, disc.size / 2) for disc in table.discs]
    things += [(prop.at, 85.0) for prop in table.props if prop.kind != "hand"]
    for attempt in range(400):
        at = _unit(rng.uniform(0, 7)) * np.sqrt(rng.uniform(low**2, (high + attempt / 2) ** 2))
        if all(length(at - other) > room + size for other, size in things):
            break
    return np.asarray(at)


def roll(
    rng: Generator, table: Table, tops: Sequence[str] | None = None, *, hard: bool = False
) -> None:
    reach, size = radius(table), table.stock.die_size
    table.dice = []
    for index, faces in enumerate(labels.DECK_DICE[table.stock.deck].values()):
        if reach < 115 or (hard and rng.random() < 0.08):
            at = free_spot(rng, table, reach + 55, reach + 95, size * 0.7)
        else:
            huddle = 28 if hard and rng.random() < 0.3 else reach - 75
            at = free_spot(rng, table, 0, huddle, size * 0.62)
        table.dice.append(make_die(rng, faces, at, tops[index] if tops else None))


def put_marker(rng: Generator, table: Table, index: int) -> None:
    at = table.tiles[index].at
    way = -1 if radius(table) > 150 and rng.random() < 0.25 else 1
    at = at * (1 + way * rng.uniform(46, 60) / length(at)) + rng.normal(0, 3, 2)
    table.discs.append(Flat(labels.MARKER, at, rng.uniform(0, 7), layout.MARKER))


def put_token(rng: Generator, table: Table, number: int, index: int) -> None:
    others = np.array([disc.at for disc in table.discs]).reshape(-1, 2)
    for _ in range(30):
        at = table.tiles[index].at + rng.uniform(-17, 17, 2)
        if (length(at - others) > 0.85 * layout.TOKEN).all():
            break
    table.discs.append(Flat(f"token-{number}", at, rng.uniform(0, 7), layout.TOKEN))


def put_hand(rng: Generator, table: Table, at: Array) -> None:
    """A hand that comes from outside the ring."""
    turn = np.arctan2(at[1], at[0]) - np.pi / 2 + rng.normal(0, 0.4)
    table.props.append(Prop("hand", at, float(turn), int(rng.integers(1 << 30))))


def clutter(rng: Generator, table: Table, *, hard: bool) -> None:
    """Chips, the tin and crockery; when `hard`, also on the ring, with hands and a turned tile."""
    reach = radius(table)
    for kind in ("tin", "mug", "sheet"):
        if rng.random() < (0.4 if hard else 0.2):
            inside = hard and kind == "tin" and reach > 240 and rng.random() < 0.4
            low, high = (0, reach - 130) if inside else (reach + 170, reach + 300)
            at = free_spot(rng, table, low, high, 105)
            table.props.append(Prop(kind, at, rng.uniform(0, 7), int(rng.integers(1 << 30))))
    if table.stock.deck == "box":
        heap = free_spot(rng, table, 0, reach + 200, 40)
        table.chips += list(rng.normal(heap, 15, (rng.integers(0, 22), 2)))
    if not hard:
        return
    if table.stock.deck == "box" and rng.random() < 0.5:
        table.chips += [pick(rng, table.tiles).at + rng.normal(0, 15, 2) for _ in range(5)]
    for _ in range(pick(rng, [0, 0, 0, 1, 1, 2, 3])):
        put_hand(rng, table, pick(rng, table.tiles).at * (1 - rng.uniform(-10, 90) / reach))
    if rng.random() < 0.12:
        pick(rng, table.tiles).face_down = True


def aim(rng: Generator, table: Table, size: tuple[int, int], tilt: float, fill: float) -> Camera:
    """A camera that has the ring, the dice and the marker in view. `tilt` is in degrees."""
    points = [flat.corners() for flat in (*table.tiles, *table.discs)]
    points += [
        die.at + np.array([[-25, -25], [25, 25], [25, -25], [-25, 25]]) for die in table.dice
    ]
    camera = Camera(
        size,
        focal=max(size) * rng.uniform(0.62, 1.15),
        distance=1,
        tilt=np.radians(tilt),
        heading=rng.uniform(0, 7),
        roll=rng.normal(0, 0.06) if tilt > 15 and rng.random() < 0.8 else rng.uniform(0, 7),
        barrel=rng.uniform(0, 0.25) * (tilt < 20),
    )
    spans = np.ptp(np.vstack(points), axis=0)
    if spans[0] > _LONG_RING * spans[1]:
        # Whoever photographs a long ring lines it up with the picture's long side.
        heading = np.pi / 2 * (size[1] > size[0]) + (camera.heading - 3.5) / 15
        camera = replace(camera, heading=heading, roll=0)
    return camera.framing(np.vstack(points), fill, rng.uniform(-0.5, 0.5, 2))
