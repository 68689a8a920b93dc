"""Each correction on the page is a lesson about the family's box, for as long as it stands."""

from paniclab_vision.referee.options import Corrections
from paniclab_vision.referee.teaching import taught
from paniclab_vision.session.roll import Roll
from paniclab_vision.vision.learning.family_box import FamilyBox


def learnt(box: FamilyBox, roll: Roll, before: Corrections) -> FamilyBox:
    """A card is one lesson, through however many rolls its correction is carried."""
    cards, dice = roll.corrections.cards, roll.corrections.dice
    for tag in sorted({*cards, *before.cards}):
        if cards.get(tag) != before.cards.get(tag):
            said = Corrections({tag: cards.get(tag)})
            box = taught(box, f"{roll.photo or 'camera'} {tag}", roll.reading, said)
    if dice != before.dice and not roll.is_thrown:
        box = taught(box, roll.photo or roll.id, roll.reading, Corrections(dice=dice))
    return box
