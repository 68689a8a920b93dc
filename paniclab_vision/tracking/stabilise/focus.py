"""Whether a frame is as sharp as this table has been. A blurred die may pass for another."""

from collections import deque
from math import hypot, inf

import numpy as np

from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import Array, median
from paniclab_vision.vision.imaging.blur import blur_of
from paniclab_vision.vision.imaging.picture import Picture

_SAMPLED_TILES = 9  # As many as `blur_of` uses.
_SETTINGS = SETTINGS.gaps


class Focus:
    """Puts reads off while the camera hunts for its focus."""

    def __init__(self) -> None:
        self._blurs: deque[float] = deque(maxlen=_SETTINGS.blur_reads)
        self._blurred_since = inf
        self._hunt = inf, inf
        """When a read was last put off, from and to."""

    def waited_since(self, moved_at: float) -> float:
        """Return when a read was first put off, if motion at that time may be only the focus."""
        since, until = self._hunt
        return since if since <= moved_at <= until + _SETTINGS.slowest_frame_seconds else inf

    def admits(self, time: float, picture: Picture, corners: Array) -> bool:
        """Tell whether a frame may be read. `corners` are those of the tiles that lie bare."""
        if not len(corners):
            return True
        corners = corners[:: max(len(corners) // _SAMPLED_TILES, 1)]
        axes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 2)
        blur = blur_of(list(picture.pyramid.tiles(corners.mean(axis=1), axes)))
        if self._blurs and blur > hypot(median(np.array(self._blurs)), _SETTINGS.extra_blur_tiles):
            self._blurred_since = min(self._blurred_since, time)
            if time - self._blurred_since < _SETTINGS.longest_hunt_seconds:
                self._hunt = self._blurred_since, time
                return False
        else:
            self._blurred_since = inf
        self._blurs.append(blur)
        return True
