"""A page's own camera: which one has the table, and what became of it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from paniclab_vision.game.match import ConflictError
from paniclab_vision.language import Text
from paniclab_vision.routes.exchange import Answer, Request, Routes
from paniclab_vision.session.session import Session

SILENCE = 2.0
"""Seconds without a frame, after which a page's camera is away."""
PAUSED = Text("The camera's page is asleep or out of reach. Wake it; the match goes on.")
DROPPING = Text("Some pictures are being dropped, so close races will be left to you.")


@dataclass(frozen=True)
class _Camera:
    camera: int


class PageCamera:
    def __init__(self, session: Session, switch: Callable[[bool], None]) -> None:
        """`switch` is told whenever a page takes the table, or gives it back."""
        self._session, self._switch, self._numbers = session, switch, count(1)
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
        self._session.away_text = PAUSED
        self._session.open_camera()
        return {"camera": self.number}

    def _off(self, request: Request) -> Answer:
        if request.json(_Camera).camera == self.number:
            self.number, self._session.away_text = None, None
            self._session.close_camera()
            self._switch(False)
        return {}
