"""The referee's answer, and its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from paniclab_vision.game.cards import Card, Deck, Lab
from paniclab_vision.game.dice import DICE, SHAPE_DICE
from paniclab_vision.game.ruling import Move, Rules, Ruling
from paniclab_vision.language import Language, Text, sentences

SCHEMA = 1
Point = tuple[float, float]


class Status(StrEnum):
    OK = "ok"
    NO_MATCH = "no_match"
    UNSURE = "unsure"
    ERROR = "error"


@dataclass(frozen=True)
class Place:
    """One position of the ring."""

    card: Card | None
    confidence: float = 1.0
    center: Point | None = None
    corners: tuple[Point, ...] | None = None
    covered: float = 0.0


@dataclass(frozen=True)
class Spot:
    center: Point
    size: float


@dataclass(frozen=True)
class Token:
    number: int
    center: Point
    place: int
    player: str | None = None


@dataclass(frozen=True)
class Doubt:
    """A cause of `unsure`, with the place or die that it is about."""

    cause: str
    place: int | None = None
    die: str | None = None


@dataclass(frozen=True)
class Verdict:
    """`status`, `message`, `confidence` and `to_dict()` are public; the other fields may change."""

    status: Status
    text: Text
    lang: Language = Language.EN
    source: str | None = None
    deck: Deck | None = None
    rules: Rules | None = None
    ring: tuple[Place, ...] = ()
    dice: Mapping[str, str | None] = field(default_factory=dict)
    dice_at: Mapping[str, Spot] = field(default_factory=dict)
    ruling: Ruling | None = None
    steps: tuple[Text, ...] = ()
    """A line for each step of the ruling's route."""
    notes: tuple[Text, ...] = ()
    confidence: float = 0.0
    mirrored: bool = False
    size: tuple[int, int] | None = None
    doubts: tuple[Doubt, ...] = ()
    correction: str | None = None
    tokens: tuple[Token, ...] = ()

    @property
    def message(self) -> str:
        mend = [self.correction_text] if self.correction else []
        return sentences(self.text, *self.notes, *mend).say(self.lang)

    @property
    def correction_text(self) -> Text:
        return Text(
            "Or type what is really there, in this form: {correction}",
            correction=self.correction or "",
        )

    @property
    def answer(self) -> int | None:
        return self.ruling.answer if self.ruling else None

    @property
    def decided(self) -> bool:
        return self.status in (Status.OK, Status.NO_MATCH)

    def to_dict(self) -> dict[str, Any]:
        route = self.ruling.route if self.ruling else ()
        answer = None
        if self.answer is not None:
            outcome = "dissolved" if route[-1].move is Move.DISSOLVED else "found"
            answer = self._pointer(self.answer) | {"outcome": outcome}
        fields = {
            "schema": SCHEMA,
            "source": self.source,
            "status": self.status.value,
            "deck": self.deck and self.deck.value,
            "rules": self.rules and self.rules.value,
            "size": self.size and list(self.size),
            "mirrored": self.mirrored,
            "ring": [self._entry(place) for place in range(len(self.ring))],
            "dice": dice_fields(self.deck or Deck.BOX, self.dice),
            "dice_at": {
                die: {"center": list(at.center), "size": at.size}
                for die, at in self.dice_at.items()
            },
            "start": self.ruling and self._pointer(self.ruling.start),
            "answer": answer,
            "confidence": self.confidence,
            "path": [step.place + 1 for step in route],
            "steps": [
                {
                    "position": step.place + 1,
                    "move": step.move.value,
                    "amoeba": step.amoeba and step.amoeba.name,
                    "text": text.say(self.lang),
                }
                for step, text in zip(route, self.steps, strict=True)
            ],
            "tokens": [
                {
                    "token": token.number,
                    "player": token.player,
                    "position": token.place + 1,
                    "center": list(token.center),
                    "right": None if self.answer is None else token.place == self.answer,
                }
                for token in self.tokens
            ],
            "causes": list(dict.fromkeys(doubt.cause for doubt in self.doubts)),
            "doubts": [
                {
                    "cause": doubt.cause,
                    "position": None if doubt.place is None else doubt.place + 1,
                    "die": doubt.die,
                }
                for doubt in self.doubts
            ],
            "correction": self.correction,
            "summary": self.text.say(self.lang),
            "notes": [note.say(self.lang) for note in self.notes],
            "message": self.message,
        }
        if self.rules is Rules.GUIDE:
            return fields | {
                "remove": [place + 1 for place in self.ruling.remove] if self.ruling else []
            }
        return fields

    def _pointer(self, place: int) -> dict[str, Any]:
        card, center = self.ring[place].card, self.ring[place].center
        return {
            "position": place + 1,
            "card": card and card.name,
            "center": center and list(center),
        }

    def _entry(self, place: int) -> dict[str, Any]:
        here = self.ring[place]
        corners = here.corners and [list(corner) for corner in here.corners]
        entry = self._pointer(place) | {"corners": corners, "confidence": here.confidence}
        return entry | {"reversed": here.card.reversed} if isinstance(here.card, Lab) else entry


def dice_fields(deck: Deck, roll: Mapping[str, str | None]) -> dict[str, Any]:
    faces = {die: roll.get(die) for die in DICE[deck]}
    if deck is Deck.SHAPES:
        return {"shapes": [faces.pop(die) for die in SHAPE_DICE], **faces}
    return faces
