"""HTTP for the routes: bodies in, replies out, and what only a computer can do."""

import asyncio
import math
import mimetypes
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from starlette.applications import Starlette
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from paniclab_vision.api.routes.exchange import RefusedError, Reply, Request, error_reply
from paniclab_vision.api.routes.router import Ports, Router
from paniclab_vision.hosts.desktop.photos import encoded, open_picture
from paniclab_vision.hosts.desktop.referee import judge_photo
from paniclab_vision.hosts.desktop.session_thread import SessionThread
from paniclab_vision.hosts.server.camera_switch import OwnOrPageCamera
from paniclab_vision.hosts.server.frames import MOST_FRAME_BYTES
from paniclab_vision.hosts.server.guard import LOOPBACK, response
from paniclab_vision.hosts.server.phones import PhoneServer
from paniclab_vision.hosts.server.screens import Screens
from paniclab_vision.hosts.server.uploads import Uploads, small_body
from paniclab_vision.locales import InputError, Language, Text
from paniclab_vision.locales.for_page import page_files
from paniclab_vision.resources import DEMO_PICTURE, PAGE
from paniclab_vision.session.commands import KeepPhoto
from paniclab_vision.session.photo_input import read_photo_to_keep
from paniclab_vision.store.disk.reports import save_report
from paniclab_vision.store.match_file import MOST_MATCH_BYTES
from paniclab_vision.vision.networks import run_sync
from paniclab_vision.vision.table_reader import TableReader

T = TypeVar("T")
Handler = Callable[[HttpRequest, Request], Awaitable[Reply | Response]]
_MOST_JSON_BYTES = 32_000  # Far more than any tap needs.


