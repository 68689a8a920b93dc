"""Routes for the match that is being played, and for the stored ones."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from paniclab_vision.api.routes.exchange import Answer, Reply, Request, Routes
from paniclab_vision.api.routes.taps import heed
from paniclab_vision.api.views.history import History
from paniclab_vision.api.views.score import scoreboard
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError, Text
from paniclab_vision.match.opponent import Level
from paniclab_vision.match.result import USUAL_TARGET, Player
from paniclab_vision.session.commands import Fine, Redo, Relay, Undo, Win, Word
from paniclab_vision.store.export import Export, bundle, spreadsheet
from paniclab_vision.store.match_file import match_bytes, parse_chosen, without_secret
from paniclab_vision.store.match_repository import MatchRepository
from paniclab_vision.store.session_store import SessionStore

Pause = Callable[[], Awaitable[object]]
"""Lets whatever else is waiting have its turn."""
_RECENT_MATCHES = 40


@dataclass(frozen=True)
class _Handicap:
    target: int | None = None
    no_fines: bool = False
    delay: float = 0.0
    level: Level | None = None


@dataclass(frozen=True)
class _NewMatch:
    players: tuple[str, ...]
    rules: Rules = Rules.OFFICIAL
    target: int = USUAL_TARGET
    by_deck: bool = False
    handicaps: tuple[_Handicap, ...] = ()


@dataclass(frozen=True)
class _Choice:
    id: str | None


def match_routes(keeper: SessionStore) -> Routes:
    def current(request: Request) -> dict[str, object]:
        now = keeper.refresh()
        if keeper.unopened:
            raise InputError("{one}", one=keeper.unopened)
        return {
            "match": scoreboard(now.id, now.match, request.lang) if now.id and now.match else None
        }

    def begin(request: Request) -> Answer:
        new = request.json(_NewMatch)
        pairs = zip(new.players, (*new.handicaps, *[_Handicap()] * len(new.players)), strict=False)
        players = [Player(name, **vars(own)) for name, own in pairs]
        keeper.begin(players, None if new.by_deck else new.rules, new.target)
        return current(request)

    def resume(request: Request) -> Answer:
        keeper.resume(request.json(_Choice).id)
        return current(request)

    def say(kind: type[Word], request: Request) -> Answer:
        named = {"match": request.value("match", str), "round": request.value("round", int)}
        word = request.json(kind, **named, replace=request.flag("replace"))
        return heed(keeper, word, request.lang) | current(request)

    def load(request: Request) -> Answer:
        matches = parse_chosen(request.body, Text("That file").say(request.lang))
        return {"ids": list(map(keeper.load, matches))}

    def file(_: Request, name: str) -> Answer:
        now = keeper.refresh()
        match = now.match if now.match and name == now.id else keeper.shelf.load(name)
        return Reply(match_bytes(without_secret(match)))

    def remove(_: Request, name: str, *, is_removed: bool) -> Answer:
        keeper.remove(name, is_removed=is_removed)
        return {}

    words: dict[str, type[Word]] = {
        "won": Win,
        "wrong": Fine,
        "relay": Relay,
        "undo": Undo,
        "redo": Redo,
    }
    return {
        "GET match": current,
        "POST match": begin,
        "POST match/resume": resume,
        **{f"POST match/{name}": partial(say, kind) for name, kind in words.items()},
        "POST matches": load,
        "GET matches/*/file": file,
        "POST matches/*/remove": partial(remove, is_removed=True),
        "POST matches/*/restore": partial(remove, is_removed=False),
    }


def shelf_routes(shelf: MatchRepository, pause: Pause) -> Routes:
    """They may take long. They leave the session alone, so they can run beside it."""

    async def history(request: Request, ids: list[str] | None = None) -> History:
        gathered = History(request.lang)
        for name, match in shelf.every(ids):
            gathered.add(name, match)
            await pause()
        return gathered

    async def matches(request: Request) -> Answer:
        return {"matches": (await history(request)).listing()}

    async def record(request: Request) -> Answer:
        return (await history(request)).view()

    async def regulars(request: Request) -> Answer:
        return (await history(request, shelf.ids()[-_RECENT_MATCHES:])).regulars()

    async def export(write: Export, _: Request) -> Answer:
        parts, left_out = [], list[tuple[str, InputError]]()
        for part in write(shelf.every(), left_out):
            parts.append(part)
            await pause()
        return {"text": "".join(parts), "left_out": [name for name, _ in left_out]}

    return {
        "GET matches": matches,
        "GET history": record,
        "GET regulars": regulars,
        "GET export/csv": partial(export, spreadsheet),
        "GET export/json": partial(export, bundle),
    }
