"""Put the tiles that were read into a ring, with its gaps and each lab's direction."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.imaging.blur import blur_of
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import Gap, Reading, Tile
from paniclab_vision.vision.ring.gaps import TIGHTEST, GapReader
from paniclab_vision.vision.ring.loop import FEWEST_TILES, find_loop
from paniclab_vision.vision.ring.neighbours import Ring
from paniclab_vision.vision.ring.poses import SURELY_MIRRORED, Poses
from paniclab_vision.vision.ring.tiles import SeenTile

_DECK_COLUMNS = {
    deck: [labels.TILES.index(name) for name in names] for deck, names in labels.DECK_CARDS.items()
}
_WIDEST_GAP = np.radians(100)
_MOST_OUTSIDE, _STRANGE_RING = 2, 10
_FAINT, _FAINT_ABSENT = 0.5, 0.02
"""However sure the reader is, what the detector barely sees may be a pattern in the cloth."""
_COVERED, _FACE_DOWN = 0.25, 0.9


async def arrange(
    network: Network, picture: Picture, detections: Detections, found: Ring
) -> Reading:
    tiles, plane, points, loop = found.tiles, found.plane, found.points, found.loop
    areas = np.linalg.det([tile.axes for tile in tiles]) / np.linalg.det(plane.axes_at(points))
    fitting = (areas > 0.45) & (areas < 2)
    tiles, points = list(compress(tiles, fitting)), points[fitting]
    if len(tiles) >= FEWEST_TILES and not fitting.all():
        loop = find_loop(points)
    if min(len(tiles), len(loop.order)) < FEWEST_TILES:
        return without_ring(picture, tiles)
    seen, places = [tiles[index] for index in loop.order], points[loop.order]
    if (deck := _deck_of(seen)) is None:
        return Reading(picture.size, "no-game")
    following = np.roll(places, -1, 0)
    steps = length(following - places)
    spacing = float(np.sort(steps)[(len(steps) - 1) * 2 // 5])
    if spacing < TIGHTEST / 2:
        return Reading(picture.size, "no-game")
    spread = max(1.5 * median(np.abs(steps - spacing)), 0.11 * spacing)
    gaps = GapReader(network, picture, detections, plane, loop, points)
    poses = Poses(seen)
    lines = _ring_lines(places, loop.middle, steps / spacing)
    looks = _looks(picture, seen, plane.axes_at(places), lines, poses.mirrored > SURELY_MIRRORED)
    ring: list[Tile | Gap] = []
    for tile, place, after in zip(
        _tiles(picture, seen, deck, poses.corners(), poses.white_arrows(plane, lines), looks),
        places,
        following,
        strict=True,
    ):
        ring.append(tile)
        if gap := await gaps.read(place, after, spacing, spread):
            ring.append(gap)
    reading = Reading(
        picture.size,
        None,
        deck,
        ring,
        mirrored=poses.mirrored,
        plane=plane,
        reduction=picture.reduction,
        blur=blur_of([tile.crop for tile in seen[:: -(-len(seen) // 5)] if tile.crop is not None]),
    )
    outside = sum(int(gap.counts.argmax()) for gap in ring if isinstance(gap, Gap) and gap.outside)
    widest = loop.sweep(places, following).max() - 2 * np.pi / len(places)
    crowding = int(
        (length(np.delete(points, loop.order, 0)[:, None] - places).min(axis=1) < 1.6).sum()
    )
    problem = None
    if outside > _MOST_OUTSIDE:
        problem = "ring-cut"
    elif spacing > 2.8 or crowding > max(len(places) / 3, 2):
        problem = "no-game"
    elif widest > _WIDEST_GAP:
        problem = "ring-cut" if _touch_edge(picture, seen) else "ring-open"
    elif not any(tile.colorful for tile in seen):
        problem = "no-color"
    if problem:
        return replace(
            reading, problem=problem, ring=[tile for tile in ring if isinstance(tile, Tile)]
        )
    return reading


def _deck_of(tiles: list[SeenTile]) -> str | None:
    names = np.array([tile.names for tile in tiles])
    if median(names[:, : len(labels.CARDS)].max(axis=1)) > 0.6:
        return max(_DECK_COLUMNS, key=lambda deck: names[:, _DECK_COLUMNS[deck]].sum())
    # A whole ring of another design can be learnt, unless it is only too poor a picture.
    return "box" if (names[:, labels.STRANGE] > 0.5).sum() >= _STRANGE_RING else None


def without_ring(picture: Picture, tiles: list[SeenTile]) -> Reading:
    """A few tiles at the picture's edge are a ring that is cut off."""
    return Reading(
        picture.size, "ring-cut" if len(tiles) > 1 and _touch_edge(picture, tiles) else "no-game"
    )


