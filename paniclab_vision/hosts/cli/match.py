"""The `paniclab match` commands, which keep the score."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer

from paniclab_vision.game.names import find_player
from paniclab_vision.game.ruling import Rules
from paniclab_vision.hosts.cli import options
from paniclab_vision.hosts.cli.judging import Reporter
from paniclab_vision.hosts.cli.output import exit_with, plain_errors, say, say_json
from paniclab_vision.locales import InputError, Language, Text
from paniclab_vision.match.result import USUAL_TARGET, Player
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.verdict import Status, Verdict

if TYPE_CHECKING:
    from paniclab_vision.api.views.match.score import Board
    from paniclab_vision.hosts.desktop.referee import Judged
    from paniclab_vision.session.commands import Command
    from paniclab_vision.store.session_store import SessionStore

app = Typer(
    help="Keep the score.\n\nExample: paniclab match new Sara Omid",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Players = Annotated[list[str], Argument(metavar="PLAYER", help="Names, or player numbers.")]
Round = Annotated[
    int | None,
    Option("--round", metavar="N", parser=options.number, help="Score or change an earlier round."),
]
Numbers = tuple[int, ...]
Stored = Annotated[str, Argument(metavar="ID", help="As the list shows it.")]


def _open_session_store() -> "SessionStore":
    from paniclab_vision.hosts.desktop.session_thread import open_store

    return open_store()


def _current_scoreboard(store: "SessionStore", lang: Language) -> "Board":
    from paniclab_vision.api.views.match.score import scoreboard
    from paniclab_vision.session.play import NO_MATCH

    store.check()
    if not ((now := store.view()).id and now.match):
        raise InputError("{one}", one=store.unopened or NO_MATCH)
    return scoreboard(now.id, now.match, lang)


def _print_scoreboard(board: "Board", lang: Language) -> None:
    for player in board["players"]:
        score, out = player["score"], Text("(wrong card)").say(lang) if player["out"] else ""
        pips = "*" * score + "." * (player["target"] - score)
        say(f"{player['token']:2}. {pips} {score:2}  {player['name']} {out}".rstrip())
    say(board["message"])


@contextmanager
def _scoring(as_json: bool, lang: Language) -> Iterator["SessionStore"]:
    """Open the match for a command, and show the score after it."""
    with plain_errors(lang, as_json=as_json):
        yield (store := _open_session_store())
        board = _current_scoreboard(store, lang)
        say_json(board) if as_json else _print_scoreboard(board, lang)


def _apply(
    command: Callable[[Numbers], "Command"],
    as_json: bool,
    lang: Language,
    players: Sequence[str] = (),
) -> None:
    """Carry out the command for these players, and show the score."""
    from paniclab_vision.api.routes.taps import apply

    with _scoring(as_json, lang) as store:
        names = [player["name"] for player in _current_scoreboard(store, lang)["players"]]
        numbers = tuple(find_player(player, names) + 1 for player in players)
        for said in apply(store, command(numbers), lang).values():
            say(said, aside=as_json)


@app.command()
def new(
    players: Annotated[
        list[str], Argument(metavar="NAME", help="2 to 10, in the order of their tokens.")
    ],
    rules: Annotated[
        Rules, Option(case_sensitive=False, help="The printed kit needs guide.")
    ] = Rules.OFFICIAL,
    target: Annotated[
        int, Option(metavar="N", parser=options.number, help="The points to win.")
    ] = USUAL_TARGET,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Start a match. Earlier ones are kept.

    Example: paniclab match new Sara Omid --rules guide --target 7
    """
    from paniclab_vision.match.match import Match

    with _scoring(as_json, lang) as store:
        store.begin(Match.begin([Player(name) for name in players], rules, target))


