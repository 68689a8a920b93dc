"""A reading as a row of slots, each of which holds one of the deck's cards, or nothing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.game.cards import CARDS, Card, Deck, Lab, deck_of
from paniclab_vision.game.rules import place_of, rule_set
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.labels import DECK_CARDS
from paniclab_vision.vision.reading import Gap, Reading, Tile

EMPTY = -1
"""In place of an index into the deck's kinds of card."""
KINDS: dict[Deck, tuple[Card, ...]] = {
    deck: tuple(CARDS[name] for name in DECK_CARDS[deck]) for deck in Deck
}
PossibleRing = tuple[int, ...]
"""What each slot holds."""
_FEWEST_CARDS = 2
_LEAST_FIT = 1e-3
_COVERED_SHARE = 0.25
_STACKED_FITS = np.array([1, 4e-4])
"""How well no tile and one tile fit under another that shows no sign of it."""
_CLEAR_CHANCES = {Deck.BOX: 0.9999, Deck.SHAPES: 0.999}
"""Faint stripes pass for dots, so the box's tiles need more."""


@dataclass(frozen=True)
class Slot:
    """One place in the ring that may hold a card: a tile that was seen, or part of a gap."""

    fits: Array
    """How well each kind of card fits what is seen, and last, how well nothing does."""
    source: Tile | Gap
    card_id: str
    rank: int = 0
    """Within a gap, a slot holds a card only if the one before it does."""
    white_arrows: tuple[float, float, float] = (0, 0, 1)
    corrected: bool = False
    is_clear: bool = False
    """What is plainly seen is played as it lies, whatever the deck should hold."""
    swap_chance: float = 0


def slots_of(reading: Reading, deck: Deck, rules: Rules) -> list[Slot]:
    """A slot for each of a reading's tiles, and for each tile that a gap may hide."""
    slots, card_id = [], ""
    # A ring that the camera saw longer may have a tile squarely on another, with no trace left.
    is_short = len(reading.tiles) < reading.earlier_count and not rule_set(rules).removes_cards
    for entry, following in zip(reading.ring, [*reading.ring[1:], None], strict=False):
        if isinstance(entry, Tile):
            each, card_id = [*entry.cards.tolist(), entry.absent], str(entry.card_id)
            is_in_sight = entry.covered < _COVERED_SHARE and not entry.is_overlapped
            is_clear = is_in_sight and max(each) > _CLEAR_CHANCES[deck] * sum(each)
            slot = Slot(np.array(each), entry, card_id, 0, entry.white_arrows, is_clear=is_clear)
            slots.append(replace(slot, swap_chance=entry.swap_chance))
            if is_short and not isinstance(following, Gap):
                slots.append(_slot_hidden_beneath(entry, deck))
            continue
        counts = entry.counts + 1e-9
        for rank in range(int(np.flatnonzero(counts > _LEAST_FIT).max())):
            fits = np.append(np.full(len(KINDS[deck]), counts[rank + 1] / counts[rank]), 1)
            slots.append(Slot(fits, entry, f"{card_id}+{rank + 1}", rank))
    return slots


def _slot_hidden_beneath(tile: Tile, deck: Deck) -> Slot:
    gap = Gap(_STACKED_FITS, [np.zeros((0, 4, 2)), tile.corners[None]], outside=False)
    return Slot(np.append(np.full(len(KINDS[deck]), gap.counts[1]), 1), gap, f"{tile.card_id}+1")


@dataclass(frozen=True)
class Layout:
    """The slots that hold cards, in the order of their positions."""

    slots: list[int]
    corners: Array
    centers: Array

    @classmethod
    def of(
        cls, slots: Sequence[Slot], possible: PossibleRing, shown: "Layout | None" = None
    ) -> "Layout":
        """Position 1 is the topmost card, or stays where it was in a layout already `shown`."""
        held = [index for index, kind in enumerate(possible) if kind != EMPTY]
        corners, centers = [], []
        for index in held:
            source = slots[index].source
            if isinstance(source, Tile):
                corners.append(source.corners)
                centers.append(source.center)
            else:
                count = sum(slots[other].source is source for other in held)
                corners.append(source.corners[count][slots[index].rank])
                centers.append(corners[-1].mean(axis=0))
        top = int(np.argmin([center[1] for center in centers]))
        if shown:
            top = next((held.index(index) for index in shown.slots if index in held), top)
        return cls(held[top:] + held[:top], np.roll(corners, -top, 0), np.roll(centers, -top, 0))

    def nearest_place(self, slot: int) -> int:
        """The place of a slot, or of the card beside it if it is empty."""
        return self.slots.index(min(self.slots, key=lambda held: (abs(held - slot), held)))


def corrected(
    slots: Sequence[Slot], layout: Layout, deck: Deck, corrections: Mapping[int, Card | None]
) -> list[Slot]:
    """The slots as the players corrected them. They name positions of the `layout` shown."""
    kinds, mended = KINDS[deck], list(slots)
    for position, card in corrections.items():
        index = layout.slots[place_of(position, len(layout.slots))]
        if card and deck_of(card) is not deck:
            raise InputError("{card} is a card of the other deck.", card=card.name)
        fits = np.eye(len(kinds) + 1)[kinds.index(CARDS[card.name]) if card else EMPTY]
        arrows = (0, 1, 0) if isinstance(card, Lab) and card.reversed else (1, 0, 0)
        mended[index] = replace(
            slots[index],
            fits=fits,
            white_arrows=arrows,
            corrected=True,
            is_clear=True,
            swap_chance=0,
        )
    mended = _with_fixed_gaps(mended, layout, corrections.keys())
    if sum(slot.fits[:EMPTY].any() for slot in mended) < _FEWEST_CARDS:
        raise InputError("A ring needs at least two cards. List their names clockwise.")
    return mended


def _with_fixed_gaps(slots: list[Slot], layout: Layout, positions: Collection[int]) -> list[Slot]:
    """Fix each gap in or beside a correction at the length shown, or the numbers would slip."""
    touched = [
        slot.source
        for index, slot in enumerate(slots)
        if layout.nearest_place(index) + 1 in positions
        and (slot.corrected or isinstance(slot.source, Gap))
    ]
    fixed, rank = list(slots), 0
    for index, slot in enumerate(slots):
        if not any(slot.source is source for source in touched):
            continue
        is_shown = index in layout.slots
        as_shown = np.append(np.full(len(slot.fits) - 1, is_shown), not is_shown).astype(float)
        fits = slot.fits if slot.corrected else as_shown
        rank = rank if index and slots[index - 1].source is slot.source else 0
        fixed[index] = replace(slot, fits=fits, rank=rank)
        rank += not fits[EMPTY]
    return fixed
