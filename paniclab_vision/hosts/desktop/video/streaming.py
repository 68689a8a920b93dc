"""Sources with no end: a camera or a network stream, read by a thread that never waits for us."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress

from paniclab_vision.hosts.desktop.video import macos
from paniclab_vision.hosts.desktop.video.capture import Stamped
from paniclab_vision.hosts.desktop.video.threaded_pump import Frame, ThreadedPump
from paniclab_vision.locales import InputError
from paniclab_vision.vision.imaging.picture import Picture

_RETRY_SECONDS = 0.5  # Between tries to open a source that has dropped out.
_CLOSE_SECONDS = 5  # A silent source blocks its reader for up to four seconds.
_MOST_LAG_SECONDS = 1.0  # A frame that seems later than this has a clock that jumped.
_LEAST_GAP_SECONDS = 1e-4  # Windows' clock can give two frames of a burst the same time.


class CaptureClock:
    """Turns a source's own stamps into our time, since frames arrive late and in bursts."""

    def __init__(self) -> None:
        self._offset = math.inf
        self._last = -math.inf

    def taken(self, arrived: float, stamp: float) -> float:
        """Return when a frame was captured, by the least delay that any frame has had."""
        offset = arrived - stamp
        if stamp <= self._last or not 0 < offset - self._offset < _MOST_LAG_SECONDS:
            self._offset = offset
        self._last = stamp
        return stamp + self._offset


class Stream:
    """A live source, which is opened again whenever it drops out."""

    damaged = False
    rate: float | None = None

    def __init__(
        self, pictures: Stamped, reopen: Callable[[], Stamped], problem: InputError
    ) -> None:
        self._pictures, self._reopen = pictures, reopen
        if (first := next(pictures, None)) is None:
            raise problem
        self.first = first[1]
        self.pump = ThreadedPump[Picture]()
        self.is_paused = False
        """While it is, the device is closed: Windows gives a camera to one program at a time."""
        self._began = self._newest = 0.0

    def frames(self, closing: threading.Event) -> Generator[Frame, None, None]:
        """Yield the frames, timed from now, until `closing` is set."""
        self._began = time.monotonic()
        self.pump.put(0.0, self.first, self.first.size)
        reader = threading.Thread(
            target=self._read_and_reconnect_until_closed, args=(closing,), daemon=True
        )
        reader.start()
        try:
            while not closing.is_set():
                if queued := self.pump.take():
                    yield Frame(queued.time, queued.content, self.pump.is_behind)
                else:
                    macos.attend_to_cameras()
        finally:
            closing.set()
            reader.join(_CLOSE_SECONDS)

    def _read_and_reconnect_until_closed(self, closing: threading.Event) -> None:
        while not closing.is_set():
            clock = CaptureClock()
            for stamp, picture in self._pictures:
                arrived = time.monotonic()
                self._queue_frame(
                    arrived if stamp is None else clock.taken(arrived, stamp), picture
                )
                if closing.is_set() or self.is_paused:
                    break
            self._pictures.close()
            self._queue_frame(time.monotonic(), None)
            if not closing.wait(_RETRY_SECONDS) and not self.is_paused:
                with suppress(InputError):
                    self._pictures = self._reopen()
                    next(self._pictures, None)  # The first may be an old one.
        self._pictures.close()

    def _queue_frame(self, captured: float, picture: Picture | None) -> None:
        self._newest = max(captured - self._began, self._newest + _LEAST_GAP_SECONDS)
        self.pump.put(self._newest, picture, picture.size if picture else (0, 0))
