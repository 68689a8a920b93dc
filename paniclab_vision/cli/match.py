"""`paniclab match`."""

from collections.abc import Callable
from functools import reduce
from typing import Annotated

from typer import Argument, Option, Typer

from paniclab_vision.cli import options
from paniclab_vision.cli.judging import Reporter
from paniclab_vision.cli.output import exit_with, plain_errors, say, say_json
from paniclab_vision.game.match import USUAL_TARGET, Erred, Match, Relaid, Won
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import Language, Text
from paniclab_vision.present.scoreboard import scoreboard, scoreboards
from paniclab_vision.referee import matchplay
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.storage.matches import MatchStore

app = Typer(
    help="Keep the score.\n\nExample: paniclab match new Sara Omid",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Players = Annotated[list[str], Argument(metavar="PLAYER", help="Names, or token numbers.")]


def _show(store: MatchStore, as_json: bool, lang: Language) -> None:
    board = scoreboard(store.current_name(), store.current(), lang)
    if as_json:
        say_json(board)
        return
    for player in board["players"]:
        score, out = player["score"], Text("(wrong card)").say(lang) if player["out"] else ""
        pips = "*" * score + "." * (board["target"] - score)
        say(f"{player['token']:2}. {pips} {score:2}  {player['name']} {out}".rstrip())
    say(board["message"])


def _change(step: Callable[[Match], Match], as_json: bool, lang: Language) -> None:
    with plain_errors(lang, as_json=as_json):
        (store := MatchStore()).change(step)
        _show(store, as_json, lang)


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
    with plain_errors(lang, as_json=as_json):
        (store := MatchStore()).begin(Match.begin(players, rules, target))
        _show(store, as_json, lang)


@app.command()
def show(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Show the score.

    Example: paniclab match show --json
    """
    with plain_errors(lang, as_json=as_json):
        _show(MatchStore(), as_json, lang)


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
    from paniclab_vision.desktop.referee import judge_photo

    store = MatchStore()
    with plain_errors(lang, as_json=as_json):
        before = store.current()
        before.check_open()
        judged = judge_photo(
            photo, JudgeOptions(None, start, lang, dice, tuple(cards or ()), before)
        )
        after = store.change(lambda match: matchplay.with_photo(match, judged.verdict))
        status = Reporter(as_json, out).report(
            judged, photo, match=scoreboard(store.current_name(), after, lang)
        )
        if not as_json:
            _show(store, as_json, lang)
            if any(doubt.cause == "ring-differs" for doubt in judged.verdict.doubts):
                say(Text("To play the ring as it lies: paniclab match relay"), lang)
            elif (
                judged.verdict.answer is not None and after.standing.round == before.standing.round
            ):
                say(Text("Who was first? Say so with: paniclab match won NAME"), lang)
    exit_with([status])


@app.command()
def won(players: Players, as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """End the round with its winner. The guide rules can credit several.

    Example: paniclab match won Sara
    """
    _change(lambda match: match.record(Won(tuple(map(match.player, players)))), as_json, lang)


@app.command()
def wrong(
    players: Players, as_json: options.Json = False, lang: options.Lang = Language.EN
) -> None:
    """Name who was on a wrong card.

    They return a chip, or under the guide rules are out for the round.

    Example: paniclab match wrong Omid
    """
    _change(
        lambda match: reduce(Match.record, (Erred(match.player(name)) for name in players), match),
        as_json,
        lang,
    )


@app.command()
def skip(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """End the round with no winner.

    Example: paniclab match skip
    """
    _change(lambda match: match.record(Won(())), as_json, lang)


@app.command()
def relay(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take the ring as it lies now, whatever the match expected.

    Example: paniclab match relay
    """
    _change(lambda match: match.record(Relaid()), as_json, lang)


@app.command()
def undo(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """Take back the last entry.

    Example: paniclab match undo
    """
    _change(Match.undo, as_json, lang)


@app.command("list")
def list_matches(as_json: options.Json = False, lang: options.Lang = Language.EN) -> None:
    """List the stored matches.

    Example: paniclab match list
    """
    boards = scoreboards(MatchStore(), lang)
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
def resume(
    name: Annotated[str, Argument(metavar="ID", help="As the list shows it.")],
    as_json: options.Json = False,
    lang: options.Lang = Language.EN,
) -> None:
    """Go on with a stored match.

    Example: paniclab match resume 2026-12-25
    """
    with plain_errors(lang, as_json=as_json):
        (store := MatchStore()).resume(name)
        _show(store, as_json, lang)


@app.command()
def leave(lang: options.Lang = Language.EN) -> None:
    """Put the match aside, to resume it later.

    Example: paniclab match leave
    """
    with plain_errors(lang):
        MatchStore().resume(None)
    say(Text("No match is being played. Start a new one, or resume one."), lang)
