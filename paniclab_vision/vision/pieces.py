"""Read the dice, the tokens and the start marker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, median, softmax, stretch
from paniclab_vision.vision.candidates import DiscCandidates
from paniclab_vision.vision.die_score import DieScore, Suspects
from paniclab_vision.vision.finder import Detections, Spots
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.reading import Find, Piece

_DISC_HEAT = {"box": 0.55, "shapes": 0}
"""Discs are rare beside the box, and its chips are not worth reading."""
_DIE_WIDTHS = {"box": 0.27, "shapes": 0.32}
_TOKEN_WIDTH, _MARKER_WIDTH = 0.43, 0.63
"""In tile sides. They are surer than the finder's guess at so small a thing."""
_FURTHEST, _WORST_MISFIT = 4, 0.75
"""What lies further outside the ring, or is further from its size, is not even read."""
_FIRST_VIEW = ((1.02, 0, 0),)
_MORE_VIEWS = ((1.1, 0, -0.08), (0.96, 0, 0), (1.1, 0, 0.08), (1, -0.06, 0), (1, 0.06, 0))
"""Zoom, and a shift in the piece's widths. Every other view is mirrored."""
_NUDGES = ((1, 0, -0.22), (1, 0, 0.22), (1, -0.22, 0), (1, 0.22, 0))
_MISSED, _HOT = 0.1, 0.55
_SURE, _SURE_HEAT, _WARM = 0.99, 0.7, 0.25
_ANYTHING = np.array([name != "nothing" for name in labels.PIECES])
_BOX_ONLY = {face for faces in labels.DECK_DICE["box"].values() for face in faces} - {
    face for faces in labels.DECK_DICE["shapes"].values() for face in faces
}
_DECK_PRIORS: dict[str, float | Array] = {
    "box": 0,
    "shapes": np.log([0.01 if name in _BOX_ONLY else 1 for name in labels.PIECES]),
}
"""A printer's bands make the kit's circle look like the box's striped face, which is rare there."""
_STRONG_CAST = 0.75
_BRIGHT = 215
"""A top that is whiter than this, print and all, has glare on it."""
_LOOK, _TOP = slice(2, -2), slice(8, -8)
_MOST_BLUR = 0.026
"""In tile sides. Past it any two faces of a die look alike."""
_LEAST_PRINT, _COVERED = 0.25, 0.3
"""Of a look that is worth keeping: its contrast, as a share of its white; what a hand may hide."""


