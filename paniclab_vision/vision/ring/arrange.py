"""Turn a fitted ring into a reading: its tiles in order, its gaps, and each lab's direction."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import DetectorOutput
from paniclab_vision.vision.imaging.arrays import (
    LIKELY,
    Array,
    cross,
    length,
    median,
    sigmoid,
    unit,
)
from paniclab_vision.vision.imaging.blur import blur_of
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.reading import Gap, Reading, Tile
from paniclab_vision.vision.ring.fit import FittedRing
from paniclab_vision.vision.ring.gaps import GapReader
from paniclab_vision.vision.ring.loop import Loop
from paniclab_vision.vision.ring.poses import SURELY_MIRRORED, Poses
from paniclab_vision.vision.ring.presence import Presence
from paniclab_vision.vision.ring.tiles import SeenTile

_DECK_COLUMNS = {
    deck: [labels.TILES.index(name) for name in names] for deck, names in labels.DECK_CARDS.items()
}
_FULL_RING = 25
_SURELY_THERE = 0.01
_FEWEST_STRANGE = 10
"""So many cards of another design, in a closed ring, are a box that can be learnt."""
_FEWEST_AT_EDGE = 3
_SURE_CHANCE = 0.95
_WIDEST_GAP_SHARE = 0.25
"""Of the ring's length."""
_MOST_OUTSIDE = 2
_EDGE_REACH_TILES = 1.3
_SWAP_SIGMA_TILES = 0.045
_SWAP_SIGMA_ABREAST = 0.1
"""The error of two tiles' distance along the ring, and how it grows with that across it."""
_FACE_DOWN_CHANCE = 0.9
_BLUR_SAMPLES = 5


