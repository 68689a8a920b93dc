"""Labelled examples for the three networks, cut from generated scenes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.kit import layout
from paniclab_vision.vision import labels, squares
from paniclab_vision.vision.arrays import Array, length, rotation
from paniclab_vision.vision.crops import Pyramid, brightened
from paniclab_vision.vision.finder import find
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.picture import open_picture
from scripts.scenes import laying
from scripts.scenes.camera import Camera
from scripts.scenes.exposure import exposed
from scripts.scenes.paint import log_uniform, pick
from scripts.scenes.render import Rendering, render
from scripts.scenes.stock import Stock
from scripts.scenes.table import TILE, Flat, Prop, Table
from scripts.scenes.tabletops import BUSY, TRAINING, tabletop

Example = dict[str, Array]
Maker = Callable[[Generator, Stock], Iterator[Example]]
SCENE = (448, 352)
MOST_THINGS = 72
NO_POSE = -100


def _tilt(rng: Generator) -> float:
    return rng.uniform(0, 22) if rng.random() < 0.5 else rng.uniform(15, 64)


def _axes(camera: Camera, flat: Flat) -> Array:
    """Pixels along the artwork's right and down."""
    axes: Array = camera.axes(flat.at) @ rotation(flat.turn) * flat.size
    return axes


def _scale(camera: Camera, at: Array) -> float:
    return float(np.linalg.norm(camera.axes(at), 2))


def _any_die(rng: Generator, table: Table, at: Array) -> None:
    dice = list(labels.DECK_DICE[table.stock.deck].values())
    table.dice.append(laying.make_die(rng, pick(rng, [*dice, dice[0], dice[-1]]), at))


def _any_disc(rng: Generator, table: Table, at: Array) -> None:
    name = pick(rng, [*labels.TOKENS, labels.MARKER, labels.MARKER])
    size = layout.MARKER if name == labels.MARKER else layout.TOKEN
    table.discs.append(Flat(name, at, rng.uniform(0, 7), size))


def _any_prop(rng: Generator, table: Table, reach: float) -> None:
    kind = pick(rng, ["hand"] * 5 + ["tin", "mug", "sheet"])
    at, turn = rng.uniform(-reach, reach, 2), rng.uniform(0, 7)
    table.props.append(Prop(kind, at, turn, int(rng.integers(1 << 30))))


