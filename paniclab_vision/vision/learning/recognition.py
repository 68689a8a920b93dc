"""Apply the family's lessons to a reading. They settle doubts, and never overrule what is sure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

import numpy as np

from paniclab_vision.vision import labels
from paniclab_vision.vision.dice.assign import dice_among
from paniclab_vision.vision.imaging.arrays import LIKELY, Array, softmax
from paniclab_vision.vision.learning.family_box import CardLesson, FamilyBox, RollLesson, unpacked
from paniclab_vision.vision.learning.lessons import SURE_CHANCE, Distances, Lessons, Recognition
from paniclab_vision.vision.learning.matcher import CARDS, FACES, TURNS
from paniclab_vision.vision.reading import Arrows, Die, DieCandidate, Reading, Tile

_CARD_DISTANCES = Distances(alike=0.15, unlike=0.5, untaught=0.3)
_FACE_DISTANCES = Distances(alike=0.12, unlike=0.45, untaught=0.2)
_LEAST_CARD_SHARE = 2e-4
"""What is learnt is never quite as clear as what is read, so the deck's counts still weigh it."""
_LENT_ODDS = 20
"""The most that the networks' odds of a die add to a likeness."""
_MOST_DIE_ODDS = 30_000
_ALONG_COSINE = 0.6
_TURNED_SHARE = 0.5
"""A lab's turn counts if it fits so much better than the opposite turn."""
_VOTE_ODDS = 20.0
_MEANT_CHANCE = 0.9
_FEWEST_STRANGE_CARDS = 3
_DRAWN_DICE = ("shape", "pattern")
"""In another design, the networks can be quite sure of the wrong drawing."""
_UNTRUSTED_SHARE = 0.25
"""So much that even a video's pooled readings stay short of a verdict."""


def with_lessons(reading: Reading, box: FamilyBox) -> Reading:
    """The reading, with whatever the lessons recognise in it, and doubt where they are needed."""
    is_other_design = _is_of_another_design(reading)
    if is_other_design:
        # It may have been doubted already, under fewer lessons.
        reading = replace(reading, dice=dice_among(reading.die_candidates, "box"))
    if reading.deck and box.cards:
        reading = _with_card_lessons(reading, reading.deck, box.cards)
    if reading.deck and box.rolls:
        reading = _with_face_lessons(reading, reading.deck, box.rolls)
    return _with_unconfirmed_dice_doubted(reading, box.rolls) if is_other_design else reading


def _is_of_another_design(reading: Reading) -> bool:
    """Whether several cards that lie in plain sight are unknown to the networks."""
    plain = [
        tile for tile in reading.tiles if tile.thumbnail is not None and not tile.is_overlapped
    ]
    strange = sum(tile.cards.max() < LIKELY * tile.cards.sum() for tile in plain)
    return bool(reading.deck == "box" and strange >= _FEWEST_STRANGE_CARDS)


def _with_unconfirmed_dice_doubted(reading: Reading, taught: tuple[RollLesson, ...]) -> Reading:
    """Doubt each die with a drawing on it, until the family has named both of its faces."""
    named, dice = {name for lesson in taught for name in lesson.names}, dict(reading.dice)
    for name in _DRAWN_DICE:
        faces = dice[name].faces
        if not named >= faces.keys():
            even = sum(faces.values()) / len(faces)
            doubted = {face: own + _UNTRUSTED_SHARE * (even - own) for face, own in faces.items()}
            dice[name] = replace(dice[name], faces=doubted)
    return replace(reading, dice=dice)


def _never_overruled(read: Array, learnt: Array) -> Array:
    """The learnt chances; but against a sure reading both stay possible, so that it asks."""
    is_contradicted = read.sum() - read[learnt.argmax()] > SURE_CHANCE
    return (read + learnt) / 2 if is_contradicted else learnt


def _with_card_lessons(reading: Reading, deck: str, taught: tuple[CardLesson, ...]) -> Reading:
    own = tuple(lesson for lesson in taught if lesson.card in labels.DECK_CARDS[deck])
    tiles = [tile for tile in reading.tiles if tile.thumbnail is not None]
    if not (own and tiles):
        return reading
    fits = np.array([tile.cards for tile in tiles])
    lessons = _card_lessons(own, deck)
    known = lessons.recognise(
        np.array([tile.thumbnail for tile in tiles]), fits / fits.sum(1)[:, None]
    )
    learnt = {
        id(tile): _learnt_tile(tile, each, lessons, own)
        for tile, each in zip(tiles, known, strict=True)
        if each
    }
    return replace(reading, ring=[learnt.get(id(entry), entry) for entry in reading.ring])


@lru_cache(maxsize=1)
def _card_lessons(taught: tuple[CardLesson, ...], deck: str) -> Lessons:
    """Build the recogniser of cards from the stored lessons."""
    names = labels.DECK_CARDS[deck]
    thumbnails = unpacked((lesson.thumbnail for lesson in taught), CARDS.side)
    lessons = Lessons(CARDS, _CARD_DISTANCES, thumbnails, np.ones((len(names),) * 2, bool))
    lessons.said = np.array([[lesson.card == name for name in names] for lesson in taught])
    lessons.copies = np.array([lesson.copies for lesson in taught])
    return lessons


