"""What the examples of hands are put together from: bare tables, and arms."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from scripts.scenes import laying, tabletops
from scripts.scenes.exposure import exposed
from scripts.scenes.faults import colored_light
from scripts.scenes.paint import pick
from scripts.scenes.play.arm_shapes import arm_shape
from scripts.scenes.render import render
from scripts.scenes.table import TILE
from scripts.train.staging import Example, Stage, scale_at

SIDE, ARMS = 256, 4


def hand_stock(rng: Generator, stage: Stage) -> Example:
    """A table at the scale of the live stage, the places of its tiles, and a few arms."""
    table = stage.table(rng, pick(rng, [tabletops.TRAINING, tabletops.EVERYDAY]), real=0.15)
    names = laying.deal(rng, stage.stock.deck, hard=True)
    table.tiles = laying.lay_ring(rng, names, messy=rng.random() < 0.3)
    laying.roll(rng, table)
    laying.clutter(rng, table, hard=rng.random() < 0.15)
    camera = laying.aim(rng, table, (2 * SIDE, 2 * SIDE), 40 * rng.random() ** 2, 0.6)
    zoom = 2 * TILE_PIXELS * rng.uniform(0.85, 1.1) / (TILE * scale_at(camera, np.zeros(2)))
    camera = replace(camera, focal=camera.focal * zoom, shift=(0, 0))
    image = exposed(rng, render(rng, table, camera).image, hard=rng.random() < 0.15, blur=0.5)
    if rng.random() < 0.15:
        image = colored_light(rng, image, TILE_PIXELS)
    shapes = [arm_shape(rng) for _ in range(ARMS)]
    return {
        "table": cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA),
        "tiles": np.resize(camera.project(np.array([one.at for one in table.tiles])) / 2, (25, 2)),
        "layers": np.stack([shape.layers for shape in shapes]),
        "marks": np.stack([shape.marks for shape in shapes]),
    }
