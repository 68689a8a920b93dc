"""Examples for the piece reader: dice, tokens, the marker, and what could be taken for them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paniclab_vision.hosts.desktop.pixels import OPENCV
from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import detect
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.imaging.crops import Pyramid, top_frames
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network, run_sync
from scripts.scenes import disorder
from scripts.scenes.artwork.freehand import DOODLES
from scripts.scenes.camera import Camera
from scripts.scenes.laying import make_die
from scripts.scenes.paint import log_uniform, oval, pick
from scripts.scenes.render import Rendering, render
from scripts.scenes.table import TILE, Die, Flat, Table
from scripts.scenes.tabletops import BUSY, specks
from scripts.train.staging import (
    Example,
    Stage,
    any_die,
    any_disc,
    any_prop,
    close_camera,
    grid,
    photographed,
)

ANY_DIE = -1
"""The label of a die that is cut too far off its top for its face to count."""
NOTHING = labels.PIECES.index("nothing")
_REACH_MM = 150
_DIE_MM = 16
_BUSY_TOPS = (*BUSY, *[specks] * 9)
_BURNT_LEVEL = 232
_TOP_POINTS = np.vstack([oval(0, 0, radius, radius) for radius in (0.08, 0.18, 0.28)])
_READABLE_WIDTHS = 0.36
"""From a crop's middle to that of a die's top, in the die's widths."""
# From a crop's middle to the line between the middles of a die's top and its bottom:
_ON_THE_DIE_WIDTHS = 0.75
_OFF_THE_DIE_WIDTHS = 1.1
_ON_A_SIDE_SHARE = 0.07


def piece_example(crop: Array, label: int, way: Array | None = None) -> Example:
    """A crop with its label, and for a die the `way` from its middle to the top's."""
    known = np.zeros(3) if way is None else np.append(way, 1)
    return {"image": crop, "label": np.array(label), "way": known.astype(np.float32)}


def piece_crops(rng: Generator, stage: Stage, *, hardest: bool = False) -> Iterator[Example]:
    """Pieces strewn over a table. With `hardest` most are pattern and shape dice, in poor light."""
    side = (
        log_uniform(rng, 14, 32 if hardest else 40) if rng.random() < 0.8 else rng.uniform(11, 16)
    )
    camera, table = close_camera(rng, side / _DIE_MM, _REACH_MM), stage.table(rng)
    decoys = _strew(rng, table, camera, side, hardest=hardest)
    scene = render(rng, table, camera)
    subjects = list(_subjects(rng, scene, decoys))
    # Drawing dice is slow, so each scene is photographed several times.
    for luck in (0.5 if hardest else rng.uniform(0.1, 0.55), 0.5, 1, 0.5, 1):
        image = photographed(rng, scene.image, side * TILE / _DIE_MM, min(side / 21, 1.4), luck)
        yield from _cut(rng, scene, Pyramid(image, OPENCV), subjects)


def false_dice(detector: Network, rng: Generator, stage: Stage) -> Iterator[Example]:
    """What a detector takes for dice on a busy cloth, and the true dice that lie there."""
    side = log_uniform(rng, 14, 38)
    camera = close_camera(rng, side / _DIE_MM, _REACH_MM)
    table = stage.table(rng, _BUSY_TOPS, real=0.2)
    _strew(rng, table, camera, side, hardest=False, empty=0.6)
    scene, tile_side = render(rng, table, camera), side * TILE / _DIE_MM
    subjects = list(_subjects(rng, scene, []))
    for luck in (rng.uniform(0.1, 0.55), 0.5, 1):
        image = photographed(rng, scene.image, tile_side, min(side / 24, 1.4), luck)
        picture = Picture(Pyramid(image, OPENCV), camera.size)
        found = run_sync(
            detect(detector, picture, rng.uniform(22, 46) / tile_side, least_score=0.003)
        )
        middle = _subject(scene, "nothing", np.zeros(2), _DIE_MM, is_die=True)
        centers = found.dice.centers[camera.sees(found.dice.centers, side / 2)]
        false = [
            replace(middle, center=center)
            for center in centers[: len(table.dice) + 20]
            if all(length(center - one.center) > side for one in subjects)
        ]
        yield from _cut(rng, scene, picture.pyramid, subjects + false)


