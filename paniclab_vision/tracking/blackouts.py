"""The gaps in what was seen: stalls, damaged frames, and frames in which the table was lost."""

from collections import deque
from math import inf

import numpy as np

from paniclab_vision.game.race import Blackout
from paniclab_vision.tracking.scene import Scene
from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import median
from paniclab_vision.vision.imaging.picture import Picture

_SETTINGS = SETTINGS.gaps


class Blackouts:
    """Finds the blackouts among the times of the frames that showed the table.

    Attributes:
        seen_at: The time of the last such frame.
        last: The latest blackout.
    """

    def __init__(self) -> None:
        self.seen_at = inf
        self.last = Blackout(-inf, -inf)
        self._waits: deque[float] = deque(maxlen=_SETTINGS.usual_of_frames)

    def see(self, time: float, unseen_since: float = inf) -> Blackout | None:
        """Note a frame, and return the blackout that it ends, if any.

        The frames after `unseen_since` have turned out to show nothing.
        """
        before, self.seen_at = self.seen_at, time
        if before == inf:
            return None
        since = min(before, unseen_since)
        usual = median(np.array(self._waits)) if self._waits else 0
        self._waits.append(time - before)
        if time - since <= max(_SETTINGS.shortest_seconds, _SETTINGS.shortest_waits * usual):
            return None
        self.last = Blackout(since, time)
        return self.last


class Damage:
    """Tells how far a video's damage really smears it.

    A decoder can only say that it may, up to the next key frame, which is seconds away. Most
    damage leaves no mark on the ring, or is painted over sooner.
    """

    def __init__(self) -> None:
        self._faults, self._is_cleared = -1, False
        self._checked_at = -inf

    def may_smear(self, time: float, picture: Picture, scene: Scene | None) -> bool:
        """Tell whether a damaged frame is to be passed over: no frame since has looked sound."""
        if picture.faults != self._faults:
            self._faults, self._is_cleared, self._checked_at = picture.faults, False, time
        elif not self._is_cleared and abs(time - self._checked_at) >= _SETTINGS.check_gap_seconds:
            self._checked_at = time
            self._is_cleared = scene is not None and scene.shows_bare_table(picture)
        return not self._is_cleared
