"""Put a ruling into words."""

from paniclab_vision.game.cards import Amoeba, Card, Creature, Lab, MutationRoom
from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.ruling import Move, Ruling, Step
from paniclab_vision.locales import Text, listed
from paniclab_vision.referee.table import Table

# A whole phrase for each shape, since a noun may change beside its adjectives.
_KINDS = {
    "tentacle": Text("{color} {pattern} tentacle"),
    "slug": Text("{color} {pattern} slug"),
    "circle": Text("{color} circle"),
    "square": Text("{color} square"),
    "triangle": Text("{color} triangle"),
    "star": Text("{color} star"),
}


def card_text(card: Card | None) -> Text:
    """A card's name, for use in a sentence."""
    match card:
        case Amoeba(shape, color, pattern):
            return Text(_KINDS[shape].template, color=Text(color), pattern=Text(pattern))
        case Creature(shape, color):
            return Text(_KINDS[shape].template, color=Text(color))
        case Lab(color):
            return Text("{color} lab", color=Text(color))
        case MutationRoom(trait):
            return Text("{trait} mutation room", trait=Text(trait))
        case None:
            return Text("hidden card")
    return Text("vent")


def way_text(table: Table, ruling: Ruling) -> Text:
    """Which way round the amoeba goes."""
    # Players sit at the real table, whichever way round the picture is.
    return Text("clockwise") if ruling.clockwise != table.mirrored else Text("counter-clockwise")


def detours(ruling: Ruling) -> list[Text]:
    """The vents and mutation rooms on the route."""
    moves = [step.move for step in ruling.route]
    met = [Text("the vents")] * (Move.INTO_VENT in moves)
    if rooms := moves.count(Move.MUTATE):
        met.append(Text("a mutation room", "{count} mutation rooms", count=rooms))
    return met


def ruling_text(table: Table, ruling: Ruling) -> Text:
    """The sentence that announces the answer."""
    start, way = card_text(table.ring[ruling.start].card), way_text(table, ruling)
    if ruling.answer is None:
        return Text(
            "No card fits this roll, starting from the {start} (number {position}). Roll again.",
            start=start,
            position=ruling.start + 1,
        )
    card, position = card_text(table.ring[ruling.answer].card), ruling.answer + 1
    if ruling.route[-1].move is Move.DISSOLVED:
        return Text(
            "The {card} (number {position}): going {way} from the {start}, "
            "the amoeba dissolves there, in its fourth room.",
            card=card, position=position, way=way, start=start,
        )  # fmt: skip
    if met := detours(ruling):
        return Text(
            "The {card} (number {position}), {way} from the {start}, through {detours}.",
            card=card, position=position, way=way, start=start, detours=listed(met),
        )  # fmt: skip
    count = len(ruling.route) - 1
    steps = Text("one step", "{count} steps", count=count)
    if not rule_set(table.rules).starts_at_lab:
        start = Text("{card} (number {position})", card=start, position=ruling.start + 1)
    return Text(
        "The {card} (number {position}), {steps} {way} from the {start}.",
        card=card, position=position, steps=steps, way=way, start=start,
    )  # fmt: skip


def ruling_notes(table: Table, ruling: Ruling) -> list[Text]:
    """What follows from the answer: whose tokens are right, and which cards leave."""
    return (
        [*_right_and_wrong_token_notes(table, ruling), *_cards_to_remove_notes(ruling)]
        if ruling.route
        else []
    )


def short_ring_text(missing: list[Card]) -> Text:
    """The note that a ring was played without some of its cards."""
    cards = listed(card_text(card) for card in missing)
    return Text("I played the ring as it is. I could not find: {cards}.", cards=cards)


def step_texts(table: Table, ruling: Ruling) -> list[Text]:
    """A line for each step of the route."""
    way = way_text(table, ruling)
    return [_step_text(table, step, way) for step in ruling.route]


def _step_text(table: Table, step: Step, way: Text) -> Text:
    card = table.ring[step.place].card
    match step.move:
        case Move.START:
            return Text("Start at the {card} and go {way}.", card=card_text(card), way=way)
        case Move.INTO_VENT:
            return Text("Into the vent.")
        case Move.OUT_OF_VENT:
            return Text("Out of the vent.")
        case Move.MUTATE if isinstance(card, MutationRoom):
            trait = Text(getattr(step.amoeba, card.trait))
            return (
                Text("Mutation room: now a {trait}.", trait=trait)
                if card.trait == "shape"
                else Text("Mutation room: now {trait}.", trait=trait)
            )
        case Move.MUTATE:
            return Text("Mutation room: now the {card}.", card=card_text(step.amoeba))
        case Move.DISSOLVED:
            return Text("The fourth mutation room: it dissolves here!")
        case Move.FOUND:
            return Text("The {card}: found!", card=card_text(card))
    return Text("Past the {card}.", card=card_text(card))


def _right_and_wrong_token_notes(table: Table, ruling: Ruling) -> list[Text]:
    right, wrong = (
        [
            token.player or Text("token {number}", number=token.number)
            for token in table.tokens
            if (token.place == ruling.answer) == is_right
        ]
        for is_right in (True, False)
    )
    notes = [Text("On the right card: {players}.", players=listed(right))] if right else []
    return (
        [*notes, Text("Out for this round: {players}.", players=listed(wrong))] if wrong else notes
    )


def _cards_to_remove_notes(ruling: Ruling) -> list[Text]:
    if not ruling.remove:
        return []
    if len(ruling.remove) == 1:
        return [Text("Then take away number {position}.", position=ruling.remove[0] + 1)]
    return [
        Text("Then take away {positions}.", positions=listed(place + 1 for place in ruling.remove))
    ]
