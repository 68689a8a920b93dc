"""The table with no arm on it, and how a frame differs from that. Colours are channels first."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.light import Shadows, broad_light, gains, middle
from paniclab_vision.live.masks import grown, neighbours, smoothed, without_threads
from paniclab_vision.vision.arrays import Array

_BRIGHTEST_LIGHT, _FAINT = 1.25, 0.08
"""A pixel's brightness against its usual: the most that is only light, and the least change."""
_HUE = 0.02
"""How far a colour may stray, as a share of itself."""
_PLAIN = 3.5
"""A colour that strays so many times further is no light's doing."""
_OUTLINE, _SPECK, _HALF_ARM = 0.015, 0.14, 7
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
    """That, what may be a shadow, and what hardly differs."""
    shaded: Array
    """Where only the light can have changed: the texture is as it was, or no outline is near."""
    lit: Array
    """Where it is no darker than the table, and so no shadow."""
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


class Backdrop:
    def __init__(self, colors: Array) -> None:
        self.colors = colors.copy()
        self._shadows = Shadows()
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
        colors = colors * gains(colors, self.colors, clear)
        squares, along = _dot(colors, colors), _dot(colors, self.colors)
        brightness, light = np.sqrt(squares), along / self._squares
        stray = np.sqrt(np.maximum(squares - light * along, 0))
        relief = _relief(brightness)
        sharp, step = np.abs(relief - self.relief), np.abs(brightness - self._brightness)

        flat, steep = (each[clear.ravel()[each]] for each in (self._flat, self._steep))
        noise = 3 + 3 * middle(stray.take(flat))
        slack = min(0.04 + 3 * middle(step.take(steep) / (self._edges.take(steep) + 8)), 0.9)
        leeway = noise + slack * self._edges
        faint = step - leeway > _FAINT * self._brightness - noise / 2

        # A shadow keeps the table's texture; a sleeve of the table's colour does not.
        grain = middle(sharp.take(flat))
        dimmest = np.minimum(brightness, self._brightness) + 30
        hiss = (0.008 + 3 * grain) ** 2 + (0.3 * noise / dimmest) ** 2
        texture, shared = smoothed(relief * relief), smoothed(relief * self.relief)
        explained = np.maximum(shared, 0) ** 2 / (self._texture + hiss / 4)
        is_textured = self._texture > hiss
        is_kept = is_textured & (explained > 0.8 * texture) & (shared > 0.5 * self._texture)
        is_wiped = is_textured & (texture < 0.2 * self._texture)
        shadows = np.flatnonzero(is_kept & faint & (self._texture > 0.003))
        self._shadows.learn(light.take(shadows), stray.take(shadows) / (step.take(shadows) + 1))

        tint = self._shadows.tint * np.minimum(step, 0.5 * self._brightness)
        odds = stray / (0.7 * leeway + _HUE * brightness + tint)
        is_plain, is_hue_edge = odds > _PLAIN, (odds > 1.8) & grown(odds < 0.5, 2)
        darkest, lightest = broad_light(light)
        darker = self._shadows.shade * darkest * self._brightness - brightness
        lighter = brightness - _BRIGHTEST_LIGHT * lightest * self._brightness
        np.maximum(odds, 1 + np.maximum(darker, lighter) / leeway - 0.5, out=odds)
        np.maximum(odds, np.float32(1.3) * (faint & is_wiped), out=odds)
        odds *= 1 - np.float32(0.6) * is_kept
        # A finger is too thin to be sure of any one of its pixels.
        sums = neighbours(np.minimum(odds, 2))
        covered = (odds > 0.8) & (sums > 8.5)
        # A change of light has no outline, however deep or coloured it is.
        is_new = texture - explained > 0.45 * texture + hiss + _OUTLINE**2
        is_lost = (self._texture > 3 * hiss) & (shared < 0.35 * self._texture)
        is_outlined = grown(
            (is_new | is_lost | (is_hue_edge & ~is_kept)) & (covered | faint), _HALF_ARM
        )
        covered &= is_outlined | (is_plain & ~is_kept)
        specks = sharp > _SPECK + 4 * grain + slack * self._relative_edges
        is_lit = light > 1 - _FAINT
        faint |= (((odds > 0.4) & (sums > 4.5)) | (is_wiped & is_lit)) & ~is_kept
        faint = without_threads(faint) | covered
        return Difference(
            colors, relief, covered, faint, is_kept | ~is_outlined, is_lit, specks, slack
        )

    def likeness(self, relief: Array, places: Array) -> float:
        """How well some pixels keep the table's texture: about 1 in any light, 0 under an arm."""
        now, before = relief.take(places), self.relief.take(places)
        return float(now @ before / np.sqrt((now @ now) * (before @ before) + 1e-4))

    def unshaded(self, colors: Array, bare: Array) -> Array:
        """As they would be without the shadows that lie on the `bare` table round them."""
        light = np.sqrt(_dot(colors, colors)) / self._brightness
        total, count = (smoothed(smoothed(each * bare)) for each in (light, np.float32(1)))
        return np.asarray(colors * np.clip((count + 0.01) / (total + 0.01), 0.8, 2.5))

    def is_uncovered(self, places: Array, colors: Array) -> Array:
        """Whether the table's own colour shows where the backdrop has a rare one."""
        now, before = (
            self._commonness[_bins(each.reshape(3, -1).take(places, axis=1))]
            for each in (colors, self.colors)
        )
        return np.asarray((now > _COMMON) & (now > 5 * before))
