"""Sentences in any language: an English template and its values go in, and words come out.

English is written in place. Every other language is one gettext catalogue in this folder.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

from paniclab_vision.locales.catalogue import ENGLISH, catalogue, language_codes

if TYPE_CHECKING:

    class Language(StrEnum):
        """A language's code. There is a member for each catalogue."""

        EN = ENGLISH

else:
    Language = StrEnum("Language", {code.upper(): code for code in language_codes()})


class Text:
    """A template and its values. Values are never read as templates, so names stay names.

    With a `plural` template too, the value `count` chooses between the language's forms.
    """

    def __init__(
        self, template: str, plural: str | None = None, /, **values: "Text | str | int"
    ) -> None:
        self.template, self.plural, self.values = template, plural, values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.template)

    def __repr__(self) -> str:
        return f"Text({self.say()!r})"

    def say(self, language: str = ENGLISH) -> str:
        """Return the sentence in a language."""
        book, words = catalogue(language), {}
        for name, value in self.values.items():
            if isinstance(value, Text):
                words[name] = value.say(language)
            else:
                words[name] = book.number(value) if isinstance(value, int) else value
        count = self.values.get("count")
        template = book.template(self.template, self.plural, count if isinstance(count, int) else 1)
        return template.format(**words)


def known_language(code: str | None) -> Language:
    """Return the language with that code, or English if there is none."""
    return next((one for one in Language if one.lower() == (code or "").lower()), Language.EN)


def listed(items: Iterable[Text | str | int]) -> Text:
    """Join items as a list in words: A, B and C."""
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
    """Join sentences into one text."""
    for other in others:
        first = Text("{one} {other}", one=first, other=other)
    return first


class InputError(ValueError):
    """Something given cannot be used. The message names the cause, and the cure if any."""

    def __init__(
        self, template: str, plural: str | None = None, /, **values: Text | str | int
    ) -> None:
        self.text = Text(template, plural, **values)
        super().__init__(self.text.say())


class ConflictError(InputError):
    """What was said no longer fits the table: somebody else was quicker."""


class MissingError(InputError):
    """What was asked for is not there, or is no longer kept."""