def _touch_edge(picture: Picture, tiles: list[SeenTile]) -> bool:
    size = np.array(picture.image.shape[1::-1])
    return any(
        np.minimum(tile.center, size - tile.center).min() < 1.3 * length(tile.axes).max()
        for tile in tiles
    )


def _ring_lines(places: Array, middle: Array, steps: Array) -> Array:
    """The clockwise way along the ring at each tile."""
    chords = np.roll(places, -1, 0) - np.roll(places, 1, 0)
    tangents = (places - middle)[:, ::-1] * (-1, 1)
    chords, tangents = (each / (length(each)[:, None] + 1e-9) for each in (chords, tangents))
    # Beside a gap the neighbours are too far off to show the line.
    lines = (
        np.where((np.maximum(steps, np.roll(steps, 1)) < 1.6)[:, None], 2 * chords, 0) + tangents
    )
    return np.asarray(lines / (length(lines)[:, None] + 1e-9))


def _looks(
    picture: Picture, tiles: list[SeenTile], slants: Array, lines: Array, is_mirrored: bool
) -> Iterator[Array | None]:
    """See `Tile.look`. Cut along the ring: the detector may mistake a strange card's turn."""
    frames = np.stack([lines, lines[:, ::-1] * ((1, -1) if is_mirrored else (-1, 1))], 2)
    looks = picture.pyramid.looks(np.array([tile.center for tile in tiles]), slants @ frames)
    for tile, look in zip(tiles, looks, strict=True):
        yield None if tile.covered > _COVERED or tile.names[labels.BACK] > _FACE_DOWN else look


def _tiles(
    picture: Picture,
    tiles: list[SeenTile],
    deck: str,
    corners: Array,
    arrows: Array,
    looks: Iterator[Array | None],
) -> Iterator[Tile]:
    names, corners = np.array([tile.names for tile in tiles]), picture.in_photo(corners)
    cards, centers = names[:, _DECK_COLUMNS[deck]], corners.mean(axis=1)
    # A back, a hand, a strange card or one of the other deck could stand for any card.
    anything = np.maximum(1 - cards.sum(axis=1) - names[:, labels.TABLE], 1e-9)
    fits = cards * cards.shape[1] + anything[:, None]
    # Were it a lab, this is the chance that we see its face and do not merely infer it.
    seen = cards.shape[1] * names[:, labels.LABS].max(axis=1)
    ways = (arrows * (seen / (seen + anything))[:, None]).tolist()
    absent = (names[:, labels.TABLE] + names[:, labels.COVERED]).tolist()
    hidden = (names[:, [labels.BACK, labels.COVERED, labels.TABLE]].sum(axis=1)).tolist()
    for index, (tile, look) in enumerate(zip(tiles, looks, strict=True)):
        clockwise, counter = ways[index]
        yield Tile(
            centers[index],
            corners[index],
            fits[index],
            max(absent[index], _FAINT_ABSENT * (tile.heat < _FAINT)),
            (clockwise, counter, 1 - clockwise - counter),
            tile.covered,
            tile.tag,
            max(tile.covered, hidden[index]),
            look=look,
        )
