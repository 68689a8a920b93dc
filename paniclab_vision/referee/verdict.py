"""The referee's answer, and its JSON."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from paniclab_vision.game.rules import rule_set
from paniclab_vision.game.ruling import Move, Ruling
from paniclab_vision.locales import Language, Text, sentences
from paniclab_vision.referee.explain.coach import Coach
from paniclab_vision.referee.explain.ruling_text import ruling_notes, ruling_text, step_texts
from paniclab_vision.referee.table import Table

SCHEMA = 1


class Status(StrEnum):
    """How a table came out."""

    OK = "ok"
    NO_MATCH = "no_match"
    UNSURE = "unsure"
    ERROR = "error"


@dataclass(frozen=True)
class Doubt:
    """A cause of `unsure`, with the place or die that it is about."""

    cause: str
    place: int | None = None
    die: str | None = None


@dataclass(frozen=True)
class Verdict:
    """The referee's answer for one table.

    `status`, `message`, `confidence` and `to_dict()` are public; the other fields may change.
    """

    status: Status
    text: Text
    lang: Language = Language.EN
    source: str | None = None
    table: Table = field(default_factory=Table)
    ruling: Ruling | None = None
    notes: tuple[Text, ...] = ()
    confidence: float = 0.0
    doubts: tuple[Doubt, ...] = ()
    correction: str | None = None

    @classmethod
    def ruled(
        cls, table: Table, ruling: Ruling, confidence: float, notes: tuple[Text, ...] = ()
    ) -> "Verdict":
        """The verdict that announces a ruling."""
        return cls(
            Status.NO_MATCH if ruling.answer is None else Status.OK,
            ruling_text(table, ruling),
            table=table,
            ruling=ruling,
            notes=(*notes, *ruling_notes(table, ruling)),
            confidence=confidence,
        )

    @property
    def message(self) -> str:
        """What the players are told."""
        return self._text_with_notes_and_correction.say(self.lang)

    @property
    def _text_with_notes_and_correction(self) -> Text:
        mend = [self.correction_text] if self.correction else []
        return sentences(self.text, *self.notes, *mend)

    @property
    def correction_text(self) -> Text:
        """The sentence that shows how to type a correction."""
        return Text(
            "Or type what is really there, in this form: {correction}",
            correction=self.correction or "",
        )

    @property
    def answer(self) -> int | None:
        """The answer's index in the ring, if there is one."""
        return self.ruling.answer if self.ruling else None

    @property
    def decided(self) -> bool:
        """Whether the table was decided, also if no card matches."""
        return self.status in (Status.OK, Status.NO_MATCH)

    @property
    def steps(self) -> list[Text]:
        """A line for each step of the ruling's route."""
        return step_texts(self.table, self.ruling) if self.ruling else []

    @cached_property
    def coach(self) -> Coach | None:
        """The explanations of the route, if there is one."""
        return Coach(self.table, self.ruling) if self.ruling and self.ruling.route else None

    def to_dict(self, lang: Language | None = None) -> dict[str, Any]:
        """The documented JSON, with its sentences in that language."""
        lang = lang or self.lang
        table, route = self.table, self.ruling.route if self.ruling else ()
        answer, coach = None, self.coach
        if self.answer is not None:
            outcome = "dissolved" if route[-1].move is Move.DISSOLVED else "found"
            answer = table.pointer(self.answer) | {"outcome": outcome}
        fields = {
            "schema": SCHEMA,
            "source": self.source,
            "status": self.status.value,
            **table.to_dict(),
            "start": self.ruling and table.pointer(self.ruling.start),
            "answer": answer,
            "confidence": self.confidence,
            "path": [step.place + 1 for step in route],
            "steps": [
                {
                    "position": step.place + 1,
                    "move": step.move.value,
                    "amoeba": step.amoeba and step.amoeba.name,
                    "text": text.say(lang),
                    "reason": coach and coach.reason(step).say(lang),
                }
                for step, text in zip(route, self.steps, strict=True)
            ],
            "why_not": coach.why_not_fields(lang) if coach else [],
            "hints": [hint.say(lang) for hint in coach.hints()] if coach else [],
            "tokens": [
                {
                    "token": token.number,
                    "player": token.player,
                    "position": token.place + 1,
                    "center": list(token.center),
                    "right": None if self.answer is None else token.place == self.answer,
                }
                for token in table.tokens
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
            "summary": self.text.say(lang),
            "notes": [note.say(lang) for note in self.notes],
            "message": self._text_with_notes_and_correction.say(lang),
        }
        if rule_set(table.rules).removes_cards:
            return fields | {
                "remove": [place + 1 for place in self.ruling.remove] if self.ruling else []
            }
        return fields
