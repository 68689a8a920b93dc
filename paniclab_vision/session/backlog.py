"""The frames that wait to be seen. A slow device lags before it loses any."""

from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")


class Backlog(Generic[T]):
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._waiting: deque[tuple[T, int]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def put(self, frame: T, size: int) -> list[T]:
        """Gives the oldest, which are dropped to make room."""
        self._waiting.append((frame, size))
        self._bytes += size
        dropped = []
        while len(self._waiting) > 1 and self._bytes > self._most_bytes:
            dropped.append(self.take())
        return dropped

    def take(self) -> T:
        frame, size = self._waiting.popleft()
        self._bytes -= size
        return frame
