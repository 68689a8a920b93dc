"""`paniclab kit`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from paniclab_vision.hosts.cli import options
from paniclab_vision.hosts.cli.output import plain_errors, say
from paniclab_vision.locales import Language, Text
from paniclab_vision.store.disk.files import check_replaceable, write_atomically


class Paper(StrEnum):
    """The sizes of paper that the kit is laid out for."""

    A4 = "a4"
    LETTER = "letter"


def kit(
    out: Annotated[Path, Option(metavar="FILE.pdf", help="Where to write it.")] = Path(
        "paniclab-kit.pdf"
    ),
    paper: Annotated[Paper, Option(case_sensitive=False, help="The paper's size.")] = Paper.A4,
    lang: options.Lang = Language.EN,
) -> None:
    """Write the printable game: cards, dice, tokens and rules.

    Example: paniclab kit --out kit.pdf --paper letter
    """
    from paniclab_vision.kit.sheets import is_kit, kit_pdf

    with plain_errors(lang):
        check_replaceable(out, is_kit)
        write_atomically(out, kit_pdf(paper, lang))
    say(
        Text(
            "Wrote {path}. Print it in colour at 100%, on the stiffest paper you have.",
            path=str(out),
        ),
        lang,
    )
