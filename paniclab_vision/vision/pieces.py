"""Read the dice, the tokens and the start marker."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.arrays import Array, length, softmax
from paniclab_vision.vision.finder import Finds
from paniclab_vision.vision.networks import Network
from paniclab_vision.vision.picture import Picture
from paniclab_vision.vision.plane import Plane
from paniclab_vision.vision.reading import Die, Piece

_SURE_HEAT, _WORTH_READING = 0.45, 0.01
_DIE_WIDTHS, _DISC_WIDTHS = (0.2, 0.44), (0.34, 0.78)
"""In tile sides."""
_DIE_MISSING = 0.3
"""Against odds of up to 500 for a die in plain sight."""
_LIKELY_DISC = 4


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
            [-1, *(int(i) for i in np.argsort(-total)[:3] if total[i] > 1e-3)] for total in totals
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
        return self._likely(labels.MARKER)


def read_pieces(
    network: Network, picture: Picture, finds: Finds, plane: Plane, tiles: Array, temperature: float
) -> Candidates:
    """`tiles` are the pixels of the tiles' centres."""
    dice, discs = finds.dice, finds.discs
    centers = np.vstack([dice.centers, discs.centers])
    sizes = np.concatenate([dice.sizes, discs.sizes])
    is_die = np.arange(len(sizes)) < len(dice.heat)
    priors = np.minimum(np.concatenate([dice.heat, discs.heat]) / _SURE_HEAT, 1) ** 3
    priors *= _plausibility(plane, tiles, centers, sizes, is_die)
    keep = priors > _WORTH_READING
    centers, sizes, is_die, priors = centers[keep], sizes[keep], is_die[keep], priors[keep]
    if not len(centers):
        return Candidates([], np.zeros((0, len(labels.PIECES))))
    slants = plane.axes_at(plane.on_table(centers))
    rises = plane.rises(centers, np.array(picture.image.shape[1::-1]))
    # No deck checks a die's face, so each gets a second look: closer, and mirrored.
    wide, close = (
        picture.pyramid.pieces(centers, sizes * zoom, slants, rises, is_die)
        for zoom in (1.04, 0.94)
    )
    logits = network(np.concatenate([wide, close[:, :, ::-1]])).reshape(2, len(centers), -1)
    chances = softmax(logits.mean(axis=0) / temperature)
    # The reader and the finder must agree on what kind of thing it is.
    fitting = (np.arange(len(labels.PIECES)) < len(labels.FACES)) == is_die[:, None]
    fitting[:, -1] = False
    otherwise = (chances * ~fitting).sum(axis=1, keepdims=True)
    odds = chances * fitting / (otherwise + 0.002) * priors[:, None]
    odds[:, -1] = 1
    pieces = map(Piece, picture.in_photo(centers), (sizes * picture.reduction).tolist())
    return Candidates(list(pieces), odds)


def _plausibility(plane: Plane, tiles: Array, centers: Array, sizes: Array, is_die: Array) -> Array:
    """A piece has a known size beside a tile, and lies near the ring; a die seldom lies on it."""
    points, ring = plane.on_table(centers), plane.on_table(tiles)
    widths = sizes / np.linalg.norm(plane.axes_at(points), 2, axis=(1, 2))
    low, high = np.where(is_die[:, None], _DIE_WIDTHS, _DISC_WIDTHS).T
    misfit = np.log(widths / np.clip(widths, low, high)) / 0.08
    middle = ring.mean(axis=0)
    is_far = length(points - middle) > np.median(length(ring - middle)) + 4
    is_on_tile = is_die & (length(points[:, None] - ring).min(axis=1) < 0.55)
    return np.asarray(np.exp(-(misfit**2) / 2) * np.where(is_far | is_on_tile, 0.1, 1))