class App:
    """The web application: the page's files, the shared routes, and the computer's own."""

    def __init__(
        self, session: SessionThread, reader: TableReader, cameras: OwnOrPageCamera, lang: Language
    ) -> None:
        self._session, self._reader, self._cameras = session, reader, cameras
        self._router = Router(
            session.store, Ports(lang, encoded, self._let_taps_by, cameras.switch, save_report)
        )
        self._uploads = Uploads()
        self._screens = Screens(session)
        self._phones = PhoneServer()
        # One decode at a time: a large photo takes hundreds of megabytes.
        self._photo_thread = ThreadPoolExecutor(1, "photos")
        self._history_thread = ThreadPoolExecutor(1, "history")
        handlers: list[tuple[str, str, Handler]] = [
            ("POST", "judge", self._judge_uploaded_photo),
            ("POST", "photos", self._read_and_keep_uploaded_photo),
            ("POST", "camera/frame", self._receive_camera_frame),
            ("POST", "phones/{way}", self._switch_phone_access),
            ("GET", "screen/view", self._poll_screen_view),
            ("GET", "screen/picture", self._poll_live_picture),
            ("GET", "demo", self._serve_demo_photo),
            ("GET", "kit.pdf", self._serve_printable_kit),
            ("GET", "{rest:path}", self._forward_to_router),
            ("POST", "{rest:path}", self._forward_to_router),
        ]
        routes = [
            Route(f"/api/{path}", _endpoint(run), methods=[way]) for way, path, run in handlers
        ]
        for name, body in page_files((PAGE / "boot.js").read_text("utf-8")).items():
            kind = "text/javascript" if name.endswith(".js") else "application/json"
            routes.append(Route(f"/{name}", partial(_serve_constant_reply, Reply(body, kind))))
        # Some Windows registries call scripts plain text, which browsers refuse to run.
        mimetypes.add_type("text/javascript", ".js")
        self.asgi = Starlette(routes=[*routes, Mount("/", StaticFiles(directory=PAGE, html=True))])

    def close(self) -> None:
        """Drop the work that is still waiting."""
        for thread in (self._photo_thread, self._history_thread):
            thread.shutdown(cancel_futures=True)

    async def _run_on_session_thread(self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._session.ask(job))

    async def _let_taps_by(self) -> None:
        """Wait for the session's thread, or slow work would keep the interpreter to itself."""
        self._session.ask(lambda: None).result()

    async def _forward_to_router(self, http: HttpRequest, request: Request) -> Reply:
        most_bytes = MOST_MATCH_BYTES if request.path == "matches" else _MOST_JSON_BYTES
        body = await small_body(http, most_bytes)

        def answer() -> Reply:
            return run_sync(self._router.answer(replace(request, body=body)))

        if self._router.is_slow(request):
            return await asyncio.wrap_future(self._history_thread.submit(answer))
        reply = await self._run_on_session_thread(answer)
        if request.method == "POST":
            self._session.on_change()
        return reply

    async def _receive_photo_and_run(self, http: HttpRequest, job: Callable[[bytes], T]) -> T:
        async with self._uploads.photo(http) as read:
            return await asyncio.wrap_future(self._photo_thread.submit(lambda: job(read())))

    async def _judge_uploaded_photo(self, http: HttpRequest, request: Request) -> Reply:
        options = request.options
        verdict = await self._receive_photo_and_run(
            http, lambda data: judge_photo(data, options).verdict
        )
        return Reply.of_verdict(verdict)

    async def _read_and_keep_uploaded_photo(self, http: HttpRequest, _: Request) -> Reply:
        def read(data: bytes) -> KeepPhoto:
            return run_sync(read_photo_to_keep(data, open_picture(data), self._reader, encoded))

        photo = await self._receive_photo_and_run(http, read)
        await self._run_on_session_thread(partial(self._session.store.apply, photo))
        return Reply.of({"id": photo.id})

    async def _receive_camera_frame(self, http: HttpRequest, request: Request) -> Reply:
        data, moment = await small_body(http, MOST_FRAME_BYTES), request.value("time", float)
        self._router.camera.check(request.value("camera", int))
        if moment is None or not 0 <= moment < math.inf:
            raise InputError("A frame needs the time of its capture, in seconds.")
        self._cameras.posted.post(moment, data, after_drops=request.flag("dropped"))
        return Reply.of({})

    async def _switch_phone_access(self, http: HttpRequest, request: Request) -> Reply:
        if http.url.scheme != "http" or not http.client or http.client.host not in LOOPBACK:
            raise RefusedError(403, Text("Only the computer itself can let phones in."))
        if request.path == "phones/on":
            return Reply.of(self._phones.open(self.asgi))
        if request.path != "phones/off":
            raise RefusedError(404, Text("There is no such route."))
        await self._phones.close()
        return Reply.of({})

    async def _poll_screen_view(self, _: HttpRequest, request: Request) -> Response:
        return await self._screens.view(request.lang, request.value("known", str))

    async def _poll_live_picture(self, _: HttpRequest, request: Request) -> Response:
        return self._screens.picture(request.value("known", str))

    async def _serve_demo_photo(self, *_: object) -> Reply:
        return Reply(DEMO_PICTURE.read_bytes(), "image/jpeg")

    async def _serve_printable_kit(self, _: HttpRequest, request: Request) -> Reply:
        from paniclab_vision.kit.sheets import PAPERS

        paper = request.value("paper", lambda name: {one: one for one in PAPERS}[name]) or "a4"
        made = self._photo_thread.submit(_kit_pdf, paper, request.lang)
        return Reply(await asyncio.wrap_future(made), "application/pdf")


@cache
def _kit_pdf(paper: str, lang: Language) -> bytes:
    """Draw the kit once: it holds up photos while it is drawn."""
    from paniclab_vision.kit.sheets import kit_pdf

    return kit_pdf(paper, lang)


def _serve_constant_reply(reply: Reply, _: HttpRequest) -> Response:
    return response(reply)


def _endpoint(handler: Handler) -> Callable[[HttpRequest], Awaitable[Response]]:
    """Wrap a handler for Starlette, so that bad input becomes a refusal."""

    async def endpoint(http: HttpRequest) -> Response:
        query = {name: http.query_params.getlist(name) for name in http.query_params}
        path = http.scope["path"].removeprefix("/api/")
        try:
            reply = await handler(http, Request(http.method.replace("HEAD", "GET"), path, query))
        except (InputError, RefusedError) as error:
            reply = error_reply(error, http.query_params.get("lang"))
        return response(reply) if isinstance(reply, Reply) else reply

    return endpoint
