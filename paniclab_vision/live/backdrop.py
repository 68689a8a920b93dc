"""The table with no arm on it, and how a frame differs from that. Colours are channels first."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.masks import grown, smoothed, without_threads
from paniclab_vision.vision.arrays import Array

_DEEPEST_SHADE, _BRIGHTEST_LIGHT = 0.4, 1.5
"""Beyond these shares of its usual brightness, a pixel is not the table in another light."""
_FAINT = 0.09
_HUE, _TINT = 0.04, 0.12
"""How far a colour may stray: as a share of itself, and of the light that a shadow takes away."""
_SPECK = 0.14


@dataclass(frozen=True)
class Difference:
    colors: Array
    """The frame, in the backdrop's light."""
    relief: Array
    """Each pixel's brightness against its surroundings: a shadow leaves it as it was."""
    covered: Array
    """What no change of light explains."""
    faint: Array
    """That, and what may be a shadow."""
    specks: Array
    """Small sharp changes, such as a white die on a white table."""
    slack: float
    """How much of an edge's step the steadying and the camera's blur leave as error."""


def _dot(one: Array, other: Array) -> Array:
    return np.asarray(one[0] * other[0] + one[1] * other[1] + one[2] * other[2])


def _relief(brightness: Array) -> Array:
    local = smoothed(brightness)
    return np.asarray((brightness - local) / (local + 30))


def _middle(values: Array) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0


class Backdrop:
    def __init__(self, colors: Array) -> None:
        self.colors = colors.copy()
        self._prepare()

    def learn(self, colors: Array, shares: Array) -> None:
        self.colors += (colors - self.colors) * shares.astype(np.float32)
        self._prepare()

    def _prepare(self) -> None:
        self._squares = _dot(self.colors, self.colors) + 1
        self._brightness = np.sqrt(self._squares)
        self.relief = _relief(self._brightness)
        self._texture = smoothed(self.relief**2)
        steps = (grown(self.colors) + grown(-self.colors)) / 2
        self._edges = np.sqrt(_dot(steps, steps))
        self._relative_edges = self._edges / (self._brightness + 30)
        order = np.argsort(self._edges.ravel()[::11]) * 11
        self._flat, self._steep = order[: len(order) // 2 : 4], order[-len(order) // 16 :]

    def compare(self, colors: Array, clear: Array) -> Difference:
        """`clear` is where the last frame showed the bare table."""
        colors = colors * self._gains(colors, clear)
        squares, along = _dot(colors, colors), _dot(colors, self.colors)
        brightness, light = np.sqrt(squares), along / self._squares
        stray = np.sqrt(np.maximum(squares - light * along, 0))
        relief = _relief(brightness)
        sharp, step = np.abs(relief - self.relief), np.abs(brightness - self._brightness)

        flat, steep = (each[clear.ravel()[each]] for each in (self._flat, self._steep))
        noise = 4 + 3 * _middle(stray.take(flat))
        slack = min(0.1 + 4 * _middle(step.take(steep) / (self._edges.take(steep) + 8)), 0.9)
        leeway = noise + slack * self._edges
        change = step - leeway
        tint = _TINT * np.minimum(step, 0.5 * self._brightness)
        covered = stray > 0.7 * leeway + _HUE * brightness + tint
        covered |= brightness + 0.5 * leeway < _DEEPEST_SHADE * self._brightness
        covered |= brightness - leeway > _BRIGHTEST_LIGHT * self._brightness
        faint = change > _FAINT * self._brightness - noise / 2
        # A shadow keeps the table's texture; a sleeve of the table's colour does not.
        grain = _middle(sharp.take(flat))
        is_textured = self._texture > (0.012 + 3 * grain) ** 2
        is_smooth = smoothed(relief * relief) < 0.2 * self._texture
        covered |= faint & is_textured & is_smooth
        specks = sharp > _SPECK + 4 * grain + slack * self._relative_edges
        covered = without_threads(covered)
        return Difference(colors, relief, covered, without_threads(faint) | covered, specks, slack)

    def _gains(self, colors: Array, clear: Array) -> Array:
        """Undo the exposure and the white balance, and row by row a mains lamp's bands."""
        ratios = (self.colors[:, :, ::5] + 2) / (colors[:, :, ::5] + 2)
        clear = clear[:, ::5]
        some = ratios[:, ::3][:, clear[::3]] if clear[::3].mean() > 0.2 else ratios.reshape(3, -1)
        overall = np.partition(some, some.shape[1] // 2, axis=1)[:, some.shape[1] // 2]
        ratios = (ratios / overall[:, None, None]).mean(axis=0)
        ordered, counts = np.sort(np.where(clear, ratios, np.inf), axis=1), clear.sum(axis=1)
        # Shadows only darken, so the row's lighter pixels tell its light.
        rows = ordered[np.arange(len(ordered)), counts * 2 // 5]
        known = np.flatnonzero(counts > clear.shape[1] // 4)
        if len(known) < 2:
            return np.asarray(overall[:, None, None])
        rows = np.interp(np.arange(-1, len(rows) + 1), known, rows[known])
        rows = np.clip((rows[:-2] + rows[1:-1] + rows[2:]) / 3, 0.6, 1.6).astype(np.float32)
        return np.asarray(overall[:, None, None] * rows[:, None])
