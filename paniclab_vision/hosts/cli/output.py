"""What the commands print, and their exit status."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from typer import Exit

from paniclab_vision.game.ruling import Move
from paniclab_vision.locales import InputError, Language, Text
from paniclab_vision.referee.verdict import SCHEMA, Status, Verdict

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(line: Text | str, lang: Language = Language.EN, *, aside: bool = False) -> None:
    """Print a line, to standard error if `aside`, without a file name's control characters."""
    text = line.say(lang) if isinstance(line, Text) else line
    print(_CONTROLS.sub("?", text), file=sys.stderr if aside else sys.stdout, flush=True)


def say_json(fields: Mapping[str, Any]) -> None:
    """Print one line of JSON."""
    print(json.dumps(fields), flush=True)


def say_verdict(verdict: Verdict) -> None:
    """Print a verdict for people: the answer, the dice, the route and any notes."""
    lang, route = verdict.lang, verdict.ruling.route if verdict.ruling else ()
    if verdict.status is Status.ERROR:
        say(
            f"{verdict.source}: {verdict.message}" if verdict.source else verdict.message,
            aside=True,
        )
        return
    say(verdict.text, lang)
    if faces := [Text(face) if face else Text("?") for face in verdict.table.dice.values()]:
        say(Text("Dice: {faces}", faces=" ".join(face.say(lang) for face in faces)), lang)
    for step, text in zip(route, verdict.steps, strict=True):
        say(f"{step.place + 1:4} {' ' if step.move is Move.PASS else '*'} {text.say(lang)}")
    for note in verdict.notes:
        say(note, lang)
    if verdict.correction:
        say(verdict.correction_text, lang)


def exit_with(statuses: Iterable[Status]) -> None:
    """Exit with the documented status for these verdicts."""
    seen = set(statuses)
    raise Exit(1 if Status.ERROR in seen else 3 if Status.UNSURE in seen else 0)


@contextmanager
def plain_errors(lang: Language = Language.EN, *, as_json: bool = False) -> Iterator[None]:
    """Turn an `InputError` into its message and the exit status 1."""
    try:
        yield
    except InputError as error:
        if as_json:
            say_json({"schema": SCHEMA, "status": Status.ERROR, "message": error.text.say(lang)})
        else:
            say(error.text, lang, aside=True)
        raise Exit(1) from None
