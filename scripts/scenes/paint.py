"""Small painting tools. Colours are BGR; a sprite is BGRA."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array

Color = Sequence[float]
Points = Sequence[Sequence[float]] | Array
T = TypeVar("T")
WHITE, BLACK = (245, 245, 245), (28, 24, 26)


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def to_bytes(values: Array) -> Array:
    return np.clip(values, 0, 255).astype(np.uint8)


def hsv(hue: float, saturation: float, value: float) -> Color:
    """Hue in degrees, the others from 0 to 1."""
    pixel = np.array([[[hue % 360, min(saturation, 1), min(value, 1)]]], np.float32)
    return [255 * float(part) for part in cv2.cvtColor(pixel, cv2.COLOR_HSV2BGR)[0, 0]]


def some(rng: Generator, *ranges: tuple[float, float]) -> Color:
    """A colour from ranges of hue, saturation and value."""
    return hsv(*(rng.uniform(*span) for span in ranges))


def any_color(rng: Generator) -> Color:
    return hsv(rng.uniform(0, 360), rng.random() ** 1.4, rng.uniform(0.12, 1))


def shade(color: Color, gain: float) -> Color:
    return [min(part * gain, 255) for part in color]


def clouds(rng: Generator, size: tuple[int, int], across: int, down: int | None = None) -> Array:
    """Smooth noise, about -1 to 1."""
    grid = rng.normal(0, 0.5, (down or across, across)).astype(np.float32)
    return cv2.resize(grid, size, interpolation=cv2.INTER_CUBIC)


def blend(one: Color, other: Color, share: Array) -> Array:
    ramp = to_bytes(np.linspace(one, other, 256)).reshape(256, 1, 3)
    return cv2.applyColorMap(to_bytes(share * 255), ramp)


def rounded(points: Points, rounds: int = 3) -> Array:
    """A closed outline with its corners cut again and again."""
    outline = np.array(points, float)
    for _ in range(rounds):
        following = np.roll(outline, -1, 0)
        cuts = [0.75 * outline + 0.25 * following, 0.25 * outline + 0.75 * following]
        outline = np.stack(cuts, 1).reshape(-1, 2)
    return outline


@lru_cache(64)
def rounded_square(side: int, radius: float) -> Array:
    """The alpha of a square whose corners have `radius`, as a share of its side."""
    reach = np.maximum(np.abs(np.arange(side) - (side - 1) / 2) - side * (0.5 - radius), 0)
    return to_bytes((side * radius + 1 - np.hypot(reach[:, None], reach)) * 255)


def with_alpha(image: Array, alpha: Array) -> Array:
    return cv2.insertChannel(alpha, cv2.cvtColor(image, cv2.COLOR_BGR2BGRA), 3)


def oval(x: float, y: float, across: float, down: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return np.stack([x + across * np.cos(angles), y + down * np.sin(angles)], 1)


class Sketch:
    """A square drawing, in coordinates from 0 to 100."""

    def __init__(self, ground: Color, side: int = 160) -> None:
        self.image: Array = np.empty((side, side, 3), np.uint8)
        cv2.rectangle(self.image, (0, 0), (side, side), ground, -1)
        self.side = side

    def _pixels(self, points: Points) -> list[Array]:
        return [(np.array(points) * self.side * 0.16).astype(np.int32)]

    def fill(self, points: Points, color: Color) -> None:
        cv2.fillPoly(self.image, self._pixels(points), color, cv2.LINE_AA, 4)

    def line(self, points: Points, color: Color, width: float, *, closed: bool = False) -> None:
        thickness = max(round(width * self.side / 100), 1)
        cv2.polylines(self.image, self._pixels(points), closed, color, thickness, cv2.LINE_AA, 4)

    def box(self, left: float, top: float, right: float, bottom: float, color: Color) -> None:
        self.fill([(left, top), (right, top), (right, bottom), (left, bottom)], color)

    def disc(self, x: float, y: float, radius: float, color: Color) -> None:
        unit = self.side * 0.16
        center = (int(x * unit), int(y * unit))
        cv2.circle(self.image, center, int(radius * unit), color, -1, cv2.LINE_AA, 4)

    def show(self, other: "Sketch", outlines: Sequence[Points]) -> None:
        """Copy another sketch in, inside the outlines."""
        mask = np.zeros(self.image.shape[:2], np.uint8)
        for outline in outlines:
            cv2.fillPoly(mask, self._pixels(outline), (255,), cv2.LINE_8, 4)
        cv2.copyTo(other.image, mask, self.image)

    def inset(self, other: "Sketch", x: float, y: float, radius: float) -> None:
        """Copy all of another sketch in, as a small disc."""
        scale, unit = radius / 50, self.side / 100
        warp = np.array([[scale, 0, (x - radius) * unit], [0, scale, (y - radius) * unit]])
        small = Sketch(BLACK, self.side)
        small.image = cv2.warpAffine(cv2.blur(other.image, (3, 3)), warp, (self.side, self.side))
        self.show(small, [oval(x, y, radius * 0.98, radius * 0.98)])
