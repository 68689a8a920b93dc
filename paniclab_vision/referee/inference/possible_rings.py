"""The plausible ways to fill the slots, given what is seen and what the deck holds."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random

import numpy as np

from paniclab_vision.game import cards
from paniclab_vision.game.cards import Card, Deck
from paniclab_vision.game.ruling import Rules
from paniclab_vision.referee.inference.slots import EMPTY, KINDS, PossibleRing, Slot
from paniclab_vision.vision.imaging.arrays import Array

_MOST_RINGS = 300
_MOST_SLOTS = 160
_SURPLUS, _SURPLUS_IF_MIXED = 1e-3, 0.2
"""The weight of a card of which the deck has no copy left; a copy that is left weighs 1.
One clear card too many shows that sheets were reprinted or boxes mixed, so there may be more."""
_WORTH_TRYING = 5e-4
_LOST = (0.9, 0.05, 0.03)
"""How often a box lacks no tile, one, or two."""
_RARE = 0.002


def _sets(deck: Deck, rules: Rules) -> list[tuple[float, Sequence[Card]]]:
    if rules is Rules.GUIDE:
        return [(1, cards.DECKS[deck])]
    return [(0.8, cards.BOX), (0.1, cards.BOX_WITHOUT_ROOMS), (0.1, cards.BOX_WITHOUT_VENTS)]


@cache
def _priors(deck: Deck, rules: Rules, surplus: float) -> list[tuple[Array, Array]]:
    """For each set that a ring is dealt from: log weights by copies of each kind, and by length."""
    priors = []
    for share, dealt in _sets(deck, rules):
        left = np.array([dealt.count(kind) for kind in KINDS[deck]])[:, None] - np.arange(
            _MOST_SLOTS
        )
        by_copies = np.pad(np.log(np.maximum(left, surplus)).cumsum(axis=1), ((0, 0), (1, 0)))
        by_length = []
        for count in range(_MOST_SLOTS + 1):
            lost = max(len(dealt) - count, 0)
            if rules is Rules.GUIDE:
                chance = 0.04 if lost else 0.25
            else:
                chance = _LOST[lost] if lost < len(_LOST) else _RARE
            by_length.append(math.log(share * chance / math.perm(len(dealt), len(dealt) - lost)))
        priors.append((by_copies, np.array(by_length)))
    return priors


def possible_rings(
    slots: Sequence[Slot], deck: Deck, rules: Rules
) -> list[tuple[float, PossibleRing]]:
    """Each with its probability, the likeliest first. Too many are sampled, always alike."""
    kinds, fits = len(KINDS[deck]), np.array([slot.fits for slot in slots])
    is_clear = np.array([slot.is_clear for slot in slots])
    is_mixed = (
        np.bincount(fits[is_clear].argmax(axis=1), minlength=kinds + 1) > _stock(deck)
    ).any()
    priors = _priors(deck, rules, _SURPLUS_IF_MIXED if is_mixed else _SURPLUS)
    options = _options(fits, is_clear, _stock(deck))
    rings = np.array([[choices[0] for choices in options]])
    settled = [int(choices[0]) for choices in options if len(choices) == 1 and choices[0] != EMPTY]
    copies, evidence = np.bincount(np.array(settled, int), minlength=kinds)[None], np.zeros(1)

    def weights() -> Array:
        count, columns = copies.sum(axis=1), np.arange(kinds)
        logs = evidence + np.logaddexp.reduce(
            [
                by_copies[columns, copies].sum(axis=1) + by_length[count]
                for by_copies, by_length in priors
            ]
        )
        shares = np.exp(logs - logs.max())
        return np.asarray(shares / shares.sum())

    # Seen tiles first: they narrow down what the gaps can hide.
    for index in sorted(
        range(len(slots)), key=lambda index: bool(slots[index].fits[0] == slots[index].fits[1])
    ):
        slot, choices = slots[index], options[index]
        if len(choices) == 1:
            continue
        parents, chosen = np.divmod(np.arange(len(rings) * len(choices)), len(choices))
        chosen = choices[chosen]
        if slot.rank and EMPTY in choices:
            allowed = (rings[parents, index - 1] != EMPTY) | (chosen == EMPTY)
            parents, chosen = parents[allowed], chosen[allowed]
        rings, evidence = (
            rings[parents],
            evidence[parents] + np.log(slot.fits[chosen] + 1e-12),
        )
        rings[:, index] = chosen
        copies = copies[parents] + (chosen[:, None] == np.arange(kinds))
        if len(rings) > _MOST_RINGS:
            kept, boost = _sample(weights(), index)
            rings, copies, evidence = rings[kept], copies[kept], evidence[kept] + boost
    shares = weights()
    return [
        (float(shares[i]), tuple(rings[i].tolist()))
        for i in np.argsort(-shares)
        if shares[i] > 1e-6
    ]


@cache
def _stock(deck: Deck) -> Array:
    """The copies of each kind, and last of nothing."""
    return np.array([*(cards.DECKS[deck].count(kind) for kind in KINDS[deck]), _MOST_SLOTS])


def _options(fits: Array, is_clear: Array, stock: Array) -> list[Array]:
    """What each slot is worth trying with."""
    best = fits.argmax(axis=1)
    is_plain = fits[:, :EMPTY].max(axis=1) > 2 * fits[:, :EMPTY].min(axis=1)
    claimed = np.bincount(best[is_plain], minlength=len(stock))
    worth = fits > _WORTH_TRYING * fits.max(axis=1, keepdims=True)
    worth[~is_plain] = True
    # Of too many claims to one card, a doubtful one may be false.
    worth[claimed[best] > stock[best]] |= claimed < stock
    worth[is_clear] = best[is_clear, None] == np.arange(len(stock))
    values = np.append(np.arange(len(stock) - 1), EMPTY)
    return [values[row] for row in worth & (fits > 0)]


def _sample(weights: Array, seed: int) -> tuple[Array, Array]:
    """Priority sampling: every heavy ring stays, and a few light ones stand for the rest."""
    # The web app leaves out NumPy's own generators, which are large.
    draws = np.frombuffer(Random(seed).randbytes(4 * len(weights)), "<u4")
    priorities = weights / (1 - draws / 2**32)
    order = np.argsort(-priorities)
    kept = order[:_MOST_RINGS]
    kept = kept[weights[kept] > 0]
    return kept, np.log(np.maximum(priorities[order[_MOST_RINGS]] / weights[kept], 1))
