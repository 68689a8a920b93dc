"""`paniclab match`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from paniclab_vision.cli import options
from paniclab_vision.cli.judging import Reporter
from paniclab_vision.cli.output import exit_with, plain_errors, say, say_json
from paniclab_vision.game.result import USUAL_TARGET, Player
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import InputError, Language, Text
from paniclab_vision.referee.options import JudgeOptions

if TYPE_CHECKING:
    from paniclab_vision.session.session import Session

app = Typer(
    help="Keep the score.\n\nExample: paniclab match new Sara Omid",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Players = Annotated[list[str], Argument(metavar="PLAYER", help="Names, or token numbers.")]


def _session() -> "Session":
    from paniclab_vision.desktop.session import open_session

    return open_session()


def _show(session: "Session", as_json: bool, lang: Language) -> None:
    from paniclab_vision.session.scoreboard import scoreboard

    board = scoreboard(session.scorer.id, session.scorer.needed, lang)
    if as_json:
        say_json(board)
        return
    for player in board["players"]:
        score, out = player["score"], Text("(wrong card)").say(lang) if player["out"] else ""
        pips = "*" * score + "." * (player["target"] - score)
        say(f"{player['token']:2}. {pips} {score:2}  {player['name']} {out}".rstrip())
    say(board["message"])


@contextmanager
def _scoring(as_json: bool, lang: Language) -> Iterator["Session"]:
    """Then show the score."""
    with plain_errors(lang, as_json=as_json):
        yield (session := _session())
        _show(session, as_json, lang)


@app.command()
def new(
    players: Annotated[
        list[str], Argument(metavar="NAME", help="2 to 10, in the order of their tokens.")
    ],
    rules: Annotated[
        Rules, Option(case_sensitive=False, help="The printed kit needs guide.")
    ] = Rules.OFFICIAL,
    target: Annotated[
        int, Option(metavar="N", parser=options.number, help="The score that wins.")
    ] = USUAL_TARGET,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Start a match. Earlier ones are kept.

    Example: paniclab match new Sara Omid --rules guide --target 7
    """
    with _scoring(as_json, lang) as session:
        session.begin([Player(name) for name in players], rules, target)


@app.command()
def show(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Show the score.

    Example: paniclab match show --json
    """
    with plain_errors(lang, as_json=as_json):
        _show(_session(), as_json, lang)


@app.command()
def judge(
    photo: str,
    as_json: options.Json = False,
    out: options.Out = None,
    start: options.Start = None,
    lang: options.Lang = Language.EN,
    dice: options.Dice = "",
    cards: options.Set = None,
) -> None:
    """Judge a photo within the match. Tokens on cards score by themselves.

    Example: paniclab match judge table.jpg
    """
    from paniclab_vision.desktop.referee import judge_in_match
    from paniclab_vision.session.scoreboard import scoreboard

    with plain_errors(lang, as_json=as_json):
        (before := (session := _session()).scorer.needed).check_open()
        judged = judge_in_match(
            photo, JudgeOptions(None, start, lang, dice, tuple(cards or ())), session
        )
        board = scoreboard(session.scorer.id, session.scorer.needed, lang)
        status = Reporter(as_json, out).report(judged, photo, match=board)
        if not as_json:
            _show(session, as_json, lang)
            if any(doubt.cause == "ring-differs" for doubt in judged.verdict.doubts):
                say(Text("To play the ring as it lies: paniclab match relay"), lang)
            elif judged.verdict.answer is not None and board["round"] == before.standing.round:
                say(Text("Who was first? Say so with: paniclab match won NAME"), lang)
    exit_with([status])


@app.command()
def won(players: Players, as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """End the round with its winner. The guide rules can credit several.

    Example: paniclab match won Sara
    """
    with _scoring(as_json, lang) as session:
        session.won(list(map(session.scorer.needed.player, players)))


@app.command()
def wrong(
    players: Players, as_json: options.Json = False, lang: options.Lang = Language.EN
) -> None:
    """Name who was on a wrong card.

    They return a chip, or under the guide rules are out for the round.

    Example: paniclab match wrong Omid
    """
    with _scoring(as_json, lang) as session:
        session.erred(list(map(session.scorer.needed.player, players)))


@app.command()
def skip(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """End the round with no winner.

    Example: paniclab match skip
    """
    with _scoring(as_json, lang) as session:
        session.won([])


@app.command()
def relay(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take the ring as it lies now, whatever the match expected.

    Example: paniclab match relay
    """
    with _scoring(as_json, lang) as session:
        session.relay()


@app.command()
def undo(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take back the last entry.

    Example: paniclab match undo
    """
    with _scoring(as_json, lang) as session:
        session.undo()


@app.command()
def redo(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Put back what was undone.

    Example: paniclab match redo
    """
    with _scoring(as_json, lang) as session:
        session.redo()


@app.command("list")
def list_matches(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """List the stored matches.

    Example: paniclab match list
    """
    from paniclab_vision.session.scoreboard import scoreboards

    with plain_errors(lang, as_json=as_json):
        boards = scoreboards(_session().scorer.store, lang)
    if not boards and not as_json:
        say(Text("No match is stored yet."), lang)
    for board in boards:
        if as_json:
            say_json(board)
        else:
            scores = ", ".join(
                f"{player['name']} {player['score']}" for player in board.get("players", ())
            )
            say(f"{board['id']}  {board.get('error') or scores}  {board.get('message', '')}")


@app.command()
def export(
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Else it is printed.")] = None,
    lang: options.Lang = Language.EN,
) -> None:
    """Give every stored match as CSV, a row for each player in each round.

    Example: paniclab match export --out matches.csv
    """
    from paniclab_vision.session.record import HEADING, spreadsheet
    from paniclab_vision.storage.files import check_replaceable, holds, write_atomically

    with plain_errors(lang):
        stored = list(_session().scorer.store.every())
        text = spreadsheet(stored)
        if out:
            check_replaceable(out, lambda path: holds(path, HEADING, within=200))
            write_atomically(out, text.encode("utf-8-sig"))
        else:
            sys.stdout.write(text.replace("\r\n", "\n"))
    damaged = [match for _, match in stored if isinstance(match, InputError)]
    for error in damaged:
        say(error.text, lang, aside=True)
    raise Exit(int(bool(damaged)))


@app.command()
def resume(
    name: Annotated[str, Argument(metavar="ID", help="As the list shows it.")],
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Go on with a stored match.

    Example: paniclab match resume 2026-12-25
    """
    with _scoring(as_json, lang) as session:
        session.resume(name)


@app.command()
def leave(lang: options.Lang = Language.EN) -> None:
    """Put the match aside, to resume it later.

    Example: paniclab match leave
    """
    with plain_errors(lang):
        _session().resume(None)
    say(Text("No match is being played. Start a new one, or resume one."), lang)
