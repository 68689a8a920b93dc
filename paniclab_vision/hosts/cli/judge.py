"""`paniclab judge` and `paniclab demo`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument

from paniclab_vision.hosts.cli import options
from paniclab_vision.hosts.cli.judging import Reporter
from paniclab_vision.hosts.cli.output import exit_with
from paniclab_vision.locales import Language
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.resources import DEMO_PICTURE

_PHOTO_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".jfif",
    ".heic",
    ".heif",
    ".avif",
    ".png",
    ".webp",
    ".tif",
    ".tiff",
    ".bmp",
}


def judge(
    photos: Annotated[list[str], Argument(metavar="PHOTO", help="Photos, or folders of them.")],
    as_json: options.Json = False,
    out: options.Out = None,
    rules: options.RulesOption = None,
    start: options.Start = None,
    lang: options.Lang = Language.EN,
    dice: options.Dice = "",
    cards: options.Set = None,
) -> None:
    """Judge photos of the table, and mark the answer.

    Example: paniclab judge table.jpg
    """
    from paniclab_vision.hosts.desktop.referee import judge_photo

    request = JudgeOptions(rules, start, lang, dice, tuple(cards or ()))
    names = [name for photo in photos for name in _photos_in(photo)]
    reporter = Reporter(as_json, out, several=len(names) > 1)
    exit_with(
        [reporter.report(judge_photo(name, request), name) for name in _with_progress_bar(names)]
    )


def demo(
    as_json: options.Json = False, out: options.Out = None, lang: options.Lang = Language.EN
) -> None:
    """Judge a drawn table that comes with the program.

    Example: paniclab demo --lang fa
    """
    judge([str(DEMO_PICTURE)], as_json, out, lang=lang)


def _photos_in(name: str) -> list[str]:
    """List a folder's photos. Anything else stands for itself, and is reported if it is none."""
    try:
        paths = sorted(Path(name).iterdir()) if os.path.isdir(name) else []
    except OSError:
        paths = []
    if not paths:
        return [name]
    from paniclab_vision.hosts.desktop.saving import is_marked

    photos = (
        path
        for path in paths
        if path.suffix.lower() in _PHOTO_SUFFIXES and not path.name.startswith(".")
    )
    return [str(path) for path in photos if not is_marked(path)] or [name]


def _with_progress_bar(names: list[str]) -> Iterator[str]:
    if len(names) == 1:
        yield from names
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # On a terminal the verdicts must scroll above the bar; in a pipe they must stay in the pipe.
    on_screen = sys.stdout.isatty() and sys.stderr.isatty()
    with Progress(
        *columns, console=Console(stderr=True, soft_wrap=True), redirect_stdout=on_screen
    ) as progress:
        yield from progress.track(names)
