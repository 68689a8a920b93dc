"""The frames that a page's camera posts. They are dropped before they can pile up."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from io import BytesIO

from PIL.JpegImagePlugin import JpegImageFile

from paniclab_vision.desktop.feed import Frame
from paniclab_vision.desktop.photos import open_picture
from paniclab_vision.language import InputError, Text
from paniclab_vision.routes.camera import DROPPING, SILENCE
from paniclab_vision.routes.exchange import RefusedError

MOST_FRAME_BYTES, MOST_FRAME_SIDE, MOST_FPS = 2_000_000, 2560, 60
_WAITING, _TOLD_FOR = 15, 3.0


class PostedFrames:
    def __init__(self) -> None:
        self._waiting: deque[tuple[float, bytes]] = deque(maxlen=_WAITING)
        self._arrivals: deque[float] = deque(maxlen=2 * MOST_FPS)
        self._arrived, self._is_closed = threading.Event(), False
        self._newest = self._dropped_at = float("-inf")

    def post(self, moment: float, jpeg: bytes, *, after_drops: bool) -> None:
        """`moment` is the time of its capture. One that has been overtaken is of no use."""
        now = time.monotonic()
        _check_size(jpeg)
        if len(self._arrivals) == self._arrivals.maxlen and now - self._arrivals[0] < 1.8:
            raise RefusedError(429, Text("Send at most {most} frames a second.", most=MOST_FPS))
        self._arrivals.append(now)
        if after_drops or len(self._waiting) == _WAITING:
            self._dropped_at = now
        if moment > self._newest:
            self._newest = moment
            self._waiting.append((moment, jpeg))
            self._arrived.set()

    def frames(self, *, paced: bool) -> Iterator[Frame]:
        last = 0.0
        while not self._is_closed:
            self._arrived.clear()
            if self._waiting:
                last, jpeg = self._waiting.popleft()
                try:
                    yield Frame(last, open_picture(jpeg, reduction=1))
                except InputError:
                    self._dropped_at = time.monotonic()
            elif not self._arrived.wait(SILENCE):
                yield Frame(last, None)

    def complaints(self) -> list[Text]:
        return [DROPPING] * (time.monotonic() - self._dropped_at < _TOLD_FOR)

    def close(self) -> None:
        self._is_closed = True
        self._arrived.set()


def _check_size(jpeg: bytes) -> None:
    try:
        size = JpegImageFile(BytesIO(jpeg)).size
    except (SyntaxError, OSError, ValueError):
        raise InputError("A frame must be a JPEG picture.") from None
    if max(size) > MOST_FRAME_SIDE:
        raise RefusedError(
            413, Text("A frame may be at most {most} pixels wide.", most=MOST_FRAME_SIDE)
        )
