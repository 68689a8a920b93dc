"""The frames that a page's camera posts."""

import time
from collections import deque
from collections.abc import Iterator
from io import BytesIO

from PIL.JpegImagePlugin import JpegImageFile

from paniclab_vision.api.routes.exchange import RefusedError
from paniclab_vision.api.routes.page_camera import DROPPING, SILENCE, TOLD_FOR, FrameRate
from paniclab_vision.hosts.desktop.photos import open_picture
from paniclab_vision.hosts.desktop.video.feed import Frame
from paniclab_vision.hosts.desktop.video.handover import Handover
from paniclab_vision.locales import InputError, Text

MOST_FRAME_BYTES, MOST_FRAME_SIDE, MOST_FPS = 2_000_000, 2560, 60
_WAITING_BYTES = 30_000_000


class PostedFrames:
    def __init__(self) -> None:
        self._waiting = Handover[tuple[float, bytes]](_WAITING_BYTES)
        self._arrivals: deque[float] = deque(maxlen=2 * MOST_FPS)
        self._rate, self._is_closed = FrameRate(), False
        self._newest = self._dropped_at = float("-inf")

    @property
    def fps(self) -> float | None:
        return self._rate.fps

    def post(self, moment: float, jpeg: bytes, *, after_drops: bool) -> None:
        """`moment` is the time of its capture. One that has been overtaken is of no use."""
        now = time.monotonic()
        _check_size(jpeg)
        if len(self._arrivals) == self._arrivals.maxlen and now - self._arrivals[0] < 1.8:
            raise RefusedError(429, Text("Send at most {most} frames a second.", most=MOST_FPS))
        self._arrivals.append(now)
        if moment > self._newest:
            self._newest = moment
            self._rate.note(moment)
            after_drops |= self._waiting.put((moment, jpeg), len(jpeg))
        self._dropped_at = now if after_drops else self._dropped_at

    def frames(self, *, paced: bool) -> Iterator[Frame]:
        last = 0.0
        while not self._is_closed:
            if (taken := self._waiting.take(SILENCE)) is None:
                yield Frame(last, None)
                continue
            try:
                yield Frame(last := taken[0], open_picture(taken[1], reduction=1))
            except InputError:
                self._dropped_at = time.monotonic()

    def complaints(self) -> list[Text]:
        return [DROPPING] * (time.monotonic() - self._dropped_at < TOLD_FOR)

    def close(self) -> None:
        self._is_closed = True
        self._waiting.put((0, b""), 0)


def _check_size(jpeg: bytes) -> None:
    try:
        size = JpegImageFile(BytesIO(jpeg)).size
    except (SyntaxError, OSError, ValueError):
        raise InputError("A frame must be a JPEG picture.") from None
    if max(size) > MOST_FRAME_SIDE:
        raise RefusedError(
            413, Text("A frame may be at most {most} pixels wide.", most=MOST_FRAME_SIDE)
        )
