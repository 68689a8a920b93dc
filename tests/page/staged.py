"""The page on a scripted table: drawn pictures and the real routes, with no video to wait for."""

import math
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from paniclab_vision.api.routes.exchange import Request
from paniclab_vision.hosts.desktop.photos import jpeg, open_picture
from paniclab_vision.hosts.desktop.referee import load_referee
from paniclab_vision.locales.for_page import page_files
from paniclab_vision.resources import PAGE
from paniclab_vision.session.commands import AddFrame, KeepPhoto, OpenCamera
from paniclab_vision.tracking.observations import TableRead
from paniclab_vision.vision.networks import run_sync
from scripts.scenes.film import RULEBOOK_RING, RULEBOOK_ROLLS, Studio
from tests.session.scripted import Evening

MUTATING_ROLL = RULEBOOK_ROLLS[2]
ANSWER, WRONG = 3, 2
"""Indices into the rulebook's ring: that roll's answer, and the card of a forgotten mutation."""
_PAGE_FILES = page_files((PAGE / "boot.js").read_text("utf-8"))
_FPS = 10
_LANDING_S = 1.0


def _studio(faces):
    studio = Studio(RULEBOOK_RING, "box", 2, (1280, 720), _FPS, room=30)
    if faces:
        studio.roll(" ".join(face or "slug" for face in faces))
        studio.table.dice = [
            die for die, face in zip(studio.table.dice, faces, strict=True) if face
        ]
    return studio


@cache
def _look(faces):
    """The table's picture, what the real networks read in it, and its card IDs in ring order."""
    studio = _studio(faces)
    picture = jpeg(studio.photo(), 90)
    reading = run_sync(load_referee().reader.read(open_picture(picture)))
    centers = [studio.camera.project(tile.at) for tile in studio.table.tiles]
    nearest = [min(reading.ring, key=lambda one: math.dist(one.center, at)) for at in centers]
    return picture, reading, [tile.card_id for tile in nearest]


@cache
def _film(hands):
    studio = _studio(tuple(MUTATING_ROLL.split()))
    for hour, index, later in hands:
        studio.land(hour, index, _LANDING_S + later)
    studio.hold(_LANDING_S + 0.6)
    return [jpeg(frame, 80) for frame in studio.frames()]


class StagedTable(Evening):
    """The rulebook's ring. A page and the test take turns on it, under one lock."""

    def __init__(self):
        super().__init__(live=False)
        self.ring = list(zip(RULEBOOK_RING, _look(())[2], strict=True))
        self.lock, self.is_bare = threading.RLock(), False
        self.frame = None
        """The live picture, if it is to be another than the table with no hands on it."""
        apply = self.store.apply

        def locked_apply(command):
            with self.lock:
                return apply(command)

        self.store.apply = locked_apply

    def ask(self, *request, **fields):
        with self.lock:
            return super().ask(*request, **fields)

    @property
    def picture(self):
        return self.frame or _look(tuple(self.faces))[0]

    def reading(self):
        reading = _look(tuple(self.faces))[1]
        return replace(reading, deck=None, ring=[], problem="no-game") if self.is_bare else reading

    def keep_photo(self, faces=None, file_bytes=0, name=None):
        self._throw(faces)
        self.store.apply(
            KeepPhoto(name := f"photo-{self.throws}", self.reading(), self.picture, file_bytes)
        )
        return name

    def start_camera(self):
        self.faces = []
        self.store.apply(OpenCamera())
        self.see(TableRead(self.reading(), has_roll=False), is_fresh=True)

    def race(self, *hands):
        """Roll and race. A hand is its hour, its card and its seconds after the first."""
        self.roll(MUTATING_ROLL)
        began = self.time
        for number, frame in enumerate(_film(hands)):
            self.store.apply(AddFrame(began + number / _FPS, frame))
        self.time = began + _LANDING_S + 0.6
        for hour, index, later in hands:
            self.land(hour, index, ago=0.6 - later, seconds=0)
        self.wait(1)


class _Handler(SimpleHTTPRequestHandler):
    table: StagedTable

    def do_GET(self):
        if self.path.startswith("/api/"):
            self.do_POST()
        elif self.path[1:] in _PAGE_FILES:
            self._send(200, self.guess_type(self.path), _PAGE_FILES[self.path[1:]])
        else:
            super().do_GET()

    def do_POST(self):
        address = urlsplit(self.path)
        path, query = address.path.removeprefix("/api/"), parse_qs(address.query)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with self.table.lock:
            if path == "screen/picture":
                status, kind, body = 200, "image/jpeg", self.table.picture
            else:
                request = Request(self.command, path.replace("screen/view", "table"), query, body)
                reply = run_sync(self.table.router.answer(request))
                status, kind, body = reply.status, reply.kind, reply.body
        is_known = query.get("known") == [str(hash(body))]
        self._send(204 if is_known else status, kind, b"" if is_known else body)

    def _send(self, status, kind, body):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("ETag", str(hash(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def staged_table():
    """A table whose `url` serves the page."""
    table = StagedTable()
    handler = partial(type("Handler", (_Handler,), {"table": table}), directory=str(PAGE))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        table.url = f"http://127.0.0.1:{server.server_port}/"
        try:
            yield table
        finally:
            server.shutdown()
