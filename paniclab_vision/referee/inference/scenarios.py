"""Run the rules over every plausible reading, and see what their disagreement hangs on."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from paniclab_vision.game import guide, official
from paniclab_vision.game.cards import Card, Lab
from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.ruling import Rules, Ruling
from paniclab_vision.referee.inference.slots import EMPTY, PossibleRing, Slot
from paniclab_vision.vision.reading import Gap

_NEGLIGIBLE = 5e-5
_MOST_SCENARIOS = 1500
_LEAST_SWAP_CHANCE = 0.002
_MOST_SWAPS = 4
_MOST_DECIDERS = 3
Chances = Mapping[str | None, float]
"""A die's faces; None for its not being in the picture."""


@dataclass(frozen=True)
class Unknown:
    """What scenarios can differ in.

    That is a `tile`, `lab` or `order` by its slot, a `die` by its name, the `start` or `mirror`.
    """

    kind: str
    which: int | str | None = None


Facts = Mapping[Unknown, Hashable]
_Branch = tuple[float, Ruling | Unknown, Facts]
"""One way that a ring and a roll may play out: its chance, its end, and what it assumes."""


@dataclass(frozen=True)
class Scenario:
    """One way that the table may really be, and what the rules make of that."""

    weight: float
    possible: PossibleRing
    held: list[int]
    """The slots that hold cards, in their order round the ring."""
    facts: Facts
    outcome: Hashable
    """Equal for scenarios whose verdicts a player would call the same."""
    ruling: Ruling | None
    """Its places are indexes into `held`."""


@dataclass(frozen=True)
class Scenarios:
    """Makes the scenarios of one table."""

    kinds: Sequence[Card]
    slots: Sequence[Slot]
    rules: Rules
    dice: Mapping[str, Chances]
    starts: Mapping[int, float]
    mirrored: float

    def of(self, rings: Sequence[tuple[float, PossibleRing]]) -> list[Scenario]:
        """The weightiest scenarios with those rings."""
        cases = [
            (weight, possible, roll, swapped)
            for (chance, roll), (order_chance, swapped) in product(
                self._plausible_rolls(), self._orders()
            )
            for share, possible in rings
            if (weight := share * chance * order_chance) > _NEGLIGIBLE
        ]
        cases.sort(key=lambda case: -case[0])
        return [scenario for case in cases[:_MOST_SCENARIOS] for scenario in self._play(*case)]

    def _plausible_rolls(self) -> Iterator[tuple[float, dict[str, str | None]]]:
        faces = (
            [item for item in chances.items() if item[1] > _NEGLIGIBLE]
            for chances in self.dice.values()
        )
        for chosen in product(*faces):
            if (chance := math.prod(share for _, share in chosen)) > _NEGLIGIBLE:
                yield chance, {die: face for die, (face, _) in zip(self.dice, chosen, strict=True)}

    @cached_property
    def _swappable(self) -> list[int]:
        """The slots whose tile may come after the next one."""
        ranked = sorted(range(len(self.slots)), key=lambda index: -self.slots[index].swap_chance)
        return [
            at for at in ranked[:_MOST_SWAPS] if self.slots[at].swap_chance > _LEAST_SWAP_CHANCE
        ]

    def _orders(self) -> Iterator[tuple[float, dict[int, bool]]]:
        """Yield each way in which doubtful neighbours may be swapped, with its chance."""
        for choice in product((False, True), repeat=len(self._swappable)):
            swapped = dict(zip(self._swappable, choice, strict=True))
            chances = ((self.slots[at].swap_chance, is_so) for at, is_so in swapped.items())
            yield math.prod(chance if is_so else 1 - chance for chance, is_so in chances), swapped

    def _occupied_slots_in_order(
        self, possible: PossibleRing, swapped: Mapping[int, bool]
    ) -> list[int]:
        held = [index for index, kind in enumerate(possible) if kind != EMPTY]
        for slot in (slot for slot, is_so in swapped.items() if is_so):
            following = self._next_seen_tile_slot(slot)
            if slot in held and following in held:
                one, other = held.index(slot), held.index(following)
                held[one], held[other] = following, slot
        return held

    def _next_seen_tile_slot(self, slot: int) -> int:
        later = (index % len(self.slots) for index in range(slot + 1, slot + len(self.slots) + 1))
        return next(index for index in later if not isinstance(self.slots[index].source, Gap))

    def _play(
        self,
        weight: float,
        possible: PossibleRing,
        faces: Mapping[str, str | None],
        swapped: Mapping[int, bool],
    ) -> Iterator[Scenario]:
        """Run the rules on one possible ring, roll and order, and yield its scenarios."""
        held = self._occupied_slots_in_order(possible, swapped)
        ring = [self.kinds[possible[index]] for index in held]
        facts: dict[Unknown, Hashable] = {Unknown("die", die): face for die, face in faces.items()}
        facts |= {Unknown("order", slot): is_so for slot, is_so in swapped.items()}
        roll = {die: face for die, face in faces.items() if face}
        branches: Iterator[_Branch]
        if unseen := [die for die in faces if die not in roll]:
            branches = iter([(1, Unknown("die", unseen[0]), {})])
        elif rule_set(self.rules).starts_at_lab:
            branches = self._from_lab(ring, roll, held)
        else:
            branches = self._from_start(ring, roll, held)
        for chance, end, more in branches:
            outcome = end if isinstance(end, Unknown) else self._outcome(end, held)
            ruling = None if isinstance(end, Unknown) or isinstance(outcome, Unknown) else end
            yield Scenario(weight * chance, possible, held, {**facts, **more}, outcome, ruling)

    def _from_start(
        self, ring: list[Card], roll: Mapping[str, str], held: list[int]
    ) -> Iterator[_Branch]:
        """Yield the guide's ruling for each plausible start card and mirroring."""
        for (start, share), mirrored in product(self.starts.items(), (False, True)):
            chance = share * (self.mirrored if mirrored else 1 - self.mirrored)
            if chance > _NEGLIGIBLE and start in held:
                ruling = guide.rule(ring, roll, held.index(start), mirrored=mirrored)
                yield chance, ruling, {Unknown("start"): start, Unknown("mirror"): mirrored}

    def _from_lab(
        self, ring: list[Card], roll: Mapping[str, str], held: list[int]
    ) -> Iterator[_Branch]:
        """Yield the official ruling for each way that the rolled lab's arrows may point."""
        if len(labs := official.labs_of(ring, roll["lab"])) != 1:
            yield 1, Unknown("lab-twice" if labs else "lab-missing"), {}
            return
        lab = Unknown("lab", slot := held[labs[0]])
        for turned, chance in zip((False, True, None), self.slots[slot].white_arrows, strict=True):
            if chance > _NEGLIGIBLE:
                ring[labs[0]] = Lab(roll["lab"], turned)
                yield chance, lab if turned is None else official.rule(ring, roll), {lab: turned}

    def _outcome(self, ruling: Ruling, held: Sequence[int]) -> Hashable:
        """Return a key that is equal for rulings which players would call the same."""
        if ruling.answer is None:
            return "no match"
        slot = self.slots[index := held[ruling.answer]]
        # Where a hidden tile lies depends on how many share its gap.
        company = sum(self.slots[other].source is slot.source for other in held)
        is_unlocated = isinstance(slot.source, Gap) and company not in slot.source.located_counts
        if is_unlocated and not slot.corrected:
            return Unknown("tile", index)
        if rule_set(self.rules).starts_at_lab:
            return index, company
        return index, company, held[ruling.start], ruling.clockwise


