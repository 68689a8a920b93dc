"""Sources that go on: a camera or a network stream, read by a thread that never waits for us."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress

from paniclab_vision.hosts.desktop.video import macos
from paniclab_vision.hosts.desktop.video.capture import SILENCE_SECONDS, Stamped
from paniclab_vision.hosts.desktop.video.decoding import PATIENCE_SECONDS
from paniclab_vision.hosts.desktop.video.handover import Handover
from paniclab_vision.locales import InputError
from paniclab_vision.vision.imaging.picture import Picture

Arrival = tuple[float, Picture | None]
_QUEUE_BYTES = 200_000_000
_RETRY_SECONDS = 0.5
_GLANCE_SECONDS = 0.2
_MOST_LAG = 1.0


class CaptureClock:
    """Frames arrive late and in bursts. Their own stamps tell when each was taken."""

    def __init__(self) -> None:
        self._offset, self._last = math.inf, -math.inf

    def taken(self, arrived: float, stamp: float) -> float:
        offset = arrived - stamp
        if stamp <= self._last or not 0 < offset - self._offset < _MOST_LAG:
            self._offset = offset
        self._last = stamp
        return stamp + self._offset


class Stream:
    damaged = False
    rate: float | None = None

    def __init__(
        self, pictures: Stamped, reopen: Callable[[], Stamped], problem: InputError
    ) -> None:
        self._pictures, self._reopen = pictures, reopen
        if (first := next(pictures, None)) is None:
            raise problem
        self.first = first[1]

    def frames(
        self, closing: threading.Event, on_arrival: Callable[[float, Picture | None], None]
    ) -> Generator[Arrival, None, None]:
        """`on_arrival` hears of every frame, the dropped ones too, on the reader's thread."""
        backlog, began, now = Handover[Arrival](_QUEUE_BYTES), time.monotonic(), 0.0

        def deliver(moment: float, picture: Picture | None) -> None:
            on_arrival(moment - began, picture)
            backlog.put((moment - began, picture), 3 * math.prod(picture.size) if picture else 0)

        reader = threading.Thread(target=self._read, args=(closing, deliver), daemon=True)
        reader.start()
        try:
            yield now, self.first
            while not closing.is_set():
                if not (arrival := backlog.take(_GLANCE_SECONDS)):
                    macos.attend_to_cameras()
                    if time.monotonic() - began - now < SILENCE_SECONDS:
                        continue
                    arrival = time.monotonic() - began, None
                now = max(arrival[0], now + 1e-4)
                yield now, arrival[1]
        finally:
            closing.set()
            reader.join(PATIENCE_SECONDS + 1)

    def _read(
        self, closing: threading.Event, deliver: Callable[[float, Picture | None], None]
    ) -> None:
        while not closing.is_set():
            clock = CaptureClock()
            for stamp, picture in self._pictures:
                arrived = time.monotonic()
                deliver(arrived if stamp is None else clock.taken(arrived, stamp), picture)
                if closing.is_set():
                    break
            self._pictures.close()
            deliver(time.monotonic(), None)
            if not closing.wait(_RETRY_SECONDS):
                with suppress(InputError):
                    self._pictures = self._reopen()
                    next(self._pictures, None)  # The first may be an old one.
        self._pictures.close()
