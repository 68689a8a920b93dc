"""Read the dice, the tokens and the start marker."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, softmax
from paniclab_vision.vision.finder import Finds, Spots
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.reading import Die, Piece

_SURE_HEAT, _WORTH_READING = 0.7, 0.006
_DISC_HEAT = {"box": 0.3, "shapes": 0}
"""Discs are rare beside the box, and its chips are not worth reading."""
_DIE_WIDTHS = {"box": 0.27, "shapes": 0.32}
_TOKEN_WIDTH, _MARKER_WIDTH = 0.43, 0.63
"""In tile sides. They are surer than the finder's guess at so small a thing."""
_VIEWS = ((1.04, 0, 0), (0.96, 0, 0))
_MORE_VIEWS = ((1.1, 0, -0.08), (1.1, 0, 0.08), (1, -0.06, 0), (1, 0.06, 0))
"""Zoom, and a shift in the piece's widths. Every other view is mirrored."""
_DIE_MISSING, _BEST_ODDS = 0.3, 500
"""The odds of a die that is not there, and of one in plain sight."""
_CLEAR_ODDS = 8
"""On generated tables, false dice seldom have odds above 3 and true ones seldom below, so up to
here the odds count for more than they say."""
_LIKELY_DISC, _SURE = 4, 0.99


@dataclass(frozen=True)
class Candidates:
    pieces: list[Piece]
    odds: Array
    """For each candidate and each of `labels.PIECES`, the odds against its being nothing."""

    def dice(self, deck: str) -> dict[str, Die]:
        """Weigh every way of giving the four dice to different candidates."""
        dice = labels.DECK_DICE[deck]
        odds = [
            self.odds[:, [labels.PIECES.index(face) for face in faces]] for faces in dice.values()
        ]
        totals = [each.sum(axis=1) for each in odds]
        choices = [
            [
                -1,
                *(int(i) for i in np.argsort(-total)[:3] if total[i] > 1e-4 * max(total.max(), 10)),
            ]
            for total in totals
        ]
        shares = np.zeros((len(dice), len(self.pieces) + 1))
        weights = [[*total.tolist(), _DIE_MISSING] for total in totals]
        for chosen in product(*choices):
            seen = [index for index in chosen if index >= 0]
            # The two shape dice are alike, so each pair of them counts once.
            swapped = (
                "shape-1" in dice and chosen[0] % shares.shape[1] > chosen[1] % shares.shape[1]
            )
            if len(set(seen)) == len(seen) and not swapped:
                shares[np.arange(len(dice)), np.array(chosen)] += np.prod(
                    [row[i] for row, i in zip(weights, chosen, strict=True)]
                )
        shares /= shares[0].sum()
        read = {}
        for (name, faces), share, each, total in zip(
            dice.items(), shares, odds, totals, strict=True
        ):
            chances = (share[:-1] / (total + 1e-30)) @ each
            piece = self.pieces[share.argmax()] if share.argmax() < len(self.pieces) else None
            read[name] = Die(piece, dict(zip(faces, chances.tolist(), strict=True)))
        return read

    def _likely(self, name: str) -> list[Piece]:
        odds = self.odds[:, labels.PIECES.index(name)]
        rivals = self.odds.sum(axis=1) - odds
        return [self.pieces[i] for i in np.argsort(-odds) if odds[i] > _LIKELY_DISC * rivals[i]]

    def tokens(self) -> dict[int, Piece]:
        found = enumerate(map(self._likely, labels.TOKENS), 1)
        return {number: pieces[0] for number, pieces in found if pieces}

    def markers(self) -> list[Piece]:
        """The finder may fire twice on one."""
        found = self._likely(labels.MARKER)
        return [
            piece
            for index, piece in enumerate(found)
            if all(length(piece.center - other.center) > piece.size for other in found[:index])
        ]


