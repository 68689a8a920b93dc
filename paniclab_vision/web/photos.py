"""Routes for photos: judge one, correct it, report it."""

import asyncio
import secrets
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from fastapi import Request as HttpRequest
from fastapi.responses import JSONResponse

from paniclab_vision.desktop.photos import jpeg
from paniclab_vision.game.ruling import Rules
from paniclab_vision.game.typed import parse_position
from paniclab_vision.language import InputError, Language, Text
from paniclab_vision.referee import matchplay
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Judged, Referee
from paniclab_vision.referee.verdict import Status
from paniclab_vision.storage.matches import MatchStore
from paniclab_vision.storage.reports import save_report
from paniclab_vision.vision.reading import Reading
from paniclab_vision.web.uploads import RefusedError, UploadQueue

_KEPT_PHOTOS = 8


def _request(
    rules: Rules | None = None,
    start: str | None = None,
    lang: Language = Language.EN,
    dice: str = "",
    cards: Annotated[list[str] | None, Query(alias="set")] = None,
) -> JudgeOptions:
    return JudgeOptions(
        rules, parse_position(start) if start else None, lang, dice, tuple(cards or ())
    )


Asked = Annotated[JudgeOptions, Depends(_request)]


@dataclass
class _Photo:
    jpeg: bytes
    reduction: int
    reading: Reading
    request: JudgeOptions


def photo_routes(referee: Referee, matches: MatchStore, home: Path) -> APIRouter:
    router, uploads, kept = APIRouter(prefix="/api"), UploadQueue(), OrderedDict[str, _Photo]()
    # One decode at a time: a large photo takes hundreds of megabytes.
    worker = ThreadPoolExecutor(1)

    async def judged(http: HttpRequest, request: JudgeOptions) -> Judged:
        async with uploads.photo(http) as body:
            return await asyncio.wrap_future(worker.submit(referee.judge, body, request))

    def photo(name: str) -> _Photo:
        if name not in kept:
            raise RefusedError(404, Text("I no longer have that photo. Send it again."))
        return kept[name]

    @router.post("/judge")
    async def judge(http: HttpRequest, request: Asked) -> Response:
        verdict = (await judged(http, request)).verdict
        return JSONResponse(verdict.to_dict(), 400 if verdict.status is Status.ERROR else 200)

    @router.post("/photos")
    async def keep(http: HttpRequest) -> dict[str, str]:
        result = await judged(http, JudgeOptions())
        if result.picture is None or result.reading is None:
            raise InputError("{one}", one=result.verdict.text)
        picture = await asyncio.wrap_future(worker.submit(jpeg, result.picture.image, 93))
        kept[name := secrets.token_hex(8)] = _Photo(
            picture, result.picture.reduction, result.reading, JudgeOptions()
        )
        while len(kept) > _KEPT_PHOTOS:
            kept.popitem(last=False)
        return {"id": name}

    @router.get("/photos/{name}/picture")
    def picture(name: str) -> Response:
        return Response(photo(name).jpeg, media_type="image/jpeg")

    @router.post("/photos/{name}/verdict")
    def verdict(name: str, request: Asked, in_match: bool = False) -> dict[str, Any]:
        this, running = photo(name), matches.running() if in_match else None
        # Once the photo's round is over, it is still shown as it stood then.
        then = this.request.match
        is_open = running is not None and (then is None or then.is_same_round(running))
        request = replace(request, match=running if is_open else then)
        heard = referee.hear(this.reading, request)
        if heard.status is Status.ERROR:
            raise InputError("{one}", one=heard.text)
        if is_open:
            matches.change(lambda match: matchplay.with_photo(match, heard))
        this.request = request
        return heard.to_dict()

    @router.post("/photos/{name}/report")
    def report(name: str) -> dict[str, str]:
        this = photo(name)
        labels = referee.hear(this.reading, this.request).to_dict()
        return {"saved": str(save_report(home, this.jpeg, labels, this.reduction))}

    return router
