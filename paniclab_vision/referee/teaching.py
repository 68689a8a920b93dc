"""Turn what the players corrected into lessons about the family's box."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

import numpy as np

from paniclab_vision.game.cards import DECKS, Lab, deck_of
from paniclab_vision.referee.options import Corrections
from paniclab_vision.vision import labels
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.learning.family_box import CardLesson, FamilyBox, RollLesson, packed
from paniclab_vision.vision.reading import DieCandidate, Reading, Tile

_SURE_CHANCE = 0.9
_LIKELY_CHANCE = 0.6
_MOST_CANDIDATES = 6
_FAINT_ODDS = 300
_MISREAD_CHANCE = 0.003
"""How often a die that is read surely is another."""
_UNFOUND_FIT = 0.0002
"""How well no candidate at all fits a die."""
_LAB_FACES = labels.DECK_DICE["box"]["lab"]


def taught(box: FamilyBox, occasion: str, reading: Reading, corrections: Corrections) -> FamilyBox:
    """The box with the lessons of these corrections, in place of all that the occasion taught."""
    cards = [
        CardLesson(
            occasion,
            card.name,
            packed(tile.thumbnail),
            sum(each.name == card.name for each in DECKS[deck_of(card)]),
            isinstance(card, Lab) and bool(card.reversed),
        )
        for tile in reading.ring
        if isinstance(tile, Tile)
        and tile.thumbnail is not None
        and (card := corrections.cards.get(str(tile.card_id)))
    ]
    return box.without(occasion).plus(cards, _roll_lessons(occasion, reading, corrections.dice))


def _roll_lessons(occasion: str, reading: Reading, said: Mapping[str, str]) -> Iterator[RollLesson]:
    """Yield lessons that pair the corrected faces with thumbnails of the dice that were meant."""
    if not reading.dice:
        return
    faces = {die: said[die] for die in reading.dice if die in said and die != "lab"}
    if said.keys() & {"lab", "arrow"} and (face := _lab_face(reading, said)):
        faces["lab"] = face
    if not faces:
        return
    candidates = reading.die_candidates[:_MOST_CANDIDATES]
    chances = _meant(reading, candidates, faces)
    unplaced = {}
    for die, row in chances.items():
        if row.max() <= _SURE_CHANCE:
            unplaced[die] = row
            continue
        at = int(row.argmax())
        thumbnail = candidates[at].thumbnail if at < len(candidates) else None
        if thumbnail is not None:
            yield RollLesson(occasion, (faces[die],), (packed(thumbnail),))
    shares = sum(unplaced.values(), np.zeros(len(candidates) + 1))[:-1]
    likeliest = np.argsort(-shares)[: len(unplaced)]
    thumbnails = tuple(
        packed(thumbnail) for at in likeliest if (thumbnail := candidates[at].thumbnail) is not None
    )
    # A die that is hidden or burnt out would lend its face to another thing.
    if unplaced and len(thumbnails) == len(unplaced) and shares[likeliest].min() > _LIKELY_CHANCE:
        yield RollLesson(occasion, tuple(faces[die] for die in unplaced), thumbnails)


def _meant(
    reading: Reading, candidates: Sequence[DieCandidate], said: Mapping[str, str]
) -> dict[str, Array]:
    """For each corrected die, the chance of its being each candidate, or none.

    Nobody points at a die. What is read surely as another die is not the one that was meant.
    """
    odds = np.array([each.odds for each in candidates]).reshape(-1, len(labels.DICE))
    totals = odds.sum(axis=1, keepdims=True)
    shares = odds / totals
    misread = 0.3 * (1 - shares[:, : labels.UNREAD].max(axis=1, keepdims=True)) + _MISREAD_CHANCE
    wanted = np.array(
        [
            [name == said[die] if die in said else name in read.faces for name in labels.DICE]
            for die, read in reading.dice.items()
        ]
    )
    fits = ((shares @ wanted.T + misread) * totals / (totals + _FAINT_ODDS)).T
    fits = np.pad(fits, ((0, 0), (0, 1)), constant_values=_UNFOUND_FIT)
    dice = np.arange(len(fits))
    orders = np.array([*set(permutations([*range(len(candidates)), *[-1] * len(dice)], len(dice)))])
    weights, chances = fits[dice, orders].prod(axis=1), np.zeros_like(fits)
    np.add.at(chances, (dice, orders), (weights / weights.sum())[:, None])
    return {die: row for die, row in zip(reading.dice, chances, strict=True) if die in said}


def _lab_face(reading: Reading, said: Mapping[str, str]) -> str | None:
    """The lab die's face. Its colour and arrow are corrected singly, so the rest must be read."""
    words = []
    for index, part in enumerate(("lab", "arrow")):
        chances = dict.fromkeys((face.split("-")[index] for face in _LAB_FACES), 0.0)
        for face, chance in reading.dice["lab"].faces.items():
            chances[face.split("-")[index]] += chance
        words.append(said.get(part) or next((w for w in chances if chances[w] > _SURE_CHANCE), ""))
    return "-".join(words) if all(words) else None
