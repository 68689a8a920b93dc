"""The path of a picture: detect, read the tiles, order the ring, read the dice."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.vision.detector import DetectorOutput, both_ways_up, detect
from paniclab_vision.vision.dice.assign import dice_among
from paniclab_vision.vision.dice.discs import read_discs
from paniclab_vision.vision.dice.odds import DieCalibration
from paniclab_vision.vision.dice.reader import DiceReader
from paniclab_vision.vision.dice.sites import Tabletop
from paniclab_vision.vision.flaws import explained
from paniclab_vision.vision.imaging.arrays import LIKELY, median
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.learning.recognition import with_lessons
from paniclab_vision.vision.networks import Network, Networks
from paniclab_vision.vision.reading import Die, Gap, Reading, Tile
from paniclab_vision.vision.ring.arrange import arrange, without_ring
from paniclab_vision.vision.ring.fit import FittedRing, rings_among
from paniclab_vision.vision.ring.poses import SURELY_MIRRORED
from paniclab_vision.vision.ring.tiles import SeenTile, read_tiles

Recall = Callable[[list[SeenTile], DetectorOutput], list[SeenTile]]
"""Adds what earlier frames showed to the tiles of this one."""

# A tile's side in the detector's input:
_SMALLEST_SIDE_PIXELS = 19
_LARGEST_SIDE_PIXELS = 44
_BEST_SIDE_PIXELS = 28
_CLOSE_SIDE_PIXELS = 35
# A tile's side in the decoded photo, below which more of the photo is decoded:
_SHARP_TILE_PIXELS = 75
_SHARP_IN_DOUBT_PIXELS = 120
_MARGIN_TILES = 4
_FAINTEST_SCORE = 0.03
_CLEAR_SCORE = 0.35
_MOST_CARDS = 25
_FEWEST_TO_MEASURE = 3
_SURE_DIE_CHANCE = 0.99
_SURE_TILE_CHANCE = 0.9


@dataclass(frozen=True)
class TableReader:
    """Turns a picture into a `Reading`."""

    networks: Networks
    tile_temperature: float
    piece_temperature: float
    die_calibration: DieCalibration
    box: Callable[[], FamilyBox] = FamilyBox
    """What is learnt by now."""

    async def read(
        self, picture: Picture, recall: Recall | None = None, *, thorough: bool = True
    ) -> Reading:
        """Read a table. If `thorough`, what seems to be missing is searched for more closely."""
        detector = self.networks.detector
        detected = await detect(detector, picture)
        if _median_tile_side_pixels(detected) is None and thorough:
            detected = await detect(detector, picture, 2 * detected.scale)
        side = _median_tile_side_pixels(detected)
        if side and side < _SHARP_TILE_PIXELS and picture.at_reduction:
            sharper = picture.at_reduction(picture.reduction // 2)
            return await self.read(sharper, recall, thorough=thorough)
        if side and not _SMALLEST_SIDE_PIXELS < side * detected.scale < _LARGEST_SIDE_PIXELS:
            detected = await _detect_again(detector, picture, detected, side, _BEST_SIDE_PIXELS)
        tiles = await self._read_tiles(picture, detected, recall)
        reading = await self._read_table(picture, detected, tiles)
        if not (side and thorough and _leaves_doubts(reading)):
            return reading
        if side < _SHARP_IN_DOUBT_PIXELS and picture.at_reduction:
            return await self.read(picture.at_reduction(picture.reduction // 2), recall)
        may_lack_tiles = _may_lack_tiles(reading)
        if not (may_lack_tiles or _may_lack_dice_or_marker(reading)):
            return reading
        detector = both_ways_up(detector) if may_lack_tiles else detector
        closer = await _detect_again(detector, picture, detected, side, _CLOSE_SIDE_PIXELS)
        # Either pass may miss a small thing that the other finds.
        dice, discs = detected.dice.plus(closer.dice), detected.discs.plus(closer.discs)
        if may_lack_tiles:
            detected, tiles = closer, await self._read_tiles(picture, closer, recall)
        return await self._read_table(picture, replace(detected, dice=dice, discs=discs), tiles)

    async def _read_tiles(
        self, picture: Picture, detected: DetectorOutput, recall: Recall | None
    ) -> list[SeenTile]:
        tiles = await read_tiles(self.networks.tiles, picture, detected, self.tile_temperature)
        return recall(tiles, detected) if recall else tiles

    async def _read_table(
        self, picture: Picture, detected: DetectorOutput, tiles: list[SeenTile]
    ) -> Reading:
        """Fit rings to the tiles, read the one that is played, and name the picture's flaws."""
        rings = rings_among(tiles)
        readings = [
            await self._read_ring(picture, detected, ring, is_alone=len(rings) == 1)
            for ring in rings
        ]
        reading = _played(readings) if readings else without_ring(picture, tiles)
        return explained(picture, detected, reading) if _leaves_doubts(reading) else reading

    async def _read_ring(
        self, picture: Picture, detected: DetectorOutput, ring: FittedRing, *, is_alone: bool
    ) -> Reading:
        """Read one ring with its dice, tokens and markers, and apply the family's lessons."""
        reading = await arrange(self.networks.tiles, picture, detected, ring)
        if (deck := reading.deck) is None:
            return reading
        if not is_alone:
            # Beside another ring, only what lies within this one is surely its own.
            is_own = ring.loop.contains(ring.plane.on_table(detected.dice.centers))
            detected = replace(detected, dice=detected.dice.where(is_own))
        network, table = self.networks.pieces, Tabletop(picture, ring.plane, ring.loop)
        is_mirrored = reading.mirrored > SURELY_MIRRORED
        dice_reader = DiceReader(network, self.die_calibration, table, reading, is_mirrored)
        candidates = await dice_reader.read(detected)
        discs = await read_discs(network, table, detected.discs, deck, self.piece_temperature)
        reading = replace(
            reading,
            die_candidates=candidates,
            dice=dice_among(candidates, deck),
            tokens=discs.tokens(),
            markers=discs.markers(),
        )
        return with_lessons(reading, self.box())


