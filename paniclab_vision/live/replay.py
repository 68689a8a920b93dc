"""The live picture for the page, and the last seconds of a round for the replay."""

from collections import deque

import cv2

from paniclab_vision.desktop.feed import Frame
from paniclab_vision.desktop.photos import jpeg
from paniclab_vision.live.round import Round

_SECONDS, _AFTER_SHOWING = 6.0, 0.7
_MOST_FRAMES, _MOST_WIDTH = 400, 1280


class Replay:
    def __init__(self) -> None:
        self.newest: bytes | None = None
        self.count = 0
        self.kept: list[tuple[float, bytes]] = []
        """Seconds since the roll, and the frame. It stays until the next round is shown."""
        self._recent: deque[tuple[float, bytes]] = deque(maxlen=_MOST_FRAMES)

    def add(self, frame: Frame, current: Round | None) -> None:
        if frame.image is not None:
            image = frame.image
            while image.shape[1] > _MOST_WIDTH:
                scale = max(_MOST_WIDTH / image.shape[1], 0.5)
                image = cv2.resize(image, None, fx=scale, fy=scale)
            self.newest, self.count = jpeg(image, 80), self.count + 1
            self._recent.append((frame.time, self.newest))
        while self._recent and self._recent[0][0] < frame.time - _SECONDS:
            self._recent.popleft()
        self.keep(frame.time, current)

    def keep(self, time: float, current: Round | None) -> None:
        if (
            current
            and current.shown_at is not None
            and 0 <= time - current.shown_at <= _AFTER_SHOWING
        ):
            self.kept = [
                (then - current.began, picture)
                for then, picture in self._recent
                if then >= current.began
            ]