@dataclass(frozen=True)
class PieceReader:
    network: Network
    picture: Picture
    plane: Plane
    ring: Array
    """Where its tiles lie on the table."""
    deck: str
    temperature: float

    def read(self, finds: Finds) -> Candidates:
        discs = finds.discs.where(finds.discs.heat > _DISC_HEAT[self.deck])
        kinds = [
            self._read(finds.dice, _DIE_WIDTHS[self.deck], labels.FACES),
            self._read(discs, _TOKEN_WIDTH, labels.TOKENS),
            self._read(discs, _MARKER_WIDTH, (labels.MARKER,)),
        ]
        pieces = [piece for kind in kinds for piece in kind.pieces]
        return Candidates(pieces, np.concatenate([kind.odds for kind in kinds]))

    def _read(self, spots: Spots, width: float, names: Sequence[str]) -> Candidates:
        """Take each spot for a piece of about that width, with one of those names."""
        if not len(spots.heat):
            return Candidates([], np.zeros((0, len(labels.PIECES))))
        is_die, points = names == labels.FACES, self.plane.on_table(spots.centers)
        usual = width * np.linalg.norm(self.plane.axes_at(points), 2, axis=(1, 2))
        misfit = np.log(spots.sizes / usual)
        priors = np.minimum(spots.heat / _SURE_HEAT, 1) ** (3 if is_die else 1)
        priors *= np.exp(-((np.maximum(np.abs(misfit) - 0.45, 0) / 0.12) ** 2) / 2)
        priors *= self._fit_of_place(points, is_die=is_die)
        keep = priors > _WORTH_READING
        odds = np.zeros((int(keep.sum()), len(labels.PIECES)))
        if not keep.any():
            return Candidates([], odds)
        centers, sizes = spots.centers[keep], (usual * np.exp(0.4 * is_die * misfit))[keep]
        # No deck checks a piece, so each is read twice, and a doubtful one six times.
        logits = self._logits(centers, sizes, _VIEWS, is_die=is_die)
        first = softmax(logits)
        matters = (1 - first[:, -1]) * priors[keep] > 0.01
        if (doubtful := matters & (first.max(axis=1) < _SURE)).any():
            more = self._logits(centers[doubtful], sizes[doubtful], _MORE_VIEWS, is_die=is_die)
            logits[doubtful] = (logits[doubtful] + 2 * more) / 3
        columns = [labels.PIECES.index(name) for name in names]
        chances = softmax(logits / self.temperature)[:, columns]
        total = chances.sum(axis=1, keepdims=True)
        being = total / (1 - total + 1 / _BEST_ODDS) * priors[keep, None]
        if is_die:
            being *= np.minimum(being, _CLEAR_ODDS) ** 0.7
        odds[:, columns] = chances / (total + 1e-30) * being
        odds[:, -1] = 1
        sizes = sizes * self.picture.reduction
        return Candidates(list(map(Piece, self.picture.in_photo(centers), sizes.tolist())), odds)

    def _logits(
        self, centers: Array, sizes: Array, views: Sequence[tuple[float, ...]], *, is_die: bool
    ) -> Array:
        slants = self.plane.axes_at(self.plane.on_table(centers))
        rises = self.plane.rises(centers, np.array(self.picture.image.shape[1::-1]))
        crops = []
        for index, (zoom, *shift) in enumerate(views):
            moved = centers + sizes[:, None] * shift
            view = self.picture.pyramid.pieces(moved, sizes, slants, rises, is_die, zoom)
            crops.append(view[:, :, ::-1] if index % 2 else view)
        logits = self.network(np.concatenate(crops))
        return np.asarray(logits.reshape(len(views), len(centers), -1).mean(axis=0))

    def _fit_of_place(self, points: Array, *, is_die: bool) -> Array:
        """A piece lies near the ring, and a die seldom on it. The box's are rolled inside it."""
        middle = self.ring.mean(axis=0)
        reach, radius = length(points - middle), length(self.ring - middle).mean()
        is_far = reach > radius + 4
        is_on_tile = is_die & (length(points[:, None] - self.ring).min(axis=1) < 0.5)
        is_outside = is_die and self.deck == "box" and reach > radius
        return np.where(is_far | is_on_tile, 0.1, 1) * np.where(is_outside, 0.2, 1)