def tally(scenarios: Sequence[Scenario]) -> list[tuple[Hashable, float]]:
    """Each outcome's weight, the heaviest first."""
    weights: dict[Hashable, float] = defaultdict(float)
    for scenario in scenarios:
        weights[scenario.outcome] += scenario.weight
    return sorted(weights.items(), key=lambda item: -item[1])


def deciders(scenarios: Sequence[Scenario]) -> list[Unknown]:
    """What would do most to settle the verdict, the best first."""
    columns: dict[Unknown, list[Hashable]] = {}
    for fact in dict.fromkeys(fact for scenario in scenarios for fact in scenario.facts):
        # A scenario that never came to ask this says nothing about it.
        usual = max(
            (scenario for scenario in scenarios if fact in scenario.facts),
            key=lambda scenario: scenario.weight,
        )
        columns[fact] = [scenario.facts.get(fact, usual.facts[fact]) for scenario in scenarios]
    for slot, kinds in enumerate(zip(*(scenario.possible for scenario in scenarios), strict=True)):
        columns[Unknown("tile", slot)] = list(kinds)
    before = _disagreement(scenarios, [None] * len(scenarios))
    gains = {
        unknown: before - _disagreement(scenarios, values)
        for unknown, values in columns.items()
        if len(set(values)) > 1
    }
    best = sorted(gains, key=lambda unknown: -gains[unknown])[:_MOST_DECIDERS]
    return [unknown for unknown in best if gains[unknown] >= gains[best[0]] / 2]


def _disagreement(scenarios: Sequence[Scenario], known: Sequence[Hashable]) -> float:
    """The outcome's entropy, once `known` is known."""
    groups: dict[Hashable, float] = defaultdict(float)
    cells: dict[tuple[Hashable, Hashable], float] = defaultdict(float)
    for scenario, value in zip(scenarios, known, strict=True):
        groups[value] += scenario.weight
        cells[value, scenario.outcome] += scenario.weight
    return -sum(weight * math.log(weight / groups[value]) for (value, _), weight in cells.items())
