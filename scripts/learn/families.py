"""A family with a box of its own, which corrects what the page gets wrong or asks about."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from paniclab_vision.game.cards import CARDS, TRAITS, Card, Deck, Lab
from paniclab_vision.game.dice import DICE
from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.referee.inference.decide import decide
from paniclab_vision.referee.inference.slots import KINDS
from paniclab_vision.referee.options import Corrections, Terms
from paniclab_vision.referee.photo import Referee
from paniclab_vision.referee.teaching import taught
from paniclab_vision.referee.verdict import Verdict
from paniclab_vision.vision.labels import DECK_CARDS
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.learning.recognition import with_lessons
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Reading
from scripts.measure.grading import grade, place_at
from scripts.measure.suites import Suite, make_table
from scripts.measure.truth import Label
from scripts.scenes.artwork.printings import Printings
from scripts.scenes.artwork.stock import box_stock
from scripts.scenes.artwork.styles import STYLES, restyled
from scripts.scenes.paint import pick

Photo = tuple[Reading, Label]
"""As the networks read it with nothing learnt."""
_MOST_ASKINGS = 4
_CARDS_PER_MEDDLE = 12
_DICE_PER_MEDDLE = 6
T = TypeVar("T")


def photos_of(
    referee: Referee,
    style: str,
    seed: int,
    count: int,
    printings: Printings,
    own_cards: int,
    own_dice: int,
) -> list[Photo]:
    """One box, each time shuffled, on another table top, in other light and by another camera."""
    rng = np.random.default_rng(seed)
    cards = rng.choice(DECK_CARDS["box"], own_cards, replace=False).tolist()
    dice = rng.choice(list(TRAITS), own_dice, replace=False).tolist()
    own = restyled(rng, box_stock(rng, printings, 0, reprint=False), STYLES[style], cards, dice)
    suite = Suite(count, seed + 1, ("webcam", "webcam", "phone"))
    tables = (make_table(suite, index, printings, own) for index in range(count))
    return [(run_sync(referee.read(open_picture(image))), label) for image, label in tables]


def fully_taught(referee: Referee, photos: Iterable[tuple[Path, Label]]) -> FamilyBox:
    """The lessons of a family that has named every card and die in those photos, and rightly."""
    box = FamilyBox()
    for path, label in photos:
        reading = run_sync(referee.read(open_picture(path)))
        places = {
            str(tile.card_id): place_at(label, tile.center.tolist()) for tile in reading.tiles
        }
        cards = {
            card_id: CARDS[label["ring"][place]["card"]]
            for card_id, place in places.items()
            if place is not None
        }
        box = taught(box, path.name, reading, Corrections(cards, label["dice"]))
    return box


@dataclass
class Family:
    referee: Referee
    rng: Generator
    mistaken: float = 0
    """The share of its corrections that are wrong, and are never put back."""
    is_meddling: bool = False
    """Whether it also corrects cards and dice that were read rightly and surely."""
    box: FamilyBox = field(default_factory=FamilyBox)

    def play(self, photos: Iterable[Photo]) -> None:
        for number, (read, label) in enumerate(photos):
            reading, said = with_lessons(read, self.box), Corrections()
            for _ in range(_MOST_ASKINGS):
                said = self._corrected(self._verdict(reading, said), label, said)
            self.box = taught(self.box, str(number), reading, said)

    def marks(self, photos: Iterable[Photo]) -> Counter[str]:
        """How those photos are judged with what is learnt, and nothing more corrected."""
        marks = Counter[str]()
        for read, label in photos:
            learnt, untaught = (
                grade(label, self._verdict(each, Corrections()).to_dict())
                for each in (with_lessons(read, self.box), read)
            )
            marks.update(learnt)
            marks["spoilt"] += learnt["wrong"] and untaught["right"]
        return marks

    def _verdict(self, reading: Reading, said: Corrections) -> Verdict:
        return decide(reading, Terms(), said, self.referee.calibration)

    def _corrected(self, verdict: Verdict, label: Label, said: Corrections) -> Corrections:
        cards: dict[str, Card | None] = {}
        for place, shown in enumerate(verdict.table.ring):
            if shown.center and (at := place_at(label, list(shown.center))) is not None:
                card = CARDS[label["ring"][at]["card"]]
                if isinstance(card, Lab):
                    # A mirror turns its arrows against the ring as it is shown.
                    card = replace(card, reversed=verdict.table.mirrored)
                is_shown = shown.card and shown.card.name == card.name
                is_asked = any(doubt.place == place for doubt in verdict.doubts)
                if not is_shown or is_asked or self._meddles(_CARDS_PER_MEDDLE):
                    cards[shown.card_id] = self._said(card, KINDS[Deck.BOX])
        dice = {
            die: self._said(label["dice"][die], DICE[Deck.BOX][die])
            for die, shown in verdict.table.dice.items()
            if die in label["dice"]
            and (
                shown != label["dice"][die]
                or any(doubt.die == die for doubt in verdict.doubts)
                or self._meddles(_DICE_PER_MEDDLE)
            )
        }
        return Corrections({**cards, **said.cards}, {**dice, **said.dice})

    def _meddles(self, one_in: int) -> bool:
        return self.is_meddling and self.rng.random() < 1 / one_in

    def _said(self, truth: T, choices: Sequence[T]) -> T:
        if self.rng.random() < self.mistaken:
            return pick(self.rng, [choice for choice in choices if choice != truth])
        return truth