@app.command()
def show(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Show the score.

    Example: paniclab match show --json
    """
    with _scoring(as_json, lang):
        pass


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
    from paniclab_vision.session.scoring import check_open

    with plain_errors(lang, as_json=as_json):
        _current_scoreboard(
            store := _open_session_store(), lang
        )  # It raises if no match is being played.
        if match := store.view().match:
            check_open(match)
        judged = _judge_photo_in_match(
            store, photo, JudgeOptions(None, start, lang, dice, tuple(cards or ()))
        )
        board = _current_scoreboard(store, lang)
        status = Reporter(as_json, out).report(judged, photo, match=board)
        if not as_json:
            _print_scoreboard(board, lang)
            now = store.view()
            is_open = now.rounds.get(now.judged or "") == board["round"]
            if any(doubt.cause == "ring-differs" for doubt in judged.verdict.doubts):
                say(Text("To play the ring as it is: paniclab match relay"), lang)
            elif judged.verdict.answer is not None and is_open:
                say(Text("Who was first? Say so with: paniclab match won NAME"), lang)
            if board["unscored"]:
                late = Text(
                    "Round {round} is unscored: paniclab match won NAME --round {number}",
                    round=board["unscored"][-1],
                    number=str(board["unscored"][-1]),
                )
                say(late, lang)
    exit_with([status])


def _judge_photo_in_match(store: "SessionStore", photo: str, asked: JudgeOptions) -> "Judged":
    from paniclab_vision.hosts.desktop.photos import encoded, open_picture, read_photo
    from paniclab_vision.hosts.desktop.referee import Judged, family_referee
    from paniclab_vision.session.commands import JudgePhoto
    from paniclab_vision.session.photo_input import read_photo_to_keep
    from paniclab_vision.vision.networks import run_sync

    try:
        picture = open_picture(data := read_photo(photo))
        store.apply(
            kept := run_sync(read_photo_to_keep(data, picture, family_referee().reader, encoded))
        )
        store.apply(JudgePhoto(kept.id, asked, counts=True))
    except InputError as error:
        return Judged(Verdict(Status.ERROR, error.text, asked.lang, photo))
    roll = store.view().rolls[store.view().judged or ""]
    return Judged(replace(roll.verdict, lang=asked.lang, source=photo), picture, roll.reading)


@app.command()
def won(
    players: Players,
    number: Round = None,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """End the round with its winner. The guide rules can credit several.

    Example: paniclab match won Sara
    """
    from paniclab_vision.session.commands import DeclareWin

    _apply(
        lambda numbers: DeclareWin(numbers, number, replace=number is not None),
        as_json,
        lang,
        players,
    )


@app.command()
def wrong(
    players: Players,
    number: Round = None,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Name who was on a wrong card.

    They return a chip, or under the guide rules are out for the round.

    Example: paniclab match wrong Omid
    """
    from paniclab_vision.session.commands import DeclareWrong

    _apply(
        lambda numbers: DeclareWrong(numbers, number, replace=number is not None),
        as_json,
        lang,
        players,
    )


@app.command()
def skip(
    number: Round = None, as_json: options.Json = False, lang: options.Lang = Language.EN
) -> None:
    """End the round with no winner.

    Example: paniclab match skip
    """
    from paniclab_vision.session.commands import DeclareWin

    _apply(lambda _: DeclareWin((), number, replace=number is not None), as_json, lang)


@app.command()
def relay(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take the ring as it is now, whatever the match expected.

    Example: paniclab match relay
    """
    from paniclab_vision.session.commands import Relay

    _apply(lambda _: Relay(), as_json, lang)


@app.command()
def undo(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take back the last thing that changed the score, and say what that was.

    Example: paniclab match undo
    """
    from paniclab_vision.session.commands import Undo

    _apply(lambda _: Undo(), as_json, lang)


@app.command()
def redo(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Put back what was undone.

    Example: paniclab match redo
    """
    from paniclab_vision.session.commands import Redo

    _apply(lambda _: Redo(), as_json, lang)


@app.command("list")
def list_matches(
    removed: Annotated[bool, Option("--removed", help="List the removed ones instead.")] = False,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """List the stored matches.

    Example: paniclab match list
    """
    from paniclab_vision.api.views.match.history import History

    with plain_errors(lang, as_json=as_json):
        matches = _open_session_store().matches
        history = History(lang, matches.storage.now())
        for name, match in matches.every():
            history.add(name, match)
    boards: list[Any] = history.listing(removed=removed)
    if not boards and not as_json:
        say(Text("No match is stored yet."), lang)
    for board in boards:
        if as_json:
            say_json(board)
        else:
            scores = ", ".join(f"{one['name']} {one['score']}" for one in board.get("players", ()))
            say(f"{board['id']}  {board.get('error') or scores}  {board.get('message', '')}")


@app.command()
def remove(name: Stored, lang: options.Lang = Language.EN) -> None:
    """Take a match out of the list, the standings and the export. Its file stays.

    Example: paniclab match remove 2026-12-25
    """
    with plain_errors(lang):
        _open_session_store().remove(name)
    say(Text("To bring it back: paniclab match restore {name}", name=name), lang)


@app.command()
def restore(name: Stored, lang: options.Lang = Language.EN) -> None:
    """Bring back a match that was removed.

    Example: paniclab match restore 2026-12-25
    """
    with plain_errors(lang):
        _open_session_store().remove(name, is_removed=False)


@app.command()
def export(
    out: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Without it, the table is printed.")
    ] = None,
    lang: options.Lang = Language.EN,
) -> None:
    """Give every stored match as CSV, a row for each player in each round.

    Example: paniclab match export --out matches.csv
    """
    from paniclab_vision.store.disk.files import check_replaceable, has_signature, write_atomically
    from paniclab_vision.store.export import HEADING, spreadsheet

    with plain_errors(lang):
        damaged = list[tuple[str, InputError]]()
        text = "".join(spreadsheet(_open_session_store().matches.every(), damaged))
        if out:
            check_replaceable(out, lambda path: has_signature(path, HEADING, within=200))
            write_atomically(out, text.encode())
        else:
            sys.stdout.write(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    for _, error in damaged:
        say(error.text, lang, aside=True)
    raise Exit(int(bool(damaged)))


@app.command()
def resume(
    name: Stored,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Go on with a stored match.

    Example: paniclab match resume 2026-12-25
    """
    with _scoring(as_json, lang) as store:
        store.resume(name)


@app.command()
def leave(lang: options.Lang = Language.EN) -> None:
    """Put the match aside, to resume it later.

    Example: paniclab match leave
    """
    with plain_errors(lang):
        _open_session_store().resume(None)
    say(Text("No match is being played. Start a new one, or resume one."), lang)
