"""Weigh one reading of a table. The verdict is doubted, not the tiles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paniclab_vision.game.cards import Deck, Lab
from paniclab_vision.game.dice import DICE, SHAPE_DICE
from paniclab_vision.game.rules import dice_needed, place_of, rules_for
from paniclab_vision.game.ruling import Rules, Ruling
from paniclab_vision.locales import Text
from paniclab_vision.referee.explain import table_view
from paniclab_vision.referee.explain.doubt_text import unsure
from paniclab_vision.referee.inference import expected_ring
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.inference.possible_rings import possible_rings
from paniclab_vision.referee.inference.scenarios import (
    Scenario,
    Scenarios,
    Unknown,
    deciders,
    tally,
)
from paniclab_vision.referee.inference.slots import EMPTY, KINDS, Layout, corrected, slots_of
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Doubt, Verdict
from paniclab_vision.vision.reading import Gap, Reading, Tile

_HIDDEN = 0.25
"""A tile that is covered less than this is not told to be uncovered."""


def decide(
    reading: Reading, terms: Terms, corrections: Corrections, calibration: Calibration
) -> Verdict:
    if reading.deck is None:
        doubt = Doubt(reading.problem or "no-game")
        flaw = reading.flaw if doubt.cause == "no-game" else None
        return unsure(Table(size=reading.size), [doubt], {}, flaw)
    return _Decision(reading, Deck(reading.deck), terms, corrections).verdict(calibration)


def table_of(reading: Reading, terms: Terms, corrections: Corrections) -> Table:
    if reading.deck is None:
        return Table(size=reading.size)
    return _Decision(reading, Deck(reading.deck), terms, corrections).table


class _Decision:
    def __init__(
        self, reading: Reading, deck: Deck, terms: Terms, corrections: Corrections
    ) -> None:
        self.reading, self.deck, self.terms, self.corrections = reading, deck, terms, corrections
        self.rules = rules_for(deck, terms.rules, terms.start)
        self.slots = slots_of(reading, deck)
        self.rings = possible_rings(self.slots, deck, self.rules)
        self.layout = self.uncorrected = Layout.of(self.slots, self.rings[0][1])
        tags = enumerate((self.slots[slot].tag for slot in self.layout.slots), 1)
        if cards := {at: corrections.cards[tag] for at, tag in tags if tag in corrections.cards}:
            self.slots = corrected(self.slots, self.layout, deck, cards)
            self.rings = possible_rings(self.slots, deck, self.rules)
            self.layout = Layout.of(self.slots, self.rings[0][1], self.uncorrected)
        self.dice = table_view.dice_chances(reading, deck, corrections.dice)
        self.notes: tuple[Text, ...] = ()
        self.table = Table(
            deck,
            self.rules,
            table_view.places(self.slots, self.layout, deck, self.rings),
            table_view.faces(self.dice),
            table_view.dice_spots(reading),
            reading.mirrored > 0.5,
            reading.size,
            table_view.tokens(reading, self.layout, terms.players),
        )

    def verdict(self, calibration: Calibration) -> Verdict:
        if self.reading.problem:
            return self._unsure([Doubt(self.reading.problem)])
        dice = {die: self.dice[die] for die in dice_needed(self.deck, self.rules)}
        doubts = [self._die_doubt(die) for die in dice if dice[die].get(None, 0) > 0.5]
        expected = self._compare_with_match()
        starts: dict[int, float] = {}
        if self.rules is Rules.GUIDE:
            found = self._starts(expected)
            if isinstance(found, Doubt):
                doubts.append(found)
            else:
                starts = {self.layout.slots[place]: chance for place, chance in found.items()}
        if doubts:
            return self._unsure(doubts)
        scenarios = Scenarios(
            KINDS[self.deck], self.slots, self.rules, dice, starts, self.reading.mirrored
        ).of(self.rings)
        outcome, agreement = next(iter(tally(scenarios)), (None, 0))
        agreeing = [one for one in scenarios if one.outcome == outcome and self._is_as_shown(one)]
        best = max(agreeing, key=lambda scenario: scenario.weight, default=None)
        if best and best.ruling and agreement >= calibration.least_agreement:
            ruling, confidence = self._renumbered(best.ruling), calibration.confidence(agreement)
            return Verdict.ruled(self.table, ruling, confidence, self.notes)
        return self._unsure(self._blame(scenarios))

    def _compare_with_match(self) -> list[int] | None:
        """Where the expected ring may start. None when no ring is expected."""
        if (expected := self.terms.expected) is None:
            return None
        if not (starts := expected_ring.starts(self.table, expected)):
            changed = [Text("The ring has changed since the last round.")] * (
                self.rules is Rules.OFFICIAL
            )
            self.notes = (*changed, *expected_ring.differences(self.table, expected))
        return starts

    def _starts(self, expected: list[int] | None) -> dict[int, float] | Doubt:
        if expected == []:
            return Doubt("ring-differs")
        if self.corrections.start is not None:
            chosen = self.table.place_of(self.corrections.start)
            return Doubt("no-start") if chosen is None else {chosen: 1}
        if self.terms.start is not None:
            return {place_of(self.terms.start, len(self.layout.slots)): 1}
        marked = table_view.marked_starts(self.reading, self.layout)
        if expected is None:
            return marked or Doubt("no-start")
        agreed = [place for place in expected if marked.get(place, 1) > 0.05]
        return dict.fromkeys(agreed, 1 / len(agreed)) if agreed else Doubt("start-conflict")

    def _is_as_shown(self, scenario: Scenario) -> bool:
        held = {index for index, kind in enumerate(scenario.possible) if kind != EMPTY}
        return held == set(self.layout.slots)

    def _renumbered(self, ruling: Ruling) -> Ruling:
        places = [self.layout.slots.index(slot) for slot in sorted(self.layout.slots)]
        route = tuple(step._replace(place=places[step.place]) for step in ruling.route)
        return Ruling(
            places[ruling.start],
            ruling.clockwise,
            route,
            tuple(places[place] for place in ruling.remove),
        )

    def _blame(self, scenarios: Sequence[Scenario]) -> list[Doubt]:
        blocks = [
            outcome
            for outcome, weight in tally(scenarios)
            if isinstance(outcome, Unknown) and weight > 0.4
        ]
        unknowns = blocks or deciders(scenarios)
        if not unknowns:
            # So many readings are plausible that none stands out.
            weakest = np.argmin([place.confidence for place in self.table.ring])
            unknowns = [Unknown("tile", self.layout.slots[weakest])]
        doubts = list(dict.fromkeys(map(self._doubt, unknowns)))
        sources = [
            self.slots[each.which].source for each in unknowns if isinstance(each.which, int)
        ]
        is_cut = any(isinstance(source, Gap) and source.outside for source in sources)
        return [Doubt("ring-cut")] * is_cut + doubts

    def _die_doubt(self, die: str) -> Doubt:
        seen = self.reading.dice["lab" if die == "arrow" else die]
        if seen.has_rival:
            return Doubt("extra-dice", die=die)
        return Doubt("die-unclear" if seen.piece else "die-unseen", die=die)

    def _doubt(self, unknown: Unknown) -> Doubt:
        if isinstance(unknown.which, str):
            return self._die_doubt(unknown.which)
        if unknown.which is None:
            return Doubt("no-start" if unknown.kind == "start" else unknown.kind)
        slot, place = self.slots[unknown.which], self.layout.nearest_place(unknown.which)
        if unknown.which not in self.layout.slots:
            return Doubt("gap", place)
        if not isinstance(slot.source, Tile) or slot.source.hidden > _HIDDEN:
            return Doubt("lab-direction" if unknown.kind == "lab" else "tile-unseen", place)
        if unknown.kind == "tile":
            return Doubt("tile-unclear", place)
        return Doubt("lab-sideways" if slot.white_arrows[2] > 0.5 else "lab-unclear", place)

    def _flaw(self, doubt: Doubt) -> str | None:
        """The flaw of the picture that explains a doubt, if any does."""
        if doubt.cause in ("die-unseen", "die-unclear"):
            return "glare" if self.reading.has_burnt_die else self.reading.flaw
        if doubt.place is not None and doubt.cause.endswith("-unclear"):
            tile = self.slots[self.layout.slots[doubt.place]].source
            return "glare" if isinstance(tile, Tile) and tile.is_burnt else self.reading.flaw
        return self.reading.flaw if doubt.cause in ("no-game", "mirror") else None

    def _unsure(self, doubts: list[Doubt]) -> Verdict:
        if shape := next((doubt for doubt in doubts if doubt.die in SHAPE_DICE), None):
            # One typed shape would stand for both dice.
            doubts = list(
                dict.fromkeys([*doubts, *(replace(shape, die=die) for die in SHAPE_DICE)])
            )
        guesses = {}
        for doubt in doubts:
            if doubt.die:
                chances = self.dice[doubt.die]
                guesses[doubt] = max(
                    DICE[self.deck][doubt.die], key=lambda face: chances.get(face, 0)
                )
            elif (
                doubt.place is not None
                and (slot := self.layout.slots[doubt.place]) in self.uncorrected.slots
            ):
                card = self.table.ring[doubt.place].card or KINDS[self.deck][self.rings[0][1][slot]]
                turned = ":reversed" if isinstance(card, Lab) and card.reversed else ""
                guesses[doubt] = f"{self.uncorrected.slots.index(slot) + 1}={card.name}{turned}"
        verdict = unsure(self.table, doubts, guesses, self._flaw(doubts[0]))
        return replace(verdict, notes=self.notes)
