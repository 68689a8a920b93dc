"""Routes for the live table. The answer does not leave the server before it is shown."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from paniclab_vision.desktop.photos import jpeg
from paniclab_vision.language import InputError, Language, Text
from paniclab_vision.live.show import LiveShow
from paniclab_vision.storage.reports import save_report
from paniclab_vision.web.photos import Asked
from paniclab_vision.web.uploads import RefusedError


def live_routes(show: LiveShow, home: Path) -> APIRouter:
    router, game = APIRouter(prefix="/api/live"), show.game

    def picture(data: bytes | None) -> Response:
        if data is None:
            raise RefusedError(404, Text("There is no such picture."))
        return Response(data, media_type="image/jpeg")

    @router.get("")
    def state(lang: Language = Language.EN) -> dict[str, Any]:
        return show.state(lang)

    @router.get("/picture")
    def newest() -> Response:
        return picture(show.replay.newest)

    @router.get("/replay")
    def replay() -> dict[str, list[float]]:
        return {"times": [round(time, 3) for time, _ in show.replay.kept]}

    @router.get("/replay/{index}")
    def replay_frame(index: int) -> Response:
        kept = show.replay.kept
        return picture(kept[index][1] if 0 <= index < len(kept) else None)

    @router.post("/show")
    def reveal(lang: Language = Language.EN) -> dict[str, Any]:
        with game.lock:
            game.show()
        return show.state(lang)

    @router.post("/timer")
    def timer(
        seconds: Annotated[float, Query(ge=0, le=600)], lang: Language = Language.EN
    ) -> dict[str, Any]:
        game.timer = seconds or None
        return show.state(lang)

    @router.post("/correct")
    def correct(request: Asked) -> dict[str, Any]:
        with game.lock:
            game.correct(request.dice, request.cards, request.start)
        return show.state(request.lang)

    @router.post("/report")
    def report() -> dict[str, str]:
        with game.lock:
            if (current := game.round) is None:
                raise InputError("There has been no roll yet.")
            image, labels = current.look.picture.image, current.verdict.to_dict()
        return {"saved": str(save_report(home, jpeg(image, 93), labels, 1))}

    return router