@dataclass(frozen=True)
class PieceReader:
    network: Network
    picture: Picture
    detections: Detections
    plane: Plane
    ring: Array
    """Where its tiles lie on the table."""
    deck: str
    is_mirrored: bool
    blur: float
    temperature: float

    async def dice(self, score: DieScore) -> tuple[list[Find], bool]:
        """What may be dice, and whether glare has burnt one out."""
        spots, usual, misfit = self._worth_reading(self.detections.dice, _DIE_WIDTHS[self.deck])
        if not len(usual):
            return [], False
        sizes = usual * np.exp(0.4 * misfit)
        centers = spots.centers
        crops, logits = await self._examined(spots, sizes, _ANYTHING, is_die=True)
        chances = softmax(logits / self.temperature + _DECK_PRIORS[self.deck])
        own = {face for faces in labels.DECK_DICE[self.deck].values() for face in faces}
        faces = chances * [name in own for name in labels.PIECES]
        suspects = Suspects(
            self.picture.in_photo(centers),
            chances,
            faces,
            spots.heat,
            misfit,
            self.plane.on_table(centers),
            self.ring,
            self.deck == "shapes",
        )
        odds = score.odds(suspects)
        is_die = (chances[:, -1] < 0.7) & (spots.heat > _WARM)
        is_burnt = is_die & (chances.max(axis=1) < _SURE) | (chances[:, labels.UNREADABLE] > 0.3)
        looks = crops[:, _LOOK, _LOOK]
        tops = looks[:, _TOP, _TOP].min(axis=3)
        is_burnt &= tops[:, 2:-2, 2:-2].mean(axis=(1, 2)) > _BRIGHT
        has_look = spots.heat * (1 - chances[:, -1] / 2) > _WARM
        has_look &= np.ptp(tops, axis=(1, 2)) > _LEAST_PRINT * tops.max(axis=(1, 2))
        has_look &= self.blur < _MOST_BLUR
        has_look &= self.detections.covered(centers, spots.axes) < _COVERED
        looks = looks[:, ::-1] if self.is_mirrored else looks
        return [
            Find(piece, odds[index], look=looks[index] if has_look[index] else None)
            for index, piece in enumerate(self._pieces(centers, sizes))
            if has_look[index] or odds[index].sum() > 1e-4
        ], bool(is_burnt.any())

    async def discs(self) -> DiscCandidates:
        found = self.detections.discs.where(self.detections.discs.heat > _DISC_HEAT[self.deck])
        pieces, odds = [], [np.zeros((0, len(labels.PIECES)))]
        for width, names in ((_TOKEN_WIDTH, labels.TOKENS), (_MARKER_WIDTH, (labels.MARKER,))):
            spots, sizes, misfit = self._worth_reading(found, width)
            if len(sizes):
                wanted = np.array([name in names for name in labels.PIECES])
                _, logits = await self._examined(spots, sizes, wanted, is_die=False)
                chances = softmax(logits / self.temperature) * wanted
                priors = np.minimum(spots.heat / _SURE_HEAT, 1)
                priors *= np.exp(-((np.maximum(np.abs(misfit) - 0.45, 0) / 0.12) ** 2) / 2)
                odds.append(chances * (priors / (1.002 - chances.sum(axis=1)))[:, None])
                pieces += self._pieces(spots.centers, sizes)
        return DiscCandidates(pieces, np.concatenate(odds))

    def _pieces(self, centers: Array, sizes: Array) -> list[Piece]:
        in_photo = self.picture.in_photo(centers), (sizes * self.picture.reduction).tolist()
        return list(map(Piece, *in_photo))

    def _worth_reading(self, spots: Spots, width: float) -> tuple[Spots, Array, Array]:
        """The spots, the size that such a piece would have at each, and how far theirs is off."""
        if not len(spots.heat):
            return spots, np.zeros(0), np.zeros(0)
        points, middle = self.plane.on_table(spots.centers), self.ring.mean(axis=0)
        slants = self.plane.axes_at(points)
        usual = width * stretch(slants)
        misfit = np.log(spots.sizes / usual)
        fits = (np.abs(misfit) < _WORST_MISFIT) & (np.linalg.det(slants) > 1e-3)
        fits &= length(points - middle) < length(self.ring - middle).mean() + _FURTHEST
        return spots.where(fits), usual[fits], misfit[fits]

    async def _examined(
        self, spots: Spots, sizes: Array, wanted: Array, *, is_die: bool
    ) -> tuple[Array, Array]:
        """Crops and logits. Only what may be `wanted`, and leaves a doubt, is read again."""
        crops = self._crops(spots.centers, sizes, _FIRST_VIEW, is_die=is_die)
        cast = _cast(crops[:4]) if is_die else None
        logits = await self.network(_balanced(crops, cast))
        centers = spots.centers.copy()
        if is_die and (lost := (softmax(logits)[:, -1] > _MISSED) & (spots.heat > _HOT)).any():
            centers[lost], logits[lost] = await self._centered(
                centers[lost], sizes[lost], logits[lost], cast
            )
        chances = softmax(logits)
        if (doubtful := (chances @ wanted * spots.heat > 0.03) & (chances.max(1) < _SURE)).any():
            more = self._crops(centers[doubtful], sizes[doubtful], _MORE_VIEWS, is_die=is_die)
            views = await self.network(_balanced(more, cast))
            views = views.reshape(len(_MORE_VIEWS), -1, len(wanted))
            logits[doubtful] = (logits[doubtful] + views.sum(axis=0)) / (1 + len(views))
        return crops, logits

    async def _centered(
        self, centers: Array, sizes: Array, logits: Array, cast: Array | None
    ) -> tuple[Array, Array]:
        """The finder can miss a tilted die's middle; the reader tells where it looks most a die."""
        crops = self._crops(centers, sizes, _NUDGES, is_die=True)
        trials = (await self.network(_balanced(crops, cast))).reshape(-1, *logits.shape)
        trials = np.concatenate([logits[None], trials])
        # Another face now would be one of its sides.
        is_same = trials[..., :-1].argmax(axis=2) == logits[:, :-1].argmax(axis=1)
        best = np.where(is_same, softmax(trials)[..., -1], 1).argmin(axis=0)
        shifts = np.array([*_FIRST_VIEW, *_NUDGES])[best, 1:] * sizes[:, None]
        return centers + shifts, trials[best, range(len(best))]

    def _crops(
        self, centers: Array, sizes: Array, views: Sequence[tuple[float, ...]], *, is_die: bool
    ) -> Array:
        zooms, *shifts = np.repeat(views, len(centers), axis=0).T
        centers, sizes = np.tile(centers, (len(views), 1)), np.tile(sizes, len(views))
        slants = self.plane.axes_at(self.plane.on_table(centers))
        centers = centers + (sizes * shifts).T
        crops = self.picture.pyramid.pieces(
            centers, sizes, slants, self._rises(centers), is_die, zooms
        )
        odd = crops.reshape(len(views), -1, *crops.shape[1:])[1::2]
        odd[:] = odd[..., ::-1, :]
        return crops

    @cached_property
    def _rises(self) -> Callable[[Array], Array]:
        return self.plane.rises(np.array(self.picture.image.shape[1::-1]))


def _cast(crops: Array) -> Array | None:
    """The light's colour, if it is strong, from the white of dice. Its strongest part is 1."""
    colors = crops[:, 7:-7:2, 7:-7:2].reshape(len(crops), -1, 3).astype(float)
    whitest = np.argsort(colors.sum(axis=2), axis=1)[:, -20:, None]
    whites = np.take_along_axis(colors, whitest, 1).mean(axis=1) + 1
    cast = np.array([median(part) for part in (whites / whites.max(axis=1)[:, None]).T])
    return np.maximum(cast / cast.max(), 0.3) if cast.min() < _STRONG_CAST * cast.max() else None


def _balanced(crops: Array, cast: Array | None) -> Array:
    return crops if cast is None else np.minimum(crops / cast, 255).astype(np.uint8)
