"""A family with a box of its own, which corrects what the page gets wrong or asks about."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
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
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.labels import DECK_CARDS
from paniclab_vision.vision.learning.family_box import FamilyBox
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.reading import Reading
from scripts.measure.grading import grade, place_at
from scripts.measure.suites import Suite, make_table
from scripts.measure.truth import Label
from scripts.scenes.paint import pick
from scripts.scenes.printings import Printings
from scripts.scenes.stock import box_stock
from scripts.scenes.styles import STYLES, restyled

Photo = tuple[Array, Label]
_MOST_ASKINGS = 4
T = TypeVar("T")


def photos_of(
    style: str, seed: int, count: int, printings: Printings, own_cards: int, own_dice: int
) -> list[Photo]:
    """One box, each time shuffled, on another table top, in other light and by another camera."""
    rng = np.random.default_rng(seed)
    cards = rng.choice(DECK_CARDS["box"], own_cards, replace=False).tolist()
    dice = rng.choice(list(TRAITS), own_dice, replace=False).tolist()
    own = restyled(rng, box_stock(rng, printings, 0, reprint=False), STYLES[style], cards, dice)
    suite = Suite(count, seed + 1, ("webcam", "webcam", "phone"))
    return [make_table(suite, index, printings, own) for index in range(count)]


@dataclass
class Family:
    referee: Referee
    rng: Generator
    mistaken: float = 0
    """The share of its corrections that are wrong, and are never put back."""
    box: FamilyBox = field(default_factory=FamilyBox)

    def play(self, photos: Iterable[Photo]) -> None:
        for number, (image, label) in enumerate(photos):
            reading, said = self._read(image), Corrections()
            for _ in range(_MOST_ASKINGS):
                said = self._corrected(self._verdict(reading, said), label, said)
            self.box = taught(self.box, str(number), reading, said)

    def marks(self, photos: Iterable[Photo]) -> Counter[str]:
        """With nothing corrected."""
        marks = Counter[str]()
        for image, label in photos:
            marks.update(grade(label, self._verdict(self._read(image), Corrections()).to_dict()))
        return marks

    def _read(self, image: Array) -> Reading:
        reader = replace(self.referee.reader, box=lambda: self.box)
        return run_sync(reader.read(open_picture(image)))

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
                if not is_shown or any(doubt.place == place for doubt in verdict.doubts):
                    cards[shown.tag] = self._said(card, KINDS[Deck.BOX])
        dice = {
            die: self._said(label["dice"][die], DICE[Deck.BOX][die])
            for die, shown in verdict.table.dice.items()
            if die in label["dice"]
            and (shown != label["dice"][die] or any(doubt.die == die for doubt in verdict.doubts))
        }
        return Corrections({**cards, **said.cards}, {**dice, **said.dice})

    def _said(self, truth: T, choices: Sequence[T]) -> T:
        if self.rng.random() < self.mistaken:
            return pick(self.rng, [choice for choice in choices if choice != truth])
        return truth
