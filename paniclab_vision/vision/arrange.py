"""Put the tiles that were read into a ring, with its gaps and each lab's direction."""

from dataclasses import replace
from itertools import compress

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, median
from paniclab_vision.vision.finder import Detections
from paniclab_vision.vision.gaps import TIGHTEST, GapReader
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.poses import Poses
from paniclab_vision.vision.reading import Gap, Reading, Tile
from paniclab_vision.vision.ring import FEWEST_TILES, find_loop
from paniclab_vision.vision.tiles import SeenTile

_DECK_COLUMNS = {
    deck: [labels.TILES.index(name) for name in names] for deck, names in labels.DECK_CARDS.items()
}
_WIDEST_GAP = np.radians(100)
_MOST_OUTSIDE = 2


async def arrange(
    network: Network, picture: Picture, detections: Detections, tiles: list[SeenTile], plane: Plane
) -> Reading:
    points = plane.on_table(np.array([tile.center for tile in tiles]))
    areas = np.linalg.det([tile.axes for tile in tiles]) / np.linalg.det(plane.axes_at(points))
    fitting = (areas > 0.45) & (areas < 2)
    tiles, points = list(compress(tiles, fitting)), points[fitting]
    if len(tiles) < FEWEST_TILES or len((loop := find_loop(points)).order) < FEWEST_TILES:
        return without_ring(picture, tiles)
    seen, places = [tiles[index] for index in loop.order], points[loop.order]
    if median(np.array([tile.names[: len(labels.CARDS)].max() for tile in seen])) < 0.6:
        return Reading(picture.size, "no-game")
    names = np.sum([tile.names for tile in seen], axis=0)
    deck = max(_DECK_COLUMNS, key=lambda deck: names[_DECK_COLUMNS[deck]].sum())
    following = np.roll(places, -1, 0)
    steps = length(following - places)
    spacing = float(np.sort(steps)[(len(steps) - 1) * 2 // 5])
    if spacing < TIGHTEST / 2:
        return Reading(picture.size, "no-game")
    spread = max(1.5 * median(np.abs(steps - spacing)), 0.11 * spacing)
    gaps = GapReader(network, picture, detections, plane, loop, points)
    poses = Poses(seen)
    corners = poses.corners()
    arrows = poses.white_arrows(plane, _ring_lines(places, loop.middle, steps / spacing))
    ring: list[Tile | Gap] = []
    for index, (place, after) in enumerate(zip(places, following, strict=True)):
        ring.append(_tile(picture, seen[index], deck, corners[index], arrows[index]))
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
    )
    outside = sum(int(gap.counts.argmax()) for gap in ring if isinstance(gap, Gap) and gap.outside)
    widest = max(map(loop.sweep, places, following)) - 2 * np.pi / len(places)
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


def _tile(picture: Picture, tile: SeenTile, deck: str, corners: Array, arrows: Array) -> Tile:
    clockwise, counter = arrows.tolist()
    cards = tile.names[_DECK_COLUMNS[deck]]
    # A back, a hand or a card of the other deck could stand for any card.
    anything = 1 - cards.sum() - tile.names[labels.TABLE]
    # Were it a lab, this is the chance that we see its face and do not merely infer it.
    seen = len(cards) * float(tile.names[labels.LABS].max())
    shown = seen / (seen + max(float(anything), 1e-9))
    return Tile(
        picture.in_photo(tile.center),
        picture.in_photo(corners),
        cards * len(cards) + anything,
        float(tile.names[labels.TABLE] + tile.names[labels.COVERED]),
        (clockwise * shown, counter * shown, 1 - (clockwise + counter) * shown),
        tile.covered,
        tile.tag,
        max(tile.covered, float(tile.names[len(labels.CARDS) :].sum())),
    )
