"""The frames of the last few photo finishes, in bounded memory."""

from collections import deque
from dataclasses import dataclass, field

_SECONDS, _MOST_FRAMES, _MOST_CLIPS, _MOST_BYTES = 4.0, 240, 6, 80_000_000


@dataclass
class _Clip:
    frames: dict[float, bytes] = field(default_factory=dict)
    until: float = 0.0


class Reel:
    def __init__(self) -> None:
        self.newest: bytes | None = None
        self.count = 0
        self._recent: deque[tuple[float, bytes]] = deque(maxlen=_MOST_FRAMES)
        self._clips: dict[str, _Clip] = {}

    def add(self, time: float, jpeg: bytes) -> None:
        self.newest, self.count = jpeg, self.count + 1
        self._recent.append((time, jpeg))
        while self._recent[0][0] < time - _SECONDS:
            self._recent.popleft()
        for clip in self._clips.values():
            if time <= clip.until and len(clip.frames) < _MOST_FRAMES:
                clip.frames[time] = jpeg

    def keep(self, roll: str, since: float, until: float) -> None:
        """Also those of that time that are yet to come."""
        clip = self._clips.setdefault(roll, _Clip())
        clip.until = max(clip.until, until)
        for time, jpeg in self._recent:
            if since <= time <= until and len(clip.frames) < _MOST_FRAMES:
                clip.frames[time] = jpeg
        while len(self._clips) > _MOST_CLIPS or (len(self._clips) > 1 and self._is_full):
            del self._clips[next(iter(self._clips))]

    def cut(self) -> None:
        """The next camera has its own clock."""
        self._recent.clear()
        self.newest = None
        for clip in self._clips.values():
            clip.until = -1

    def frames(self, roll: str) -> list[tuple[float, bytes]]:
        return sorted(self._clips[roll].frames.items()) if roll in self._clips else []

    def has(self, roll: str) -> bool:
        return roll in self._clips and bool(self._clips[roll].frames)

    @property
    def _is_full(self) -> bool:
        clips = self._clips.values()
        return sum(len(jpeg) for clip in clips for jpeg in clip.frames.values()) > _MOST_BYTES
