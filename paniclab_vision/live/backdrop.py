"""The table with no arm on it, and how a frame differs from that. Colours are channels first."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.masks import grown, neighbours, smoothed, without_threads
from paniclab_vision.vision.arrays import Array

_USUAL_SHADE, _DEEPEST_SHADE, _BRIGHTEST_LIGHT = 0.62, 0.3, 1.25
"""Beyond these shares of its usual brightness, a pixel is not the table in another light."""
_FAINT = 0.08
_HUE, _TINT = 0.02, 0.09
"""How far a colour may stray: as a share of itself, and of the light that a shadow takes away."""
_SPECK = 0.14
_BINS, _COMMON = 16, 0.012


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
    shaded: Array
    """Where the table's texture shows as it did, in whatever light."""
    specks: Array
    """Small sharp changes, such as a white die on a white table."""
    slack: float
    """How much of an edge's step the steadying and the camera's blur leave as error."""


def _dot(one: Array, other: Array) -> Array:
    return np.asarray(one[0] * other[0] + one[1] * other[1] + one[2] * other[2])


def _relief(brightness: Array) -> Array:
    local = smoothed(brightness)
    return np.asarray((brightness - local) / (local + 30))


def _bins(colors: Array) -> Array:
    blue, green, red = np.minimum(colors * (_BINS / 256), _BINS - 1).astype(np.intp)
    return np.asarray((blue * _BINS + green) * _BINS + red)


def _middle(values: Array) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0


class Backdrop:
    def __init__(self, colors: Array) -> None:
        self.colors = colors.copy()
        self._shade = _USUAL_SHADE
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
        bins = _bins(self.colors[:, ::2, ::2].reshape(3, -1))
        self._commonness = np.bincount(bins, minlength=_BINS**3) / len(bins)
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
        noise = 3 + 3 * _middle(stray.take(flat))
        slack = min(0.04 + 3 * _middle(step.take(steep) / (self._edges.take(steep) + 8)), 0.9)
        leeway = noise + slack * self._edges
        faint = step - leeway > _FAINT * self._brightness - noise / 2

        # A shadow keeps the table's texture; a sleeve of the table's colour does not.
        grain = _middle(sharp.take(flat))
        is_textured = self._texture > (0.01 + 3 * grain) ** 2
        is_kept = is_textured & (smoothed(sharp * sharp) < 0.13 * self._texture)
        is_wiped = is_textured & (smoothed(relief * relief) < 0.2 * self._texture)
        self._learn_shade(light[is_kept & faint & (self._texture > 0.005)])

        tint = _TINT * np.minimum(step, 0.5 * self._brightness)
        odds = stray / (0.7 * leeway + _HUE * brightness + tint)
        darker = self._shade * self._brightness - brightness
        lighter = brightness - _BRIGHTEST_LIGHT * self._brightness
        np.maximum(odds, 1 + np.maximum(darker, lighter) / leeway - 0.5, out=odds)
        np.maximum(odds, np.float32(1.3) * (faint & is_wiped), out=odds)
        odds *= 1 - np.float32(0.6) * is_kept
        # A finger is too thin to be sure of any one of its pixels.
        covered = (odds > 0.8) & (neighbours(np.minimum(odds, 2)) > 8.5)
        specks = sharp > _SPECK + 4 * grain + slack * self._relative_edges
        faint = without_threads(faint) | covered
        return Difference(colors, relief, covered, faint, is_kept, specks, slack)

    def unshaded(self, colors: Array, bare: Array) -> Array:
        """As they would be without the shadows that lie on the `bare` table round them."""
        light = np.sqrt(_dot(colors, colors)) / self._brightness
        total, count = (smoothed(smoothed(each * bare)) for each in (light, np.float32(1)))
        return np.asarray(colors * np.clip((count + 0.01) / (total + 0.01), 0.8, 2.5))

    def _learn_shade(self, lights: Array) -> None:
        """Where a shadow falls on a tile, it shows how deep this room's shadows are."""
        if len(lights) > 12:
            deep = 0.85 * float(np.partition(lights, len(lights) // 6)[len(lights) // 6])
            wanted = min(max(deep, _DEEPEST_SHADE), _USUAL_SHADE)
            self._shade += (wanted - self._shade) * (0.5 if wanted < self._shade else 0.01)

    def is_uncovered(self, places: Array, colors: Array) -> Array:
        """Whether the table's own colour shows where the backdrop has a rare one."""
        now, before = (
            self._commonness[_bins(each.reshape(3, -1)[:, places])]
            for each in (colors, self.colors)
        )
        return np.asarray((now > _COMMON) & (now > 5 * before))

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