def finder_scenes(rng: Generator, stock: Stock) -> Iterator[Example]:
    """A busy table at the finder's scale, with each thing's map, place, geometry and cover."""
    names = laying.deal(rng, stock.deck, hard=True)
    table = Table(stock, tabletop(rng), laying.lay_ring(rng, names, messy=rng.random() < 0.5))
    reach = laying.radius(table)
    laying.clutter(rng, table, hard=rng.random() < 0.7)
    for _ in range(rng.integers(5, 14)):
        _any_die(
            rng, table, laying.free_spot(rng, table, 0, pick(rng, [50, reach, reach + 110]), 11)
        )
    if stock.deck == "shapes" or rng.random() < 0.15:
        laying.put_marker(rng, table, 0)
        _any_disc(rng, table, laying.free_spot(rng, table, 0, reach + 100, 20))
        for number in rng.permutation(10)[: rng.integers(1, 10)]:
            laying.put_token(rng, table, int(number) + 1, int(rng.integers(len(names))))
    if rng.random() < 0.15:
        pile = laying.free_spot(rng, table, 0, reach + 150, 50)
        table.strays = [Flat(name, rng.normal(pile, 2), rng.uniform(0, 7)) for name in names[:4]]
    if rng.random() < 0.3:
        _any_prop(rng, table, reach)
    fine = (SCENE[0] * 3 // 2, SCENE[1] * 3 // 2)
    camera = laying.aim(rng, table, fine, _tilt(rng), 0.9)
    side = 1.5 * (rng.uniform(22, 42) if rng.random() < 0.7 else log_uniform(rng, 13, 85))
    zoom = side / (TILE * _scale(camera, np.zeros(2)))
    camera = replace(camera, focal=camera.focal * zoom, shift=(0, 0))
    middle = table.tiles[0].at * rng.uniform(0, np.clip(zoom - 0.6, 0.2, 0.8))
    camera = replace(camera, shift=tuple(np.array(fine) / 2 - camera.project(middle)))
    scene = render(rng, table, camera)
    image = exposed(rng, scene.image, hard=rng.random() < 0.5, blur=0.55)
    things = np.full((MOST_THINGS, 9), -1, np.float32)
    for row, thing in zip(things, _things(scene), strict=False):
        row[:] = thing
    cells = (SCENE[0] // labels.STRIDE, SCENE[1] // labels.STRIDE)
    yield {
        "image": brightened(cv2.resize(image, SCENE, interpolation=cv2.INTER_AREA)),
        "cover": cv2.resize(scene.cover, cells, interpolation=cv2.INTER_AREA),
        "things": things,
    }


def _things(scene: Rendering) -> Iterator[list[float]]:
    table, camera = scene.table, scene.camera

    def place(at: Array, height: float = 0) -> Array:
        return (camera.project(at, height) + 0.5) / 1.5

    for tile in (*table.tiles, *table.strays[-1:]):
        code = squares.encode(_axes(camera, tile) / 1.5)
        yield [labels.TILE_HEAT, *place(tile.at), scene.hidden(tile.at, TILE, tile.turn), *code]
    size = table.stock.die_size
    for die in table.dice:
        log = np.log(size * _scale(camera, die.at) / 1.5 / squares.USUAL_PIECE)
        yield [labels.DIE_HEAT, *place(die.at, size / 2), scene.die_hidden(die), log, 0, 0, 0, 0]
    for disc in table.discs:
        log = np.log(disc.size * _scale(camera, disc.at) / 1.5 / squares.USUAL_PIECE)
        yield [labels.DISC_HEAT, *place(disc.at), scene.hidden(disc.at, disc.size), log, 0, 0, 0, 0]


def _close_camera(rng: Generator, pixels_per_mm: float, reach: float) -> Camera:
    tilt, distance = np.radians(_tilt(rng)), rng.uniform(2.6, 5) * reach
    size = (int(2.1 * reach * pixels_per_mm), int((2 * reach * np.cos(tilt) + 50) * pixels_per_mm))
    return Camera(size, pixels_per_mm * distance, distance, tilt, rng.uniform(0, 7))


def _grid(rng: Generator, reach: float, pitch: float, jitter: float) -> Array:
    steps = np.arange(-1.2 * reach, 1.2 * reach, pitch)
    places = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    return np.asarray(rng.permutation(places + rng.uniform(-jitter, jitter, places.shape)))


def tile_crops(rng: Generator, stock: Stock) -> Iterator[Example]:
    """Tiles, gaps and covered places, cut as carelessly as the finder and the ring will."""
    side, reach = log_uniform(rng, 36, 115), 260
    camera, table = _close_camera(rng, side / TILE, reach), Table(stock, tabletop(rng))
    names = [*stock.tiles, *(name for name in stock.tiles if name.startswith("lab"))]
    places = _grid(rng, reach, rng.uniform(66, 82), 3)
    flats = [
        Flat(pick(rng, names), at, rng.normal(0, 0.17) + rng.integers(4) * np.pi / 2)
        for at in places
    ]
    flats = [flat for flat in flats if camera.sees(camera.project(flat.at))]
    gaps = len(flats) // 9
    table.tiles = flats[gaps:]
    for flat in flats:
        luck, near = rng.random(), flat.at + rng.uniform(-24, 24, 2)
        if luck < (0.25 if stock.deck == "shapes" else 0.03):
            for _ in range(pick(rng, [1, 1, 1, 2, 3])):
                _any_disc(rng, table, flat.at + rng.uniform(-22, 22, 2))
        elif luck < 0.14:
            table.chips += list(rng.normal(near, 9, (rng.integers(1, 3), 2)))
        elif luck > 0.985:
            _any_die(rng, table, near)
    for _ in range(rng.integers(0, 4)):
        _any_prop(rng, table, reach * 0.8)
    scene = render(rng, table, camera)
    pyramid = Pyramid(exposed(rng, scene.image, hard=rng.random() < 0.55, blur=min(side / 80, 1.1)))
    for index, flat in enumerate(flats):
        hidden, name, pose = scene.hidden(flat.at, TILE, flat.turn), flat.name, int(rng.integers(4))
        if index < gaps and 0.2 < hidden < 0.5:
            continue
        if index < gaps or hidden > 0.8:
            name = "covered" if hidden >= 0.5 else "table"
        sloppy = 2.2 if rng.random() < 0.15 + hidden else 1
        error = (np.eye(2) + rng.normal(0, 0.025 * sloppy, (2, 2))) * np.exp(rng.normal(0, 0.035))
        axes = (
            _axes(camera, flat) @ error @ rotation(rng.normal(0, 0.05 * sloppy) - pose * np.pi / 2)
        )
        center = camera.project(flat.at + rng.normal(0, 1.8 * sloppy, 2))
        if rng.random() < 0.03:
            # A detail of a tile is not a tile.
            center, axes = (
                camera.project(flat.at + rng.uniform(-22, 22, 2)),
                axes * rng.uniform(0.2, 0.5),
            )
            name = "covered" if hidden >= 0.5 else "table"
        yield {
            "image": pyramid.tiles(center[None], axes[None])[0],
            "label": np.array(
                [labels.TILES.index(name), pose if name in labels.CARDS else NO_POSE]
            ),
        }


def piece_crops(rng: Generator, stock: Stock) -> Iterator[Example]:
    """Dice, tokens and the marker, and what could be taken for them."""
    side, reach = log_uniform(rng, 13, 46), 150
    camera, table = _close_camera(rng, side / 16, reach), Table(stock, tabletop(rng))
    table.tiles = [
        Flat(pick(rng, list(stock.tiles)), at, rng.uniform(0, 7))
        for at in rng.uniform(-reach, reach, (4, 2))
    ]
    decoys = [tile.at + rng.uniform(-22, 22, 2) for tile in table.tiles[:2]]
    for at in _grid(rng, reach, stock.die_size * 2.3, stock.die_size * 0.6):
        luck = rng.random()
        if not camera.sees(camera.project(at), side * 0.6):
            continue
        if luck < 0.08:
            decoys.append(at)
            table.chips += list(rng.normal(at, 2, (int(luck < 0.02), 2)))
        elif luck < (0.4 if stock.deck == "shapes" else 0.11):
            _any_disc(rng, table, at)
        else:
            _any_die(rng, table, at)
    if rng.random() < 0.35:
        _any_prop(rng, table, reach * 0.7)
    scene = render(rng, table, camera)
    image = exposed(rng, scene.image, hard=rng.random() < 0.55, blur=min(side / 24, 1.4))
    pyramid, size = Pyramid(image), stock.die_size

    def example(name: str, at: Array, width: float, *, is_die: bool) -> Example:
        center, span = camera.project(at, is_die * size / 2), width * _scale(camera, at)
        rise = camera.project(at, 1) - camera.project(at)
        # Seen from straight above, the tiles cannot tell which way is up, and it does not matter.
        doubt = min(0.13 + 0.04 / (float(length(rise)) / _scale(camera, at) + 1e-3) ** 2, 3)
        up = rotation(rng.normal(0, doubt)) @ rise
        center = center + rng.normal(0, 0.07 * span, 2)
        spans = np.array([span * np.exp(rng.normal(0, 0.11))])
        crop = pyramid.pieces(center[None], spans, up[None], np.array([is_die]))[0]
        return {"image": crop, "label": np.array([labels.PIECES.index(name), NO_POSE])}

    for die in table.dice:
        if not 0.35 < (hidden := scene.die_hidden(die)) < 0.6:
            yield example(die.top if hidden < 0.5 else "nothing", die.at, size, is_die=True)
    for disc in table.discs:
        if scene.hidden(disc.at, disc.size * 0.7) < 0.4 and all(
            length(disc.at - other.at) > 20 for other in table.discs if other is not disc
        ):
            yield example(disc.name, disc.at, disc.size, is_die=False)
    taken = [die.at for die in table.dice] + [disc.at for disc in table.discs]
    for at in decoys:
        if camera.sees(camera.project(at)) and all(length(at - other) > 20 for other in taken):
            yield example("nothing", at, rng.uniform(13, 24), is_die=rng.random() < 0.7)


def decoy_crops(finder: Network, rng: Generator, stock: Stock) -> Iterator[Example]:
    """What a finder takes for dice and discs on a table that has none."""
    top = tabletop(rng, BUSY if rng.random() < 0.7 else TRAINING)
    table = Table(
        stock, top, laying.lay_ring(rng, laying.deal(rng, stock.deck, hard=True), messy=True)
    )
    laying.clutter(rng, table, hard=True)
    camera = laying.aim(rng, table, (1024, 768), _tilt(rng), rng.uniform(0.8, 1.5))
    picture = open_picture(
        exposed(rng, render(rng, table, camera).image, hard=rng.random() < 0.5, blur=0.8)
    )
    finds = find(
        finder, picture, rng.uniform(26, 42) / (TILE * _scale(camera, np.zeros(2))), bar=0.02
    )
    for spots, is_die, most in ((finds.dice, True, 24), (finds.discs, False, 10)):
        count = len(centers := spots.centers[:most])
        ups, kinds = rng.normal(size=(count, 2)), np.full(count, is_die)
        for crop in picture.pyramid.pieces(centers, spots.sizes[:most], ups, kinds):
            yield {"image": crop, "label": np.array([labels.PIECES.index("nothing"), NO_POSE])}


MAKERS: dict[str, Maker] = {"finder": finder_scenes, "tiles": tile_crops, "pieces": piece_crops}
