"""The table of commands."""

from typing import Annotated

from typer import Exit, Option, Typer

from paniclab_vision.hosts.cli import judge, kit, match, page, solve, webcam

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in (
    judge.judge,
    judge.demo,
    solve.solve,
    page.watch,
    page.serve,
    webcam.snap,
    webcam.cameras,
    webcam.calibrate,
    kit.kit,
):
    app.command()(_command)
app.add_typer(match.app, name="match")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("paniclab-vision"))
        raise Exit


@app.callback()
def _root_command(
    _version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A camera referee for the table game Panic Lab.

    Example: paniclab demo
    """
