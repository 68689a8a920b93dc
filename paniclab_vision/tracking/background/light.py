"""The light on the table: exposure, a lamp's bands, bodies' shadows, and what arms' shadows do."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.masks import dilate
from paniclab_vision.vision.imaging.arrays import Array

_USUAL_SHADE, _DEEPEST_SHADE, _USUAL_TINT, _MOST_TINT = 0.62, 0.3, 0.09, 0.25
_CELL, _BROAD = 4, 4
"""In pixels; and in cells to either side, which makes a square wider than any arm."""
_LEAST_CLEAR, _EVEN_ROW, _DEEPEST_BAND = 0.2, 1.1, 1.6
_FEWEST_SHADED, _DEEPER, _MORE_TINTED = 12, 0.85, 1.2
"""In pixels; and the margins that are left round the shadows that were seen."""
_QUICKLY, _SLOWLY = 0.4, 0.02
"""A deeper shadow is learnt at once, and forgotten over many frames."""


def middle(values: Array) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0


def gains(colors: Array, usual: Array, clear: Array) -> Array:
    """They undo the exposure and the white balance, and row by row a mains lamp's bands."""
    ratios, clear = (usual[:, :, ::5] + 2) / (colors[:, :, ::5] + 2), clear[:, ::5]
    some = (
        ratios[:, ::3][:, clear[::3]] if clear[::3].mean() > _LEAST_CLEAR else ratios.reshape(3, -1)
    )
    overall = np.partition(some, some.shape[1] // 2, axis=1)[:, some.shape[1] // 2, None, None]
    ordered = np.sort(np.where(clear, (ratios / overall).mean(axis=0), 99), axis=1)
    every, counts = np.arange(len(ordered)), clear.sum(axis=1)
    # Shadows only darken, so a row's lighter pixels tell its light. A band crosses all of it.
    low, rows, high = (ordered[every, counts * tenths // 10] for tenths in (2, 4, 7))
    known = np.flatnonzero((counts > clear.shape[1] // 3) & (high < _EVEN_ROW * low))
    if len(known) < len(rows) // 3:
        return overall
    rows = np.interp(np.arange(-1, len(rows) + 1), known, rows[known])
    rows = np.clip(
        (rows[:-2] + rows[1:-1] + rows[2:]) / 3, 1 / _DEEPEST_BAND, _DEEPEST_BAND
    ).astype(np.float32)
    return np.asarray(overall * rows[:, None])


def broad_light(light: Array) -> tuple[Array, Array]:
    """The least and the most light round each pixel, of what is too wide to be an arm."""
    cells = light[_CELL // 2 :: _CELL, _CELL // 2 :: _CELL]
    # One stray cell must not spoil a whole square.
    darkest = np.minimum(-dilate(-dilate(-dilate(-cells), _BROAD + 1), _BROAD + 2), 1)
    lightest = np.maximum(dilate(-dilate(-dilate(cells), _BROAD + 1), _BROAD + 2), 1)
    rows, columns = (
        np.minimum(np.arange(count) // _CELL, most - 1)
        for count, most in zip(light.shape, cells.shape, strict=True)
    )
    return darkest.take(columns, 1)[rows], lightest.take(columns, 1)[rows]


@dataclass
class Shadows:
    """Where a shadow falls on a tile, it shows how deep and how coloured this room's are."""

    shade: float = _USUAL_SHADE
    """The least share of the light that one leaves."""
    tint: float = _USUAL_TINT
    """How far it turns a colour, as a share of the light that it takes away."""

    def learn(self, lights: Array, tints: Array) -> None:
        if (count := len(lights)) > _FEWEST_SHADED:
            deep = _DEEPER * float(np.partition(lights, count // 6)[count // 6])
            shade = min(max(deep, _DEEPEST_SHADE), _USUAL_SHADE)
            self.shade += (shade - self.shade) * (_QUICKLY if shade < self.shade else _SLOWLY)
            tint = min(max(_MORE_TINTED * middle(tints), _USUAL_TINT), _MOST_TINT)
            self.tint += (tint - self.tint) * (_QUICKLY if tint > self.tint else _SLOWLY)
