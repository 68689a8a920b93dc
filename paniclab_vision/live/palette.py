"""The colours of the arms at this table, learnt where they cross the tiles.

Brown skin on wood, or a grey sleeve on a grey cloth, passes for a shadow. On a tile it does not.
"""

import numpy as np

from paniclab_vision.live.masks import grown, neighbours, shrunk
from paniclab_vision.vision.arrays import Array

_HUES, _HUE_STEP, _LIGHTS, _LIGHT_STEP = 48, 0.05, 24, 0.13
_KEPT = 0.97
"""Of the counts, from one frame with an arm in it to the next."""
_LEAST_SHARE, _FEWEST = 0.15, 6


def _bins(colors: Array) -> Array:
    blue, green, red = np.log(colors + 12)
    hues = (np.clip((each - green) / _HUE_STEP + _HUES / 2, 0, _HUES - 1) for each in (blue, red))
    light = np.clip((green - np.log(12)) / _LIGHT_STEP, 0, _LIGHTS - 1)
    first, second, third = (each.astype(np.intp) for each in (*hues, light))
    return np.asarray((first * _HUES + second) * _LIGHTS + third)


class Palette:
    def __init__(self) -> None:
        self._sure, self._all = np.zeros((2, _HUES**2 * _LIGHTS), np.float32)

    def filled(self, covered: Array, faint: Array, lit: Array, colors: Array) -> Array:
        """`covered`, with the faint pixels of any colour that has often been an arm's."""
        if not len(places := np.flatnonzero(faint)):
            return covered
        bins = _bins(colors.reshape(3, -1).take(places, axis=1))
        is_sure = (shrunk(covered) | (covered & lit)).take(places)
        for counts, seen in ((self._sure, bins[is_sure]), (self._all, bins)):
            counts *= _KEPT
            np.add.at(counts, seen, np.float32(1))
        is_arm = np.zeros_like(covered)
        least = _LEAST_SHARE * self._all[bins] + _FEWEST
        # What cannot be a shadow needs less to vouch for it.
        is_arm.ravel()[places] = self._sure[bins] > least * np.where(lit.take(places), 0.1, 1)
        # A thin fringe is only an arm's blur.
        is_thick = neighbours((is_arm & ~covered).view(np.uint8)) > 6
        return np.asarray(covered | (is_arm & grown(is_thick)))
