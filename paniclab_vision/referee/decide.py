"""Weigh one reading of a table. The verdict is doubted, not the tiles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paniclab_vision.game.cards import Deck, Lab
from paniclab_vision.game.dice import DICE, SHAPE_DICE
from paniclab_vision.game.rules import dice_needed, place_of, rules_for
from paniclab_vision.game.ruling import Rules, Ruling
from paniclab_vision.game.typed import parse_corrections, parse_faces
from paniclab_vision.language import Text
from paniclab_vision.referee import matchplay, table_view
from paniclab_vision.referee.calibration import Calibration
from paniclab_vision.referee.doubt_text import with_doubts
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.possible_rings import possible_rings
from paniclab_vision.referee.ruling_text import with_ruling
from paniclab_vision.referee.scenarios import Scenario, Scenarios, Unknown, deciders, tally
from paniclab_vision.referee.slots import EMPTY, KINDS, Layout, corrected, slots_of
from paniclab_vision.referee.verdict import Doubt, Status, Verdict
from paniclab_vision.vision.reading import Gap, Reading


def decide(reading: Reading, request: JudgeOptions, calibration: Calibration) -> Verdict:
    if reading.deck is None:
        nothing = Verdict(Status.UNSURE, Text(""), request.lang, size=reading.size)
        return with_doubts(nothing, [Doubt(reading.problem or "no-game")], {})
    return _Decision(reading, Deck(reading.deck), request).verdict(calibration)


class _Decision:
    def __init__(self, reading: Reading, deck: Deck, request: JudgeOptions) -> None:
        self.reading, self.deck, self.request = reading, deck, request
        match = request.match
        self.rules = rules_for(deck, match.rules if match else request.rules, request.start)
        self.slots = slots_of(reading, deck)
        self.rings = possible_rings(self.slots, deck, self.rules)
        self.layout = self.uncorrected = Layout.of(self.slots, self.rings[0][1])
        if corrections := parse_corrections(request.cards):
            self.slots = corrected(self.slots, self.layout, deck, corrections)
            self.rings = possible_rings(self.slots, deck, self.rules)
            self.layout = Layout.of(self.slots, self.rings[0][1], self.uncorrected)
        self.dice = table_view.dice_chances(reading, deck, parse_faces(request.dice, deck))
        self.table = Verdict(
            Status.UNSURE,
            Text(""),
            request.lang,
            deck=deck,
            rules=self.rules,
            ring=table_view.places(self.slots, self.layout, deck, self.rings),
            dice=table_view.faces(self.dice),
            dice_at=table_view.dice_spots(reading),
            mirrored=reading.mirrored > 0.5,
            size=reading.size,
            tokens=table_view.tokens(reading, self.layout, match.players if match else ()),
        )

    def verdict(self, calibration: Calibration) -> Verdict:
        if self.reading.problem:
            return self._unsure([Doubt(self.reading.problem)])
        dice = {die: self.dice[die] for die in dice_needed(self.deck, self.rules)}
        doubts = [
            Doubt("die-unseen", die=die)
            for die, chances in dice.items()
            if chances.get(None, 0) > 0.5
        ]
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
        agreeing = [
            scenario
            for scenario in scenarios
            if scenario.outcome == outcome and self._is_as_shown(scenario)
        ]
        best = max(agreeing, key=lambda scenario: scenario.weight, default=None)
        if best and best.ruling and agreement >= calibration.least_agreement:
            table = replace(self.table, confidence=calibration.confidence(agreement))
            return with_ruling(table, self._renumbered(best.ruling))
        return self._unsure(self._blame(scenarios))

    def _compare_with_match(self) -> list[int] | None:
        """Where the expected ring may start. None when the match expects no ring."""
        expected = self.request.match.standing.ring if self.request.match else None
        if expected is None:
            return None
        if not (starts := matchplay.expected_starts(self.table, expected)):
            changed = [Text("The ring has changed since the last round.")] * (
                self.rules is Rules.OFFICIAL
            )
            self.table = replace(
                self.table, notes=(*changed, *matchplay.differences(self.table, expected))
            )
        return starts

    def _starts(self, expected: list[int] | None) -> dict[int, float] | Doubt:
        if expected == []:
            return Doubt("ring-differs")
        if self.request.start is not None:
            return {place_of(self.request.start, len(self.layout.slots)): 1}
        marked = table_view.marked_starts(self.reading, self.layout)
        if expected is None:
            return marked or Doubt("no-start")
        agreed = [place for place in expected if marked.get(place, 1) > 0.05]
        return dict.fromkeys(agreed, 1 / len(agreed)) if agreed else Doubt("start-conflict")

    def _is_as_shown(self, scenario: Scenario) -> bool:
        return {index for index, kind in enumerate(scenario.possible) if kind != EMPTY} == set(
            self.layout.slots
        )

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

    def _doubt(self, unknown: Unknown) -> Doubt:
        if isinstance(unknown.which, str):
            return Doubt("die-unseen", die=unknown.which)
        if unknown.which is None:
            return Doubt("no-start" if unknown.kind == "start" else unknown.kind)
        cause = "lab-direction" if unknown.kind == "lab" else "tile-unseen"
        is_shown = unknown.which in self.layout.slots
        return Doubt(cause if is_shown else "gap", self.layout.nearest_place(unknown.which))

    def _unsure(self, doubts: list[Doubt]) -> Verdict:
        if any(doubt.die in SHAPE_DICE for doubt in doubts):
            # One typed shape would stand for both dice.
            doubts = list(
                dict.fromkeys([*doubts, *(Doubt("die-unseen", die=die) for die in SHAPE_DICE)])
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
        return with_doubts(self.table, doubts, guesses)
