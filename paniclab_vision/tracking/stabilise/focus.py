"""Whether a frame is as sharp as this table has been. A blurred die may pass for another."""

from collections import deque
from math import hypot, inf

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, median
from paniclab_vision.vision.imaging.blur import blur_of
from paniclab_vision.vision.imaging.picture import Picture

_LOOKS, _SAMPLES = 5, 9
_LEEWAY = 0.016
"""In tiles: the blur that may be added to the usual."""
_LONGEST_HUNT, _SLOWEST_FRAME = 2.0, 0.2
"""In seconds. A picture that stays blurred for longer will not get better."""


class Focus:
    def __init__(self) -> None:
        self._blurs: deque[float] = deque(maxlen=_LOOKS)
        self._blurred_since = inf
        self._hunt = inf, inf
        """When a look was last put off, from and to."""

    def waited_since(self, stirred_at: float) -> float:
        """When a look was first due, if what stirred the dice then may only have been the focus."""
        since, until = self._hunt
        return since if since <= stirred_at <= until + _SLOWEST_FRAME else inf

    def admits(self, time: float, picture: Picture, corners: Array) -> bool:
        """`corners` are those of the tiles that lie bare."""
        if not len(corners):
            return True
        corners = corners[:: max(len(corners) // _SAMPLES, 1)]
        axes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 2)
        blur = blur_of(list(picture.pyramid.tiles(corners.mean(axis=1), axes)))
        if self._blurs and blur > hypot(median(np.array(self._blurs)), _LEEWAY):
            self._blurred_since = min(self._blurred_since, time)
            if time - self._blurred_since < _LONGEST_HUNT:
                self._hunt = self._blurred_since, time
                return False
        else:
            self._blurred_since = inf
        self._blurs.append(blur)
        return True
