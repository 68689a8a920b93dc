"""Put the routes together and listen."""

import mimetypes
import os
import secrets
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ifaddr
import uvicorn
from fastapi import FastAPI, Response
from fastapi import Request as HttpRequest
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from paniclab_vision.desktop.feed import Feed
from paniclab_vision.game.cards import DECKS
from paniclab_vision.game.dice import DICE
from paniclab_vision.language import InputError, Language, Text
from paniclab_vision.live.game import LiveGame
from paniclab_vision.live.show import LiveShow
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.referee.photo import Referee
from paniclab_vision.referee.ruling_text import card_text
from paniclab_vision.resources import DEMO_PICTURE
from paniclab_vision.storage.files import data_folder
from paniclab_vision.storage.matches import MatchStore
from paniclab_vision.web.guard import Guard, refusal
from paniclab_vision.web.photos import photo_routes
from paniclab_vision.web.score import match_routes
from paniclab_vision.web.table import live_routes
from paniclab_vision.web.uploads import MOST_BYTES, RefusedError

USUAL_PORT = 8765


class PageServer:
    def __init__(
        self, feed: Feed | None, request: JudgeOptions, port: int | None, *, lan: bool
    ) -> None:
        self._socket = _listen("0.0.0.0" if lan else "127.0.0.1", port)
        token, hosts = (secrets.token_urlsafe(16), _network_addresses()) if lan else (None, [])
        rest = f":{self._socket.getsockname()[1]}/" + (f"?token={token}" if token else "")
        self.url, self.phone_urls = (
            f"http://127.0.0.1{rest}",
            [f"http://{host}{rest}" for host in hosts],
        )
        referee, matches = Referee(), MatchStore()
        self._show = LiveShow(feed, LiveGame(referee, request, matches)) if feed else None
        self._app = Guard(_app(referee, matches, self._show, request.lang), hosts, token)

    def run(self, on_ready: Callable[[], object]) -> None:
        if self._show:
            self._show.start()
        # The socket already listens, and a text browser would block.
        threading.Thread(target=on_ready, daemon=True).start()
        config = uvicorn.Config(
            self._app,
            log_level="error",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        try:
            uvicorn.Server(config).run([self._socket])
        finally:
            if self._show:
                self._show.stop()


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        reason = os.strerror(error.errno or 0)
        raise InputError(
            "I cannot use port {port}: {reason}. Choose another with --port.",
            port=str(port),
            reason=reason,
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _network_addresses() -> list[str]:
    """The likeliest home network first."""
    addresses = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    reachable = (address for address in addresses if not address.startswith(("127.", "169.254.")))
    return sorted(reachable, key=lambda address: (not address.startswith("192.168."), address))


def _app(referee: Referee, matches: MatchStore, show: LiveShow | None, usual: Language) -> FastAPI:
    app = FastAPI(openapi_url=None)

    def match_changed(ends_round: bool) -> None:
        if show:
            with show.game.lock:
                if ends_round:
                    show.game.show()
                show.game.match_changed()

    @app.exception_handler(InputError)
    def bad_input(request: HttpRequest, error: InputError) -> Response:
        return refusal(request, 400, error.text)

    @app.exception_handler(RefusedError)
    def refused(request: HttpRequest, error: RefusedError) -> Response:
        return refusal(request, error.status, error.text)

    @app.exception_handler(RequestValidationError)
    def bad_parameter(request: HttpRequest, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return refusal(
            request, 400, Text("{name}: {reason}.", name=str(first["loc"][-1]), reason=first["msg"])
        )

    @app.get("/api/setup")
    def setup(lang: Language | None = None) -> dict[str, Any]:
        """What the page needs once: whether there is a camera, and the names of things."""
        lang = lang or usual
        faces = {face for dice in DICE.values() for die in dice.values() for face in die}
        return {
            "live": show is not None,
            "lang": lang,
            "most_bytes": MOST_BYTES,
            "cards": {
                deck: {card.name: card_text(card).say(lang) for card in cards}
                for deck, cards in DECKS.items()
            },
            "dice": DICE,
            "faces": {face: Text(face).say(lang) for face in faces},
        }

    @app.get("/api/demo")
    def demo() -> Response:
        return Response(DEMO_PICTURE.read_bytes(), media_type="image/jpeg")

    app.include_router(photo_routes(referee, matches, data_folder()))
    app.include_router(match_routes(matches, match_changed))
    if show:
        app.include_router(live_routes(show, data_folder()))
    # Some Windows registries call scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).parent.with_name("page"), html=True))
    return app
