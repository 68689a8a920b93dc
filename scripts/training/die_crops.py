"""Examples for the die reader: what a detector takes for dice, where it places them."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import find
from paniclab_vision.vision.imaging.arrays import Array, length, stretch
from paniclab_vision.vision.imaging.crops import Pyramid, top_frames
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network, run_sync
from scripts.scenes.camera import Camera
from scripts.scenes.freehand import DOODLES
from scripts.scenes.laying import make_die
from scripts.scenes.paint import log_uniform, pick
from scripts.scenes.render import Rendering, render
from scripts.scenes.table import TILE, Flat, Table
from scripts.scenes.tabletops import BUSY, specks
from scripts.training.piece_crops import is_burnt, top_pixels
from scripts.training.staging import (
    Example,
    Stage,
    any_disc,
    any_prop,
    close_camera,
    grid,
    photographed,
)

PLAY = 4
"""Pixels round a crop, within which training moves it."""
_REACH, _BUSY_TOPS = 135, (*BUSY, *[specks] * 9)
_ON_THE_TOP, _OFF_THE_DIE = 0.85, 1.15
"""In a die's widths, from the middle of its top. What lies between teaches nothing."""


def die_crops(
    detector: Network, rng: Generator, stage: Stage, *, is_busy: bool
) -> Iterator[Example]:
    """If `is_busy`, on the cloths that give most false finds."""
    side = log_uniform(rng, 14, 38) if rng.random() < 0.85 else rng.uniform(10, 14)
    camera = close_camera(rng, side / 16, _REACH)
    table = stage.table(rng, _BUSY_TOPS, real=0) if is_busy else stage.table(rng, real=0.25)
    scene = render(rng, _strewn(rng, table, camera, side), camera)
    if not scene.table.dice:
        return
    for luck in (rng.uniform(0.1, 0.55), 0.5, 1, 0.5, 1):
        image = photographed(rng, scene.image, side * TILE / 16, min(side / 22, 1.4), luck)
        picture = Picture(Pyramid(image, OPENCV), camera.size)
        scale = rng.uniform(26, 46) / (side * TILE / 16)
        finds = run_sync(find(detector, picture, scale, bar=0.003)).dice.centers
        finds = finds[camera.sees(finds, side / 2)]
        yield from _cut(rng, scene, picture.pyramid, finds, 20 if is_busy else 5)


def _strewn(rng: Generator, table: Table, camera: Camera, side: float) -> Table:
    stock = table.stock
    table.tiles = [
        Flat(pick(rng, list(stock.tiles)), at, rng.uniform(0, 7))
        for at in rng.uniform(-_REACH, _REACH, (rng.integers(3), 2))
    ]
    dice = list(labels.DECK_DICE[stock.deck].values())
    # Most doubts are about the box's pattern die, and then its shape die.
    dice += [dice[2], dice[2], dice[0]] if stock.deck == "box" else [dice[2]]
    for at in grid(rng, _REACH, stock.die_size * 2.5, stock.die_size * 0.65):
        luck = rng.random()
        if luck < 0.25 or not camera.sees(camera.project(at, stock.die_size), side * 0.8):
            continue
        if luck < 0.27:
            table.chips += list(rng.normal(at, 6, (rng.integers(1, 4), 2)))
        elif luck < (0.34 if stock.deck == "shapes" else 0.28):
            any_disc(rng, table, at)
        else:
            faces = DOODLES if rng.random() < 0.08 else pick(rng, dice)
            table.dice.append(die := make_die(rng, faces, at))
            if rng.random() < 0.04:
                die.glare = rng.uniform(0.7, 1.1)
    if rng.random() < 0.3:
        any_prop(rng, table, _REACH * 0.8)
    return table


def _cut(
    rng: Generator, scene: Rendering, pyramid: Pyramid, finds: Array, decoys: int
) -> Iterator[Example]:
    camera, dice, size = scene.camera, scene.table.dice, scene.table.stock.die_size
    places = np.array([die.at for die in dice])
    middles, true_tops = camera.project(places, size / 2), camera.project(places, size)
    slants = np.array([camera.axes(at) for at in places])
    widths = size * stretch(slants)
    # Each die is cut where it was found, or somewhere near; then come the likeliest false finds.
    centers = middles + rng.normal(0, 0.22, middles.shape) * widths[:, None]
    apart = length(finds[:, None] - middles) / widths
    if len(finds):
        is_found = (apart.min(axis=0) < 0.5) & (rng.random(len(dice)) < 0.8)
        centers[is_found] = finds[apart.argmin(axis=0)[is_found]]
    is_false = apart.min(axis=1) > 0.5
    centers = np.vstack([centers, finds[is_false][:decoys]])
    nearest = length(centers[:, None] - middles).argmin(axis=1)
    count, scales = len(centers), stretch(slants)[nearest]
    # The tiles give the table's slant well, but the camera's place only roughly. A wide lens
    # spoils both.
    sloppy = 1 + 1.5 * (rng.random((count, 1)) < 0.15)
    slants = slants[nearest] @ (np.eye(2) + rng.normal(0, 0.035 * sloppy[..., None], (count, 2, 2)))
    rises = (camera.project(places, 1) - camera.project(places))[nearest]
    rises += rng.normal(0, 0.1 * sloppy, (count, 2)) * scales[:, None]
    usual = labels.DIE_WIDTHS[scene.table.stock.deck] * TILE * scales
    tops, axes = top_frames(
        centers, usual * np.exp(rng.normal(0, 0.06 * sloppy[:, 0])), slants, rises, True
    )
    ways = (true_tops - tops[:, None]) @ np.linalg.inv(axes).transpose(0, 2, 1)
    for crop, each in zip(pyramid.dice(tops, axes, PLAY), ways, strict=True):
        way = each[index := int(length(each).argmin())]
        name = _name(scene, pyramid.level(0), index) if length(way) < _ON_THE_TOP else None
        if name := "nothing" if length(way) > _OFF_THE_DIE else name:
            yield {"image": crop, "label": np.array(labels.DICE.index(name)), "way": way}


def _name(scene: Rendering, image: Array, index: int) -> str | None:
    die = scene.table.dice[index]
    if (hidden := scene.die_hidden(die)) > 0.6:
        is_gone = scene.hidden(die.at, scene.table.stock.die_size) > 0.6
        return "nothing" if is_gone else "unreadable"
    if hidden > 0.35:
        return None
    is_lost = die.glare > 0.94 or die.top in DOODLES or is_burnt(image, top_pixels(scene, die.at))
    return "unreadable" if is_lost else die.top
