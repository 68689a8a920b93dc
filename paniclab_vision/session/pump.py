"""The frame pump: where a live camera's frames wait until the engine is ready for them.

It has no thread or clock. Every host drives the same pump, and tells it the time as `now`.
"""

from collections import deque
from dataclasses import dataclass
from math import inf
from typing import Generic, TypeVar

from paniclab_vision.locales import Text

T = TypeVar("T")

COMPUTER_BYTES = 200_000_000  # A second of 1080p at its full rate, or two when thinned.
BROWSER_BYTES = 40_000_000  # Two seconds of 720p when thinned. A cheap phone can spare no more.
SILENCE_SECONDS = 2.0  # A camera that sends nothing for longer is away.
_WIDEST_GAP_SECONDS = 0.11  # The tracker takes a wider gap between two frames for a blackout.
_BEHIND_FRAMES = 4  # One reading of the table leaves fewer than this waiting.
_NOTICE_SECONDS = 3.0  # Long enough to read that frames were lost.
_RATE_FRAMES = 45  # The frame rate is measured over this many frames,
_RATE_SECONDS = 0.9  # or over this long, if that comes first.
_DROPPING = Text("This device can't keep up with the camera, so I will ask you about close races.")


class FrameRate:
    """The rate at which frames were captured lately."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=_RATE_FRAMES)
        self.fps: float | None = None

    def note(self, time: float) -> None:
        """Count a frame that was captured at `time`."""
        self._times.append(time)
        span = time - self._times[0]
        if span > _RATE_SECONDS or (span > 0 and len(self._times) == _RATE_FRAMES):
            self.fps = (len(self._times) - 1) / span


@dataclass(frozen=True)
class Queued(Generic[T]):
    """A frame in the pump, in whatever form its host keeps it."""

    time: float
    """Of its capture, in seconds by the camera's clock."""
    content: T | None
    """None while the camera is away."""
    size_bytes: int = 0


class FramePump(Generic[T]):
    """A queue of frames in the order of their capture, within one budget of memory.

    A slow device first lags. When the budget is spent the waiting frames are thinned, which still
    shows every touch. Only when none can be spared is the oldest lost, and the players are told.
    """

    def __init__(self, budget_bytes: int) -> None:
        self._budget_bytes = budget_bytes
        self._waiting: list[Queued[T]] = []
        self._rate = FrameRate()
        self._newest_time = -inf
        self._taken_time = -inf
        self._heard_at = inf
        self._lost_at = -inf

    @property
    def fps(self) -> float | None:
        """The rate at which the camera sends, once that has been measured."""
        return self._rate.fps

    @property
    def is_behind(self) -> bool:
        """Whether frames are piling up, so that work which can wait should."""
        return len(self._waiting) > _BEHIND_FRAMES

    def put(self, frame: Queued[T], now: float) -> list[Queued[T]]:
        """Add a frame, and return those that will never be taken, for the host to free."""
        if frame.time <= self._newest_time:  # It was overtaken on the network.
            return [frame]
        self._newest_time, self._heard_at = frame.time, now
        if frame.content is None:
            self._rate = FrameRate()
        else:
            self._rate.note(frame.time)
        self._waiting.append(frame)
        dropped = []
        while len(self._waiting) > 1 and self._waiting_bytes() > self._budget_bytes:
            spare = self._spare_index()
            if spare is None:
                self.note_loss(now)
            dropped.append(self._waiting.pop(spare or 0))
        return dropped

    def take(self, now: float) -> Queued[T] | None:
        """Return the oldest frame, or an empty one after each stretch of silence, or None."""
        if self._waiting:
            self._taken_time = self._waiting[0].time
            return self._waiting.pop(0)
        if now - self._heard_at > SILENCE_SECONDS:
            self._heard_at, self._rate = now, FrameRate()
            return Queued(self._newest_time, None)
        return None

    def note_loss(self, now: float) -> None:
        """Record that frames were lost, here or on their way."""
        self._lost_at = now

    def notices(self, now: float) -> list[Text]:
        """Return what the players should know about the frames."""
        return [_DROPPING] if now - self._lost_at < _NOTICE_SECONDS else []

    def _waiting_bytes(self) -> int:
        return sum(frame.size_bytes for frame in self._waiting)

    def _spare_index(self) -> int | None:
        """Find the frame whose dropping leaves the narrowest gap, if that is narrow enough."""
        times = [self._taken_time, *(frame.time for frame in self._waiting)]
        gaps = [after - before for before, after in zip(times, times[2:], strict=False)]
        narrowest = min(gaps)
        return gaps.index(narrowest) if narrowest <= _WIDEST_GAP_SECONDS else None
