"""Routes for the match that is being played, and for the stored ones."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from paniclab_vision.api.routes.exchange import Answer, Reply, Request, Routes
from paniclab_vision.api.routes.taps import apply
from paniclab_vision.api.views.match.history import History
from paniclab_vision.api.views.match.score import scoreboard
from paniclab_vision.game.ruling import Rules
from paniclab_vision.locales import InputError, Text, listed, sentences
from paniclab_vision.match.match import Match
from paniclab_vision.match.opponent import Level
from paniclab_vision.match.result import USUAL_TARGET, Player
from paniclab_vision.session.commands import Command, DeclareWin, DeclareWrong, Redo, Relay, Undo
from paniclab_vision.store.export import Export, bundle, spreadsheet
from paniclab_vision.store.match_file import match_bytes, parse_chosen, without_secret
from paniclab_vision.store.match_repository import Kept, MatchRepository, Merger
from paniclab_vision.store.session_store import SessionStore
from paniclab_vision.store.storage import locked_if_possible

Pause = Callable[[], Awaitable[object]]
"""Lets whatever else is waiting have its turn."""
_RECENT_MATCHES = 40  # Enough to find everybody who plays here.
_NAMED_MATCHES = 5  # A message names no more.
_MOST_HELD_BYTES = 10_000_000  # A larger file is opened twice, rather than held in memory whole.


@dataclass(frozen=True)
class _Handicap:
    """One player's handicaps, in the request that begins a match."""

    target: int | None = None
    no_fines: bool = False
    delay: float = 0.0
    level: Level | None = None


@dataclass(frozen=True)
class _NewMatchBody:
    players: tuple[str, ...]
    rules: Rules = Rules.OFFICIAL
    target: int = USUAL_TARGET
    by_deck: bool = False
    handicaps: tuple[_Handicap, ...] = ()
    counts_penalties: bool = False
    awaits_go: bool = False
    rematch_of: str | None = None


@dataclass(frozen=True)
class _ResumeBody:
    id: str | None


@dataclass(frozen=True)
class _RoundWonBody:
    tokens: tuple[int, ...]
    match: str | None
    round: int | None
    replace: bool


@dataclass(frozen=True)
class _WrongCardBody:
    token: int
    match: str | None
    round: int | None
    replace: bool


class MatchRoutes:
    """The routes that begin, score and put aside the match in play."""

    def __init__(self, store: SessionStore) -> None:
        self._store = store
        self.routes: Routes = {
            "GET match": self._current_scoreboard,
            "POST match": self._begin_match,
            "POST match/resume": self._resume_match,
            "POST match/won": self._declare_round_winners,
            "POST match/wrong": self._declare_wrong_card,
            "POST match/relay": partial(self._parse_and_apply_command, Relay),
            "POST match/undo": partial(self._parse_and_apply_command, Undo),
            "POST match/redo": partial(self._parse_and_apply_command, Redo),
            "GET matches/*/file": self._download_match_file,
            "POST matches/*/remove": partial(self._remove_or_restore_match, is_removed=True),
            "POST matches/*/restore": partial(self._remove_or_restore_match, is_removed=False),
        }

    def _current_scoreboard(self, request: Request) -> dict[str, object]:
        now = self._store.refresh()
        if self._store.unopened:
            raise InputError("{one}", one=self._store.unopened)
        return {
            "match": scoreboard(now.id, now.match, request.lang) if now.id and now.match else None
        }

    def _begin_match(self, request: Request) -> Answer:
        new = request.json(_NewMatchBody)
        pairs = zip(new.players, (*new.handicaps, *[_Handicap()] * len(new.players)), strict=False)
        players = [Player(name, **vars(own)) for name, own in pairs]
        match = Match.begin(players, None if new.by_deck else new.rules, new.target)
        match = replace(match, counts_penalties=new.counts_penalties, awaits_go=new.awaits_go)
        self._store.begin(match, new.rematch_of)
        return self._current_scoreboard(request)

    def _resume_match(self, request: Request) -> Answer:
        self._store.resume(request.json(_ResumeBody).id)
        return self._current_scoreboard(request)

    def _declare_round_winners(self, request: Request) -> Answer:
        said = request.json(_RoundWonBody, **_command_fields_from_query(request))
        return self._apply_and_show_score(
            request, DeclareWin(said.tokens, said.round, said.replace, match=said.match)
        )

    def _declare_wrong_card(self, request: Request) -> Answer:
        said = request.json(_WrongCardBody, **_command_fields_from_query(request))
        command = DeclareWrong((said.token,), said.round, said.replace, match=said.match)
        return self._apply_and_show_score(request, command)

    def _parse_and_apply_command(self, kind: type[Command], request: Request) -> Answer:
        return self._apply_and_show_score(
            request, request.json(kind, **_command_fields_from_query(request))
        )

    def _apply_and_show_score(self, request: Request, command: Command) -> Answer:
        return apply(self._store, command, request.lang) | self._current_scoreboard(request)

    def _download_match_file(self, _: Request, match_id: str) -> Answer:
        now = self._store.refresh()
        match = (
            now.match if now.match and match_id == now.id else self._store.matches.load(match_id)
        )
        return Reply(match_bytes(without_secret(match)))

    def _remove_or_restore_match(self, _: Request, match_id: str, *, is_removed: bool) -> Answer:
        self._store.remove(match_id, is_removed=is_removed)
        return {}


