"""A page's own camera: which one has the table, and what became of it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from paniclab_vision.api.routes.exchange import Answer, Request, Routes
from paniclab_vision.locales import ConflictError, Text
from paniclab_vision.session.commands import CloseCamera, OpenCamera
from paniclab_vision.store.session_store import SessionStore

SILENCE, TOLD_FOR = 2.0, 3.0
"""Seconds without a frame after which a page's camera is away, and for which a loss is told."""
PAUSED = Text("The camera's page is asleep or out of reach. Wake it; the match goes on.")
DROPPING = Text("Some pictures are being dropped, so close races will be left to you.")


@dataclass(frozen=True)
class _Camera:
    camera: int


class FrameRate:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=45)
        self.fps: float | None = None

    def note(self, time: float) -> None:
        self._times.append(time)
        if (span := time - self._times[0]) > 0.7:
            self.fps = (len(self._times) - 1) / span


class PageCamera:
    def __init__(self, keeper: SessionStore, switch: Callable[[bool], None]) -> None:
        self._keeper, self._switch, self._numbers = keeper, switch, count(1)
        self.number: int | None = None

    @property
    def routes(self) -> Routes:
        return {"POST camera/on": self._on, "POST camera/off": self._off}

    def check(self, number: int | None) -> None:
        if number is None or number != self.number:
            raise ConflictError("Another camera has taken over the table.")

    def _on(self, _: Request) -> Answer:
        self.number = next(self._numbers)
        self._switch(True)
        self._keeper.apply(OpenCamera(PAUSED))
        return {"camera": self.number}

    def _off(self, request: Request) -> Answer:
        if request.json(_Camera).camera == self.number:
            self.number = None
            self._keeper.apply(CloseCamera())
            self._switch(False)
        return {}
