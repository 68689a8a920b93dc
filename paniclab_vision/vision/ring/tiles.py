"""Read each detected tile: which card it is, and which way it faces."""

from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.detector import Detections, DetectorOutput
from paniclab_vision.vision.imaging.arrays import LIKELY, Array, length, rotation, softmax, unit
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.ring.overlaps import overlaps_among, paint_over, real_tiles
from paniclab_vision.vision.ring.plane import Plane

_SURE_CHANCE = 0.98
"""A tile that is read less surely is read again, from four sides."""
_ZOOMS = (1.05, 0.95, 1.0, 1.0)
_NO_TILE = [labels.COVERED, labels.TABLE]
_SURELY_NO_TILE_CHANCE = 0.9
_CLEAR_SCORE = 0.45
"""The detector's score for a tile whose edges it sees, whatever the artwork."""
_IN_SIGHT_SHARE = 0.25
"""The most of a tile that may be covered, for it to count as in plain sight."""
_STRANGE_SHARE = 0.8
"""How often such a tile is a strange card, when the reader takes it for the cloth."""
_FILLED_SHARE = 0.6
_GLIMPSED_SHARE = 0.3
_FAINT_SHARE = 0.15
_NEAREST_NEIGHBOUR_SIDES = 0.85
_FURTHEST_NEIGHBOUR_SIDES = 3.2
"""So that two faint cards may lie side by side."""
_OPPOSITE_COSINE = -0.7
_MOST_BARE_CHANCE = 0.2
_PLANE_SHARE = 0.7
"""Not more, since a wide lens bends the plane."""
_MOST_AREA_ERROR = 0.9
"""As a logarithm."""
_COLORFUL_LEVELS = 2.5
_READ_CHANCE = 0.6


@dataclass(frozen=True)
class SeenTile:
    """A detected tile as the reader sees it, before it has a place in the ring."""

    center: Array
    axes: Array
    names: Array
    """A chance for each of `labels.TILES`."""
    poses: Array
    covered: float
    colorful: bool
    card_id: int
    """See `Tile.card_id`."""
    score: float = 1
    crop: Array | None = None
    earlier_count: int = 0
    """See `Reading.earlier_count`."""
    history: tuple[Array, ...] = ()
    """In a video, the `names` of each recent frame, which these were pooled from."""

    @property
    def card_chance(self) -> float:
        """The chance of the card that it is likeliest to be."""
        return float(self.names[: len(labels.CARDS)].max())

    @property
    def is_in_sight(self) -> bool:
        """Whether no hand or other thing hides much of it."""
        return self.covered < _IN_SIGHT_SHARE

    @property
    def is_read(self) -> bool:
        """Whether it is most likely one certain card of the game."""
        return self.card_chance > _READ_CHANCE


async def read_tiles(
    network: Network, picture: Picture, detected: DetectorOutput, temperature: float
) -> list[SeenTile]:
    """The detections that are tiles. One that is dropped leaves a gap, which is weighed later."""
    found = _squared(detected.tiles)
    if not len(found.centers):
        return []
    crops = picture.pyramid.tiles(found.centers, found.axes)
    names, poses = _card_and_pose_chances(await network(crops), temperature)
    is_real = real_tiles(detected, found, names)
    if not is_real.any():
        return []
    found, crops = found.where(is_real), crops[is_real]
    names, poses = names[is_real], poses[is_real]
    # Those in doubt, and those that overlap a card, are read again.
    is_read = names[:, : len(labels.CARDS)].max(axis=1) > _READ_CHANCE
    is_neighbour = overlaps_among(found) & is_read
    if (is_open := _is_doubtful(names, poses) | is_neighbour.any(axis=1)).any():
        neighbours = [found.where(row) for row in is_neighbour[is_open]]
        logits = await _read_turned(network, picture, found.where(is_open), neighbours)
        names[is_open], poses[is_open] = _card_and_pose_chances(logits, temperature)
    covered = detected.covered(found.centers, found.axes)
    # The map of cards is a second witness, against a square in the cloth.
    shown = detected.card_shown(found.centers, found.axes)
    is_clear = (found.scores > _CLEAR_SCORE) & (covered + shown > _FILLED_SHARE)
    is_card = names[:, : len(labels.CARDS)].sum(axis=1) > LIKELY
    # The ring is a third, for a card whose design passes for cloth.
    is_faint = ~(is_clear | is_card) & (shown > _FAINT_SHARE) & (covered < _IN_SIGHT_SHARE)
    if is_faint.any():
        is_clear[is_faint] = _fill_vacancies(found.where(is_faint), found.where(is_clear | is_card))
    refused = (
        names[:, _NO_TILE] * _STRANGE_SHARE * (is_clear & (covered < _IN_SIGHT_SHARE))[:, None]
    )
    names[:, _NO_TILE] -= refused
    names[:, labels.STRANGE] += refused.sum(axis=1)
    is_tile = (names[:, _NO_TILE].sum(axis=1) < LIKELY) & (is_card | is_clear)
    # Between fingers, enough may show to place a tile and too little to name it.
    is_glimpsed = (covered > _IN_SIGHT_SHARE) & (shown > _GLIMPSED_SHARE) & is_clear
    is_tile |= is_glimpsed & (names[:, labels.TABLE] < _MOST_BARE_CHANCE)
    is_tile[is_tile] = real_tiles(detected, found.where(is_tile), names[is_tile])
    colorful = is_colorful(crops)
    return [
        SeenTile(
            found.centers[index],
            found.axes[index],
            names[index],
            poses[index],
            float(covered[index]),
            bool(colorful[index]),
            index,
            float(found.scores[index]),
            crops[index],
        )
        for index in np.flatnonzero(is_tile).tolist()
    ]