def _command_fields_from_query(request: Request) -> dict[str, object]:
    return {
        "match": request.value("match", str),
        "round": request.value("round", int),
        "replace": request.flag("replace"),
    }


class StoredMatchRoutes:
    """The routes that go through many matches. They leave the session alone, and pause often."""

    def __init__(self, matches: MatchRepository, pause: Pause) -> None:
        self._matches, self._pause = matches, pause
        self.routes: Routes = {
            "GET matches": self._list_matches,
            "POST matches": self._load,
            "GET history": self._history_view,
            "GET regulars": self._recent_players_and_last_match,
            "GET export/csv": partial(self._export_matches, spreadsheet),
            "GET export/json": partial(self._export_matches, bundle),
        }

    async def _gather_history(self, request: Request, ids: list[str] | None = None) -> History:
        history = History(request.lang, self._matches.storage.now())
        for match_id, match in self._matches.every(ids):
            history.add(match_id, match)
            await self._pause()
        return history

    async def _list_matches(self, request: Request) -> Answer:
        return {"matches": (await self._gather_history(request)).listing()}

    async def _history_view(self, request: Request) -> Answer:
        return (await self._gather_history(request)).view()

    async def _recent_players_and_last_match(self, request: Request) -> Answer:
        return (
            await self._gather_history(request, self._matches.recent_ids(_RECENT_MATCHES))
        ).recent_players_and_last_match()

    async def _export_matches(self, write: Export, _: Request) -> Answer:
        parts, left_out = [], list[tuple[str, InputError]]()
        for part in write(self._matches.every(), left_out):
            parts.append(part)
            await self._pause()
        return {"text": "".join(parts), "left_out": [match_id for match_id, _ in left_out]}

    async def _load(self, request: Request) -> Answer:
        """Load a file's matches: all of them, or none if one of them does not open."""
        chosen = partial(parse_chosen, request.body, Text("That file").say(request.lang))
        held = []
        for match in chosen():
            if len(request.body) <= _MOST_HELD_BYTES:
                held.append(match)
            await self._pause()
        merger, ids, kept = Merger(self._matches), [], defaultdict[Kept, list[str]](list)
        for stored in self._matches.every():
            merger.note(*stored)
            await self._pause()
        for match in held or chosen():
            with locked_if_possible(self._matches.storage):
                match_id, which = merger.merge(match)
            ids.append(match_id)
            kept[which].append(match_id)
            await self._pause()
        return {"ids": ids, "message": _loaded_text(kept).say(request.lang)}


def _loaded_text(kept: dict[Kept, list[str]]) -> Text:
    """Say how many of a file's matches were new, and which copy of the others was kept."""
    told = [Text("New matches: {count}.", count=len(kept[Kept.NEW]))]
    if same := kept[Kept.SAME]:
        told.append(Text("Here already: {count}.", count=len(same)))
    if ids := kept[Kept.FILE][:_NAMED_MATCHES]:
        told.append(Text("The file's copy of {ids} is newer, so I kept that.", ids=listed(ids)))
    if ids := kept[Kept.STORED][:_NAMED_MATCHES]:
        told.append(
            Text("The copy of {ids} on this device is newer, so I kept that.", ids=listed(ids))
        )
    return sentences(*told)