def _strew(
    rng: Generator, table: Table, camera: Camera, side: float, *, hardest: bool, empty: float = 0.08
) -> list[Array]:
    """Lay tiles and pieces, and return some places that have no piece."""
    stock, dice = table.stock, labels.DECK_DICE["box"]
    table.tiles = [
        Flat(pick(rng, list(stock.tiles)), at, rng.uniform(0, 7))
        for at in rng.uniform(-_REACH_MM, _REACH_MM, (pick(rng, [1, 2, 4, 10]), 2))
    ]
    decoys = [tile.at + rng.uniform(-22, 22, 2) for tile in table.tiles[:4]]
    for at in grid(rng, _REACH_MM, stock.die_size * 2.3, stock.die_size * 0.6):
        if not camera.sees(camera.project(at, stock.die_size), side * 0.7):
            continue
        if rng.random() < empty:
            decoys.append(at)
            table.chips += list(rng.normal(at, 2, (int(rng.random() < 0.2), 2)))
        elif rng.random() < (0.33 if stock.deck == "shapes" else 0.03):
            any_disc(rng, table, at)
        elif hardest and rng.random() < 0.9:
            faces = dice[pick(rng, ["pattern", "pattern", "pattern", "shape"])]
            table.dice.append(make_die(rng, faces, at))
        else:
            any_die(rng, table, at)
            _upset(rng, table, table.dice[-1])
    if rng.random() < 0.3:
        any_prop(rng, table, _REACH_MM * 0.7)
    return decoys


def _upset(rng: Generator, table: Table, die: Die) -> None:
    luck = rng.random()
    if luck < 0.05:
        die.glare = rng.uniform(0.7, 1.1)
    elif luck < 0.15:
        disorder.cock(rng, table, die)
    elif luck < 0.22:
        die.lean = rng.uniform(0, 0.25)


@dataclass(frozen=True)
class _Subject:
    """Something to cut a crop of."""

    name: str
    is_die: bool
    width: float
    at: Array
    center: Array
    slant: Array
    rise: Array
    top: Array | None = None
    """Some pixels of a die's top face, if a burnt one is to be called unreadable."""


def _subject(scene: Rendering, name: str, at: Array, width: float, *, is_die: bool) -> _Subject:
    camera, size = scene.camera, scene.table.stock.die_size
    rise, top = camera.project(at, 1) - camera.project(at), None
    if name in labels.FACES:
        pixels = camera.project(at + _TOP_POINTS * size, size).round().astype(int)
        top = np.clip(pixels, 0, np.array(camera.size) - 1)
    center = camera.project(at, is_die * size / 2)
    return _Subject(name, is_die, width, at, center, camera.axes(at), rise, top)


def _subjects(rng: Generator, scene: Rendering, decoys: list[Array]) -> Iterator[_Subject]:
    table, size = scene.table, scene.table.stock.die_size
    for die in table.dice:
        if name := _name(scene, die):
            yield _subject(scene, name, die.at, size, is_die=True)
    for disc in table.discs:
        is_alone = all(
            length(disc.at - other.at) > 20 for other in table.discs if other is not disc
        )
        if is_alone and scene.hidden(disc.at, disc.size * 0.7) < 0.4:
            yield _subject(scene, disc.name, disc.at, disc.size, is_die=False)
    taken = [piece.at for piece in table.dice] + [piece.at for piece in table.discs]
    for at in decoys:
        is_clear = all(length(at - other) > 20 for other in taken)
        if is_clear and scene.camera.sees(scene.camera.project(at)):
            yield _subject(scene, "nothing", at, rng.uniform(13, 24), is_die=rng.random() < 0.7)


