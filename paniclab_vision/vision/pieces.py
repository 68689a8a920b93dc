"""Read the dice, the tokens and the start marker."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, softmax
from paniclab_vision.vision.candidates import Candidates
from paniclab_vision.vision.finder import Detections, Spots
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.reading import Piece

_SURE_HEAT, _WORTH_READING = 0.7, 0.003
_DISC_HEAT = {"box": 0.3, "shapes": 0}
"""Discs are rare beside the box, and its chips are not worth reading."""
_DIE_WIDTHS = {"box": 0.27, "shapes": 0.32}
_TOKEN_WIDTH, _MARKER_WIDTH = 0.43, 0.63
"""In tile sides. They are surer than the finder's guess at so small a thing."""
_VIEWS = ((1.04, 0, 0), (0.96, 0, 0))
_MORE_VIEWS = ((1.1, 0, -0.08), (1.1, 0, 0.08), (1, -0.06, 0), (1, 0.06, 0))
"""Zoom, and a shift in the piece's widths. Every other view is mirrored."""
_BEST_ODDS = 500
_CLEAR_ODDS = 8
"""On generated tables, false dice seldom have odds above 3 and true ones seldom below, so up to
here the odds count for more than they say."""
_SURE = 0.99
_NUDGES = 0.25 * np.array([[0, 0], [0, -1], [0, 1], [-1, 0], [1, 0]])
"""In a die's widths."""


