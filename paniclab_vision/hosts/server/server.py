"""The page's server: its threads, from their start to Ctrl+C."""

import asyncio
import logging
import secrets
import threading
from collections.abc import Callable

from paniclab_vision.game.seats import Seats
from paniclab_vision.hosts.desktop.referee import family_referee
from paniclab_vision.hosts.desktop.session_thread import SessionThread, open_store
from paniclab_vision.hosts.desktop.video.feed import Feed
from paniclab_vision.hosts.desktop.video.macos import attend_to_cameras
from paniclab_vision.hosts.server.app import App
from paniclab_vision.hosts.server.camera_switch import OwnOrPageCamera
from paniclab_vision.hosts.server.guard import Guard
from paniclab_vision.hosts.server.listening import listen, network_addresses, server_of
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.session.commands import OpenCamera
from paniclab_vision.store.disk.files import lock_out_second_referee

USUAL_PORT = 8765
_TURN_SECONDS = 0.2  # Windows delivers Ctrl+C only between waits.


class PageServer:
    """The server behind `watch` and `serve`. Making one takes the port and the data folder."""

    def __init__(self, port: int | None, *, lan: bool) -> None:
        self._socket = listen("0.0.0.0" if lan else "127.0.0.1", port, USUAL_PORT)
        self._token = secrets.token_urlsafe(16) if lan else None
        self._hosts = network_addresses() if lan else []
        address = f":{self._socket.getsockname()[1]}/"
        rest = address + (f"?token={self._token}" if lan else "")
        self.url = f"http://127.0.0.1{rest}"
        self.phone_urls = [f"http://{host}{rest}" for host in self._hosts]
        self._lock = lock_out_second_referee(f"http://127.0.0.1{address}")

    def open(self, feed: Feed | None, options: JudgeOptions, seats: Seats | None) -> None:
        """Open the stored match and the networks, with `feed` as the computer's own camera."""
        store = open_store(options, seats, has_table=True)
        reader = family_referee().reader
        self._session = SessionThread(store)
        self._cameras = OwnOrPageCamera(feed, reader, self._session)
        self._app = App(self._session, reader, self._cameras, options.lang)
        if feed:
            store.apply(OpenCamera())

    def run(self, on_ready: Callable[[], object]) -> None:
        """Serve until Ctrl+C. Open connections then simply end with the program."""
        serving = threading.Thread(target=self._serve, daemon=True)
        try:
            serving.start()
            self._cameras.start()
            # The socket already listens, and a text browser would block.
            threading.Thread(target=on_ready, daemon=True).start()
            while serving.is_alive():
                attend_to_cameras()
                serving.join(_TURN_SECONDS)
        finally:
            logging.disable()
            self._cameras.stop()
            self._session.close()
            self._cameras.join()
            self._app.close()
            self._session.store.check()  # A last try at what a full disk refused.

    def _serve(self) -> None:
        server = server_of(Guard(self._app.asgi, self._hosts, self._token))
        # The usual loop on Windows closes the listener for good after one failed accept, as when
        # a phone drops off the Wi-Fi (CPython issue 93821).
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([self._socket]))
