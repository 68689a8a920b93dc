"""The table with no arm on it, and how a frame differs from that. Colours are channels first."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.background.light import Shadows, broad_light, middle
from paniclab_vision.tracking.masks import box_blur, dilate, neighbours, opening
from paniclab_vision.tracking.stabilise.stage import TILE
from paniclab_vision.vision.imaging.arrays import Array

_BRIGHTEST_LIGHT, _FAINT, _SPECK = 1.25, 0.08, 0.14
"""A pixel's brightness against its usual: the most that is only light, the least change, and a
sharp one."""
_DIM, _LEAST_NOISE = 30, 3
"""In grey levels. Darker pixels than the first are mostly noise."""
_LEAST_SLACK, _MOST_SLACK = 0.04, 0.9
"""The share of an edge's step that the stabiliser and the camera's blur leave as error."""
_HUE = 0.02
"""How far a colour may stray, as a share of itself."""
_SAME, _ODD, _OTHER, _PLAIN = 0.4, 0.8, 1.8, 3.5
"""Steps in a pixel's oddness, of which 1 is the most that light explains."""
_SOME_ODD, _ALL_ODD = 4.5, 8.5
"""The oddness of nine pixels together. A finger is too thin to be sure of any one."""
_LEAST_HISS, _OUTLINE, _RICH_TEXTURE = 0.008, 0.015, 0.055
"""In relief."""
_WIPED, _LOST, _NEW, _ALIKE, _KEPT = 0.2, 0.35, 0.45, 0.5, 0.8
"""Shares of a texture."""
_HALF_ARM = 7 * TILE // 12
_BINS, _COMMON, _RARER = 16, 0.012, 5
_DEEPEST_SHADE, _MOST_GLARE = 2.5, 0.8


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


@dataclass(frozen=True)
class _Texture:
    """Where the table's texture is as it was, has been wiped out, or has given way to another."""

    is_kept: Array
    is_wiped: Array
    is_other: Array


def _dot(one: Array, other: Array) -> Array:
    return np.asarray(one[0] * other[0] + one[1] * other[1] + one[2] * other[2])


def _relief(brightness: Array) -> Array:
    local = box_blur(brightness)
    return np.asarray((brightness - local) / (local + _DIM))


def _bins(colors: Array) -> Array:
    blue, green, red = np.minimum(colors * (_BINS / 256), _BINS - 1).astype(np.intp)
    return np.asarray((blue * _BINS + green) * _BINS + red)