def _learnt_tile(
    tile: Tile, known: Recognition, lessons: Lessons, taught: Sequence[CardLesson]
) -> Tile:
    """Return a tile with the chances and the lab's direction that the lessons give it."""
    read = tile.cards / tile.cards.sum()
    chances = known.chances + _LEAST_CARD_SHARE * bool(known.odds)
    chances, arrows = chances / chances.sum(), tile.white_arrows
    if read.max() > SURE_CHANCE:
        chances = _never_overruled(read, chances)
    elif known.turns is not None:
        named = np.flatnonzero(lessons.said[:, chances.argmax()]).tolist()
        arrows = _learnt_arrows(known.turns[named], [taught[index] for index in named]) or arrows
    cards = chances * tile.cards.sum()
    # What the lessons recognise is no patch of cloth, but it may still be a spare.
    no_card = max(tile.absent - tile.spare_odds * tile.cards.max(), 0)
    absent = float(no_card / max(known.odds, 1) + tile.spare_odds * cards.max())
    return replace(tile, cards=cards, absent=absent, white_arrows=arrows, before_lessons=tile)


def _learnt_arrows(by_turn: Array, taught: Sequence[CardLesson]) -> Arrows | None:
    """Which way a lab points, if two lessons agree on that."""
    turns, best = by_turn.argmin(axis=1), by_turn.min(axis=1)
    along = np.cos(turns * 2 * np.pi / TURNS) * [-1 if each.is_reversed else 1 for each in taught]
    is_plain = best < _TURNED_SHARE * by_turn[range(len(taught)), turns - TURNS // 2]
    ways = np.array([along > _ALONG_COSINE, along < -_ALONG_COSINE, np.abs(along) <= _ALONG_COSINE])
    votes = (ways & is_plain).sum(axis=1)
    clockwise, counter, sideways = softmax(votes * np.log(_VOTE_ODDS)).tolist()
    return (clockwise, counter, sideways) if votes.max() > 1 else None


def _with_face_lessons(reading: Reading, deck: str, taught: tuple[RollLesson, ...]) -> Reading:
    faces = {face for die in labels.DECK_DICE[deck].values() for face in die}
    own = tuple(lesson for lesson in taught if faces >= set(lesson.names))
    seen = [candidate for candidate in reading.die_candidates if candidate.thumbnail is not None]
    if not (own and seen):
        return reading
    odds = np.array([candidate.odds for candidate in seen])
    read = odds / (odds.sum(axis=1, keepdims=True) + 1)
    known = _face_lessons(own, deck).recognise(np.array([each.thumbnail for each in seen]), read)
    learnt = {
        id(candidate): _learnt_candidate(candidate, each)
        for candidate, each in zip(seen, known, strict=True)
        if each
    }
    if not learnt:
        return reading
    candidates = [learnt.get(id(candidate), candidate) for candidate in reading.die_candidates]
    dice = dice_among(candidates, deck)
    guarded = {name: _learnt_die(reading.dice[name], die) for name, die in dice.items()}
    return replace(reading, die_candidates=candidates, dice=guarded)


def _learnt_candidate(candidate: DieCandidate, known: Recognition) -> DieCandidate:
    """Return a possible die with the odds that the lessons give it."""
    total, odds = candidate.odds.sum(), candidate.odds.copy()
    if known.odds:
        is_die = max(known.odds * min(total, _LENT_ODDS), total)
        odds[labels.UNREAD] *= known.chances.min() / (total + 1)
        odds[: labels.UNREAD] = known.chances
        return replace(candidate, odds=odds * min(is_die, _MOST_DIE_ODDS))
    odds[: labels.UNREAD] = known.chances * (total + 1)
    return replace(candidate, odds=odds)


def _learnt_die(read: Die, learnt: Die) -> Die:
    """Return a die with its learnt faces, which never overrule a sure reading."""
    chances = _never_overruled(*(np.array([*die.faces.values()]) for die in (read, learnt)))
    return replace(learnt, faces=dict(zip(learnt.faces, chances.tolist(), strict=True)))


@lru_cache(maxsize=1)
def _face_lessons(taught: tuple[RollLesson, ...], deck: str) -> Lessons:
    """Build the recogniser of die faces, working out which thumbnail each correction meant."""
    kinds = labels.DIE_KINDS[deck][:, : labels.UNREAD]
    thumbnails = unpacked(
        (thumbnail for lesson in taught for thumbnail in lesson.thumbnails), FACES.side
    )
    lessons = Lessons(FACES, _FACE_DISTANCES, thumbnails, kinds.T @ kinds)
    rolls = np.repeat(range(len(taught)), [len(lesson.thumbnails) for lesson in taught])
    is_said = np.array([np.isin(labels.FACES, lesson.names) for lesson in taught])
    # A likeness to another roll's die speaks for the faces named there, and against their kin.
    support = 2 * is_said - is_said @ (kinds.T @ kinds)
    for roll, lesson in enumerate(taught):
        own = np.flatnonzero(rolls == roll).tolist()
        faces = [labels.FACES.index(name) for name in lesson.names]
        if len(own) == 1:
            lessons.said[own, faces] = True
        else:
            distances = np.where(rolls == roll, 1, [lessons.distances_from(each) for each in own])
            nearest = np.minimum.reduceat(distances, np.unique(rolls, return_index=True)[1], axis=1)
            fits = np.log(np.clip(_FACE_DISTANCES.unlike / (nearest + 1e-6), 1, 15)) @ support
            lessons.said[np.array(own)[:, None], faces] = _meant(fits[:, faces])
    return lessons


def _meant(fits: Array) -> Array:
    """Which thumbnail (a row) each of a roll's corrections meant, since nobody points at a die."""
    faces = np.arange(fits.shape[1])
    orders = np.array([*permutations(range(len(fits)), len(faces))])
    chances = np.zeros_like(fits)
    np.add.at(chances, (orders, faces), softmax(2 * fits[orders, faces].sum(axis=1))[:, None])
    return np.asarray(chances > _MEANT_CHANCE)
