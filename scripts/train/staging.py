"""What the makers of examples share: cameras, and things put down at random."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from paniclab_vision.kit import layout
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, rotation
from scripts.scenes import laying
from scripts.scenes.artwork.freehand import DOODLES
from scripts.scenes.artwork.stock import Stock
from scripts.scenes.camera import Camera
from scripts.scenes.exposure import exposed
from scripts.scenes.faults import spoilt
from scripts.scenes.paint import pick
from scripts.scenes.photographed_tops import photo_top
from scripts.scenes.table import Flat, Prop, Table
from scripts.scenes.tabletops import BUSY, TRAINING, Family, lattice, tabletop

Example = dict[str, Array]
NO_POSE = -100
TOPS: tuple[Family, ...] = (*TRAINING, *BUSY, lattice, lattice, lattice)


@dataclass(frozen=True)
class Stage:
    """What a scene is made from."""

    stock: Stock
    photos: Sequence[Path]

    def table(self, rng: Generator, tops: tuple[Family, ...] = TOPS, real: float = 0.2) -> Table:
        """That share of them has a `real` photo for a top."""
        is_real = self.photos and rng.random() < real
        return Table(self.stock, photo_top(rng, self.photos) if is_real else tabletop(rng, tops))


def photographed(rng: Generator, image: Array, side: float, blur: float, luck: float) -> Array:
    """In good light for `luck` below 0.25, in poor light up to 0.55, and else with a fault."""
    if luck < 0.55:
        return exposed(rng, image, hard=luck > 0.25, blur=blur)
    return spoilt(rng, exposed(rng, image, hard=rng.random() < 0.1, blur=0.7 * blur), side)


def any_tilt(rng: Generator) -> float:
    return rng.uniform(0, 22) if rng.random() < 0.5 else rng.uniform(15, 64)


def flat_axes(camera: Camera, flat: Flat) -> Array:
    """Pixels along the artwork's right and down."""
    axes: Array = camera.axes(flat.at) @ rotation(flat.turn) * flat.size
    return axes


def scale_at(camera: Camera, at: Array) -> float:
    return float(np.linalg.norm(camera.axes(at), 2))


def any_die(rng: Generator, table: Table, at: Array) -> None:
    dice = list(labels.DECK_DICE[table.stock.deck].values())
    faces = pick(rng, [*dice, dice[0], dice[-1]])
    if rng.random() < 0.06:
        faces = (*DOODLES, *DOODLES, *faces[:2])
    table.dice.append(laying.make_die(rng, faces, at))


def any_disc(rng: Generator, table: Table, at: Array) -> None:
    name = pick(rng, [*labels.TOKENS, labels.MARKER, labels.MARKER])
    size = layout.MARKER if name == labels.MARKER else layout.TOKEN
    table.discs.append(Flat(name, at, rng.uniform(0, 7), size))


def any_prop(rng: Generator, table: Table, reach: float) -> None:
    kind = pick(rng, ["hand"] * 5 + ["tin", "mug", "sheet"])
    at, turn = rng.uniform(-reach, reach, 2), rng.uniform(0, 7)
    table.props.append(Prop(kind, at, turn, int(rng.integers(1 << 30))))


def close_camera(rng: Generator, pixels_per_mm: float, reach: float) -> Camera:
    tilt, distance = np.radians(any_tilt(rng)), rng.uniform(2.6, 5) * reach
    size = (int(2.1 * reach * pixels_per_mm), int((2 * reach * np.cos(tilt) + 50) * pixels_per_mm))
    return Camera(size, pixels_per_mm * distance, distance, tilt, rng.uniform(0, 7))


def grid(rng: Generator, reach: float, pitch: float, jitter: float) -> Array:
    steps = np.arange(-1.2 * reach, 1.2 * reach, pitch)
    places = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    return np.asarray(rng.permutation(places + rng.uniform(-jitter, jitter, places.shape)))
