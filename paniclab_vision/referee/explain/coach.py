"""The coach: why the amoeba goes on, why a card is not the one, and hints."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from paniclab_vision.game.cards import Amoeba, Creature, Lab, MutationRoom, Vent
from paniclab_vision.game.dice import SHAPE_DICE
from paniclab_vision.game.rules import dice_needed, rule_set
from paniclab_vision.game.ruling import Move, Ruling, Step
from paniclab_vision.game.slips import Kind, Slip, slips
from paniclab_vision.locales import Language, Text, listed, sentences
from paniclab_vision.referee.explain.ruling_text import card_text, detours, way_text
from paniclab_vision.referee.table import Table

SLIP_NAMES = {
    Kind.OTHER_WAY: Text("Went the other way"),
    Kind.WRONG_LAB: Text("Started at the wrong lab"),
    Kind.MISSED_VENT: Text("Missed a vent"),
    Kind.FORGOTTEN_ROOM: Text("Forgot a mutation"),
    Kind.TWIN: Text("Walked past its twin"),
}
_PATTERNS = {"striped": Text("stripes"), "dotted": Text("dots")}
_REASONS = {
    Move.START: Text("The start card does not count until the amoeba has been all round."),
    Move.INTO_VENT: Text("A vent swallows it, and it skips every card up to the next vent."),
    Move.OUT_OF_VENT: Text("It climbs out here, and walks on the same way."),
    Move.DISSOLVED: Text("No amoeba survives a fourth room."),
    Move.FOUND: Text("This one looks just like ours."),
}


@dataclass(frozen=True)
class Coach:
    """Explains one ruling. Only its hints suit a ruling with no answer."""

    table: Table
    ruling: Ruling

    @cached_property
    def slips(self) -> dict[int, list[Slip]]:
        """The slips that lead to each wrong card, the likeliest first.

        None are named unless the whole table is known, since a slip may lead anywhere.
        """
        table = self.table
        ring = [place.card for place in table.ring if place.card]
        roll = {die: face for die, face in table.dice.items() if face}
        if not (table.deck and table.rules) or len(ring) < len(table.ring):
            return {}
        is_read = roll.keys() >= set(dice_needed(table.deck, table.rules))
        return slips(ring, roll, table.rules, self.ruling) if is_read else {}

    def reason(self, step: Step) -> Text:
        """Say why the amoeba does what it does on one step."""
        card, rules = self.table.ring[step.place].card, rule_set(self.table.rules)
        if step.move is Move.START and rules.starts_at_lab:
            arrows = Text(self.table.dice.get("arrow") or "?")
            return Text("The lab die says this lab, and its {color} arrows.", color=arrows)
        if step.move in _REASONS:
            return _REASONS[step.move]
        match card:
            case MutationRoom(trait) if step.move is Move.MUTATE:
                return Text("This room changes its {trait}.", trait=Text(trait))
            case Amoeba() | Creature() if differences := self._differences(step):
                return sentences(*differences)
            case Vent() if rules.has_special_cards:
                return Text("With no second vent to come out of, it walks past.")
            case Lab() | Vent() | MutationRoom():
                return Text("This is no amoeba, so ours walks past.")
        return Text("Whichever card this is, it cannot be ours.")

    def why_passed(self, place: int) -> Text:
        """Say why the amoeba does not stop on a card."""
        if visits := [step for step in self.ruling.route if step.place == place]:
            return self.reason(visits[-1])
        if place in self._places_skipped_in_vents:
            return Text("The amoeba is inside the vents as it passes this card.")
        return Text("The amoeba stops before it gets here.")

    def why_not(self, place: int) -> Text:
        """Say why a card is not the answer, and name every slip that leads to it."""
        return sentences(self.why_passed(place), *map(self._slip_text, self.slips.get(place, ())))

    def nudge(self, place: int) -> Text:
        """Say why a card is wrong, without giving the answer away to a player who still looks."""
        named = (slip for slip in self.slips.get(place, ()) if slip.kind is not Kind.TWIN)
        return sentences(self.why_passed(place), *map(self._slip_text, named))

    def why_not_fields(self, lang: Language) -> list[dict[str, Any]]:
        """Return the verdict's `why_not`, as it is documented."""
        return [
            {
                "position": place + 1,
                "reason": self.why_not(place).say(lang),
                "slip": self.slips[place][0].kind.value if place in self.slips else None,
            }
            for place in range(len(self.table.ring))
            if place != self.ruling.answer
        ]

    def hints(self) -> list[Text]:
        """Return three hints, from the gentlest to the plainest. None names the answer's place."""
        table, ruling = self.table, self.ruling
        start = Text(
            "Start at the {card} (number {position}), and go {way}.",
            card=card_text(table.ring[ruling.start].card),
            position=ruling.start + 1,
            way=way_text(table, ruling),
        )
        sought = Text("Look for the {card}.", card=self._sought_card_text())
        if any(step.move is Move.MUTATE for step in ruling.route):
            sought = Text(
                "It starts as the {card}, but it changes on the way.", card=self._sought_card_text()
            )
        if met := detours(ruling):
            return [sought, start, Text("Careful: it goes through {detours}.", detours=listed(met))]
        if not ruling.route or len(ruling.route) > len(table.ring) / 2:
            return [sought, start, Text("It goes at least halfway round.")]
        return [sought, start, Text("It stops before it is halfway round.")]

    @cached_property
    def _places_skipped_in_vents(self) -> set[int]:
        count, way = len(self.table.ring), 1 if self.ruling.clockwise else -1
        return {
            (before.place + way * steps) % count
            for before, after in pairwise(self.ruling.route)
            for steps in range(1, (after.place - before.place) * way % count)
        }

    def _rolled_amoeba(self) -> Amoeba | None:
        shape, color, pattern = map(self.table.dice.get, ("shape", "color", "pattern"))
        return Amoeba(shape, color, pattern) if shape and color and pattern else None

    def _rolled_shapes_text(self) -> Text:
        one, other = (Text(self.table.dice.get(die) or "?") for die in SHAPE_DICE)
        return one if one == other else Text("{one} or {other}", one=one, other=other)

    def _sought_card_text(self) -> Text:
        if "pattern" in self.table.dice:
            return card_text(self._rolled_amoeba())
        color = Text(self.table.dice.get("color") or "?")
        return Text("{color} {shape}", color=color, shape=self._rolled_shapes_text())

    def _differences(self, step: Step) -> list[Text]:
        """Say how the card at this step differs from the one that is sought."""
        card, dice = self.table.ring[step.place].card, self.table.dice
        found = []
        if isinstance(card, Creature):
            has_shape = card.shape in map(dice.get, SHAPE_DICE)
            shape, color = self._rolled_shapes_text(), dice.get("color")
        elif isinstance(card, Amoeba) and (ours := step.amoeba or self._rolled_amoeba()):
            has_shape = card.shape == ours.shape
            shape, color = Text(ours.shape), ours.color
            if card.pattern != ours.pattern:
                this, our = _PATTERNS[card.pattern], _PATTERNS[ours.pattern]
                found.append(Text("This one has {this}; ours has {our}.", this=this, our=our))
        else:
            return []
        if color and card.color != color:
            this, our = Text(card.color), Text(color)
            found.append(Text("This one is {this}; ours is {our}.", this=this, our=our))
        if not has_shape:
            this = Text(card.shape)
            found.append(Text("This one is a {this}; ours is a {our}.", this=this, our=shape))
        return found[::-1]

    def _slip_text(self, slip: Slip) -> Text:
        at = slip.at or 0
        match slip.kind:
            case Kind.OTHER_WAY:
                return Text("You get here by going the other way round.")
            case Kind.WRONG_LAB:
                lab = card_text(self.table.ring[at].card)
                return Text("You get here by starting at the {lab}.", lab=lab)
            case Kind.MISSED_VENT:
                return Text("You get here by missing the vent at number {at}.", at=at + 1)
            case Kind.FORGOTTEN_ROOM if slip.at is None:
                return Text("You get here by forgetting that the rooms change the amoeba.")
            case Kind.FORGOTTEN_ROOM:
                return Text("You get here by forgetting the room at number {at}.", at=at + 1)
            case Kind.TWIN:
                return Text("It is the twin of number {at}, which comes first.", at=at + 1)
