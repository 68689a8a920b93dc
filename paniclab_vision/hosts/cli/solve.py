"""`paniclab solve`."""

from typing import Annotated

from typer import Option

from paniclab_vision.hosts.cli import options
from paniclab_vision.hosts.cli.output import exit_with, say_json, say_verdict
from paniclab_vision.locales import Language
from paniclab_vision.referee import typed_table
from paniclab_vision.referee.options import JudgeOptions


def solve(
    ring: Annotated[
        str, Option(metavar="CARDS", help="The cards, clockwise. A turned lab is lab-red:reversed.")
    ],
    dice: Annotated[str, Option(metavar="FACES", help="The faces, in any order.")],
    as_json: options.Json = False,
    rules: options.RulesOption = None,
    start: options.Start = None,
    lang: options.Lang = Language.EN,
) -> None:
    """Judge a typed table.

    Example: paniclab solve --ring "star-red square-green circle-blue" --dice "circle blue down"
    """
    verdict = typed_table.solve(ring, JudgeOptions(rules, start, lang, dice))
    if as_json:
        say_json(verdict.to_dict())
    else:
        say_verdict(verdict)
    exit_with([verdict.status])