@dataclass(frozen=True)
class PieceReader:
    network: Network
    picture: Picture
    detections: Detections
    plane: Plane
    ring: Array
    """Where its tiles lie on the table."""
    deck: str
    temperature: float

    async def read(self) -> Candidates:
        discs = self.detections.discs.where(self.detections.discs.heat > _DISC_HEAT[self.deck])
        kinds = [
            await self._read(self.detections.dice, _DIE_WIDTHS[self.deck], labels.FACES),
            await self._read(discs, _TOKEN_WIDTH, labels.TOKENS),
            await self._read(discs, _MARKER_WIDTH, (labels.MARKER,)),
        ]
        pieces = [piece for kind in kinds for piece in kind.pieces]
        odds = np.concatenate([kind.odds for kind in kinds])
        return Candidates(pieces, odds, np.concatenate([kind.priors for kind in kinds]))

    async def _read(self, spots: Spots, width: float, names: Sequence[str]) -> Candidates:
        """Take each spot for a piece of about that width, with one of those names."""
        if not len(spots.heat):
            return Candidates([], np.zeros((0, len(labels.PIECES))), np.zeros(0))
        is_die, points = names == labels.FACES, self.plane.on_table(spots.centers)
        usual = width * np.linalg.norm(self.plane.axes_at(points), 2, axis=(1, 2))
        misfit = np.log(spots.sizes / usual)
        warmth = np.minimum(spots.heat / _SURE_HEAT, 1) ** (3 if is_die else 1)
        priors = warmth * np.exp(-((np.maximum(np.abs(misfit) - 0.45, 0) / 0.12) ** 2) / 2)
        priors *= self._fit_of_place(points, is_die=is_die)
        if is_die:
            priors *= np.where(self._is_side(spots.centers, usual), 0.05, 1)
        keep = priors > _WORTH_READING
        odds = np.zeros((int(keep.sum()), len(labels.PIECES)))
        if not keep.any():
            return Candidates([], odds, np.zeros(0))
        centers, sizes = spots.centers[keep], (usual * np.exp(0.4 * is_die * misfit))[keep]
        centers, logits = await self._examined(centers, sizes, priors[keep], is_die=is_die)
        columns = [labels.PIECES.index(name) for name in names]
        chances = softmax(logits / self.temperature)[:, columns]
        total = chances.sum(axis=1, keepdims=True)
        being = total / (1 - total + 1 / _BEST_ODDS) * priors[keep, None]
        if is_die:
            being *= np.minimum(being, _CLEAR_ODDS) ** 0.7
            # With a finger on its top, a die shows only a side, which reads just as well.
            covered = self.detections.covered(centers, sizes[:, None, None] * np.eye(2))
            being *= np.exp(-20 * np.maximum(covered[:, None] - 0.15, 0))
        odds[:, columns] = chances / (total + 1e-30) * being
        odds[:, -1] = 1
        sizes = sizes * self.picture.reduction
        return Candidates(
            list(map(Piece, self.picture.in_photo(centers), sizes.tolist())), odds, warmth[keep]
        )

    async def _examined(
        self, centers: Array, sizes: Array, priors: Array, *, is_die: bool
    ) -> tuple[Array, Array]:
        """Better centres, and logits. No deck checks a piece, so each is read two to six times."""
        centers = centers.copy()
        logits = await self._logits(centers, sizes, _VIEWS, is_die=is_die)
        if (lost := is_die & (softmax(logits)[:, -1] > 0.03) & (priors > 0.08)).any():
            moved = await self._centered(centers[lost], sizes[lost])
            again = await self._logits(moved, sizes[lost], _VIEWS, is_die=True)
            # Another face now would be one of its sides.
            same = again[:, :-1].argmax(axis=1) == logits[lost, :-1].argmax(axis=1)
            mended = np.flatnonzero(lost)[same]
            centers[mended], logits[mended] = moved[same], again[same]
        first = softmax(logits)
        matters = (1 - first[:, -1]) * priors > 0.01
        if (doubtful := matters & (first.max(axis=1) < _SURE)).any():
            more = await self._logits(
                centers[doubtful], sizes[doubtful], _MORE_VIEWS, is_die=is_die
            )
            logits[doubtful] = (logits[doubtful] + 2 * more) / 3
        return centers, logits

    def _is_side(self, centers: Array, sizes: Array) -> Array:
        """Whether a find lies just where a side of a likelier die does."""
        rises = self.plane.rises(centers, np.array(self.picture.image.shape[1::-1]))
        downs = -rises / (length(rises)[:, None] + 1e-9)
        sides = centers + 0.65 * sizes[:, None] * downs
        is_near = length(sides[:, None] - centers) < 0.5 * sizes[:, None]
        return np.asarray(np.triu(is_near, 1).any(axis=0))

    async def _centered(self, centers: Array, sizes: Array) -> Array:
        """The finder can miss a tilted die's middle; the reader tells where it looks most a die."""
        trials = centers[:, None] + sizes[:, None, None] * _NUDGES
        spans = np.repeat(sizes, len(_NUDGES))
        logits = await self._logits(trials.reshape(-1, 2), spans, _VIEWS[:1], is_die=True)
        best = softmax(logits)[:, -1].reshape(len(centers), -1).argmin(axis=1)
        return np.asarray(trials[np.arange(len(centers)), best])

    async def _logits(
        self, centers: Array, sizes: Array, views: Sequence[tuple[float, ...]], *, is_die: bool
    ) -> Array:
        slants = self.plane.axes_at(self.plane.on_table(centers))
        rises = self.plane.rises(centers, np.array(self.picture.image.shape[1::-1]))
        crops = []
        for index, (zoom, *shift) in enumerate(views):
            moved = centers + sizes[:, None] * shift
            view = self.picture.pyramid.pieces(moved, sizes, slants, rises, is_die, zoom)
            crops.append(view[:, :, ::-1] if index % 2 else view)
        logits = await self.network(np.concatenate(crops))
        return np.asarray(logits.reshape(len(views), len(centers), -1).mean(axis=0))

    def _fit_of_place(self, points: Array, *, is_die: bool) -> Array:
        """A piece lies near the ring. A die is seldom on it, or outside with the rest inside."""
        middle = self.ring.mean(axis=0)
        reach, radius = length(points - middle), length(self.ring - middle).mean()
        is_far = reach > radius + 4
        is_on_tile = is_die & (length(points[:, None] - self.ring).min(axis=1) < 0.5)
        is_rolled_inside = self.deck == "box" or (reach[:3] < radius).all()
        is_outside = is_die and is_rolled_inside and reach > radius
        return np.where(is_far | is_on_tile, 0.1, 1) * np.where(is_outside, 0.2, 1)
