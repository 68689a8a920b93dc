"""Undo a camera's changes of exposure and white balance, and a mains lamp's rolling bands."""

import numpy as np

from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import Array

_SETTINGS = SETTINGS.background


def gains(colors: Array, usual: Array, clear: Array) -> Array:
    """Return the factor for each channel and row that puts a frame in its `usual` light.

    `clear` is the mask of where the bare table last showed. Channels come first.
    """
    ratios, clear = (usual[:, :, ::5] + 2) / (colors[:, :, ::5] + 2), clear[:, ::5]
    is_enough = clear[::3].mean() > _SETTINGS.least_clear_share
    some = ratios[:, ::3][:, clear[::3]] if is_enough else ratios.reshape(3, -1)
    half = some.shape[1] // 2
    overall = np.partition(some, half, axis=1)[:, half, None, None]
    return np.asarray(overall * _bands((ratios / overall).mean(axis=0), clear))


def _bands(ratios: Array, clear: Array) -> Array:
    """The factor for each row, as a column."""
    ordered, counts = np.sort(np.where(clear, ratios, 99), axis=1), clear.sum(axis=1)
    every = np.arange(len(ordered))
    # Shadows only darken, so a row's lighter pixels tell its light. A band crosses all of it.
    low, rows, high = (ordered[every, counts * tenths // 10] for tenths in (2, 4, 7))
    is_even = high < _SETTINGS.even_row_ratio * low
    known = np.flatnonzero((counts > clear.shape[1] // 3) & is_even)
    if len(known) < len(rows) // 3:
        return np.ones((1, 1), np.float32)
    rows = np.interp(np.arange(-1, len(rows) + 1), known, rows[known])
    smooth, deepest = (rows[:-2] + rows[1:-1] + rows[2:]) / 3, _SETTINGS.deepest_band_ratio
    return np.asarray(np.clip(smooth, 1 / deepest, deepest), np.float32)[:, None]
