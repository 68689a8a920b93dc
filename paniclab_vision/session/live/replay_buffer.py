"""The frames of the last few photo finishes, in bounded memory."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

Clip = Mapping[float, bytes]
"""JPEGs, by their seconds from the roll."""
_RECENT_S = 6.0  # A touch may be told this long after it happened.
_MOST_FRAMES = 240  # Of one clip: eight seconds at the usual rate.
_MOST_CLIPS = 12  # A usual match.
_MOST_BYTES = 60_000_000  # What a phone can spare.


@dataclass
class _Recording:
    """One roll's replay: its frames, and until when it takes more."""

    began: float
    until: float = -inf
    frames: dict[float, bytes] = field(default_factory=dict)

    def add(self, time: float, jpeg: bytes) -> None:
        """Keep a frame, if it falls within the wanted stretch and there is room."""
        if time - self.began <= self.until and len(self.frames) < _MOST_FRAMES:
            self.frames[round(time - self.began, 3)] = jpeg


class ReplayBuffer:
    """The newest frames, and a clip of each of the last few races."""

    def __init__(self) -> None:
        self.newest: bytes | None = None
        self._recent: deque[tuple[float, bytes]] = deque(maxlen=_MOST_FRAMES)
        self._recordings: dict[str, _Recording] = {}

    def add(self, time: float, jpeg: bytes) -> None:
        """Take in a frame."""
        self.newest = jpeg
        self._recent.append((time, jpeg))
        while self._recent[0][0] < time - _RECENT_S:
            self._recent.popleft()
        for recording in self._recordings.values():
            recording.add(time, jpeg)

    def keep(self, roll: str, began: float, since: float, until: float) -> None:
        """Keep a stretch of a roll, even one yet to come. Times are from when it `began`."""
        recording = self._recordings.setdefault(roll, _Recording(began))
        recording.began, recording.until = began, max(recording.until, until)
        for time, jpeg in self._recent:
            if time - began >= since:
                recording.add(time, jpeg)
        while len(self._recordings) > _MOST_CLIPS or (
            len(self._recordings) > 1 and self._is_over_byte_budget
        ):
            del self._recordings[next(iter(self._recordings))]

    def cut(self) -> None:
        """Forget the newest frames, since the next camera has its own clock."""
        self._recent.clear()
        self.newest = None
        for recording in self._recordings.values():
            recording.until = -inf

    def clips(self) -> dict[str, Clip]:
        """Return the clips, by their rolls' IDs."""
        return {
            roll: recording.frames
            for roll, recording in self._recordings.items()
            if recording.frames
        }

    def has(self, roll: str) -> bool:
        """Tell whether any stretch of a roll is kept."""
        return roll in self._recordings

    @property
    def _is_over_byte_budget(self) -> bool:
        recordings = self._recordings.values()
        return (
            sum(len(jpeg) for recording in recordings for jpeg in recording.frames.values())
            > _MOST_BYTES
        )
