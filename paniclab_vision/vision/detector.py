"""Detect tiles, dice, discs and whatever covers the table, in a reduced picture."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging import squares
from paniclab_vision.vision.imaging.arrays import Array, length, sigmoid
from paniclab_vision.vision.imaging.crops import brightened
from paniclab_vision.vision.imaging.picture import Picture
from paniclab_vision.vision.networks import Network

_FIRST_PASS_PIXELS = 480 * 270
_MOST_PIXELS = 9 * _FIRST_PASS_PIXELS
_MOST_ZOOM = 2
_BLOCK_PIXELS = 32
"""The network takes pictures whose sides are multiples of this."""
_THINNEST_PIXELS = 2
LEAST_SCORE = 0.08
"""It is low, since the readers sort out what is false."""
_LEAST_TILE_SCORE = 0.15
_MOST_DETECTIONS = {labels.TILE_SCORE: 96, labels.DIE_SCORE: 48, labels.DISC_SCORE: 20}
_SAME_THING_SIDES = {labels.TILE_SCORE: 0.27, labels.DIE_SCORE: 0.55, labels.DISC_SCORE: 0.55}
"""Two votes that are nearer are for one thing. Tiles may lie on each other."""
_MOST_VOTES = 600
_LEAST_OWN_SHARE = 0.17
_OUTLINE_MARGIN_SIDES = 0.04
_COVERED_WEIGHT = 0.3
"""What a point under a hand counts for, beside one where card shows."""
_SQUARE_SAMPLES = np.stack(np.meshgrid(*[np.linspace(-0.42, 0.42, 7)] * 2), -1).reshape(-1, 2)


@dataclass(frozen=True)
class Detections:
    """Detected things of one kind, the likeliest first."""

    centers: Array
    axes: Array
    """For each one, the matrix that takes the unit square to its outline in pixels."""
    scores: Array

    @property
    def sizes(self) -> Array:
        """The side of each one, in pixels."""
        return np.asarray(np.sqrt(np.abs(np.linalg.det(self.axes))))

    def contain(self, points: Array, margin: float) -> Array:
        """For each one (a row), which points lie within its outline or `margin` sides beyond."""
        inverses = np.linalg.inv(self.axes).transpose(0, 2, 1)
        within = np.abs((points - self.centers[:, None]) @ inverses)
        return np.asarray(np.maximum(within[..., 0], within[..., 1]) < 0.5 + margin)

    def plus(self, more: "Detections") -> "Detections":
        """Return these detections together with more, the likeliest first."""
        parts = zip(vars(self).values(), vars(more).values(), strict=True)
        both = Detections(*map(np.concatenate, parts))
        return both.where(np.argsort(-both.scores))

    def where(self, wanted: Array) -> "Detections":
        """Those that a mask or some indexes select."""
        return Detections(self.centers[wanted], self.axes[wanted], self.scores[wanted])


@dataclass(frozen=True)
class DetectorOutput:
    """All that one pass of the detector found."""

    tiles: Detections
    dice: Detections
    discs: Detections
    cover_logits: Array
    """A map of hands and other things that hide the table."""
    card_logits: Array
    """A map of where any card shows, whether or not it was detected as a tile."""
    origin: Array
    scale: float
    """The maps begin at the picture's pixel `origin`, reduced by this and by `labels.STRIDE`."""

    def covered(self, centers: Array, axes: Array) -> Array:
        """The share of each square that lies under a hand or another thing."""
        return self._mean_chance_in_squares(self.cover_logits, centers, axes)

    def card_shown(self, centers: Array, axes: Array) -> Array:
        """The share of each square in which any card shows."""
        return self._mean_chance_in_squares(self.card_logits, centers, axes)

    def _mean_chance_in_squares(self, logits: Array, centers: Array, axes: Array) -> Array:
        return np.asarray(
            self._chances_at_points(logits, _sample_points_in_squares(centers, axes)).mean(axis=1)
        )

    def _chances_at_points(self, logits: Array, points: Array) -> Array:
        cells = ((points - self.origin) * self.scale / labels.STRIDE).astype(int)
        cells = np.clip(cells, 0, np.array(logits.shape[::-1]) - 1)
        return sigmoid(logits[cells[..., 1], cells[..., 0]])

    def needed_tiles(self, tiles: Detections, is_suspect: Array) -> Array:
        """Which tiles to keep. A suspect one must explain some card that no other tile does."""
        is_kept, suspects = np.ones(len(is_suspect), bool), np.flatnonzero(is_suspect)
        points = _sample_points_in_squares(tiles.centers[suspects], tiles.axes[suspects])
        shown = self._chances_at_points(self.card_logits, points)
        shown += _COVERED_WEIGHT * self._chances_at_points(self.cover_logits, points)
        inside = tiles.contain(points.reshape(-1, 2), _OUTLINE_MARGIN_SIDES)
        inside = inside.reshape(len(is_kept), *shown.shape)
        for row, index in reversed(list(enumerate(suspects))):
            is_kept[index] = False
            own = shown[row] * ~inside[is_kept, row].any(axis=0)
            is_kept[index] = own.mean() > _LEAST_OWN_SHARE
        return is_kept

    def card_pixels(self) -> tuple[Array, float]:
        """The middle of each cell in which a card shows, and a cell's area, in pixels."""
        side = labels.STRIDE / self.scale
        cells = np.argwhere(self.card_logits > 0)[:, ::-1]
        return (cells + 0.5) * side + self.origin - 0.5, side**2


