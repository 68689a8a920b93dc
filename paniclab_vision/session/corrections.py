"""Turn taps and typed options into a roll's corrections, and those that stand into lessons."""

from dataclasses import replace

from paniclab_vision.game.parsing import parse_card
from paniclab_vision.game.rules import place_of
from paniclab_vision.referee.inference.decide import table_of
from paniclab_vision.referee.options import Corrections, JudgeOptions, Terms
from paniclab_vision.referee.photo import typed_corrections
from paniclab_vision.referee.teaching import taught
from paniclab_vision.session.commands import Correct
from paniclab_vision.session.roll import Roll
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.reading import Reading


def corrections_after_tap(old: Corrections, tap: Correct) -> Corrections:
    """Return the corrections with one card, one die or the start set or put back."""
    if tap.start:
        return replace(old, start=tap.value)
    if tap.card_id is not None:
        cards = {card_id: card for card_id, card in old.cards.items() if card_id != tap.card_id}
        if tap.value:
            cards[tap.card_id] = None if tap.value == "none" else parse_card(tap.value)
        return replace(old, cards=cards)
    names = ("lab", "arrow") if tap.die == "lab" else (tap.die or "",)
    faces = dict(zip(names, tap.value.split("-"), strict=False)) if tap.value else {}
    return replace(old, dice={die: old.dice[die] for die in old.dice if die not in names} | faces)


def typed(reading: Reading, terms: Terms, options: JudgeOptions) -> Corrections:
    """Return the typed corrections. The start is tied to its card too, since positions shift."""
    terms = replace(terms, start=options.start)
    corrections = typed_corrections(reading, terms, options)
    if options.start is None or not (ring := table_of(reading, terms, corrections).ring):
        return corrections
    return replace(corrections, start=ring[place_of(options.start, len(ring))].card_id)


def lessons_after_correction(
    box: FamilyBox, roll: Roll, before: Corrections, *, adds: bool
) -> FamilyBox:
    """Return the lessons as they follow from a change in a roll's corrections.

    A lesson goes by its roll, and not by the photo, so that it follows through a retake. A card
    is one lesson, through however many rolls its correction is carried. Unless the change `adds`
    lessons, it only takes away those that no longer stand.
    """
    cards, dice = roll.corrections.cards, roll.corrections.dice
    ring = (
        (roll.photo if roll.has_screen_dice or roll.is_aside else roll.id)
        if roll.photo
        else "camera"
    )
    for card_id in sorted({*cards, *before.cards}):
        if cards.get(card_id) != before.cards.get(card_id):
            said = Corrections({card_id: cards.get(card_id)} if adds else {})
            box = taught(box, f"{ring} {card_id}", roll.reading, said)
    if dice != before.dice and not roll.has_screen_dice:
        occasion = roll.photo if roll.is_aside and roll.photo else roll.id
        box = taught(box, occasion, roll.reading, Corrections(dice=dice if adds else {}))
    return box
