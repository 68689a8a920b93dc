"""Routes for the match."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from paniclab_vision.game.match import USUAL_TARGET, Erred, Match, Relaid, Won
from paniclab_vision.game.ruling import Rules
from paniclab_vision.language import Language
from paniclab_vision.present.scoreboard import scoreboard, scoreboards
from paniclab_vision.storage.matches import MatchStore
from paniclab_vision.web.uploads import json_body

Board = dict[str, Any]


class _NewMatch(BaseModel):
    players: list[str]
    rules: Rules = Rules.OFFICIAL
    target: int = USUAL_TARGET


class _Winners(BaseModel):
    tokens: list[int]


class _Player(BaseModel):
    token: int


class _Choice(BaseModel):
    id: str | None


def match_routes(store: MatchStore, changed: Callable[[bool], None]) -> APIRouter:
    """`changed` hears of every change, and whether it ended a round."""
    router = APIRouter(prefix="/api")

    @router.get("/match")
    def current(lang: Language = Language.EN) -> Board:
        name = store.current_name()
        return {"match": name and scoreboard(name, store.load(name), lang)}

    async def act(
        action: Callable[[], object], lang: Language, *, ends_round: bool = False
    ) -> Board:
        await run_in_threadpool(action)
        await run_in_threadpool(changed, ends_round)
        return await run_in_threadpool(current, lang)

    @router.get("/matches")
    def stored(lang: Language = Language.EN) -> Board:
        return {"matches": scoreboards(store, lang)}

    @router.post("/match")
    async def begin(request: Request, lang: Language = Language.EN) -> Board:
        new = await json_body(request, _NewMatch)
        return await act(lambda: store.begin(Match.begin(new.players, new.rules, new.target)), lang)

    @router.post("/match/resume")
    async def resume(request: Request, lang: Language = Language.EN) -> Board:
        choice = await json_body(request, _Choice)
        return await act(lambda: store.resume(choice.id), lang)

    @router.post("/match/won")
    async def won(request: Request, lang: Language = Language.EN) -> Board:
        event = Won(tuple(token - 1 for token in (await json_body(request, _Winners)).tokens))
        return await act(
            lambda: store.change(lambda match: match.record(event)), lang, ends_round=True
        )

    @router.post("/match/wrong")
    async def wrong(request: Request, lang: Language = Language.EN) -> Board:
        event = Erred((await json_body(request, _Player)).token - 1)
        return await act(lambda: store.change(lambda match: match.record(event)), lang)

    @router.post("/match/relay")
    async def relay(lang: Language = Language.EN) -> Board:
        return await act(lambda: store.change(lambda match: match.record(Relaid())), lang)

    @router.post("/match/undo")
    async def undo(lang: Language = Language.EN) -> Board:
        return await act(lambda: store.change(Match.undo), lang)

    return router
