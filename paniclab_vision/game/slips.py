"""The usual mistakes in following the amoeba, and the card that each one leads to."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from paniclab_vision.game import official
from paniclab_vision.game.cards import Card, Lab, MutationRoom, Vent
from paniclab_vision.game.dice import Faces
from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.ruling import Move, Ring, Rules, Ruling

_PLAIN = Lab("none")
"""Stands for a card that is walked past unnoticed."""


class Kind(StrEnum):
    """A kind of mistake, by its name in the verdict's JSON."""

    OTHER_WAY = "other-way"
    MISSED_VENT = "missed-vent"
    FORGOTTEN_ROOM = "forgotten-room"
    WRONG_LAB = "wrong-lab"
    TWIN = "twin"


@dataclass(frozen=True)
class Slip:
    """One mistake, and where on the ring it is made."""

    kind: Kind
    astray: Ruling
    """The route that a player follows who makes it."""
    at: int | None = None
    """The place of the vent, room or lab where it happens, or of the card that was overlooked.

    None for the other way round, and for forgetting every room.
    """

    def fork_step(self, ruling: Ruling) -> int:
        """Return the step of the mistaken route at which it leaves the true one."""
        pairs = enumerate(zip(self.astray.route, ruling.route, strict=False))
        index, (theirs, ours) = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
        return index if theirs.place == ours.place else max(index - 1, 0)


def slips(ring: Ring, roll: Faces, rules: Rules, ruling: Ruling) -> dict[int, list[Slip]]:
    """Return, for each wrong card that a single slip leads to, those slips: the likeliest first."""
    found: dict[int, list[Slip]] = {}
    for slip in _every_slip(ring, roll, rules, ruling):
        if (place := slip.astray.answer) is None or place == ruling.answer:
            continue
        known = found.setdefault(place, [])
        # A route passes a room twice, or has only one: it is the same mistake.
        if all(slip.astray != other.astray for other in known):
            known.append(slip)
    return found


def _every_slip(ring: Ring, roll: Faces, rules: Rules, ruling: Ruling) -> Iterator[Slip]:
    def walked(
        cards: Ring = ring,
        start: int = ruling.start,
        clockwise: bool = ruling.clockwise,
    ) -> Ruling:
        """Follow the amoeba again, with other cards, another start or the other direction."""
        return rule_set(rules).follow(cards, roll, start, clockwise=clockwise)

    def without(place: int) -> list[Card]:
        """Return the ring with one card made blank, as a player who overlooks it sees it."""
        return [_PLAIN if index == place else card for index, card in enumerate(ring)]

    if (answer := ruling.answer) is None:
        return
    rooms = {step.place for step in ruling.route if step.move is Move.MUTATE}
    yield Slip(Kind.OTHER_WAY, walked(clockwise=not ruling.clockwise))
    for place, move, _ in ruling.route:
        if isinstance(ring[place], Vent) and move is Move.INTO_VENT:
            past_vent = official.follow(
                ring, roll, ruling.start, clockwise=ruling.clockwise, missed_vent=place
            )
            yield Slip(Kind.MISSED_VENT, past_vent, place)
        elif isinstance(ring[place], MutationRoom) and move is Move.MUTATE:
            yield Slip(Kind.FORGOTTEN_ROOM, walked(without(place)), place)
    if rooms:
        unmutated = [_PLAIN if isinstance(card, MutationRoom) else card for card in ring]
        yield Slip(Kind.FORGOTTEN_ROOM, walked(unmutated))
    further = walked(without(answer))
    is_passed = any(step.place == further.answer for step in ruling.route)
    is_twin = further.answer is not None and ring[further.answer] == ring[answer]
    if ruling.route[-1].move is Move.FOUND and is_twin and not is_passed:
        yield Slip(Kind.TWIN, further, answer)
    if rule_set(rules).starts_at_lab:
        yield from _wrong_lab_slips(ring, roll, ruling.start)


def _wrong_lab_slips(ring: Ring, roll: Faces, start: int) -> Iterator[Slip]:
    for place, card in enumerate(ring):
        if isinstance(card, Lab) and card.reversed is not None and place != start:
            clockwise = (roll["arrow"] == "white") != card.reversed
            astray = official.follow(ring, roll, place, clockwise=clockwise)
            yield Slip(Kind.WRONG_LAB, astray, place)
