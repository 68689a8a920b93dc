"""The routes by which a page's own camera takes the table and gives it back."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from paniclab_vision.api.routes.exchange import Answer, Request, Routes
from paniclab_vision.locales import ConflictError, Text
from paniclab_vision.session.commands import CloseCamera, OpenCamera
from paniclab_vision.store.session_store import SessionStore

_PAUSED = Text("The device with the camera is asleep or out of reach. Wake it; the match goes on.")


@dataclass(frozen=True)
class _CameraOffBody:
    camera: int


class PageCamera:
    """The number of the page's camera that has the table. The last one to ask gets it."""

    def __init__(self, store: SessionStore, switch: Callable[[bool], None]) -> None:
        self._store, self._switch, self._numbers = store, switch, count(1)
        self.number: int | None = None

    @property
    def routes(self) -> Routes:
        """The two routes, by method and path."""
        return {"POST camera/on": self._switch_on, "POST camera/off": self._switch_off}

    def check(self, number: int | None) -> None:
        """Refuse a frame from a camera that no longer has the table."""
        if number is None or number != self.number:
            raise ConflictError("Another camera is watching the game now.")

    def _switch_on(self, _: Request) -> Answer:
        self.number = next(self._numbers)
        self._switch(True)
        self._store.apply(OpenCamera(_PAUSED))
        return {"camera": self.number}

    def _switch_off(self, request: Request) -> Answer:
        if request.json(_CameraOffBody).camera == self.number:
            self.number = None
            self._store.apply(CloseCamera())
            self._switch(False)
        return {}
