"""Weigh one reading of a table, and give the verdict that nearly all its possibilities agree on."""

from collections import Counter
from dataclasses import replace

from paniclab_vision.game.cards import Card, Deck
from paniclab_vision.game.rules import dice_needed, place_of, rule_set, rules_for
from paniclab_vision.game.ruling import Ruling
from paniclab_vision.locales import Text
from paniclab_vision.referee.explain.doubt_text import unsure
from paniclab_vision.referee.explain.ruling_text import short_ring_text
from paniclab_vision.referee.inference import expected_ring, table_view
from paniclab_vision.referee.inference.blame import Blame
from paniclab_vision.referee.inference.calibration import Calibration
from paniclab_vision.referee.inference.possible_rings import missing_cards, possible_rings
from paniclab_vision.referee.inference.scenarios import Scenario, Scenarios, tally
from paniclab_vision.referee.inference.slots import EMPTY, KINDS, Layout, corrected, slots_of
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.table import Table
from paniclab_vision.referee.verdict import Doubt, Verdict
from paniclab_vision.vision.imaging.arrays import LIKELY
from paniclab_vision.vision.reading import Reading, Tile

_SHORT_RING_RISK = 0.006
"""The chance that a tile which left no trace in the picture is there, and changes the verdict."""
_LEAST_MARKER_CHANCE = 0.05


def decide(
    reading: Reading, terms: Terms, corrections: Corrections, calibration: Calibration
) -> Verdict:
    """The verdict on a reading, or the reasons why there is none."""
    if reading.deck is None:
        doubt = Doubt(reading.problem or "no-game")
        flaw = reading.flaw if doubt.cause == "no-game" else None
        return unsure(Table(size=reading.size), [doubt], {}, flaw)
    decision = _Decision(reading, Deck(reading.deck), terms, corrections)
    verdict = decision.verdict(calibration)
    if not (verdict.decided and any(tile.before_lessons for tile in reading.tiles)):
        return verdict
    # The deck's counts can make a reading sure that no one tile is sure of.
    ring = [(isinstance(each, Tile) and each.before_lessons) or each for each in reading.ring]
    untaught = decide(replace(reading, ring=ring), terms, corrections, calibration)
    if untaught.decided and _answer_card_id(untaught) != _answer_card_id(verdict):
        return decision.questioned(untaught)
    return verdict


def table_of(reading: Reading, terms: Terms, corrections: Corrections) -> Table:
    """What likeliest lies where, with no word of the answer."""
    if reading.deck is None:
        return Table(size=reading.size)
    return _Decision(reading, Deck(reading.deck), terms, corrections).table


def _answer_card_id(verdict: Verdict) -> str | None:
    return None if verdict.answer is None else verdict.table.ring[verdict.answer].card_id