def _name(scene: Rendering, die: Die) -> str | None:
    """None for a die that is half hidden, which teaches nothing."""
    if (hidden := scene.die_hidden(die)) > 0.6:
        is_gone = scene.hidden(die.at, scene.table.stock.die_size) > 0.6
        return "nothing" if is_gone else "unreadable"
    if hidden > 0.35:
        return None
    if die.lean >= disorder.LEANING_RADIANS[0]:
        return "leaning"
    return "unreadable" if die.glare > 0.94 or die.top in DOODLES else die.top


def _cut(
    rng: Generator, scene: Rendering, pyramid: Pyramid, subjects: list[_Subject]
) -> Iterator[Example]:
    """Crops as careless as the detector and the fitted plane will make them."""
    size = scene.table.stock.die_size
    places = np.array([die.at for die in scene.table.dice]).reshape(-1, 2)
    uprights = np.stack([scene.camera.project(places, at) for at in np.linspace(0, size, 4)])
    for is_die in (True, False):
        if not (count := len(some := [one for one in subjects if one.is_die == is_die])):
            continue
        widths, centers, slants, rises = (
            np.array([getattr(one, part) for one in some])
            for part in ("width", "center", "slant", "rise")
        )
        true_tops = centers + rises * size / 2
        scales, sloppy = np.linalg.norm(slants, 2, axis=(1, 2)), 1 + (rng.random(count) < 0.12)
        # Most dice are read again where the first reading put their tops.
        misses = rng.choice([0.045, 0.16, 0.45], count, p=[0.7, 0.2, 0.1]) if is_die else 0.05
        centers += rng.normal(0, 1, (count, 2)) * (misses * sloppy * widths * scales)[:, None]
        # Seen at a slant, a die's side may be detected as one more die.
        is_on_a_side = is_die & (rng.random(count) < _ON_A_SIDE_SHARE)
        centers -= rises * (is_on_a_side * size * rng.uniform(0.3, 1.2, count))[:, None]
        # The tiles give the table's slant well, but the camera's place only roughly.
        slants = slants @ (np.eye(2) + rng.normal(0, 0.035, (count, 2, 2)))
        rises += rng.normal(0, 0.1, (count, 2)) * (sloppy * scales)[:, None]
        rises *= np.exp(rng.normal(0, 0.15 * sloppy))[:, None]
        spans = widths * scales * np.exp(rng.normal(0, 0.08 * sloppy))
        tops, axes = top_frames(centers, spans, slants, rises, is_die)
        ways = np.linalg.solve(axes, (true_tops - tops)[..., None])[..., 0]
        to_crops = np.linalg.inv(axes).transpose(0, 2, 1)
        gaps = length((uprights[:, None] - tops[:, None]) @ to_crops).min(axis=0)
        crops = pyramid.pieces(tops, axes, is_die)
        for one, crop, way, apart in zip(some, crops, ways, gaps, strict=True):
            nearest = apart.min(initial=np.inf)
            if not is_die or one.name == "nothing":
                if not is_die or nearest > _OFF_THE_DIE_WIDTHS:
                    yield piece_example(crop, labels.PIECES.index(one.name))
            elif nearest > _OFF_THE_DIE_WIDTHS:
                yield piece_example(crop, NOTHING)
            elif length(way) < _READABLE_WIDTHS:
                yield piece_example(crop, _label(one, pyramid), way)
            elif nearest < _ON_THE_DIE_WIDTHS and (places[apart.argmin()] == one.at).all():
                yield piece_example(crop, ANY_DIE, way)


def _label(die: _Subject, pyramid: Pyramid) -> int:
    if die.name == "leaning":
        return labels.LEANING
    if die.top is not None:
        darkest = np.sort(pyramid.level(0)[die.top[:, 1], die.top[:, 0]].min(axis=1))
        if darkest[len(darkest) // 12] > _BURNT_LEVEL:
            return labels.UNREADABLE
    return labels.PIECES.index(die.name)