async def _detect_again(
    detector: Network, picture: Picture, first: DetectorOutput, side: float, wanted_side: float
) -> DetectorOutput:
    """Run the detector on the tiles' part of the picture, scaled to the wanted tile side."""
    centers = first.tiles.centers[first.tiles.scores > _CLEAR_SCORE].reshape(-1, 2)
    margin, within = _MARGIN_TILES * side, None
    if len(centers):
        within = np.array([centers.min(axis=0) - margin, centers.max(axis=0) + margin])
    return await detect(detector, picture, wanted_side / side, within, _FAINTEST_SCORE)


def _played(readings: list[Reading]) -> Reading:
    """Of the rings in view, the one that has the dice."""
    whole = [reading for reading in readings if not reading.problem]
    played = [reading for reading in whole if sum(map(_is_die_seen, reading.dice.values())) > 1]
    if len(played) == 1:
        return played[0]
    if len(whole) > 1:
        unseen = {
            name: Die(None, dict.fromkeys(die.faces, 0)) for name, die in whole[0].dice.items()
        }
        return replace(whole[0], problem="two-rings", dice=unseen)
    return (*whole, *readings)[0]


def _is_die_seen(die: Die) -> bool:
    return sum(die.faces.values()) > LIKELY


def _may_lack_tiles(reading: Reading) -> bool:
    """Whether the detector may have missed a tile, or misplaced one. Then a closer pass helps."""
    return (
        reading.problem is not None
        or any(isinstance(entry, Gap) for entry in reading.ring)
        or any(tile.is_overlapped and not _is_tile_read_surely(tile) for tile in reading.tiles)
    )


def _may_lack_dice_or_marker(reading: Reading) -> bool:
    lacks_marker = reading.deck == "shapes" and len(reading.markers) != 1
    presences = (sum(die.faces.values()) for die in reading.dice.values())
    return lacks_marker or any(presence < _SURE_DIE_CHANCE for presence in presences)


def _is_tile_read_surely(tile: Tile) -> bool:
    return bool(tile.cards.max() > _SURE_TILE_CHANCE * (tile.cards.sum() + tile.absent))


def _leaves_doubts(reading: Reading) -> bool:
    return (
        _may_lack_tiles(reading)
        or _may_lack_dice_or_marker(reading)
        or any(max(die.faces.values()) < _SURE_DIE_CHANCE for die in reading.dice.values())
        or not all(map(_is_tile_read_surely, reading.tiles))
    )


def _median_tile_side_pixels(detected: DetectorOutput) -> float | None:
    sizes = detected.tiles.sizes[detected.tiles.scores > _CLEAR_SCORE]
    return median(sizes[:_MOST_CARDS]) if len(sizes) >= _FEWEST_TO_MEASURE else None
