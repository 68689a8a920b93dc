"""The catalogues: one gettext file in this folder for each language but English."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

ENGLISH = "en"
_WESTERN_DIGITS = "0123456789"


def _english_plural_index(count: int) -> int:
    return int(count != 1)


@dataclass(frozen=True)
class Catalogue:
    """One language's sentences, and how it is written. The default is English, which needs none."""

    name: str = "English"
    """In the language itself."""
    is_right_to_left: bool = False
    digits: str = _WESTERN_DIGITS
    plural_form: Callable[[int], int] = _english_plural_index
    phrases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By English template: its translation, or one for each plural form."""

    def template(self, english: str, plural: str | None, count: int) -> str:
        """Return a template in this language, or in English if it has no translation."""
        if forms := self.phrases.get(english):
            return forms[self.plural_form(count) if plural else 0]
        return plural if plural and _english_plural_index(count) else english

    def number(self, value: int) -> str:
        """Return a whole number in this language's digits."""
        return str(value).translate(str.maketrans(_WESTERN_DIGITS, self.digits))


def language_codes() -> list[str]:
    """Return the code of every language, English first."""
    names = sorted(file.name for file in files(__package__).iterdir())
    return [ENGLISH, *(name.removesuffix(".po") for name in names if name.endswith(".po"))]


@cache
def catalogue(code: str) -> Catalogue:
    """Return a language's catalogue. It is read when it is first needed."""
    if code == ENGLISH:
        return Catalogue()
    from gettext import c2py

    import polib

    file = polib.pofile(files(__package__).joinpath(f"{code}.po").read_text("utf-8-sig"))
    plural_rule = file.metadata["Plural-Forms"].partition("plural=")[2].strip("; ")
    return Catalogue(
        name=file.metadata.get("X-Language-Name") or code,
        is_right_to_left=file.metadata.get("X-Direction") == "rtl",
        digits=file.metadata.get("X-Digits") or _WESTERN_DIGITS,
        plural_form=c2py(plural_rule),
        phrases={
            entry.msgid: [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
            for entry in file.translated_entries()
        },
    )
