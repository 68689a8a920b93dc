"""The path of a picture: find, read the tiles, order the ring, read the dice."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.vision.detector import Detections, find, pooled
from paniclab_vision.vision.dice.candidates import dice_among
from paniclab_vision.vision.dice.die_score import DieScore
from paniclab_vision.vision.dice.discs import read_discs
from paniclab_vision.vision.dice.pieces import Tabletop
from paniclab_vision.vision.dice.reader import DiceReader
from paniclab_vision.vision.flaws import card_crops, flaw_of, has_hot_spot, is_dark, washed_out
from paniclab_vision.vision.imaging.arrays import UNIT_SQUARE, median
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.learning.known_cards import with_known_cards
from paniclab_vision.vision.learning.known_faces import with_known_faces
from paniclab_vision.vision.networks import Networks
from paniclab_vision.vision.reading import Die, Reading, Tile
from paniclab_vision.vision.ring.arrange import arrange, without_ring
from paniclab_vision.vision.ring.neighbours import Ring, inside, rings_among
from paniclab_vision.vision.ring.poses import SURELY_MIRRORED
from paniclab_vision.vision.ring.tiles import SeenTile, is_colorful, read_tiles

Recall = Callable[[list[SeenTile], Detections], list[SeenTile]]
"""Adds what earlier frames showed to the tiles of this one."""

# A tile's side in the detector's pixels: the range that needs no other look, and the best.
_SMALLEST, _LARGEST, _BEST = 19, 44, 28
_CLOSER_LOOKS, _FAINTEST = (32, 44), 0.04
_RIVAL, _LIKELY = 0.6, 0.2
_CLEAR_TILE, _MOST_CARDS, _RINGS_WORTH = 0.35, 25, 12
_SHARP_TILE, _CLOSE_TILE = 75, 120
"""A smaller tile, in pixels, is worth decoding more of the photo for: always, and in doubt."""


@dataclass(frozen=True)
class TableReader:
    networks: Networks
    tile_temperature: float
    piece_temperature: float
    die_score: DieScore
    box: Callable[[], FamilyBox] = FamilyBox
    """What is learnt by now."""

    async def read(
        self, picture: Picture, recall: Recall | None = None, *, thorough: bool = True
    ) -> Reading:
        """If `thorough`, a table that leaves doubts gets more looks, which take some time."""
        detections = await find(self.networks.detector, picture)
        if (side := _side(detections)) is None and thorough:
            detections = await find(self.networks.detector, picture, 2 * detections.scale)
            side = _side(detections)
        if side and side < _SHARP_TILE and picture.at_reduction:
            return await self.read(
                picture.at_reduction(picture.reduction // 2), recall, thorough=thorough
            )
        if side is None:
            tiles = await self._tiles(picture, detections, recall)
            return await self._read(picture, detections, tiles)
        centers = detections.tiles.centers[detections.tiles.heat > _CLEAR_TILE]
        around = np.array([centers.min(axis=0) - 4 * side, centers.max(axis=0) + 4 * side])

        async def look(wanted: float) -> Detections:
            return await find(self.networks.detector, picture, wanted / side, around, _FAINTEST)

        if not _SMALLEST < side * detections.scale < _LARGEST:
            detections = await look(_BEST)
        tiles = await self._tiles(picture, detections, recall)
        reading = await self._read(picture, _with_likely_dice(detections), tiles)
        if not (thorough and _leaves_doubts(reading)):
            return reading
        if side < _CLOSE_TILE and picture.at_reduction:
            return await self.read(picture.at_reduction(picture.reduction // 2), recall)
        detections = pooled([detections, *[await look(wanted) for wanted in _CLOSER_LOOKS]])
        if _doubts_the_ring(reading):
            tiles = await self._tiles(picture, detections, recall)
        return await self._read(picture, detections, tiles, closely=True)

    async def _tiles(
        self, picture: Picture, detections: Detections, recall: Recall | None
    ) -> list[SeenTile]:
        tiles = await read_tiles(self.networks.tiles, picture, detections, self.tile_temperature)
        return recall(tiles, detections) if recall else tiles

    async def _read(
        self,
        picture: Picture,
        detections: Detections,
        tiles: list[SeenTile],
        *,
        closely: bool = False,
    ) -> Reading:
        rings = rings_among(tiles)
        readings = [
            await self._read_ring(
                picture, detections, ring, is_alone=len(rings) == 1, closely=closely
            )
            for ring in rings
        ] or [without_ring(picture, tiles)]
        whole = [reading for reading in readings if not reading.problem]
        played = [reading for reading in whole if sum(map(_is_seen, reading.dice.values())) > 1]
        if len(played) == 1:
            return played[0]
        if len(whole) > 1:
            return replace(whole[0], problem="two-rings", dice=_no_dice(whole[0]))
        return _explained(picture, detections, (*whole, *readings)[0])

    async def _read_ring(
        self,
        picture: Picture,
        detections: Detections,
        found: Ring,
        *,
        is_alone: bool,
        closely: bool,
    ) -> Reading:
        reading, plane = await arrange(self.networks.tiles, picture, detections, found), found.plane
        if reading.deck is None:
            return reading
        seen = [entry for entry in reading.ring if isinstance(entry, Tile)]
        ring = reading.on_table(np.array([tile.center for tile in seen]))
        if not is_alone:
            detections = replace(detections, dice=inside(detections.dice, plane, ring))
        table, deck = Tabletop(picture, plane, ring), reading.deck
        is_mirrored = reading.mirrored > SURELY_MIRRORED
        finds = await DiceReader(
            self.networks, self.die_score, detections, table, deck, is_mirrored, reading.blur
        ).read(closely=closely)
        discs = await read_discs(
            self.networks.pieces, table, detections.discs, deck, self.piece_temperature
        )
        box = self.box()
        finds = with_known_faces(finds, reading.deck, box.rolls)
        reading = replace(
            reading,
            ring=with_known_cards(reading.ring, reading.deck, box.cards),
            finds=finds,
            dice=dice_among(finds, reading.deck),
            tokens=discs.tokens(),
            markers=discs.markers(),
        )
        if not _leaves_doubts(reading):
            return reading
        seen = [entry for entry in reading.ring if isinstance(entry, Tile)]
        corners = np.array([tile.corners for tile in seen])
        burnt = dict(
            zip(map(id, seen), washed_out(card_crops(picture, corners)).tolist(), strict=True)
        )
        return replace(
            reading,
            ring=[
                replace(entry, is_burnt=burnt[id(entry)]) if isinstance(entry, Tile) else entry
                for entry in reading.ring
            ],
            flaw=flaw_of(picture, corners),
            has_burnt_die=any(find.is_burnt for find in finds)
            or has_hot_spot(picture, plane, ring),
        )


def _with_likely_dice(detections: Detections) -> Detections:
    """Beside four plain dice, much fainter finds are read only if a doubt remains."""
    dice = detections.dice
    least = max(_RIVAL * dice.heat[3:4].sum(), _LIKELY)
    return replace(detections, dice=dice.where(dice.heat > least))


def _is_seen(die: Die) -> bool:
    return sum(die.faces.values()) > 0.5


def _no_dice(reading: Reading) -> dict[str, Die]:
    return {name: Die(None, dict.fromkeys(die.faces, 0)) for name, die in reading.dice.items()}


def _explained(picture: Picture, detections: Detections, reading: Reading) -> Reading:
    """If the detector sees a ring of tiles and the reader none, the picture is at fault."""
    if reading.problem == "no-color" and is_dark(picture):
        return Reading(picture.size, "no-game", flaw="dark")
    if reading.problem != "no-game" or reading.deck:
        return reading
    spots = detections.tiles.where(detections.tiles.heat > _CLEAR_TILE)
    if len(spots.heat) < _RINGS_WORTH:
        return replace(reading, flaw="dark" if is_dark(picture) else None)
    corners = picture.in_photo(spots.centers[:, None] + UNIT_SQUARE @ spots.axes.transpose(0, 2, 1))
    if not (is_dark(picture) or is_colorful(card_crops(picture, corners)).any()):
        return replace(reading, problem="no-color")
    return replace(reading, flaw=flaw_of(picture, corners))


def _doubts_the_ring(reading: Reading) -> bool:
    tiles = [entry for entry in reading.ring if isinstance(entry, Tile)]
    if reading.problem or len(tiles) < len(reading.ring):
        return True
    fits = np.array([tile.cards for tile in tiles])
    totals = fits.sum(axis=1) + [tile.absent for tile in tiles]
    return bool((fits.max(axis=1) < 0.9 * totals).any())


def _leaves_doubts(reading: Reading) -> bool:
    return (
        any(max(die.faces.values()) < 0.99 for die in reading.dice.values())
        or (reading.deck == "shapes" and len(reading.markers) != 1)
        or _doubts_the_ring(reading)
    )


def _side(detections: Detections) -> float | None:
    sizes = detections.tiles.sizes[detections.tiles.heat > _CLEAR_TILE]
    return median(sizes[:_MOST_CARDS]) if len(sizes) >= 3 else None
