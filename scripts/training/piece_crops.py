"""Examples for the piece reader."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.crops import Pyramid, top_frames
from scripts.scenes.freehand import DOODLES
from scripts.scenes.laying import make_die
from scripts.scenes.paint import log_uniform, oval, pick
from scripts.scenes.render import Rendering, render
from scripts.scenes.table import Flat
from scripts.training.staging import (
    NO_POSE,
    Example,
    Stage,
    any_die,
    any_disc,
    any_prop,
    close_camera,
    grid,
    photographed,
)

_BURNT = 232
_TOP = np.vstack([oval(0, 0, radius, radius) for radius in (0.08, 0.18, 0.28)])


def piece_crops(rng: Generator, stage: Stage, *, hardest: bool = False) -> Iterator[Example]:
    """Dice, tokens and the marker, and what could be taken for them.

    With `hardest` most are pattern and shape dice, in poor light: most doubts are about those.
    """
    side, reach = log_uniform(rng, 14, 40) if rng.random() < 0.87 else rng.uniform(9, 14), 150
    stock, camera, table = stage.stock, close_camera(rng, side / 16, reach), stage.table(rng)
    table.tiles = [
        Flat(pick(rng, list(stock.tiles)), at, rng.uniform(0, 7))
        for at in rng.uniform(-reach, reach, (4, 2))
    ]
    decoys = [tile.at + rng.uniform(-22, 22, 2) for tile in table.tiles[:2]]
    for at in grid(rng, reach, stock.die_size * 2.3, stock.die_size * 0.6):
        luck = rng.random()
        if not camera.sees(camera.project(at, stock.die_size), side * 0.6):
            continue
        if luck < 0.08:
            decoys.append(at)
            table.chips += list(rng.normal(at, 2, (int(luck < 0.02), 2)))
        elif luck < (0.4 if stock.deck == "shapes" else 0.11):
            any_disc(rng, table, at)
        elif hardest and rng.random() < 0.85:
            faces = labels.DECK_DICE["box"][pick(rng, ["pattern", "pattern", "pattern", "shape"])]
            table.dice.append(make_die(rng, faces, at))
        else:
            any_die(rng, table, at)
            if rng.random() < 0.05:
                table.dice[-1].glare = rng.uniform(0.7, 1.1)
    if rng.random() < 0.35:
        any_prop(rng, table, reach * 0.7)
    scene = render(rng, table, camera)
    if not (subjects := list(_subjects(rng, scene, decoys))):
        return
    # Drawing dice is slow, so each scene is photographed several times.
    for luck in (0.5 if hardest else rng.uniform(0.1, 0.55), 0.5, 1, 0.5, 1, 1):
        image = photographed(rng, scene.image, side * 60 / 16, min(side / 25, 1.4), luck)
        yield from _cut_pieces(rng, Pyramid(image, OPENCV), subjects)


@dataclass(frozen=True)
class _Subject:
    name: str
    is_die: bool
    width: float
    center: Array
    slant: Array
    rise: Array
    top: Array | None
    """Some pixels of a die's top face, if a burnt one is to be called unreadable."""


def _subjects(rng: Generator, scene: Rendering, decoys: list[Array]) -> Iterator[_Subject]:
    table, camera, size = scene.table, scene.camera, scene.table.stock.die_size

    def subject(name: str, at: Array, width: float, *, is_die: bool, sunk: float = 0) -> _Subject:
        """`sunk` moves the crop down a die's side, in its widths."""
        rise = camera.project(at, 1) - camera.project(at)
        center = camera.project(at, is_die * size / 2) - sunk * width * rise
        top = top_pixels(scene, at) if name in labels.FACES else None
        return _Subject(name, is_die, width, center, camera.axes(at), rise, top)

    for die in table.dice:
        if (hidden := scene.die_hidden(die)) > 0.6:
            is_gone = scene.hidden(die.at, size) > 0.6
            yield subject("nothing" if is_gone else "unreadable", die.at, size, is_die=True)
        elif hidden < 0.35:
            is_lost = die.glare > 0.94 or die.top in DOODLES
            yield subject("unreadable" if is_lost else die.top, die.at, size, is_die=True)
            if camera.towards(die.at)[2] < 0.8 and rng.random() < 0.1:
                yield subject("nothing", die.at, size, is_die=True, sunk=rng.uniform(0.9, 1.4))
    for disc in table.discs:
        if scene.hidden(disc.at, disc.size * 0.7) < 0.4 and all(
            length(disc.at - other.at) > 20 for other in table.discs if other is not disc
        ):
            yield subject(disc.name, disc.at, disc.size, is_die=False)
    taken = [die.at for die in table.dice] + [disc.at for disc in table.discs]
    for at in decoys:
        if camera.sees(camera.project(at)) and all(length(at - other) > 20 for other in taken):
            yield subject("nothing", at, rng.uniform(13, 24), is_die=rng.random() < 0.7)


def top_pixels(scene: Rendering, at: Array) -> Array:
    size = scene.table.stock.die_size
    pixels = scene.camera.project(at + _TOP * size, size).round().astype(int)
    return np.asarray(np.clip(pixels, 0, np.array(scene.camera.size) - 1))


def is_burnt(image: Array, top: Array) -> bool:
    """Whether next to nothing is left of the print on a die's top."""
    return bool(np.sort(image[top[:, 1], top[:, 0]].min(axis=1))[len(top) // 12] > _BURNT)


def _cut_pieces(rng: Generator, pyramid: Pyramid, subjects: list[_Subject]) -> Iterator[Example]:
    for is_die in (True, False):
        if not (count := len(some := [one for one in subjects if one.is_die == is_die])):
            continue
        widths, centers, slants, rises = (
            np.array([getattr(one, part) for one in some])
            for part in ("width", "center", "slant", "rise")
        )
        scales, sloppy = np.linalg.norm(slants, 2, axis=(1, 2)), 1 + (rng.random(count) < 0.12)
        centers += rng.normal(0, 0.05, (count, 2)) * (sloppy * widths * scales)[:, None]
        # The tiles give the table's slant well, but the camera's place only roughly.
        slants = slants @ (np.eye(2) + rng.normal(0, 0.035, (count, 2, 2)))
        rises += rng.normal(0, 0.1, (count, 2)) * (sloppy * scales)[:, None]
        spans = widths * scales * np.exp(rng.normal(0, 0.08 * sloppy))
        crops = pyramid.pieces(*top_frames(centers, spans, slants, rises, is_die), is_die)
        for one, crop in zip(some, crops, strict=True):
            is_lost = one.top is not None and is_burnt(pyramid.level(0), one.top)
            label = labels.UNREADABLE if is_lost else labels.PIECES.index(one.name)
            yield {"image": crop, "label": np.array([label, NO_POSE])}