class Backdrop:
    def __init__(self, colors: Array) -> None:
        self.colors = colors.copy()
        self._shadows = Shadows()
        self._prepare()

    def learn(self, colors: Array, shares: Array) -> None:
        # Not in place: the arm detector knows a changed backdrop by its being another array.
        self.colors = self.colors + (colors - self.colors) * shares.astype(np.float32)
        self._prepare()

    def _prepare(self) -> None:
        self._squares = _dot(self.colors, self.colors) + 1
        self._brightness = np.sqrt(self._squares)
        self.relief = _relief(self._brightness)
        self._texture = box_blur(self.relief**2)
        levels = np.clip(self.colors, 0, 255).astype(np.uint8)
        steps = (dilate(levels) - ~dilate(~levels)) * np.float32(0.5)
        self._edges = np.sqrt(_dot(steps, steps))
        self._relative_edges = self._edges / (self._brightness + _DIM)
        bins = _bins(self.colors[:, ::2, ::2].reshape(3, -1))
        self._commonness = np.bincount(bins, minlength=_BINS**3) / len(bins)
        order = np.argsort(self._edges.ravel()[::11]) * 11
        self._flat, self._steep = order[: len(order) // 2 : 4], order[-len(order) // 16 :]

    def compare(self, colors: Array, clear: Array) -> Difference:
        """`colors` are in the backdrop's light. `clear` is where the bare table last showed."""
        squares, along = _dot(colors, colors), _dot(colors, self.colors)
        brightness, light = np.sqrt(squares), along / self._squares
        stray = np.sqrt(np.maximum(squares - light * along, 0))
        relief = _relief(brightness)
        sharp, step = np.abs(relief - self.relief), np.abs(brightness - self._brightness)

        # This frame's own errors, at three times their medians.
        flat, steep = (each[clear.ravel()[each]] for each in (self._flat, self._steep))
        noise, grain = _LEAST_NOISE + 3 * middle(stray.take(flat)), middle(sharp.take(flat))
        slips = step.take(steep) / (self._edges.take(steep) + 8)
        slack = min(_LEAST_SLACK + 3 * middle(slips), _MOST_SLACK)
        leeway = noise + slack * self._edges
        faint = step - leeway > _FAINT * self._brightness - noise / 2

        dimmest = np.minimum(brightness, self._brightness) + _DIM
        hiss = (_LEAST_HISS + 3 * grain) ** 2 + (0.3 * noise / dimmest) ** 2
        texture = self._compare_texture(relief, hiss)
        shadows = np.flatnonzero(texture.is_kept & faint & (self._texture > _RICH_TEXTURE**2))
        self._shadows.learn(light.take(shadows), stray.take(shadows) / (step.take(shadows) + 1))

        tint = self._shadows.tint * np.minimum(step, self._brightness / 2)
        oddness = stray / (0.7 * leeway + _HUE * brightness + tint)
        is_plain, is_hue_edge = oddness > _PLAIN, (oddness > _OTHER) & dilate(oddness < 0.5, 2)
        np.maximum(oddness, 0.5 + self._past_light(brightness, light) / leeway, out=oddness)
        np.maximum(oddness, np.float32(1.3) * (faint & texture.is_wiped), out=oddness)
        oddness *= 1 - np.float32(1 - _SAME) * texture.is_kept
        sums = neighbours(np.minimum(oddness, 2))
        covered = (oddness > _ODD) & (sums > _ALL_ODD)

        # A change of light has no outline, however deep or coloured it is.
        outline = (texture.is_other | (is_hue_edge & ~texture.is_kept)) & (covered | faint)
        is_outlined, is_lit = dilate(outline, _HALF_ARM), light > 1 - _FAINT
        covered &= is_outlined | (is_plain & ~texture.is_kept)
        is_odd = (oddness > _SAME) & (sums > _SOME_ODD)
        faint |= (is_odd | (texture.is_wiped & is_lit)) & ~texture.is_kept
        return Difference(
            colors=colors,
            relief=relief,
            covered=covered,
            faint=opening(faint) | covered,
            shaded=texture.is_kept | ~is_outlined,
            lit=is_lit,
            specks=sharp > _SPECK + 4 * grain + slack * self._relative_edges,
        )

    def _compare_texture(self, relief: Array, hiss: Array) -> _Texture:
        """A shadow keeps the table's texture; a sleeve of the table's colour does not."""
        now, before, shared = box_blur(relief**2), self._texture, box_blur(relief * self.relief)
        explained, is_textured = np.maximum(shared, 0) ** 2 / (before + hiss / 4), before > hiss
        is_new = now - explained > _NEW * now + hiss + _OUTLINE**2
        return _Texture(
            is_kept=is_textured & (explained > _KEPT * now) & (shared > _ALIKE * before),
            is_wiped=is_textured & (now < _WIPED * before),
            is_other=is_new | ((before > 3 * hiss) & (shared < _LOST * before)),
        )

    def _past_light(self, brightness: Array, light: Array) -> Array:
        """By how much each pixel is darker than any shadow, or lighter than any lamp makes it."""
        darkest, lightest = broad_light(light)
        darker = self._shadows.shade * darkest * self._brightness - brightness
        lighter = brightness - _BRIGHTEST_LIGHT * lightest * self._brightness
        return np.asarray(np.maximum(darker, lighter))

    def unshaded(self, colors: Array, bare: Array) -> Array:
        """As they would be without the shadows that lie on the `bare` table round them."""
        light = np.sqrt(_dot(colors, colors)) / self._brightness
        total, count = (box_blur(box_blur(each * bare)) for each in (light, np.float32(1)))
        return np.asarray(
            colors * np.clip((count + 0.01) / (total + 0.01), _MOST_GLARE, _DEEPEST_SHADE)
        )

    def is_uncovered(self, places: Array, colors: Array) -> Array:
        """Whether the table's own colour shows where the backdrop has a rare one."""
        now, before = (
            self._commonness[_bins(each.reshape(3, -1).take(places, axis=1))]
            for each in (colors, self.colors)
        )
        return np.asarray((now > _COMMON) & (now > _RARER * before))
