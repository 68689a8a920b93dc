"""Run the rules over every plausible reading, and see what their disagreement hangs on."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from paniclab_vision.game import guide, official
from paniclab_vision.game.cards import Card, Lab
from paniclab_vision.game.ruling import Rules, Ruling
from paniclab_vision.referee.inference.slots import EMPTY, PossibleRing, Slot

_NEGLIGIBLE = 5e-5
_MOST_SCENARIOS = 1500
Chances = Mapping[str | None, float]
"""A die's faces; None for its not being in the picture."""


@dataclass(frozen=True)
class Unknown:
    """What scenarios can differ in: a `tile` or `lab` by slot, a `die`, `start` or `mirror`."""

    kind: str
    which: int | str | None = None


@dataclass(frozen=True)
class Scenario:
    weight: float
    possible: PossibleRing
    facts: Mapping[Unknown, Hashable]
    outcome: Hashable
    """Equal for scenarios whose verdicts a player would call the same."""
    ruling: Ruling | None
    """Its places count the filled slots from the first."""


@dataclass(frozen=True)
class Scenarios:
    kinds: Sequence[Card]
    slots: Sequence[Slot]
    rules: Rules
    dice: Mapping[str, Chances]
    starts: Mapping[int, float]
    mirrored: float

    def of(self, rings: Sequence[tuple[float, PossibleRing]]) -> list[Scenario]:
        pairs = [
            (share * chance, possible, roll)
            for chance, roll in self._rolls()
            for share, possible in rings
            if share * chance > _NEGLIGIBLE
        ]
        pairs.sort(key=lambda pair: -pair[0])
        return [scenario for pair in pairs[:_MOST_SCENARIOS] for scenario in self._play(*pair)]

    def _rolls(self) -> Iterator[tuple[float, dict[str, str | None]]]:
        faces = (
            [item for item in chances.items() if item[1] > _NEGLIGIBLE]
            for chances in self.dice.values()
        )
        for chosen in product(*faces):
            if (chance := math.prod(share for _, share in chosen)) > _NEGLIGIBLE:
                yield chance, {die: face for die, (face, _) in zip(self.dice, chosen, strict=True)}

    def _play(
        self, weight: float, possible: PossibleRing, faces: Mapping[str, str | None]
    ) -> Iterator[Scenario]:
        held = [index for index, kind in enumerate(possible) if kind != EMPTY]
        ring = [self.kinds[possible[index]] for index in held]
        facts: dict[Unknown, Hashable] = {Unknown("die", die): face for die, face in faces.items()}
        roll = {die: face for die, face in faces.items() if face}

        def scenario(
            share: float, ruling: Ruling | Unknown, more: Mapping[Unknown, Hashable]
        ) -> Scenario:
            if isinstance(ruling, Unknown):
                return Scenario(weight * share, possible, facts | dict(more), ruling, None)
            return Scenario(
                weight * share, possible, facts | dict(more), self._outcome(ruling, held), ruling
            )

        if unseen := [die for die in faces if die not in roll]:
            yield scenario(1, Unknown("die", unseen[0]), {})
        elif self.rules is Rules.GUIDE:
            for (start, share), mirrored in product(self.starts.items(), (False, True)):
                chance = share * (self.mirrored if mirrored else 1 - self.mirrored)
                if chance > _NEGLIGIBLE and start in held:
                    ruling = guide.rule(ring, roll, held.index(start), mirrored=mirrored)
                    yield scenario(
                        chance, ruling, {Unknown("start"): start, Unknown("mirror"): mirrored}
                    )
        elif len(labs := official.labs_of(ring, roll["lab"])) != 1:
            yield scenario(1, Unknown("lab-twice" if labs else "lab-missing"), {})
        else:
            lab = Unknown("lab", held[labs[0]])
            for turned, chance in zip(
                (False, True, None), self.slots[held[labs[0]]].white_arrows, strict=True
            ):
                if chance * weight > _NEGLIGIBLE:
                    ring[labs[0]] = Lab(roll["lab"], turned)
                    yield scenario(
                        chance, lab if turned is None else official.rule(ring, roll), {lab: turned}
                    )

    def _outcome(self, ruling: Ruling, held: Sequence[int]) -> Hashable:
        if ruling.answer is None:
            return "no match"
        slot = held[ruling.answer]
        # Where a hidden tile lies depends on how many share its gap.
        company = sum(self.slots[other].source is self.slots[slot].source for other in held)
        way = (held[ruling.start], ruling.clockwise) if self.rules is Rules.GUIDE else None
        return slot, company, way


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
    best = sorted(gains, key=lambda unknown: -gains[unknown])
    return [unknown for unknown in best[:3] if gains[unknown] >= 0.5 * gains[best[0]]]


def _disagreement(scenarios: Sequence[Scenario], known: Sequence[Hashable]) -> float:
    """The outcome's entropy, once `known` is known."""
    groups: dict[Hashable, float] = defaultdict(float)
    cells: dict[tuple[Hashable, Hashable], float] = defaultdict(float)
    for scenario, value in zip(scenarios, known, strict=True):
        groups[value] += scenario.weight
        cells[value, scenario.outcome] += scenario.weight
    return -sum(weight * math.log(weight / groups[value]) for (value, _), weight in cells.items())
