"""List the plausible ways to fill the slots, given what is seen and what the deck holds."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from paniclab_vision.game import cards
from paniclab_vision.game.cards import Card, Deck
from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.ruling import Rules
from paniclab_vision.referee.inference.slots import EMPTY, KINDS, PossibleRing, Slot
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.reading import Gap

_MOST_RINGS = 300
_MOST_SLOTS = 400
_LEAST_SHARE = 1e-6
_WORTH_TRYING_SHARE = 5e-4
_SURPLUS = 1e-3
"""The weight of a card of which the deck has no copy left. A copy that is left weighs 1."""
_SURPLUS_IF_MIXED = 0.2
"""One clear card too many shows that sheets were reprinted or boxes mixed, so there may be more."""
_UNSEEN_SURPLUS = 0.03
"""A card too many is believed when it is seen, and hardly on the hint that one may lie hidden."""
_LOST_CHANCES = (0.9, 0.05, 0.03)
"""How often a box lacks no tile, one, or two."""
_MORE_LOST_CHANCE = 0.002
_LOST_SINCE_SEEN = 0.01
"""How much rarer that is for a ring which the camera has seen whole."""
_WHOLE_CHANCE, _SHRUNKEN_CHANCE = 0.25, 0.04
"""Where cards leave the ring: the chance that none has, and of each shorter length."""
_JUNIOR_SHARE = 0.1


@dataclass(frozen=True)
class _Prior:
    """How likely one set of cards is to deal a ring, as logarithms."""

    by_copies: Array
    """For each kind of card, by the number of its copies in the ring."""
    by_length: Array


def possible_rings(
    slots: Sequence[Slot], deck: Deck, rules: Rules, earlier_count: int = 0
) -> list[tuple[float, PossibleRing]]:
    """Each ring with its chance, the likeliest first. Too many are sampled, always alike."""
    kinds, fits = len(KINDS[deck]), np.array([slot.fits for slot in slots])
    is_clear = np.array([slot.is_clear for slot in slots])
    clear_copies = np.bincount(fits[is_clear].argmax(axis=1), minlength=kinds + 1)
    surplus = _SURPLUS_IF_MIXED if (clear_copies > _stock(deck)).any() else _SURPLUS
    priors = _priors(deck, rules, surplus, earlier_count)
    options = _options(fits, is_clear, _stock(deck))
    rings = np.array([[choices[0] for choices in options]])
    settled = [int(choices[0]) for choices in options if len(choices) == 1 and choices[0] != EMPTY]
    copies, evidence = np.bincount(np.array(settled, int), minlength=kinds)[None], np.zeros(1)
    open_slots = [index for index, choices in enumerate(options) if len(choices) > 1]
    # Seen tiles first: they narrow down what the gaps can hide.
    for index in sorted(open_slots, key=lambda index: bool(fits[index, 0] == fits[index, 1])):
        choices = options[index]
        parents, chosen = np.divmod(np.arange(len(rings) * len(choices)), len(choices))
        chosen = choices[chosen]
        if slots[index].rank and EMPTY in choices:
            allowed = (rings[parents, index - 1] != EMPTY) | (chosen == EMPTY)
            parents, chosen = parents[allowed], chosen[allowed]
        rings, evidence = rings[parents], evidence[parents] + np.log(fits[index, chosen] + 1e-12)
        rings[:, index] = chosen
        copies = copies[parents] + (chosen[:, None] == np.arange(kinds))
        if len(rings) > _MOST_RINGS:
            kept, boost = _sample(_posterior_ring_chances(priors, copies, evidence), index)
            rings, copies, evidence = rings[kept], copies[kept], evidence[kept] + boost
    has_hinted = (rings[:, [_is_only_hinted(slot) for slot in slots]] != EMPTY).any(axis=1)
    is_too_long = copies.sum(axis=1) > len(cards.DECKS[deck])
    evidence += np.log(_UNSEEN_SURPLUS) * (has_hinted & is_too_long)
    shares = _posterior_ring_chances(priors, copies, evidence)
    return [
        (float(shares[index]), tuple(rings[index].tolist()))
        for index in np.argsort(-shares)
        if shares[index] > _LEAST_SHARE
    ]


def missing_cards(ring: Counter[Card], deck: Deck, rules: Rules) -> list[Card]:
    """What a ring that should be whole lacks, beside the smallest set that it could be."""
    if rule_set(rules).removes_cards:
        return []
    sets = [Counter(dealt) for _, dealt in _sets(deck, rules)]
    dealt = min(sets, key=lambda dealt: ((ring - dealt).total(), dealt.total()))
    return list((dealt - ring).elements()) if ring.total() < dealt.total() else []


def _is_only_hinted(slot: Slot) -> bool:
    """Whether nothing is seen there: neither a tile, nor something that covers a tile's place."""
    return isinstance(slot.source, Gap) and not (slot.source.located_counts or slot.corrected)