class _Decision:
    """One reading while it is judged: its plausible rings, its dice, and the table to show."""

    def __init__(
        self, reading: Reading, deck: Deck, terms: Terms, corrections: Corrections
    ) -> None:
        self.reading, self.deck, self.terms, self.corrections = reading, deck, terms, corrections
        self.rules = rules_for(deck, terms.rules, terms.start)
        self.slots = slots_of(reading, deck, self.rules)
        self.rings = possible_rings(self.slots, deck, self.rules, reading.earlier_count)
        self.layout = self.uncorrected = Layout.of(self.slots, self.rings[0][1])
        card_ids = enumerate((self.slots[slot].card_id for slot in self.layout.slots), 1)
        if cards := {
            at: corrections.cards[card_id]
            for at, card_id in card_ids
            if card_id in corrections.cards
        }:
            self.slots = corrected(self.slots, self.layout, deck, cards)
            # Players who say that a card is gone know better than the camera's memory.
            earlier_count = 0 if None in cards.values() else reading.earlier_count
            self.rings = possible_rings(self.slots, deck, self.rules, earlier_count)
            self.layout = Layout.of(self.slots, self.rings[0][1], self.uncorrected)
        self.dice = table_view.dice_chances(reading, deck, corrections.dice)
        self.table = Table(
            deck,
            self.rules,
            table_view.places(self.slots, self.layout, deck, self.rings),
            table_view.faces(self.dice),
            table_view.dice_spots(reading),
            reading.mirrored > LIKELY,
            reading.size,
            table_view.tokens(reading, self.layout, terms.players),
        )
        self.blame = Blame(reading, self.table, self.slots, self.layout)

    def verdict(self, calibration: Calibration) -> Verdict:
        """Rule on every plausible reading, and return the agreed verdict or else the doubts."""
        if self.reading.problem:
            return self._unsure_verdict([Doubt(self.reading.problem)])
        dice = {die: self.dice[die] for die in dice_needed(self.deck, self.rules)}
        doubts = [self.blame.die(die) for die in dice if dice[die].get(None, 0) > LIKELY]
        expected, notes = self._compare_with_match()
        starts = {} if rule_set(self.rules).starts_at_lab else self._starts(expected)
        if isinstance(starts, Doubt):
            return self._unsure_verdict([*doubts, starts], notes)
        if doubts:
            return self._unsure_verdict(doubts, notes)
        by_slot = {self.layout.slots[place]: chance for place, chance in starts.items()}
        scenarios = Scenarios(
            KINDS[self.deck], self.slots, self.rules, dice, by_slot, self.reading.mirrored
        ).of(self.rings)
        outcome, agreement = next(iter(tally(scenarios)), (None, 0))
        if missing := missing_cards(self._card_counts_of_likeliest_ring(), self.deck, self.rules):
            agreement *= 1 - _SHORT_RING_RISK
        agreeing = [
            one for one in scenarios if one.outcome == outcome and self._has_shown_layout(one)
        ]
        best = max(agreeing, key=lambda scenario: scenario.weight, default=None)
        if not (best and best.ruling and agreement >= calibration.least_agreement):
            return self._unsure_verdict(self.blame.doubts(scenarios), notes)
        notes += (short_ring_text(missing),) if missing else ()
        confidence = calibration.confidence(agreement)
        return Verdict.ruled(self.table, self._renumbered(best.ruling), confidence, notes)

    def questioned(self, untaught: Verdict) -> Verdict:
        """Ask about the cards that the lessons name differently from a sure reading."""
        read = {place.card_id: place.card for place in untaught.table.ring}
        places = [
            at for at, place in enumerate(self.table.ring) if place.card != read.get(place.card_id)
        ]
        return self._unsure_verdict([Doubt("tile-disputed", place) for place in places or [0]])

    def _card_counts_of_likeliest_ring(self) -> Counter[Card]:
        return Counter(KINDS[self.deck][kind] for kind in self.rings[0][1] if kind != EMPTY)

    def _compare_with_match(self) -> tuple[list[int] | None, tuple[Text, ...]]:
        """Where the expected ring may start, or None if none is expected; and how it differs."""
        if (expected := self.terms.expected) is None:
            return None, ()
        if starts := expected_ring.starts(self.table, expected):
            return starts, ()
        notes = expected_ring.differences(self.table, expected)
        if not rule_set(self.rules).removes_cards:
            notes.insert(0, Text("The ring has changed since the last round."))
        return [], tuple(notes)

    def _starts(self, expected: list[int] | None) -> dict[int, float] | Doubt:
        """The chance of each place's being the start, where the dice do not choose it."""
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
        agreed = [place for place in expected if marked.get(place, 1) > _LEAST_MARKER_CHANCE]
        return dict.fromkeys(agreed, 1 / len(agreed)) if agreed else Doubt("start-conflict")

    def _has_shown_layout(self, scenario: Scenario) -> bool:
        """Tell whether a scenario fills the same slots as the shown table, with whatever cards."""
        return scenario.held == sorted(self.layout.slots)

    def _renumbered(self, ruling: Ruling) -> Ruling:
        """The ruling by the table's places, which begin at the topmost card."""
        places = [self.layout.slots.index(slot) for slot in sorted(self.layout.slots)]
        route = tuple(step._replace(place=places[step.place]) for step in ruling.route)
        remove = tuple(places[place] for place in ruling.remove)
        return Ruling(places[ruling.start], ruling.clockwise, route, remove)

    def _unsure_verdict(self, doubts: list[Doubt], notes: tuple[Text, ...] = ()) -> Verdict:
        doubts = self.blame.with_twin_dice(doubts)
        guesses = self.blame.guesses(doubts, self.dice, self.rings[0][1], self.uncorrected)
        verdict = unsure(self.table, doubts, guesses, self.blame.flaw(doubts[0]))
        return replace(verdict, notes=notes)
