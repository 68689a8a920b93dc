"""Find a request's route, and turn what goes wrong into a refusal."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from paniclab_vision.api.routes.exchange import (
    Answer,
    RefusedError,
    Reply,
    Request,
    Routes,
    error_reply,
)
from paniclab_vision.api.routes.live_table import LiveRoutes, SaveReport
from paniclab_vision.api.routes.matches import MatchRoutes, Pause, StoredMatchRoutes
from paniclab_vision.api.routes.page_camera import PageCamera
from paniclab_vision.api.routes.taps import Encode, PageRoutes
from paniclab_vision.api.views.setup import setup_view
from paniclab_vision.locales import InputError, Language, MissingError
from paniclab_vision.store.session_store import SessionStore

_LONGEST_ADDRESS = 500  # Characters. Even of four bytes each, they fit a QR code.


@dataclass(frozen=True)
class Ports:
    """The services that a host gives the routes, which differ between a computer and a browser."""

    lang: Language
    encode: Encode
    pause: Pause
    switch_camera: Callable[[bool], None]
    """It is told whenever a page takes the table, or gives it back."""
    save_report: SaveReport | None = None
    """With it come the documented routes for other programs, which no browser can serve."""


@dataclass(frozen=True)
class _QrCodeBody:
    text: str


def _qr_code(request: Request) -> Answer:
    import segno

    text = request.json(_QrCodeBody).text[:_LONGEST_ADDRESS]
    if not (text and text.isprintable()):
        raise InputError("A QR code needs an address of printable characters.")
    code = segno.make(text, micro=False)
    return {"rows": ["".join(map(str, row)) for row in code.matrix]}


class Router:
    """All the routes of one table."""

    def __init__(self, store: SessionStore, ports: Ports) -> None:
        self._store, self._lang = store, ports.lang
        self.camera = PageCamera(store, ports.switch_camera)
        self._slow = StoredMatchRoutes(store.matches, ports.pause).routes
        self._routes: Routes = {
            "POST qr-code": _qr_code,
            "GET setup": self._page_setup_view,
            **MatchRoutes(store).routes,
            **PageRoutes(store, ports.encode).routes,
            **self._slow,
            **self.camera.routes,
            **(
                LiveRoutes(store, ports.encode, ports.save_report).routes
                if ports.save_report
                else {}
            ),
        }

    def is_slow(self, request: Request) -> bool:
        """Tell whether a request may take long. If so, it can run beside the session."""
        return f"{request.method} {request.path}" in self._slow

    async def answer(self, request: Request) -> Reply:
        """Answer a request, or refuse it."""
        try:
            answer = self._dispatch(request)
            answer = await answer if isinstance(answer, Awaitable) else answer
        except (InputError, RefusedError) as error:
            return error_reply(error, request.value("lang", str))
        return answer if isinstance(answer, Reply) else Reply.of(answer)

    def _dispatch(self, request: Request) -> Answer | Awaitable[Answer]:
        request.lang  # noqa: B018  A bad one is refused before anything is changed.
        parts = f"{request.method} {request.path}".split("/")
        for pattern, route in self._routes.items():
            wanted = pattern.split("/")
            pairs = list(zip(wanted, parts, strict=False))
            if len(wanted) == len(parts) and all(one in ("*", other) for one, other in pairs):
                return route(request, *(other for one, other in pairs if one == "*"))
        raise MissingError("There is no such route.")

    def _page_setup_view(self, request: Request) -> Answer:
        lang = request.value("lang", Language) or self._lang
        return setup_view(lang, is_live=self._store.view().live is not None)
