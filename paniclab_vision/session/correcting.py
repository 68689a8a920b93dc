"""A tap or a typed option, as a roll's corrections."""

from dataclasses import replace

from paniclab_vision.game.parsing import parse_card
from paniclab_vision.game.rules import place_of
from paniclab_vision.referee.inference.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.photo import typed_corrections
from paniclab_vision.session.commands import Correct
from paniclab_vision.vision.reading import Reading


def tapped(old: Corrections, tap: Correct) -> Corrections:
    if tap.start:
        return replace(old, start=tap.value)
    if tap.tag is not None:
        cards = {tag: card for tag, card in old.cards.items() if tag != tap.tag}
        if tap.value:
            cards[tap.tag] = None if tap.value == "none" else parse_card(tap.value)
        return replace(old, cards=cards)
    names = ("lab", "arrow") if tap.die == "lab" else (tap.die or "",)
    faces = dict(zip(names, tap.value.split("-"), strict=False)) if tap.value else {}
    return replace(old, dice={die: old.dice[die] for die in old.dice if die not in names} | faces)


def typed(reading: Reading, terms: Terms, options: JudgeOptions) -> Corrections:
    """The start is tied to its card too, since positions shift."""
    terms = replace(terms, start=options.start)
    corrections = typed_corrections(reading, terms, options)
    if options.start is None or not (ring := table_of(reading, terms, corrections).ring):
        return corrections
    return replace(corrections, start=ring[place_of(options.start, len(ring))].tag)
