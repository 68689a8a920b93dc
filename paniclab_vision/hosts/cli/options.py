"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from paniclab_vision.game.parsing import parse_position
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError, Language


def number(typed: str | int) -> int:
    """Parse a number that is typed in any script's digits."""
    try:
        return parse_position(str(typed))
    except InputError:
        raise BadParameter(f"{typed!r} is not a number.") from None


Json = Annotated[
    bool, Option("--json", help="Print JSON, a line for each result, and nothing else.")
]
Lang = Annotated[
    Language, Option("--lang", case_sensitive=False, help="The language to answer in.")
]
RulesOption = Annotated[
    Rules | None,
    Option(
        "--rules",
        case_sensitive=False,
        help="By default official for the box, guide for the printed kit.",
    ),
]
Start = Annotated[
    int | None,
    Option(
        "--start",
        metavar="N",
        parser=number,
        help="The start card's position, under the guide rules.",
    ),
]
Dice = Annotated[
    str,
    Option(
        "--dice",
        metavar="FACES",
        show_default=False,
        help='Correct some or all dice, such as "slug blue white".',
    ),
]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="N=CARD",
        help="Correct a card: 7=vent, 18=lab-red:reversed or 9=none. May be repeated.",
    ),
]
Out = Annotated[
    Path | None,
    Option(
        "--out",
        metavar="PATH",
        help="Where to save the marked picture; a folder for several photos.",
    ),
]
SourceOption = Annotated[
    str | None,
    Option(
        "--source",
        metavar="SOURCE",
        help="A camera's number or name, a video file or a stream's URL.",
    ),
]
Port = Annotated[
    int | None,
    Option(
        "--port",
        min=0,
        max=65535,
        metavar="N",
        help="By default 8765, or a free one if that is taken.",
    ),
]
Lan = Annotated[bool, Option("--lan", help="Let phones on this network in, with a QR code.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Do not open the page.")]
