"""The frame pump between two threads, on the computer's clock."""

import threading
import time
from dataclasses import dataclass
from typing import Generic, TypeVar

from paniclab_vision.locales import Text
from paniclab_vision.session.pump import COMPUTER_BYTES, FramePump, Queued
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.picture import Picture

T = TypeVar("T")
_WAIT_SECONDS = 0.2  # The taker must soon notice that it is being stopped.
_BYTES_PER_PIXEL = 3


@dataclass(frozen=True)
class Frame:
    """A decoded frame, with the time of its capture in seconds."""

    time: float
    picture: Picture | None
    """None while the camera is away."""
    is_behind: bool = False
    """Whether many more are waiting."""

    @property
    def image(self) -> Array | None:
        """The frame's pixels, as BGR."""
        return self.picture.image if self.picture else None


class ThreadedPump(Generic[T]):
    """A `FramePump` that one thread fills and another empties."""

    def __init__(self) -> None:
        self._pump = FramePump[T](COMPUTER_BYTES)
        self._changed = threading.Condition()

    @property
    def fps(self) -> float | None:
        """The rate at which frames arrive."""
        return self._pump.fps

    @property
    def is_behind(self) -> bool:
        """Whether frames are piling up."""
        return self._pump.is_behind

    def put(self, captured: float, content: T | None, size: tuple[int, int] = (0, 0)) -> None:
        """Add a frame without waiting. It counts by its pixels, even while it is compressed."""
        frame = Queued(captured, content, _BYTES_PER_PIXEL * size[0] * size[1])
        with self._changed:
            self._pump.put(frame, time.monotonic())
            self._changed.notify()

    def take(self) -> Queued[T] | None:
        """Return the next frame, or None if none comes within a moment."""
        with self._changed:
            return self._changed.wait_for(lambda: self._pump.take(time.monotonic()), _WAIT_SECONDS)

    def note_loss(self) -> None:
        """Record that frames were lost on their way."""
        self._pump.note_loss(time.monotonic())

    def notices(self) -> list[Text]:
        """Return what the players should know about the frames."""
        return self._pump.notices(time.monotonic())
