"""Name what keeps a table from being decided: which die or card, and what is wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.game.cards import Deck, Lab
from paniclab_vision.game.dice import DICE, SHAPE_DICE
from paniclab_vision.referee.inference.scenarios import Chances, Scenario, Unknown, deciders, tally
from paniclab_vision.referee.inference.slots import KINDS, Layout, PossibleRing, Slot
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Doubt
from paniclab_vision.vision.imaging.arrays import LIKELY
from paniclab_vision.vision.reading import Gap, Reading, Tile

_HIDDEN_SHARE = 0.2
"""A tile that is covered less than this is not told to be uncovered."""
_BLOCKING_WEIGHT = 0.4


@dataclass(frozen=True)
class Blame:
    """Turns the unknowns of one table into doubts that players can act on."""

    reading: Reading
    table: Table
    slots: Sequence[Slot]
    layout: Layout

    def doubts(self, scenarios: Sequence[Scenario]) -> list[Doubt]:
        """What the scenarios' disagreement hangs on, the weightiest first."""
        blocking = [
            outcome
            for outcome, weight in tally(scenarios)
            if isinstance(outcome, Unknown) and weight > _BLOCKING_WEIGHT
        ]
        unknowns = blocking or deciders(scenarios)
        if not unknowns:
            # So many readings are plausible that none stands out.
            weakest = np.argmin([place.confidence for place in self.table.ring])
            unknowns = [Unknown("tile", self.layout.slots[weakest])]
        sources = [self.slots[it.which].source for it in unknowns if isinstance(it.which, int)]
        is_cut = any(isinstance(source, Gap) and source.outside for source in sources)
        return [Doubt("ring-cut")] * is_cut + list(
            dict.fromkeys(map(self._doubt_for_unknown, unknowns))
        )

    def die(self, die: str) -> Doubt:
        """Return the doubt that says why one die cannot be read."""
        seen = self.reading.dice["lab" if die == "arrow" else die]
        if seen.has_rival:
            return Doubt("extra-dice", die=die)
        leaning = [
            candidate.piece for candidate in self.reading.die_candidates if candidate.is_leaning
        ]
        if leaning and (seen.piece is None or any(seen.piece is piece for piece in leaning)):
            return Doubt("die-leaning", die=die)
        return Doubt("die-unclear" if seen.piece else "die-unseen", die=die)

    def flaw(self, doubt: Doubt) -> str | None:
        """The flaw of the picture that explains a doubt, if any does."""
        if doubt.cause in ("die-unseen", "die-unclear"):
            return "glare" if self.reading.has_burnt_die else self.reading.flaw
        if doubt.place is not None and doubt.cause.endswith("-unclear"):
            tile = self.slots[self.layout.slots[doubt.place]].source
            return "glare" if isinstance(tile, Tile) and tile.is_burnt else self.reading.flaw
        return self.reading.flaw if doubt.cause in ("no-game", "mirror") else None

    @staticmethod
    def with_twin_dice(doubts: list[Doubt]) -> list[Doubt]:
        """Doubt both of the kit's shape dice or neither: one typed shape would stand for both."""
        if shape := next((doubt for doubt in doubts if doubt.die in SHAPE_DICE), None):
            return list(dict.fromkeys([*doubts, *(replace(shape, die=die) for die in SHAPE_DICE)]))
        return doubts

    def guesses(
        self,
        doubts: Sequence[Doubt],
        dice: Mapping[str, Chances],
        likeliest: PossibleRing,
        uncorrected: Layout,
    ) -> dict[Doubt, str]:
        """For each doubt that a correction can settle, that correction with the likeliest value."""
        deck, guesses = self.table.deck or Deck.BOX, {}
        for doubt in doubts:
            if doubt.die:
                chances = dice[doubt.die]
                guesses[doubt] = max(DICE[deck][doubt.die], key=lambda face: chances.get(face, 0))
            elif doubt.place is not None and self.layout.slots[doubt.place] in uncorrected.slots:
                slot = self.layout.slots[doubt.place]
                card = self.table.ring[doubt.place].card or KINDS[deck][likeliest[slot]]
                turned = ":reversed" if isinstance(card, Lab) and card.reversed else ""
                guesses[doubt] = f"{uncorrected.slots.index(slot) + 1}={card.name}{turned}"
        return guesses

    def _doubt_for_unknown(self, unknown: Unknown) -> Doubt:
        if isinstance(unknown.which, str):
            return self.die(unknown.which)
        if unknown.which is None:
            return Doubt("no-start" if unknown.kind == "start" else unknown.kind)
        slot, place = self.slots[unknown.which], self.layout.nearest_place(unknown.which)
        if unknown.kind == "order":
            return Doubt("order", place)
        if unknown.which not in self.layout.slots:
            return Doubt("stray" if isinstance(slot.source, Tile) else "gap", place)
        what = "lab" if unknown.kind == "lab" else "tile"
        return Doubt(f"{what}-{_trouble(slot, is_lab=what == 'lab')}", place)


def _trouble(slot: Slot, *, is_lab: bool) -> str:
    """Why a card that has a place in the ring cannot be read."""
    source = slot.source
    if isinstance(source, Gap):
        return "covered" if source.located_counts else "overlapped"
    if source.covered > _HIDDEN_SHARE:
        return "covered"
    if source.is_overlapped:
        return "overlapped"
    if source.hidden > _HIDDEN_SHARE:
        return "face-down"
    return "sideways" if is_lab and slot.white_arrows[2] > LIKELY else "unclear"
