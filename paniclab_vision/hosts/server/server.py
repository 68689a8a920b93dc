"""The page's server: its threads, from their start to Ctrl+C."""

import asyncio
import logging
import secrets
import threading
from collections.abc import Callable

from paniclab_vision.game.seats import Seats
from paniclab_vision.hosts.desktop.referee import family_referee
from paniclab_vision.hosts.desktop.session_thread import SessionThread, open_keeper
from paniclab_vision.hosts.desktop.video.feed import Feed
from paniclab_vision.hosts.desktop.video.live_runner import LiveRunner
from paniclab_vision.hosts.desktop.video.macos import attend_to_cameras
from paniclab_vision.hosts.server.app import App
from paniclab_vision.hosts.server.guard import Guard
from paniclab_vision.hosts.server.listening import listen, network_addresses, server_of
from paniclab_vision.referee.options import JudgeOptions
from paniclab_vision.session.commands import OpenCamera
from paniclab_vision.store.disk.files import take_table

USUAL_PORT = 8765


class PageServer:
    def __init__(self, port: int | None, *, lan: bool) -> None:
        self._socket = listen("0.0.0.0" if lan else "127.0.0.1", port, USUAL_PORT)
        self._token = secrets.token_urlsafe(16) if lan else None
        self._hosts = network_addresses() if lan else []
        address = f":{self._socket.getsockname()[1]}/"
        rest = address + (f"?token={self._token}" if lan else "")
        self.url = f"http://127.0.0.1{rest}"
        self.phone_urls = [f"http://{host}{rest}" for host in self._hosts]
        self._lock = take_table(f"http://127.0.0.1{address}")
        self._app: App | None = None

    def open(self, feed: Feed | None, options: JudgeOptions, seats: Seats | None) -> None:
        keeper, self._lang = open_keeper(options, seats, has_table=True), options.lang
        self._table, self._reader = SessionThread(keeper), family_referee().reader
        self._camera = LiveRunner(feed, self._reader, self._table) if feed else None
        if feed:
            keeper.apply(OpenCamera())

    def run(self, on_ready: Callable[[], object]) -> None:
        """Until Ctrl+C. Open connections then simply end with the program."""
        serving = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        try:
            serving.start()
            if self._camera:
                self._camera.start()
            # The socket already listens, and a text browser would block.
            threading.Thread(target=on_ready, daemon=True).start()
            while serving.is_alive():
                attend_to_cameras()
                serving.join(0.2)
        finally:
            logging.disable()
            cameras = [one for one in (self._camera, self._app and self._app.page_camera) if one]
            for camera in cameras:
                camera.stop()
            self._table.close()
            for camera in cameras:
                camera.join()
            if self._app:
                self._app.close()

    async def _serve(self) -> None:
        self._app = App(self._table, self._reader, self._camera, self._lang)
        await server_of(Guard(self._app.asgi, self._hosts, self._token)).serve([self._socket])