async def detect(
    network: Network,
    picture: Picture,
    scale: float | None = None,
    within: Array | None = None,
    least_score: float = LEAST_SCORE,
) -> DetectorOutput:
    """Run the detector on the picture, or on its part `within` two corners, reduced by `scale`."""
    size = np.array(picture.image.shape[1::-1])
    low, high = (np.zeros(2), size) if within is None else np.clip(within, 0, size)
    area = float(np.prod(np.maximum(high - low, _BLOCK_PIXELS)))
    scale = scale or (_FIRST_PASS_PIXELS / area) ** 0.5
    scale = min(scale, (_MOST_PIXELS / area) ** 0.5, _MOST_ZOOM)
    small, origin = _reduced(picture, low, high, scale)
    rows, columns = -(-np.array(small.shape[:2]) // labels.STRIDE)
    maps = (await network(_padded_to_whole_blocks(small)[None]))[0, :, :rows, :columns]
    tiles, dice, discs = (
        _detections(maps, kind, origin, scale, least_score) for kind in _MOST_DETECTIONS
    )
    cover, cards = maps[[labels.COVER, labels.CARD_PIXELS]]
    return DetectorOutput(tiles, dice, discs, cover, cards, origin, scale)


def both_ways_up(network: Network) -> Network:
    """The detector with a second opinion: the mean of its maps of a picture, either way up."""

    async def mean_maps(images: Array) -> Array:
        upturned = await network(np.ascontiguousarray(images[:, ::-1, ::-1]))
        signs = np.ones((labels.DETECTOR_MAPS, 1, 1), np.float32)
        signs[labels.OFFSETS] = -1
        return np.asarray((await network(images) + signs * upturned[..., ::-1, ::-1]) / 2)

    return mean_maps


def _sample_points_in_squares(centers: Array, axes: Array) -> Array:
    return np.asarray(centers[:, None] + _SQUARE_SAMPLES @ axes.transpose(0, 2, 1))


def _reduced(picture: Picture, low: Array, high: Array, scale: float) -> tuple[Array, Array]:
    """The picture's part between two corners at that scale, and the pixel where it begins."""
    level = max(int(np.floor(-np.log2(scale))), 0)
    left, top = (low // 2**level).astype(int)
    right, bottom = np.maximum(high // 2**level, (left + 1, top + 1)).astype(int)
    part = picture.pyramid.level(level)[top:bottom, left:right]
    if min(part.shape[:2]) < _THINNEST_PIXELS:
        part = np.zeros((_BLOCK_PIXELS, _BLOCK_PIXELS, 3), np.uint8)
    pixels, rest = picture.pyramid.pixels, scale * 2**level
    small = part if rest == 1 else pixels.resized(part, rest)
    return brightened(small, pixels), np.array([left, top]) * 2**level


def _padded_to_whole_blocks(image: Array) -> Array:
    height, width = image.shape[:2]
    shape = (height + -height % _BLOCK_PIXELS, width + -width % _BLOCK_PIXELS, 3)
    padded = np.empty(shape, np.uint8)
    padded[:height, :width] = image
    padded[:height, width:] = image[:, -1:]
    padded[height:] = padded[height - 1]
    return padded


def _detections(
    maps: Array, kind: int, origin: Array, scale: float, least_score: float
) -> Detections:
    """Each cell with a high score votes for a middle and an outline, and the best vote counts.

    Peaks of the score would not do: those of two tiles that lie on each other run together.
    """
    is_tile, logits = kind == labels.TILE_SCORE, maps[kind].ravel()
    least_score = max(least_score, _LEAST_TILE_SCORE * is_tile)
    voters = np.flatnonzero(logits > np.log(least_score / (1 - least_score)))
    voters = voters[np.argsort(-logits[voters])[:_MOST_VOTES]]
    rows, columns = np.divmod(voters, maps.shape[2])
    geometry = maps[labels.TILE_GEOMETRY if is_tile else labels.PIECE_GEOMETRY][:, rows, columns].T
    if is_tile:
        axes = squares.decode(geometry[:, 2:])
    else:
        axes = squares.USUAL_PIECE * np.exp(geometry[:, 2, None, None]) * np.eye(2)
    cells = np.stack([columns, rows], 1) + 0.5 + geometry[:, :2]
    centers = cells * labels.STRIDE / scale + origin - 0.5
    votes = Detections(centers, axes / scale, sigmoid(logits[voters]))
    inverses = np.linalg.inv(votes.axes).transpose(0, 2, 1)
    is_free, kept = np.ones(len(voters), bool), list[int]()
    while is_free.any() and len(kept) < _MOST_DETECTIONS[kind]:
        kept.append(best := int(is_free.argmax()))
        is_free &= length((centers - centers[best]) @ inverses[best]) > _SAME_THING_SIDES[kind]
    return votes.where(np.array(kept, int))
