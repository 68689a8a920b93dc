"""Find a request's route, and turn what goes wrong into a refusal."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from paniclab_vision.api.routes.exchange import (
    Answer,
    RefusedError,
    Reply,
    Request,
    Routes,
    refusal,
)
from paniclab_vision.api.routes.live_table import SaveReport, live_routes
from paniclab_vision.api.routes.matches import Pause, match_routes, shelf_routes
from paniclab_vision.api.routes.page_camera import PageCamera
from paniclab_vision.api.routes.taps import Encode, table_routes
from paniclab_vision.api.views.setup import setup_view
from paniclab_vision.locales import InputError, Language, MissingError
from paniclab_vision.store.session_store import SessionStore

_LONGEST_ADDRESS = 500


@dataclass(frozen=True)
class Ports:
    """What differs between a computer and a browser."""

    lang: Language
    encode: Encode
    pause: Pause
    switch_camera: Callable[[bool], None]
    """It is told whenever a page takes the table, or gives it back."""
    save_report: SaveReport | None = None
    """With it come the documented routes for other programs, which no browser can serve."""


@dataclass(frozen=True)
class _Address:
    text: str


def _qr_code(request: Request) -> Answer:
    import segno

    code = segno.make(request.json(_Address).text[:_LONGEST_ADDRESS], micro=False)
    return {"rows": ["".join(map(str, row)) for row in code.matrix]}


class Router:
    def __init__(self, keeper: SessionStore, ports: Ports) -> None:
        self._keeper, self._lang = keeper, ports.lang
        self.camera = PageCamera(keeper, ports.switch_camera)
        self._slow = shelf_routes(keeper.shelf, ports.pause)
        self._routes: Routes = {
            "POST qr-code": _qr_code,
            "GET setup": self._setup,
            **match_routes(keeper),
            **table_routes(keeper, ports.encode),
            **self._slow,
            **self.camera.routes,
            **(live_routes(keeper, ports.encode, ports.save_report) if ports.save_report else {}),
        }

    def is_slow(self, request: Request) -> bool:
        return f"{request.method} {request.path}" in self._slow

    async def answer(self, request: Request) -> Reply:
        try:
            answer = self._routed(request)
            answer = await answer if isinstance(answer, Awaitable) else answer
        except (InputError, RefusedError) as error:
            return refusal(error, request.value("lang", str))
        return answer if isinstance(answer, Reply) else Reply.of(answer)

    def _routed(self, request: Request) -> Answer | Awaitable[Answer]:
        request.lang  # noqa: B018  A bad one is refused before anything is changed.
        parts = f"{request.method} {request.path}".split("/")
        for pattern, route in self._routes.items():
            wanted = pattern.split("/")
            pairs = list(zip(wanted, parts, strict=False))
            if len(wanted) == len(parts) and all(one in ("*", other) for one, other in pairs):
                return route(request, *(other for one, other in pairs if one == "*"))
        raise MissingError("There is no such route.")

    def _setup(self, request: Request) -> Answer:
        lang = request.value("lang", Language) or self._lang
        return setup_view(lang, is_live=self._keeper.view().live is not None)