async def arrange(
    network: Network, picture: Picture, detected: DetectorOutput, ring: FittedRing
) -> Reading:
    """The reading of a ring, as yet without its dice."""
    in_line = [ring.tiles[index] for index in ring.in_line]
    if (deck := _deck_of(in_line)) is None:
        return Reading(picture.size, "no-game")
    if not ring.is_ring_shaped:
        return without_ring(picture, ring.tiles)
    poses = Poses([ring.tiles[index] for index in ring.order])
    presence = Presence.of(picture, ring)
    tiles = list(_tiles(picture, ring, deck, poses, presence))
    is_full = sum(tile.is_read and tile.score > LIKELY for tile in in_line) >= _FULL_RING
    is_full &= not any(tile.is_overlapped and tile.absent > _SURELY_THERE for tile in tiles)
    gap_reader = GapReader(network, picture, detected, ring)
    gaps = await gap_reader.read(presence.may_be_bare, is_full=is_full)
    problem = _problem(picture, ring, list(filter(None, gaps)))
    if problem and sum(tile.is_read for tile in in_line) < len(in_line) / 2:
        # Only this game's own cards make it likely that these are meant for a ring.
        return Reading(picture.size, "no-game")
    entries = tiles if problem else filter(None, chain(*zip(tiles, gaps, strict=True)))
    samples = in_line[:: -(-len(in_line) // _BLUR_SAMPLES)]
    return Reading(
        picture.size,
        problem,
        deck,
        list(entries),
        mirrored=poses.mirrored,
        plane=ring.plane,
        reduction=picture.reduction,
        blur=blur_of([tile.crop for tile in samples if tile.crop is not None]),
        earlier_count=round(median(np.array([tile.earlier_count for tile in in_line]))),
    )


def without_ring(picture: Picture, tiles: list[SeenTile]) -> Reading:
    """The reading of tiles that make no ring. The game's cards at the edge are one cut off."""
    cards = [tile for tile in tiles if tile.card_chance > _SURE_CHANCE]
    is_cut = len(cards) >= max(_FEWEST_AT_EDGE, len(tiles) / 2) and _any_tile_at_picture_edge(
        picture, cards
    )
    return Reading(picture.size, "ring-cut" if is_cut else "no-game")


def _deck_of(tiles: list[SeenTile]) -> str | None:
    names = np.array([tile.names for tile in tiles])
    if sum(tile.is_read for tile in tiles) > len(tiles) / 2:
        return max(_DECK_COLUMNS, key=lambda deck: names[:, _DECK_COLUMNS[deck]].sum())
    return "box" if (names[:, labels.STRANGE] > LIKELY).sum() >= _FEWEST_STRANGE else None


def _problem(picture: Picture, ring: FittedRing, gaps: list[Gap]) -> str | None:
    """Return `ring-cut`, `ring-open` or `no-color`, if the ring has that fault."""
    tiles, steps = [ring.tiles[index] for index in ring.in_line], length(ring.loop.steps)
    if sum(int(gap.counts.argmax()) for gap in gaps if gap.outside) > _MOST_OUTSIDE:
        return "ring-cut"
    if steps.max() - ring.spacing > _WIDEST_GAP_SHARE * steps.sum():
        return "ring-cut" if _any_tile_at_picture_edge(picture, tiles) else "ring-open"
    return None if any(tile.colorful for tile in tiles) else "no-color"


def _any_tile_at_picture_edge(picture: Picture, tiles: list[SeenTile]) -> bool:
    size = np.array(picture.image.shape[1::-1])
    return any(
        np.minimum(tile.center, size - tile.center).min()
        < _EDGE_REACH_TILES * length(tile.axes).max()
        for tile in tiles
    )


def _tiles(
    picture: Picture, ring: FittedRing, deck: str, poses: Poses, presence: Presence
) -> Iterator[Tile]:
    """Yield the reading's tiles in order, with their card fits, arrows and thumbnails."""
    seen, places = [ring.tiles[index] for index in ring.order], ring.points[ring.order]
    lines, names = _lines(ring), np.array([tile.names for tile in seen])
    cards = names[:, _DECK_COLUMNS[deck]]
    # A back, a hand, a strange card or one of the other deck could stand for any card.
    anything = np.maximum(1 - cards.sum(axis=1) - names[:, labels.TABLE], 1e-9)
    fits = cards * cards.shape[1] + anything[:, None]
    # Were it a lab, this is the chance that we see its face and do not merely infer it.
    as_lab = cards.shape[1] * names[:, labels.LABS].max(axis=1)
    arrows = poses.white_arrows(ring.plane, lines) * (as_lab / (as_lab + anything))[:, None]
    is_in_view = np.array([tile.is_in_sight for tile in seen])
    absent = names[:, labels.TABLE] + names[:, labels.COVERED] * is_in_view
    absent += (presence.false_odds + presence.spare_odds) * fits.max(axis=1)
    hidden = names[:, [labels.BACK, labels.COVERED, labels.TABLE]].sum(axis=1)
    corners, swaps = picture.in_photo(poses.corners()), _swap_chances(places)
    # Cut along the ring, since the detector may mistake a strange card's turn.
    handedness = (1, -1) if poses.mirrored > SURELY_MIRRORED else (-1, 1)
    frames = ring.plane.axes_at(places) @ np.stack([lines, lines[:, ::-1] * handedness], 2)
    thumbnails = picture.pyramid.thumbnails(np.array([tile.center for tile in seen]), frames)
    for index, tile in enumerate(seen):
        clockwise, counter = arrows[index].tolist()
        result = Tile(
            corners[index].mean(axis=0),
            corners[index],
            fits[index],
            float(absent[index]),
            (clockwise, counter, 1 - clockwise - counter),
            tile.covered,
            tile.card_id,
            max(tile.covered, float(hidden[index])),
            thumbnail=None,
            is_overlapped=bool(presence.is_overlapped[index]),
            spare_odds=float(presence.spare_odds[index]),
            swap_chance=float(swaps[index]),
        )
        is_face_up = tile.names[labels.BACK] < _FACE_DOWN_CHANCE
        is_in_sight = is_face_up and is_in_view[index]
        yield replace(result, thumbnail=thumbnails[index]) if is_in_sight else result


def _lines(ring: FittedRing) -> Array:
    """The clockwise way along the ring at each tile. Strays do not bend it."""
    lines = dict(zip(ring.in_line, ring.loop.lines(), strict=True))
    if strays := [index for index in ring.order if index not in lines]:
        steps = ring.loop.nearest_steps(ring.points[strays])[0]
        lines.update(zip(strays, unit(ring.loop.steps[steps]), strict=True))
    return np.array([lines[index] for index in ring.order])


def _swap_chances(places: Array) -> Array:
    """For each tile, the chance that the next one's middle lies before its own along the ring."""
    steps = Loop(places).steps
    lines = unit(np.roll(places, -2, 0) - np.roll(places, 1, 0))
    sigmas = _SWAP_SIGMA_TILES + _SWAP_SIGMA_ABREAST * np.abs(cross(lines, steps))
    return sigmoid(-(steps * lines).sum(axis=1) / sigmas)
