"""Examples for the piece reader."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from paniclab_vision.desktop.pixels import OPENCV
from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.crops import Pyramid
from scripts.scenes.laying import make_die
from scripts.scenes.paint import log_uniform, oval, pick
from scripts.scenes.render import Rendering, render
from scripts.scenes.table import Die, Flat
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
    scale_at,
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
    # Drawing dice is slow, so each scene is photographed three times.
    for luck in (0.5 if hardest else rng.uniform(0.1, 0.55), rng.uniform(0.3, 0.7), 1):
        image = photographed(rng, scene.image, side * 60 / 16, min(side / 25, 1.4), luck)
        yield from _cut_pieces(rng, scene, Pyramid(image, OPENCV), decoys)


def _is_burnt(scene: Rendering, pyramid: Pyramid, die: Die) -> bool:
    """Whether next to nothing is left of the print on its top."""
    size = scene.table.stock.die_size
    x, y = scene.camera.project(die.at + _TOP * size, size).round().astype(int).T
    image = pyramid.level(0)
    top = image[np.clip(y, 0, len(image) - 1), np.clip(x, 0, image.shape[1] - 1)]
    return bool(die.glare > 0.94 or np.sort(top.min(axis=1))[len(top) // 12] > _BURNT)


def _cut_pieces(
    rng: Generator, scene: Rendering, pyramid: Pyramid, decoys: list[Array]
) -> Iterator[Example]:
    table, camera, size = scene.table, scene.camera, scene.table.stock.die_size

    def example(name: str, at: Array, width: float, *, is_die: bool, sunk: float = 0) -> Example:
        """`sunk` moves the crop down a die's side, in its widths."""
        scale, sloppy = scale_at(camera, at), 2 if rng.random() < 0.12 else 1
        center = camera.project(at, is_die * size / 2) + rng.normal(
            0, 0.05 * sloppy * width * scale, 2
        )
        center += sunk * width * (camera.project(at) - camera.project(at, 1))
        # The tiles give the table's slant well, but the camera's place only roughly.
        slant = camera.axes(at) @ (np.eye(2) + rng.normal(0, 0.035, (2, 2)))
        rise = camera.project(at, 1) - camera.project(at) + rng.normal(0, 0.1 * sloppy * scale, 2)
        spans = np.array([width * scale * np.exp(rng.normal(0, 0.08 * sloppy))])
        crop = pyramid.pieces(center[None], spans, slant[None], rise[None], is_die)[0]
        return {"image": crop, "label": np.array([labels.PIECES.index(name), NO_POSE])}

    for die in table.dice:
        if (hidden := scene.die_hidden(die)) > 0.6:
            is_gone = scene.hidden(die.at, size) > 0.6
            yield example("nothing" if is_gone else "unreadable", die.at, size, is_die=True)
        elif hidden < 0.35:
            name = "unreadable" if _is_burnt(scene, pyramid, die) else die.top
            yield example(name, die.at, size, is_die=True)
            if camera.towards(die.at)[2] < 0.8 and rng.random() < 0.1:
                yield example("nothing", die.at, size, is_die=True, sunk=rng.uniform(0.9, 1.4))
    for disc in table.discs:
        if scene.hidden(disc.at, disc.size * 0.7) < 0.4 and all(
            length(disc.at - other.at) > 20 for other in table.discs if other is not disc
        ):
            yield example(disc.name, disc.at, disc.size, is_die=False)
    taken = [die.at for die in table.dice] + [disc.at for disc in table.discs]
    for at in decoys:
        if camera.sees(camera.project(at)) and all(length(at - other) > 20 for other in taken):
            yield example("nothing", at, rng.uniform(13, 24), is_die=rng.random() < 0.7)
