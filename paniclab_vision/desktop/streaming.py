"""Sources that go on: a camera or a network stream, read by a thread that never waits for us."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator

import cv2

from paniclab_vision.desktop import macos
from paniclab_vision.desktop.cameras import Kind, Source, backend
from paniclab_vision.desktop.capture import PATIENCE_SECONDS, open_capture
from paniclab_vision.language import InputError
from paniclab_vision.storage.profiles import Profile
from paniclab_vision.vision.arrays import Array

Arrival = tuple[float, Array | None]
_QUEUE_SECONDS, _QUEUE_BYTES = 0.5, 100_000_000
_RETRY_SECONDS = 0.5
_SILENCE_SECONDS = 2.0
_GLANCE_SECONDS = 0.2
_MOST_LAG = 1.0
_STAMPED_STREAMS = ("rtsp", "rtmp", "srt")


class Backlog:
    """The frames that have not been taken yet. When it is full, the oldest go."""

    def __init__(self) -> None:
        self._frames: deque[Arrival] = deque()
        self._changed = threading.Condition()

    def put(self, moment: float, image: Array | None) -> None:
        with self._changed:
            frames = self._frames
            frames.append((moment, image))
            while len(frames) > 1 and (
                moment - frames[0][0] > _QUEUE_SECONDS
                or sum(kept.nbytes for _, kept in frames if kept is not None) > _QUEUE_BYTES
            ):
                frames.popleft()
            self._changed.notify()

    def take(self, seconds: float) -> Arrival | None:
        with self._changed:
            has_one = self._changed.wait_for(lambda: self._frames, seconds)
            return self._frames.popleft() if has_one else None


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
        self, source: Source, profile: Profile, capture: cv2.VideoCapture, problem: InputError
    ) -> None:
        self._source, self._profile, self._capture = source, profile, capture
        got, self.first = capture.read()
        if not got:
            capture.release()
            raise problem
        # The other back ends have no stamps, and FFmpeg invents those of MJPEG over HTTP.
        self._has_stamps = (
            backend() == cv2.CAP_V4L2
            if source.kind is Kind.CAMERA
            else source.address.lower().startswith(_STAMPED_STREAMS)
        )

    def frames(
        self, closing: threading.Event, on_arrival: Callable[[float, Array | None], None]
    ) -> Generator[Arrival, None, None]:
        """`on_arrival` hears of every frame, the dropped ones too, on the reader's thread."""
        backlog, began, now = Backlog(), time.monotonic(), 0.0

        def deliver(moment: float, image: Array | None) -> None:
            on_arrival(moment - began, image)
            backlog.put(moment - began, image)

        reader = threading.Thread(target=self._read, args=(closing, deliver), daemon=True)
        reader.start()
        try:
            yield now, self.first
            while not closing.is_set():
                if not (arrival := backlog.take(_GLANCE_SECONDS)):
                    macos.attend_to_cameras()
                    if time.monotonic() - began - now < _SILENCE_SECONDS:
                        continue
                    arrival = time.monotonic() - began, None
                now = max(arrival[0], now + 1e-4)
                yield now, arrival[1]
        finally:
            closing.set()
            reader.join(PATIENCE_SECONDS + 1)

    def _read(
        self, closing: threading.Event, deliver: Callable[[float, Array | None], None]
    ) -> None:
        while not closing.is_set():
            self._read_until_lost(closing, deliver)
            self._capture.release()
            deliver(time.monotonic(), None)
            self._reopen(closing)
        self._capture.release()

    def _read_until_lost(
        self, closing: threading.Event, deliver: Callable[[float, Array | None], None]
    ) -> None:
        capture, clock, last_good = self._capture, CaptureClock(), time.monotonic()
        while not closing.is_set() and capture.grab():
            moment = arrived = time.monotonic()
            if self._has_stamps:
                moment = clock.taken(arrived, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
            try:
                got, image = capture.retrieve()
            except cv2.error:  # A USB camera now and then sends a frame that is no JPEG.
                got = False
            if got:
                last_good = arrived
                deliver(moment, image)
            elif arrived - last_good > _SILENCE_SECONDS:
                return

    def _reopen(self, closing: threading.Event) -> None:
        while not closing.wait(_RETRY_SECONDS):
            try:
                self._capture, _ = open_capture(self._source, self._profile)
            except InputError:
                continue
            if self._capture.grab():
                return
            self._capture.release()
