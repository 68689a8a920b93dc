"""Sentences that can be said in English or Persian. English is written in place."""

from collections.abc import Iterable
from enum import StrEnum


class Language(StrEnum):
    EN = "en"
    FA = "fa"


class Text:
    """A template and its values. Values are never read as templates, so names stay names."""

    def __init__(self, template: str, /, **values: "Text | str | int") -> None:
        self.template, self.values = template, values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.template)

    def __repr__(self) -> str:
        return f"Text({self.say()!r})"

    def say(self, language: str = Language.EN) -> str:
        template, digits = self.template, {}
        if language == Language.FA:
            from paniclab_vision.locales.persian import DIGITS, PHRASES

            template, digits = PHRASES.get(template, template), DIGITS
        words = {}
        for name, value in self.values.items():
            if isinstance(value, Text):
                words[name] = value.say(language)
            else:
                words[name] = str(value).translate(digits) if isinstance(value, int) else value
        return template.format(**words)


def listed(items: Iterable[Text | str | int]) -> Text:
    """A, B and C."""
    *others, last = items
    if not others:
        return Text("{one}", one=last)
    return Text("{one} and {other}", one=_with_commas(others), other=last)


def _with_commas(items: list[Text | str | int]) -> Text:
    """Join the items by halves, so that a long list nests no deeper than Python can recurse."""
    if len(items) == 1:
        return Text("{one}", one=items[0])
    half = len(items) // 2
    return Text("{one}, {other}", one=_with_commas(items[:half]), other=_with_commas(items[half:]))


def sentences(first: Text, *others: Text) -> Text:
    for other in others:
        first = Text("{one} {other}", one=first, other=other)
    return first


class InputError(ValueError):
    """Something given cannot be used. The message names the cause, and the cure if any."""

    def __init__(self, template: str, /, **values: Text | str | int) -> None:
        self.text = Text(template, **values)
        super().__init__(self.text.say())


class ConflictError(InputError):
    """What was said no longer fits the table: somebody else was quicker."""


class MissingError(InputError):
    """What was asked for is not there, or is no longer kept."""
