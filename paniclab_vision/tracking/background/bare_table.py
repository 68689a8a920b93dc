"""The background: the table with no arm on it, and how a frame differs from that."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.masks import box_filter, dilate, opening

_SETTINGS = SETTINGS.background


@dataclass(frozen=True)
class Difference:
    """How one frame differs from the background.

    Attributes:
        colors: The frame, in the background's light.
        contrast: Each pixel's brightness against its surroundings, which a soft shadow keeps.
        foreign: The mask of what has another hue, or is brighter than light makes it.
        sharp: The mask of what has another local contrast, such as a white die on a white table.
        changed: The mask of all that differs, shadows included.
        darker: The mask of what may be a shadow.
    """

    colors: Array
    contrast: Array
    foreign: Array
    sharp: Array
    changed: Array
    darker: Array


class Background:
    """A running picture of the bare table, with the channels first."""

    def __init__(self, colors: Array) -> None:
        self.colors = colors.copy()
        self._precompute_brightness_and_edges()

    def learn(self, colors: Array, shares: Array) -> None:
        """Move each pixel by its share of the way to these colours."""
        # Not in place: the hand detector knows a changed background by its being another array.
        self.colors = self.colors + (colors - self.colors) * shares.astype(np.float32)
        self._precompute_brightness_and_edges()

    def _precompute_brightness_and_edges(self) -> None:
        self._squares = _dot_over_channels(self.colors, self.colors) + 1
        self._brightness = np.sqrt(self._squares)
        self._contrast = _local_contrast(self._brightness)
        levels = np.clip(self.colors, 0, 255).astype(np.uint8)
        steps = (dilate(levels) - ~dilate(~levels)) * np.float32(0.5)
        self._edges = np.sqrt(_dot_over_channels(steps, steps))
        self._relative_edges = self._edges / (self._brightness + _SETTINGS.dim_levels)
        # Samples of the flattest half and of the steepest sixteenth measure each frame's errors.
        order = np.argsort(self._edges.ravel()[::11]) * 11
        self._flat, self._steep = order[: len(order) // 2 : 4], order[-len(order) // 16 :]

    def compare(self, colors: Array, clear: Array) -> Difference:
        """Compare a frame in the background's light. `clear` is where the table last showed."""
        squares, along = _dot_over_channels(colors, colors), _dot_over_channels(colors, self.colors)
        brightness = np.sqrt(squares)
        off_hue = np.sqrt(np.maximum(squares - along * along / self._squares, 0))
        contrast = _local_contrast(brightness)
        contrast_step = np.abs(contrast - self._contrast)
        step = np.abs(brightness - self._brightness)

        # This frame's own errors are taken at three times their medians.
        flat, steep = (each[clear.ravel()[each]] for each in (self._flat, self._steep))
        noise = _SETTINGS.least_noise_levels + 3 * _median(off_hue.take(flat))
        grain = 4 * _median(contrast_step.take(flat))
        least_slack, most_slack = _SETTINGS.edge_slack
        slips = step.take(steep) / (self._edges.take(steep) + 8)
        slack = min(least_slack + 3 * _median(slips), most_slack)
        leeway = noise + slack * self._edges

        tint = _SETTINGS.shadow_tint_share * np.minimum(step, self._brightness / 2)
        is_other_hue = off_hue > leeway + _SETTINGS.hue_share * brightness + tint
        is_brighter = brightness > _SETTINGS.brightest_share * self._brightness + leeway
        foreign = opening(is_other_hue | is_brighter)
        faint = opening(step - leeway > _SETTINGS.faint_share * self._brightness - noise / 2)
        return Difference(
            colors=colors,
            contrast=contrast,
            foreign=foreign,
            sharp=contrast_step > _SETTINGS.sharp_contrast + grain + slack * self._relative_edges,
            changed=faint | foreign,
            darker=faint & (brightness < self._brightness),
        )


def _dot_over_channels(one: Array, other: Array) -> Array:
    return np.asarray(one[0] * other[0] + one[1] * other[1] + one[2] * other[2])


def _local_contrast(brightness: Array) -> Array:
    local = box_filter(brightness)
    return np.asarray((brightness - local) / (local + _SETTINGS.dim_levels))


def _median(values: Array) -> float:
    """The upper median, or 0 of nothing."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0
