"""Bring the catalogues in step with the sentences in the code, or begin one for a new language.

python -m scripts.catalogue       Add new sentences to every catalogue, and drop unused ones
python -m scripts.catalogue de    Also begin paniclab_vision/locales/de.po
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib

from paniclab_vision.game.dice import DICE
from paniclab_vision.resources import PAGE

PACKAGE = PAGE.parent
LOCALES = PACKAGE / "locales"
_STRING = r"""("[^"\n]+"|'[^'\n]+')"""
_IN_SCRIPT = re.compile(rf"\b(?:t|tn|Trouble)\(\s*(?:\w+ \?\? )?{_STRING}(?:,\s*{_STRING})?")
_IN_MARKUP = re.compile(r"<([^<>]* data-t\b[^<>]*)>([^<]*)")
_NEW_HEADER = {
    "Project-Id-Version": "paniclab-vision",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=2; plural=(n != 1);",
    "X-Direction": "ltr",
    "X-Digits": "0123456789",
}


class Sentence(NamedTuple):
    """An English template, and the file that it is written in."""

    english: str
    plural: str
    path: Path


def _in_python(path: Path) -> Iterator[Sentence]:
    calls = (one for one in ast.walk(ast.parse(path.read_bytes())) if isinstance(one, ast.Call))
    for call in sorted(calls, key=lambda call: call.lineno):
        match call.func, [one.value for one in call.args if isinstance(one, ast.Constant)]:
            case ast.Name("Text" | "InputError" | "ConflictError" | "MissingError"), [
                str(english),
                *plural,
            ]:
                yield Sentence(english, str(plural[0]) if plural else "", path)


def _in_code() -> Iterator[Sentence]:
    # Dice and their faces are named by their own words.
    for dice in DICE.values():
        for die, faces in dice.items():
            names = faces if "-" in die or die == "arrow" else (die, *faces)
            yield from (Sentence(name, "", PACKAGE / "game/dice.py") for name in names)
    for path in sorted(PACKAGE.rglob("*.py")):
        yield from _in_python(path)
    for path in sorted(PAGE.rglob("*.js")):
        for english, plural in _IN_SCRIPT.findall(path.read_text("utf-8")):
            yield Sentence(english[1:-1], plural[1:-1], path)
    for attributes, text in _IN_MARKUP.findall((PAGE / "index.html").read_text("utf-8")):
        label = re.search('aria-label="(.*?)"', attributes)
        yield Sentence(label[1] if label else text, "", PAGE / "index.html")


def sentences() -> list[Sentence]:
    """Return each sentence that a language may want to translate, once."""
    found: dict[str, Sentence] = {}
    for one in _in_code():
        if re.sub(r"\{\w+\}|[\s?]", "", one.english):
            found.setdefault(one.english, one)
    return list(found.values())


def updated(old: polib.POFile) -> polib.POFile:
    """Return a catalogue with exactly the code's sentences, and the translations that it had."""
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    known = {entry.msgid: entry for entry in old}
    form_count = int(re.findall(r"nplurals=(\d+)", old.metadata["Plural-Forms"])[0])
    for english, plural, path in sentences():
        entry = known.get(english) or polib.POEntry(msgid=english)
        entry.occurrences = [(path.relative_to(PACKAGE).as_posix(), "")]
        entry.msgid_plural = plural
        forms = range(form_count if plural else 0)
        entry.msgstr_plural = {form: entry.msgstr_plural.get(form, "") for form in forms}
        new.append(entry)
    return new


def begun(code: str) -> polib.POFile:
    """Return a catalogue with nothing translated yet."""
    empty = polib.POFile()
    empty.metadata = {**_NEW_HEADER, "Language": code, "X-Language-Name": code}
    return updated(empty)


def main() -> None:
    """Write the catalogues, and list what each still lacks."""
    for code in sys.argv[1:]:
        if not (path := LOCALES / f"{code}.po").exists():
            begun(code).save(str(path), newline="\n")
    for path in sorted(LOCALES.glob("*.po")):
        catalogue = updated(polib.pofile(path.read_text("utf-8-sig")))
        catalogue.save(str(path), newline="\n")
        missing = [entry.msgid for entry in catalogue if not entry.translated()]
        print(
            f"{path.name}: {len(missing)} of {len(catalogue)} to translate",
            *missing[:9],
            sep="\n  ",
        )


if __name__ == "__main__":
    main()
