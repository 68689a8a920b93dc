"""Examples for the tile reader."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from paniclab_vision.vision.imaging.crops import Pyramid
from scripts.scenes import disorder, laying
from scripts.scenes.paint import log_uniform, pick
from scripts.scenes.render import Rendering, render
from scripts.scenes.table import TILE, Flat
from scripts.train.staging import (
    NO_POSE,
    Example,
    Stage,
    any_die,
    any_disc,
    any_prop,
    close_camera,
    flat_axes,
    grid,
    photographed,
)


def tile_crops(rng: Generator, stage: Stage, *, crowded: bool = False) -> Iterator[Example]:
    """Tiles, gaps and covered places, cut as carelessly as the detector and the ring will.

    If `crowded`, most cards lie under several tokens, as the right one does at a round's end.
    """
    side, reach = log_uniform(rng, 32, 100), 260
    stock, camera, table = stage.stock, close_camera(rng, side / TILE, reach), stage.table(rng)
    # A lab has a direction to learn too, and the orange patterns are the faintest.
    names = [*stock.tiles, *(name for name in stock.tiles if "lab" in name or "orange" in name)]
    names.append("strange")
    places = grid(rng, reach, rng.uniform(66, 82), 3)
    flats = [
        Flat(pick(rng, names), at, rng.normal(0, 0.17) + rng.integers(4) * np.pi / 2)
        for at in places
    ]
    flats = [flat for flat in flats if camera.sees(camera.project(flat.at))]
    gaps = len(flats) // 9
    table.tiles = flats[gaps:]
    if not crowded and rng.random() < 0.6:
        flats += (piled := list(_piled_on(rng, table.tiles, names)))
        table.tiles += piled
    for index in range(len(table.tiles) if crowded else 0):
        for number in rng.permutation(10)[: pick(rng, [0, 1, 2, 2, 3, 3, 4])]:
            laying.put_token(rng, table, int(number) + 1, index)
    for flat in () if crowded else flats:
        luck, near = rng.random(), flat.at + rng.uniform(-24, 24, 2)
        if luck < (0.25 if stock.deck == "shapes" else 0.03):
            for _ in range(pick(rng, [1, 1, 1, 2, 3])):
                any_disc(rng, table, flat.at + rng.uniform(-22, 22, 2))
        elif luck < 0.14:
            table.chips += list(rng.normal(near, 9, (rng.integers(1, 3), 2)))
        elif luck > 0.96:
            any_die(rng, table, near)
    for _ in range(rng.integers(0, 4)):
        any_prop(rng, table, reach * 0.8)
    scene = render(rng, table, camera)
    for luck in (rng.uniform(0, 0.55), 1):
        image = photographed(rng, scene.image, side, min(side / 80, 1.1), luck)
        yield from _cut_tiles(rng, scene, Pyramid(image, OPENCV), flats, gaps)


def _piled_on(rng: Generator, tiles: list[Flat], names: list[str]) -> Iterator[Flat]:
    """More tiles, which lie on part of some of these, or under it."""
    for tile in tiles:
        if rng.random() < 0.25:
            more = Flat(pick(rng, names), tile.at, tile.turn + rng.normal(0, 0.3))
            more.turn += pick(rng, [0, 0, 0, 1, 2, 3]) * np.pi / 2
            angle = tile.turn + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.4)
            disorder.lay_on(rng, more, tile, rotation(angle)[:, 0] * TILE * rng.uniform(0.3, 0.8))
            yield more


def _between(rng: Generator, flat: Flat, flats: list[Flat]) -> Array | None:
    """A place near the flat that is no tile's middle, though parts of tiles lie there."""
    at = flat.at + rng.uniform(-0.6, 0.6, 2) * TILE
    return at if min(length(at - each.at) for each in flats) > 0.36 * TILE else None


def _cut_tiles(
    rng: Generator, scene: Rendering, pyramid: Pyramid, flats: list[Flat], gaps: int
) -> Iterator[Example]:
    """The first `gaps` of the flats were not laid."""
    camera = scene.camera
    for index, flat in enumerate(flats):
        hidden, name, pose = scene.card_hidden(flat), flat.name, int(rng.integers(4))
        near = [other for other in flats[gaps:] if other is not flat]
        nearest = min((length(other.at - flat.at) for other in near), default=np.inf) / TILE
        if index < gaps and (0.2 < hidden < 0.5 or nearest < 0.75):
            continue
        if hidden > 0.7 and nearest < 0.3:
            continue  # The crop would show the tile on top.
        if index < gaps or hidden > 0.8:
            name = "covered" if hidden >= 0.5 else "table"
        sloppy = 2.2 if rng.random() < 0.15 + hidden else 1
        error = (np.eye(2) + rng.normal(0, 0.025 * sloppy, (2, 2))) * np.exp(rng.normal(0, 0.035))
        axes = (
            flat_axes(camera, flat)
            @ error
            @ rotation(rng.normal(0, 0.05 * sloppy) - pose * np.pi / 2)
        )
        center = camera.project(flat.at + rng.normal(0, 1.8 * sloppy, 2))
        if rng.random() < 0.03:
            # A detail of a tile is not a tile.
            center, axes = (
                camera.project(flat.at + rng.uniform(-22, 22, 2)),
                axes * rng.uniform(0.2, 0.5),
            )
            name = "covered" if hidden >= 0.5 else "table"
        elif (
            index >= gaps and rng.random() < 0.06 and (at := _between(rng, flat, flats)) is not None
        ):
            center, name = camera.project(at), "covered"
        yield {
            "image": pyramid.tiles(center[None], axes[None])[0],
            "label": np.array(
                [labels.TILES.index(name), pose if name in labels.CARDS else NO_POSE]
            ),
        }
