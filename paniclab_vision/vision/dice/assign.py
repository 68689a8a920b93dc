"""Decide which candidate is which of the game's four dice."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import LIKELY, Array
from paniclab_vision.vision.reading import Die, DieCandidate

_PLAIN_SIGHT_ODDS = 3000
"""Of two dice with such odds neither is the likelier, since both are there."""
_RIVAL_ODDS = 30
_WORTH_TRYING_SHARE = 1e-4
_MISSING = -1
"""In place of a candidate's index."""
_TWINS = ("shape-1", "shape-2")


def dice_among(candidates: Sequence[DieCandidate], deck: str) -> dict[str, Die]:
    """Each of the deck's dice, from every way of giving them to different candidates."""
    dice, kinds = labels.DECK_DICE[deck], labels.DIE_KINDS[deck]
    odds = np.array([each.odds for each in candidates]).reshape(-1, len(labels.DICE))
    # A top that cannot be read may be any die's, and is as good as unseen.
    odds = odds * kinds.any(axis=0) / (1 + odds[:, labels.UNREAD, None] / len(dice))
    damping = np.minimum(_PLAIN_SIGHT_ODDS / (odds.sum(axis=1) + 1e-30), 1)
    odds = odds * damping[:, None]
    totals = kinds @ odds.T
    shares = _shares(totals, damping, deck)
    chances = (shares / (totals + 1e-30) @ odds).tolist()
    is_plain = (totals > _RIVAL_ODDS) & (totals > LIKELY * odds.sum(axis=1))
    rivals = is_plain.sum(axis=1) > labels.DIE_COPIES[deck]
    read = {
        name: Die(
            candidates[int(share.argmax())].piece if share.sum() > LIKELY else None,
            {face: chance[labels.DICE.index(face)] for face in faces},
            bool(has_rival),
        )
        for (name, faces), share, chance, has_rival in zip(
            dice.items(), shares, chances, rivals, strict=True
        )
    }
    left, right = (read[name].piece if name in read else None for name in _TWINS)
    if left and right and left.center[0] > right.center[0]:
        # From left to right, so that each keeps its name from frame to frame.
        read[_TWINS[0]], read[_TWINS[1]] = read[_TWINS[1]], read[_TWINS[0]]
    return read


def _shares(totals: Array, damping: Array, deck: str) -> Array:
    """For each die (a row), the chance that it is each candidate."""
    copies = labels.DIE_COPIES[deck].tolist()
    choices, weights = zip(*map(partial(_choices, damping), totals, copies), strict=True)
    shares = np.zeros((len(totals), totals.shape[1] + 1))
    has_twins, columns = _TWINS[0] in labels.DECK_DICE[deck], shares.shape[1]
    for chosen in product(*choices):
        seen = [index for index in chosen if index != _MISSING]
        # The two shape dice are alike, so each pair of them counts once.
        is_repeat = has_twins and chosen[0] % columns > chosen[1] % columns
        if len(set(seen)) == len(seen) and not is_repeat:
            weight = math.prod(row[index] for row, index in zip(weights, chosen, strict=True))
            for share, index in zip(shares, chosen, strict=True):
                share[index] += weight
    return np.asarray(shares[:, :-1] / shares[0].sum())


def _choices(damping: Array, odds: Array, copies: int) -> tuple[list[int], list[float]]:
    """The candidates worth trying for a die; and each one's weight, then that of none at all."""
    least = _WORTH_TRYING_SHARE * odds.max(initial=10)
    best = [int(index) for index in np.argsort(-odds)[: 2 + copies] if odds[index] > least]
    # Against there being no such die, the odds count in full, unless they are for another die.
    is_plain = len(best) >= copies and odds[best[copies - 1]] >= _PLAIN_SIGHT_ODDS / 2
    missing = float(damping[best[copies - 1]]) if is_plain else 1
    return [_MISSING, *best], [*odds.tolist(), missing]
