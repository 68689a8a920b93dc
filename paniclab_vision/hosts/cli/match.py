"""`paniclab match`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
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
    from paniclab_vision.api.views.score import Board
    from paniclab_vision.hosts.desktop.referee import Judged
    from paniclab_vision.store.session_store import SessionStore

app = Typer(
    help="Keep the score.\n\nExample: paniclab match new Sara Omid",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Players = Annotated[list[str], Argument(metavar="PLAYER", help="Names, or token numbers.")]
Stored = Annotated[str, Argument(metavar="ID", help="As the list shows it.")]


def _keeper() -> "SessionStore":
    from paniclab_vision.hosts.desktop.session_thread import open_keeper

    return open_keeper()


def _board(keeper: "SessionStore", lang: Language) -> "Board":
    from paniclab_vision.api.views.score import scoreboard
    from paniclab_vision.session.play import NO_MATCH

    keeper.check()
    if not ((now := keeper.view()).id and now.match):
        raise InputError("{one}", one=keeper.unopened or NO_MATCH)
    return scoreboard(now.id, now.match, lang)


def _show(board: "Board", lang: Language) -> None:
    for player in board["players"]:
        score, out = player["score"], Text("(wrong card)").say(lang) if player["out"] else ""
        pips = "*" * score + "." * (player["target"] - score)
        say(f"{player['token']:2}. {pips} {score:2}  {player['name']} {out}".rstrip())
    say(board["message"])


@contextmanager
def _scoring(as_json: bool, lang: Language) -> Iterator["SessionStore"]:
    """Then show the score."""
    with plain_errors(lang, as_json=as_json):
        yield (keeper := _keeper())
        board = _board(keeper, lang)
        say_json(board) if as_json else _show(board, lang)


def _heed(kind: str, as_json: bool, lang: Language, players: Sequence[str] = ()) -> None:
    """The table's word, by the name of its command."""
    from paniclab_vision.api.routes.taps import heed
    from paniclab_vision.session.commands import Fine, Redo, Relay, Undo, Win, Word
    from paniclab_vision.session.scoring import heeding

    with _scoring(as_json, lang) as keeper:
        names = [player["name"] for player in _board(keeper, lang)["players"]]
        tokens = tuple(find_player(player, names) + 1 for player in players)
        words: dict[str, Sequence[Word]] = {
            "won": [Win(tokens)],
            "wrong": list(map(Fine, tokens)),
            "relay": [Relay()],
            "undo": [Undo()],
            "redo": [Redo()],
        }
        if match := keeper.view().match:
            reduce(heeding, words[kind], match)  # If one is refused, none is made.
        for word in words[kind]:
            for said in heed(keeper, word, lang).values():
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
        int, Option(metavar="N", parser=options.number, help="The score that wins.")
    ] = USUAL_TARGET,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Start a match. Earlier ones are kept.

    Example: paniclab match new Sara Omid --rules guide --target 7
    """
    with _scoring(as_json, lang) as keeper:
        keeper.begin([Player(name) for name in players], rules, target)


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
        _board(keeper := _keeper(), lang)  # It raises if no match is being played.
        if match := keeper.view().match:
            check_open(match)
        judged = _judged(keeper, photo, JudgeOptions(None, start, lang, dice, tuple(cards or ())))
        board = _board(keeper, lang)
        status = Reporter(as_json, out).report(judged, photo, match=board)
        if not as_json:
            _show(board, lang)
            now = keeper.view()
            is_open = now.rounds.get(now.judged or "") == board["round"]
            if any(doubt.cause == "ring-differs" for doubt in judged.verdict.doubts):
                say(Text("To play the ring as it lies: paniclab match relay"), lang)
            elif judged.verdict.answer is not None and is_open:
                say(Text("Who was first? Say so with: paniclab match won NAME"), lang)
    exit_with([status])


def _judged(keeper: "SessionStore", photo: str, asked: JudgeOptions) -> "Judged":
    from paniclab_vision.hosts.desktop.photos import encoded, open_picture, read_photo
    from paniclab_vision.hosts.desktop.referee import Judged, family_referee
    from paniclab_vision.session.commands import JudgePhoto
    from paniclab_vision.session.photo_input import taken_in
    from paniclab_vision.vision.networks import run_sync

    try:
        picture = open_picture(data := read_photo(photo))
        keeper.apply(kept := run_sync(taken_in(data, picture, family_referee().reader, encoded)))
        keeper.apply(JudgePhoto(kept.id, asked, counts=True))
    except InputError as error:
        return Judged(Verdict(Status.ERROR, error.text, asked.lang, photo))
    roll = keeper.view().rolls[keeper.view().judged or ""]
    return Judged(replace(roll.verdict, lang=asked.lang, source=photo), picture, roll.reading)


@app.command()
def won(players: Players, as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """End the round with its winner. The guide rules can credit several.

    Example: paniclab match won Sara
    """
    _heed("won", as_json, lang, players)


@app.command()
def wrong(
    players: Players, as_json: options.Json = False, lang: options.Lang = Language.EN
) -> None:
    """Name who was on a wrong card.

    They return a chip, or under the guide rules are out for the round.

    Example: paniclab match wrong Omid
    """
    _heed("wrong", as_json, lang, players)


@app.command()
def skip(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """End the round with no winner.

    Example: paniclab match skip
    """
    _heed("won", as_json, lang)


@app.command()
def relay(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take the ring as it lies now, whatever the match expected.

    Example: paniclab match relay
    """
    _heed("relay", as_json, lang)


@app.command()
def undo(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take back the last thing that changed the score, and say what that was.

    Example: paniclab match undo
    """
    _heed("undo", as_json, lang)


@app.command()
def redo(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Put back what was undone.

    Example: paniclab match redo
    """
    _heed("redo", as_json, lang)


@app.command("list")
def list_matches(
    removed: Annotated[bool, Option("--removed", help="List the removed ones instead.")] = False,
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """List the stored matches.

    Example: paniclab match list
    """
    from paniclab_vision.api.views.history import History

    with plain_errors(lang, as_json=as_json):
        history = History(lang)
        for name, match in _keeper().shelf.every():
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
        _keeper().remove(name)
    say(Text("To bring it back: paniclab match restore {name}", name=name), lang)


@app.command()
def restore(name: Stored, lang: options.Lang = Language.EN) -> None:
    """Bring back a match that was removed.

    Example: paniclab match restore 2026-12-25
    """
    with plain_errors(lang):
        _keeper().remove(name, is_removed=False)


@app.command()
def export(
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Else it is printed.")] = None,
    lang: options.Lang = Language.EN,
) -> None:
    """Give every stored match as CSV, a row for each player in each round.

    Example: paniclab match export --out matches.csv
    """
    from paniclab_vision.store.disk.files import check_replaceable, holds, write_atomically
    from paniclab_vision.store.export import HEADING, spreadsheet

    with plain_errors(lang):
        damaged = list[tuple[str, InputError]]()
        text = "".join(spreadsheet(_keeper().shelf.every(), damaged))
        if out:
            check_replaceable(out, lambda path: holds(path, HEADING, within=200))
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
    with _scoring(as_json, lang) as keeper:
        keeper.resume(name)


@app.command()
def leave(lang: options.Lang = Language.EN) -> None:
    """Put the match aside, to resume it later.

    Example: paniclab match leave
    """
    with plain_errors(lang):
        _keeper().resume(None)
    say(Text("No match is being played. Start a new one, or resume one."), lang)
