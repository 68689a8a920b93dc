"""Which of the things that look like dice, tokens and the start marker really are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.reading import Die, Find, Piece

_PLAIN_SIGHT = 3000
"""Of two dice with such odds neither is the likelier, since both are there."""
_LIKELY_DIE, _LIKELY_DISC = 30, 4


def dice_among(finds: Sequence[Find], deck: str) -> dict[str, Die]:
    """Weigh every way of giving the four dice to different finds."""
    dice, kinds = labels.DECK_DICE[deck], labels.DIE_KINDS[deck]
    odds = np.array([find.odds for find in finds]).reshape(-1, len(labels.DICE))
    # A top that cannot be read may be any die's, and is as good as unseen.
    odds = odds * kinds.any(axis=0) / (1 + odds[:, labels.UNREAD, None] / len(dice))
    eased = np.minimum(_PLAIN_SIGHT / (odds.sum(axis=1) + 1e-30), 1)
    odds = odds * eased[:, None]
    totals = kinds @ odds.T
    copies = labels.DIE_COPIES[deck].tolist()
    choices, weights = zip(*map(partial(_rivals, eased), totals, copies), strict=True)
    shares = np.zeros((len(dice), len(finds) + 1))
    for chosen in product(*choices):
        seen = [index for index in chosen if index >= 0]
        # The two shape dice are alike, so each pair of them counts once.
        swapped = "shape-1" in dice and chosen[0] % shares.shape[1] > chosen[1] % shares.shape[1]
        if len(set(seen)) == len(seen) and not swapped:
            weight = math.prod(row[index] for row, index in zip(weights, chosen, strict=True))
            for share, index in zip(shares, chosen, strict=True):
                share[index] += weight
    shares = shares[:, :-1] / shares[0].sum()
    chances = (shares / (totals + 1e-30) @ odds).tolist()
    rivals = ((totals > _LIKELY_DIE) & (2 * totals > odds.sum(axis=1))).sum(axis=1) > copies
    read = {
        name: Die(
            finds[int(share.argmax())].piece if share.sum() > 0.5 else None,
            {face: each[labels.DICE.index(face)] for face in faces},
            bool(has_rival),
        )
        for (name, faces), share, each, has_rival in zip(
            dice.items(), shares, chances, rivals, strict=True
        )
    }
    one, other = (read[name].piece if name in read else None for name in ("shape-1", "shape-2"))
    if one and other and one.center[0] > other.center[0]:
        # From left to right, so that each keeps its name from look to look.
        read["shape-1"], read["shape-2"] = read["shape-2"], read["shape-1"]
    return read


def _rivals(eased: Array, odds: Array, copies: int) -> tuple[list[int], list[float]]:
    """The candidates worth trying for a die, and each one's weight; -1 is for none at all."""
    least = 1e-4 * odds.max(initial=10)
    best = [int(index) for index in np.argsort(-odds)[: 2 + copies] if odds[index] > least]
    # Against there being no such die, the odds count in full.
    missing = float(eased[best[copies - 1]]) if len(best) >= copies else 1
    if missing < 1 and odds[best[copies - 1]] < _PLAIN_SIGHT / 2:
        missing = 1  # Those odds are mostly for its being another die.
    return [-1, *best], [*odds.tolist(), missing]


@dataclass(frozen=True)
class DiscCandidates:
    pieces: list[Piece]
    odds: Array
    """For each candidate and each of `labels.PIECES`, the odds against its being nothing."""

    def _likely(self, name: str) -> list[Piece]:
        odds = self.odds[:, labels.PIECES.index(name)]
        rivals = 1 + self.odds.sum(axis=1) - odds
        return [self.pieces[i] for i in np.argsort(-odds) if odds[i] > _LIKELY_DISC * rivals[i]]

    def tokens(self) -> dict[int, Piece]:
        found = enumerate(map(self._likely, labels.TOKENS if self.pieces else ()), 1)
        return {number: pieces[0] for number, pieces in found if pieces}

    def markers(self) -> list[Piece]:
        """The detector may fire twice on one."""
        found = self._likely(labels.MARKER)
        return [
            piece
            for index, piece in enumerate(found)
            if all(length(piece.center - other.center) > piece.size for other in found[:index])
        ]
