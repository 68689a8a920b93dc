"""Examples for the detector."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging import squares
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import brightened
from scripts.scenes import disorder, laying
from scripts.scenes.paint import log_uniform, pick
from scripts.scenes.render import Rendering, render
from scripts.scenes.table import TILE, Flat
from scripts.train.staging import (
    Example,
    Stage,
    any_die,
    any_disc,
    any_prop,
    any_tilt,
    flat_axes,
    photographed,
    scale_at,
)

SCENE = 384
MOST_THINGS = 72


def detector_scenes(rng: Generator, stage: Stage) -> Iterator[Example]:
    """A busy table at the detector's scale, with each thing's map, place, geometry and cover."""
    stock, table = stage.stock, stage.table(rng, real=0.3)
    names = laying.deal(rng, stock.deck, hard=True)
    outline = disorder.any_outline(rng)
    table.tiles = laying.lay_ring(rng, names, messy=rng.random() < 0.5, outline=outline)
    for _ in range(pick(rng, [0, 2, 3, 3, 4])):
        for place in disorder.disturb(rng, table, 3, int(rng.integers(-4, 5))):
            if rng.random() < 0.07:
                laying.put_hand(rng, table, table.tiles[place].at + rng.normal(0, 25, 2))
    strangers = pick(rng, [0.03, 0.03, 0.25])
    for tile in table.tiles:
        tile.name = "strange" if rng.random() < strangers else tile.name
    reach = laying.radius(table)
    laying.clutter(rng, table, hard=rng.random() < 0.7)
    for _ in range(rng.integers(5, 14)):
        any_die(
            rng, table, laying.free_spot(rng, table, 0, pick(rng, [50, reach, reach + 110]), 11)
        )
    for die in table.dice:
        if rng.random() < 0.25:
            disorder.land_on_tile(rng, table, die)
        elif rng.random() < 0.1:
            disorder.cock(rng, table, die)
    if stock.deck == "shapes" or rng.random() < 0.15:
        laying.put_marker(rng, table, 0)
        any_disc(rng, table, laying.free_spot(rng, table, 0, reach + 100, 20))
        for number in rng.permutation(10)[: rng.integers(1, 10)]:
            laying.put_token(rng, table, int(number) + 1, int(rng.integers(len(names))))
    if rng.random() < 0.15:
        pile = laying.free_spot(rng, table, 0, reach + 150, 50)
        table.strays = [Flat(name, rng.normal(pile, 2), rng.uniform(0, 7)) for name in names[:4]]
    if rng.random() < 0.3:
        any_prop(rng, table, reach)
    fine = (SCENE * 3 // 2,) * 2
    camera = laying.aim(rng, table, fine, any_tilt(rng), 0.9)
    side = 1.5 * (rng.uniform(19, 42) if rng.random() < 0.8 else log_uniform(rng, 13, 85))
    zoom = side / (TILE * scale_at(camera, np.zeros(2)))
    camera = replace(camera, focal=camera.focal * zoom, shift=(0, 0))
    middle = table.tiles[0].at * rng.uniform(0, np.clip(zoom - 0.6, 0.2, 0.8))
    camera = replace(camera, shift=tuple(np.array(fine) / 2 - camera.project(middle)))
    scene = render(rng, table, camera)
    things = np.full((MOST_THINGS, 9), -1, np.float32)
    for row, thing in zip(things, _things(scene), strict=False):
        row[:] = thing
    size, cells = (SCENE, SCENE), (SCENE // labels.STRIDE,) * 2
    masks = np.dstack([scene.cover, np.minimum(scene.cards, 255 - scene.cover)])
    # Drawing is slow, so each scene is photographed three times.
    for luck in (rng.uniform(0, 0.55), 0.5, 1):
        image = photographed(rng, scene.image, side, 0.55, luck)
        yield {
            "image": brightened(cv2.resize(image, size, interpolation=cv2.INTER_AREA), OPENCV),
            "masks": cv2.resize(masks, cells, interpolation=cv2.INTER_AREA),
            "things": things,
        }


def _things(scene: Rendering) -> Iterator[list[float]]:
    table, camera = scene.table, scene.camera

    def place(at: Array, height: float = 0) -> Array:
        return (camera.project(at, height) + 0.5) / 1.5

    for tile in (*table.tiles, *table.strays):
        code = squares.encode(flat_axes(camera, tile) / 1.5)
        yield [labels.TILE_SCORE, *place(tile.at), scene.card_hidden(tile), *code]
    size = table.stock.die_size
    for die in table.dice:
        log = np.log(size * scale_at(camera, die.at) / 1.5 / squares.USUAL_PIECE)
        middle = place(die.at, die.height + size / 2)
        yield [labels.DIE_SCORE, *middle, scene.die_hidden(die), log, 0, 0, 0, 0]
    for disc in table.discs:
        log = np.log(disc.size * scale_at(camera, disc.at) / 1.5 / squares.USUAL_PIECE)
        yield [
            labels.DISC_SCORE,
            *place(disc.at),
            scene.hidden(disc.at, disc.size),
            log,
            0,
            0,
            0,
            0,
        ]
