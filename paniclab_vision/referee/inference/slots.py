"""A reading as a row of slots, each of which holds one of the deck's cards, or nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.game.cards import CARDS, Card, Deck, Lab, deck_of
from paniclab_vision.game.rules import place_of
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
_LEAST_FIT = 1e-3
_COVERED = 0.25
_CLEAR = {Deck.BOX: 0.9999, Deck.SHAPES: 0.999}
"""Faint stripes pass for dots, so the box's tiles need more."""


@dataclass(frozen=True)
class Slot:
    fits: Array
    """How well each kind of card fits what is seen, and last, how well nothing does."""
    source: Tile | Gap
    tag: str
    rank: int = 0
    """Within a gap, a slot holds a card only if the one before it does."""
    white_arrows: tuple[float, float, float] = (0, 0, 1)
    corrected: bool = False
    is_clear: bool = False
    """What is plainly seen is played as it lies, whatever the deck should hold."""


def slots_of(reading: Reading, deck: Deck) -> list[Slot]:
    slots, tag = [], ""
    for entry in reading.ring:
        if isinstance(entry, Tile):
            each, tag = [*entry.cards.tolist(), entry.absent], str(entry.tag)
            is_clear = entry.covered < _COVERED and max(each) > _CLEAR[deck] * sum(each)
            slots.append(Slot(np.array(each), entry, tag, 0, entry.white_arrows, is_clear=is_clear))
            continue
        counts = entry.counts + 1e-9
        for rank in range(int(np.flatnonzero(counts > _LEAST_FIT).max())):
            fits = np.append(np.full(len(KINDS[deck]), counts[rank + 1] / counts[rank]), 1)
            slots.append(Slot(fits, entry, f"{tag}+{rank + 1}", rank))
    return slots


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
        """The slot's own place; for an empty slot, that of the card beside it."""
        return self.slots.index(min(self.slots, key=lambda held: (abs(held - slot), held)))


def corrected(
    slots: Sequence[Slot], layout: Layout, deck: Deck, corrections: Mapping[int, Card | None]
) -> list[Slot]:
    """Corrections name positions of `layout`, the ring that the players were shown."""
    kinds, mended = KINDS[deck], list(slots)
    for position, card in corrections.items():
        index = layout.slots[place_of(position, len(layout.slots))]
        if card and deck_of(card) is not deck:
            raise InputError("{card} is a card of the other deck.", card=card.name)
        fits = np.eye(len(kinds) + 1)[kinds.index(CARDS[card.name]) if card else EMPTY]
        arrows = (0, 1, 0) if isinstance(card, Lab) and card.reversed else (1, 0, 0)
        mended[index] = replace(
            slots[index], fits=fits, white_arrows=arrows, corrected=True, is_clear=True
        )
    # A gap in or beside a correction keeps the length that was shown, or the numbers would slip.
    touched = [
        slot.source
        for index, slot in enumerate(mended)
        if layout.nearest_place(index) + 1 in corrections
        and (slot.corrected or isinstance(slot.source, Gap))
    ]
    for index, slot in enumerate(mended):
        if not slot.corrected and any(slot.source is source for source in touched):
            shown = index in layout.slots
            mended[index] = replace(
                slot, fits=np.append(np.full(len(kinds), shown), not shown).astype(float)
            )
    rank = 0
    for index, slot in enumerate(mended):
        if any(slot.source is source for source in touched):
            rank = rank if index and mended[index - 1].source is slot.source else 0
            mended[index] = replace(slot, rank=rank)
            rank += not slot.fits[EMPTY]
    if sum(slot.fits[:EMPTY].any() for slot in mended) < 2:
        raise InputError("A ring needs at least two cards. List their names clockwise.")
    return mended