def _sets(deck: Deck, rules: Rules) -> list[tuple[float, Sequence[Card]]]:
    """The sets of cards that a ring is dealt from, each with its share of all games."""
    if not rule_set(rules).has_special_cards:
        return [(1, cards.DECKS[deck])]
    juniors = [(_JUNIOR_SHARE, cards.BOX_WITHOUT_ROOMS), (_JUNIOR_SHARE, cards.BOX_WITHOUT_VENTS)]
    return [(1 - _JUNIOR_SHARE * len(juniors), cards.BOX), *juniors]


@cache
def _priors(deck: Deck, rules: Rules, surplus: float, earlier_count: int) -> list[_Prior]:
    """Return, for each set of cards that may be in play, its prior over rings."""
    priors = []
    for share, dealt in _sets(deck, rules):
        stock = np.array([dealt.count(kind) for kind in KINDS[deck]])
        left = np.maximum(stock[:, None] - np.arange(_MOST_SLOTS), surplus)
        by_copies = np.pad(np.log(left).cumsum(axis=1), ((0, 0), (1, 0)))
        by_length = [
            share
            * _length_chance(len(dealt) - count, rules, was_whole=earlier_count == len(dealt))
            / math.perm(len(dealt), count)
            for count in range(len(dealt) + 1)
        ]
        longer = (0, _MOST_SLOTS - len(dealt))
        priors.append(_Prior(by_copies, np.pad(np.log(by_length), longer, "edge")))
    return priors


def _length_chance(lost: int, rules: Rules, *, was_whole: bool) -> float:
    """Return the prior chance of a ring that is `lost` cards short of its whole set."""
    if rule_set(rules).removes_cards:
        return _SHRUNKEN_CHANCE if lost else _WHOLE_CHANCE
    chance = _LOST_CHANCES[lost] if lost < len(_LOST_CHANCES) else _MORE_LOST_CHANCE
    return chance * _LOST_SINCE_SEEN if lost and was_whole else chance


def _posterior_ring_chances(priors: Sequence[_Prior], copies: Array, evidence: Array) -> Array:
    count, kinds = copies.sum(axis=1), np.arange(copies.shape[1])
    dealings = [it.by_copies[kinds, copies].sum(axis=1) + it.by_length[count] for it in priors]
    logs = evidence + np.logaddexp.reduce(dealings)
    shares = np.exp(logs - logs.max())
    return np.asarray(shares / shares.sum())


@cache
def _stock(deck: Deck) -> Array:
    """The copies of each kind, and last of nothing."""
    return np.array([*(cards.DECKS[deck].count(kind) for kind in KINDS[deck]), _MOST_SLOTS])


def _options(fits: Array, is_clear: Array, stock: Array) -> list[Array]:
    """What each slot is worth trying with."""
    best = fits.argmax(axis=1)
    is_plain = fits[:, :EMPTY].max(axis=1) > 2 * fits[:, :EMPTY].min(axis=1)
    claimed = np.bincount(best[is_plain], minlength=len(stock))
    worth = fits > _WORTH_TRYING_SHARE * fits.max(axis=1, keepdims=True)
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
