"""Turn what the table corrected into lessons about the family's box."""

from collections.abc import Iterator, Mapping

from paniclab_vision.game.cards import DECKS, Lab, deck_of
from paniclab_vision.referee.options import Corrections
from paniclab_vision.vision import labels
from paniclab_vision.vision.family_box import CardLesson, FamilyBox, RollLesson, packed
from paniclab_vision.vision.reading import Reading, Tile

_READ = 0.9


def taught(box: FamilyBox, occasion: str, reading: Reading, corrections: Corrections) -> FamilyBox:
    """These corrections replace all that the occasion taught before; with none it is unlearnt."""
    cards = [
        CardLesson(
            occasion,
            card.name,
            packed(tile.look),
            sum(each.name == card.name for each in DECKS[deck_of(card)]),
            isinstance(card, Lab) and bool(card.reversed),
        )
        for tile in reading.ring
        if isinstance(tile, Tile)
        and tile.look is not None
        and (card := corrections.cards.get(str(tile.tag)))
    ]
    return box.without(occasion).plus(cards, _roll_lessons(occasion, reading, corrections.dice))


def _roll_lessons(occasion: str, reading: Reading, said: Mapping[str, str]) -> Iterator[RollLesson]:
    if not reading.dice:
        return
    faces = {die: said[die] for die in reading.dice if die in said and die != "lab"}
    if said.keys() & {"lab", "arrow"} and (face := _lab_face(reading, said)):
        faces["lab"] = face
    others = [
        tuple(die.piece.center)
        for name, die in reading.dice.items()
        if die.piece and name not in faces and sum(die.faces.values()) > _READ
    ]
    # The finds come with the likeliest first.
    finds = [find for find in reading.finds if tuple(find.piece.center) not in others]
    unread = finds[: len(reading.dice) - len(others)]
    looks = tuple(packed(find.look) for find in unread if find.look is not None)
    # A die that is hidden or burnt out would lend its face to another.
    if faces and len(looks) == len(reading.dice) - len(others):
        yield RollLesson(occasion, tuple(faces.values()), looks)


def _lab_face(reading: Reading, said: Mapping[str, str]) -> str | None:
    """Its colour and its arrow are corrected one at a time; what is not said must be read."""
    words = []
    for index, part in enumerate(("lab", "arrow")):
        chances = dict.fromkeys((face.split("-")[index] for face in _LAB_FACES), 0.0)
        for face, chance in reading.dice["lab"].faces.items():
            chances[face.split("-")[index]] += chance
        words.append(said.get(part) or next((w for w in chances if chances[w] > _READ), ""))
    return "-".join(words) if all(words) else None


_LAB_FACES = labels.DECK_DICE["box"]["lab"]