def _squared(found: Detections) -> Detections:
    """Draw each outline towards a square on the table, since all tiles are of one size."""
    plain = found.where(found.scores > _CLEAR_SCORE)
    if (plane := Plane.fit(plain.centers, plain.axes)) is None:
        return found
    slants = plane.axes_at(plane.on_table(found.centers))
    if np.linalg.det(slants).min() <= 0:
        return found
    a, b, c, d = np.linalg.solve(slants, found.axes).reshape(-1, 4).T
    squares = slants @ rotation(np.arctan2(c - b, a + d))
    # What is far from a tile's size is no tile, and must not be made to look like one.
    is_near = np.abs(np.log(np.abs(a * d - b * c) + 1e-9)) < _MOST_AREA_ERROR
    shares = _PLANE_SHARE * is_near[:, None, None]
    return replace(found, axes=found.axes + shares * (squares - found.axes))


def _fill_vacancies(faint: Detections, tiles: Detections) -> Array:
    """Whether each faint detection lies in line between two tiles, and on nothing likelier."""
    offsets = (tiles.centers - faint.centers[:, None]) @ np.linalg.inv(faint.axes).swapaxes(1, 2)
    distances = length(offsets)
    ways = unit(offsets) * (distances < _FURTHEST_NEIGHBOUR_SIDES)[..., None]
    is_between = (ways @ ways.swapaxes(1, 2) < _OPPOSITE_COSINE).any(axis=(1, 2))
    fills = is_between & (distances > _NEAREST_NEIGHBOUR_SIDES).all(axis=1)
    is_on_other = overlaps_among(faint) & fills[:, None]
    return np.asarray(fills & ~np.triu(is_on_other, 1).any(axis=0))


async def bareness(network: Network, crops: Array) -> Array:
    """For each crop, the chance that it shows the table, and perhaps corners of nearby tiles."""
    covered, table = _card_and_pose_chances(await network(crops), 1)[0][:, _NO_TILE].T
    return np.asarray(table + covered * (covered < _SURELY_NO_TILE_CHANCE))


def is_colorful(crops: Array) -> Array:
    """Whether each crop has any colour in it."""
    sample = crops[:, 8:-8:6, 8:-8:6].transpose(3, 0, 1, 2).reshape(3, len(crops), -1).astype("f")
    return np.asarray((sample[:2] - sample[1:]).std(axis=2).max(axis=0) > _COLORFUL_LEVELS)


def _card_and_pose_chances(logits: Array, temperature: float) -> tuple[Array, Array]:
    logits = logits / temperature
    return softmax(logits[:, : -labels.POSES]), softmax(logits[:, -labels.POSES :])


def _is_doubtful(names: Array, poses: Array) -> Array:
    """Whether each tile's card, or a lab's direction, is unsure enough to read it again."""
    facing = (poses[:, :4] + poses[:, 4:]).max(axis=1)
    is_lab = names[:, labels.LABS].sum(axis=1) > LIKELY
    sureness = names.max(axis=1) * np.where(is_lab, facing, 1)
    may_be_tile = names[:, _NO_TILE].sum(axis=1) < _SURELY_NO_TILE_CHANCE
    return np.asarray((sureness < _SURE_CHANCE) & may_be_tile)


async def _read_turned(
    network: Network, picture: Picture, found: Detections, neighbours: list[Detections]
) -> Array:
    """The mean logits of four more crops, each turned another way.

    Which of two tiles lies on top is not known, so half of the crops show only a tile's own part.
    """
    crops = []
    for turns, zoom in enumerate(_ZOOMS):
        axes = found.axes @ rotation(turns * np.pi / 2) * zoom
        crops.append(picture.pyramid.tiles(found.centers, axes))
        for index, others in enumerate(neighbours):
            if turns % 2 and len(others.centers):
                paint_over(crops[-1][index], found.centers[index], axes[index], others)
    views = (await network(np.concatenate(crops))).reshape(len(crops), len(found.centers), -1)
    for turns, view in enumerate(views):
        poses = view[:, -labels.POSES :].reshape(-1, 2, 4)
        view[:, -labels.POSES :] = np.roll(poses, turns, axis=2).reshape(-1, labels.POSES)
    return np.asarray(views.mean(axis=0))
