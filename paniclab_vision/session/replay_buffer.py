"""The frames of the last few photo finishes, in bounded memory."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

Clip = Mapping[float, bytes]
"""JPEGs, by their seconds from the roll."""
_SECONDS, _MOST_FRAMES, _MOST_CLIPS, _MOST_BYTES = 6.0, 240, 12, 60_000_000


@dataclass
class _Take:
    began: float
    until: float = -inf
    frames: dict[float, bytes] = field(default_factory=dict)

    def add(self, time: float, jpeg: bytes) -> None:
        if time - self.began <= self.until and len(self.frames) < _MOST_FRAMES:
            self.frames[round(time - self.began, 3)] = jpeg


class ReplayBuffer:
    def __init__(self) -> None:
        self.newest: bytes | None = None
        self._recent: deque[tuple[float, bytes]] = deque(maxlen=_MOST_FRAMES)
        self._takes: dict[str, _Take] = {}

    def add(self, time: float, jpeg: bytes) -> None:
        self.newest = jpeg
        self._recent.append((time, jpeg))
        while self._recent[0][0] < time - _SECONDS:
            self._recent.popleft()
        for take in self._takes.values():
            take.add(time, jpeg)

    def keep(self, roll: str, began: float, since: float, until: float) -> None:
        """Also those that are yet to come. The times are seconds from when the roll `began`."""
        take = self._takes.setdefault(roll, _Take(began))
        take.began, take.until = began, max(take.until, until)
        for time, jpeg in self._recent:
            if time - began >= since:
                take.add(time, jpeg)
        while len(self._takes) > _MOST_CLIPS or (len(self._takes) > 1 and self._is_full):
            del self._takes[next(iter(self._takes))]

    def cut(self) -> None:
        """The next camera has its own clock."""
        self._recent.clear()
        self.newest = None
        for take in self._takes.values():
            take.until = -inf

    def clips(self) -> dict[str, Clip]:
        return {roll: take.frames for roll, take in self._takes.items() if take.frames}

    def has(self, roll: str) -> bool:
        return roll in self._takes

    @property
    def _is_full(self) -> bool:
        takes = self._takes.values()
        return sum(len(jpeg) for take in takes for jpeg in take.frames.values()) > _MOST_BYTES
