"""The gaps in what was seen: stalls, damaged frames, and frames in which the table was lost."""

from collections import deque
from math import inf

import numpy as np

from paniclab_vision.game.race import Blackout
from paniclab_vision.vision.imaging.arrays import median

_SHORTEST, _FRAMES_LOST = 0.12, 2.5
"""A blackout is longer than both: in seconds, and in the usual waits between frames."""
_USUAL_OF = 15


class Blackouts:
    def __init__(self) -> None:
        self.seen_at = inf
        """The time of the last frame that showed the table."""
        self.last = Blackout(-inf, -inf)
        self._waits: deque[float] = deque(maxlen=_USUAL_OF)

    def see(self, time: float, unseen_since: float = inf) -> Blackout | None:
        """A frame shows the table. Those after `unseen_since` have turned out to show nothing."""
        since, before, self.seen_at = min(self.seen_at, unseen_since), self.seen_at, time
        if before == inf:
            return None
        usual = median(np.array(self._waits)) if self._waits else 0
        self._waits.append(time - before)
        if time - since <= max(_SHORTEST, _FRAMES_LOST * usual):
            return None
        self.last = Blackout(since, time)
        return self.last
