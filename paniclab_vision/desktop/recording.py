"""Sources that have an end: a video file, a link to one, or a still picture."""

import time
from collections.abc import Generator

import cv2

from paniclab_vision.desktop.cameras import Kind, Source
from paniclab_vision.desktop.capture import PATIENCE_SECONDS
from paniclab_vision.desktop.containers import is_broken
from paniclab_vision.language import InputError
from paniclab_vision.vision.arrays import Array

Timed = tuple[float, Array]
_STILL_SECONDS, _STILL_RATE = 2.5, 10
_FEWEST_RETRIES, _MOST_RETRIES = 30, 20_000
_SLACK_SECONDS = 2.0
"""How far short of its stated length a sound video may end, once it has been trimmed."""


def stated_frames(capture: cv2.VideoCapture) -> int:
    """Zero for a live stream, whose count is negative or absurd, and for a camera's snapshot."""
    count = capture.get(cv2.CAP_PROP_FRAME_COUNT)
    return int(count) if 1 < count < 1e8 else 0


class Still:
    """A table that lies still for long enough to be judged."""

    damaged = False
    rate: float | None = None

    def __init__(self, image: Array) -> None:
        self.first = image

    def frames(self) -> Generator[Timed, None, None]:
        for index in range(round(_STILL_SECONDS * _STILL_RATE) + 1):
            yield index / _STILL_RATE, self.first


class Video:
    def __init__(self, source: Source, capture: cv2.VideoCapture, problem: InputError) -> None:
        self._source, self._capture, self.damaged = source, capture, False
        rate = capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0 < rate < 1000 else None
        self._count = stated_frames(capture)
        self._read_so_far = 0
        first = self._read() if capture.isOpened() else None
        if first is None:
            capture.release()
            if source.kind is Kind.FILE and is_broken(source.address):
                raise InputError(
                    "{name} is cut off, and none of it can be played. Copy it again.",
                    name=source.name,
                )
            raise problem
        self.first = first

    def frames(self) -> Generator[Timed, None, None]:
        now, step = 0.0, 1 / (self.rate or 30)
        try:
            yield now, self.first
            while (image := self._read()) is not None:
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                if self.damaged and 0 < stamp <= now < stamp + 1:
                    continue  # After damage the decoder gives a few frames out of order.
                now = stamp if stamp > now else now + step
                yield now, image
        finally:
            self._capture.release()
        if self._source.kind is Kind.FILE:
            self.damaged |= is_broken(self._source.address)
        else:
            self.damaged |= now + _SLACK_SECONDS < self._count * step
        if self._read_so_far == 1:
            self.rate = None
            yield from (frame for frame in Still(self.first).frames() if frame[0] > 0)

    def _read(self) -> Array | None:
        """A read fails once for each spoilt frame, so only many failures mean the end."""
        left = min(max(self._count - self._read_so_far, 0), _MOST_RETRIES)
        deadline = time.monotonic() + PATIENCE_SECONDS
        for failures in range(left + _FEWEST_RETRIES):
            got, image = self._capture.read()
            if got:
                self.damaged |= failures > 0
                self._read_so_far += 1
                return image
            if self._source.kind is Kind.URL and time.monotonic() > deadline:
                break
        return None
