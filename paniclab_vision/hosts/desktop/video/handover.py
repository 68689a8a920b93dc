"""A backlog of frames between two threads."""

import threading
from typing import Generic, TypeVar

from paniclab_vision.session.backlog import Backlog

T = TypeVar("T")


class Handover(Generic[T]):
    def __init__(self, most_bytes: int) -> None:
        self._backlog, self._changed = Backlog[T](most_bytes), threading.Condition()

    def put(self, frame: T, size: int) -> bool:
        """It never waits. True if frames were dropped to make room."""
        with self._changed:
            self._changed.notify()
            return bool(self._backlog.put(frame, size))

    def take(self, seconds: float) -> T | None:
        with self._changed:
            has_one = self._changed.wait_for(lambda: len(self._backlog), seconds)
            return self._backlog.take() if has_one else None
