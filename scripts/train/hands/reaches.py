"""Arms that reach over a patch of the stage, in a frame and the one before."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.tracking.stabilise.view import TILE_PIXELS
from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from scripts.scenes import table
from scripts.scenes.paint import any_color, log_uniform, pick, some
from scripts.scenes.play.arm_shapes import PIXELS_PER_MM, ArmShape

_SCALE = TILE_PIXELS / table.TILE / PIXELS_PER_MM


@dataclass(frozen=True)
class Lamp:
    slant: Array
    """How far a shadow falls, for each pixel of height."""
    depth: Array
    """The share of each colour that it takes."""
    softness: float


def any_lamps(rng: Generator) -> list[Lamp]:
    count = pick(rng, [1, 1, 1, 1, 2, 3])
    return [
        Lamp(
            rng.normal(0, pick(rng, [0.4, 0.4, 0.9]), 2),
            rng.uniform(0.05, pick(rng, [0.5, 0.6, 0.85]))
            / count**0.5
            * np.exp(rng.normal(0, 0.1) * np.array([1, 0, -1]) + rng.normal(0, 0.02, 3)),
            log_uniform(rng, 0.4, 7),
        )
        for _ in range(count)
    ]


def any_skin(rng: Generator) -> Array:
    return np.array(some(rng, (0, 35), (0.12, 0.68), (0.18, 1)))


@dataclass(frozen=True)
class Reach:
    shape: ArmShape
    colors: Array
    """A row each for the hand, the sleeve and the trim."""
    axes: Array
    fingers: Array
    height: float
    smear: Array

    @property
    def warp(self) -> Array:
        return np.column_stack([self.axes, self.fingers - self.axes @ self.shape.marks[0]])

    @property
    def marks(self) -> Array:
        return np.asarray((self.shape.marks - self.shape.marks[0]) @ self.axes.T + self.fingers)

    def moved(self, step: Array, smear: Array) -> "Reach":
        """It swings about its shoulder."""
        span = self.fingers - self.marks[-1]
        turn = (span[0] * step[1] - span[1] * step[0]) / (span @ span)
        axes = rotation(float(np.clip(turn, -0.5, 0.5))) @ self.axes
        return replace(self, axes=axes, fingers=self.fingers + step, smear=smear)

    def shade(self, image: Array, lamps: list[Lamp]) -> None:
        size, half = image.shape[1::-1], (image.shape[1] // 2, image.shape[0] // 2)
        outline = cv2.extractChannel(self.shape.layers, 3)
        for lamp in lamps:
            # The arm rises from the fingers to the shoulder, so its shadow is sheared.
            rise = np.array([-0.2, 0, self.height + 0.2 * self.shape.marks[0, 0]])
            warp = (self.warp + np.outer(lamp.slant, rise)) / 2
            shadow = cv2.warpAffine(outline, warp, half, borderMode=cv2.BORDER_REPLICATE)
            shadow = cv2.GaussianBlur(_smeared(shadow, self.smear / 2), (0, 0), lamp.softness / 2)
            depths = (-np.minimum(lamp.depth, 0.95) / 255).astype(np.float32)
            image *= cv2.resize(cv2.merge([1 + shadow * depth for depth in depths]), size)

    def draw(self, image: Array, lamps: list[Lamp]) -> Array:
        """On an image of floats. Returns its alpha."""
        self.shade(image, lamps)
        size = image.shape[1::-1]
        layers = cv2.warpAffine(self.shape.layers, self.warp, size, borderMode=cv2.BORDER_REPLICATE)
        floats = _smeared(layers, self.smear).astype(np.float32)
        alpha = floats[..., 3] / 255
        image *= cv2.merge([1 - alpha] * 3)
        colors = np.vstack([self.colors / 204, np.zeros(3)]).astype(np.float32)
        image += (floats.reshape(-1, 4) @ colors).reshape(image.shape)
        return alpha


def _smeared(image: Array, smear: Array) -> Array:
    """Blurred along a line, by halves: each round doubles the copies."""
    while length(smear) > 1.5:
        smear = smear / 2
        one, other = (
            cv2.warpAffine(
                image,
                np.column_stack([np.eye(2), sign * smear / 2]),
                image.shape[1::-1],
                borderMode=cv2.BORDER_REPLICATE,
            )
            for sign in (-1, 1)
        )
        image = cv2.addWeighted(one, 0.5, other, 0.5, 0)
    return image


def any_reach(
    rng: Generator, shape: ArmShape, fingers: Array, turn: float, skin: Array, cloth: Array
) -> Reach:
    """`cloth` is the table's colour, which a hand or a sleeve may share."""
    hand = any_color(rng) if rng.random() < 0.15 else skin
    colors = np.array([hand, any_color(rng), skin if hand is not skin else any_color(rng)])
    for part in np.flatnonzero(rng.random(2) < 0.08):
        colors[part] = cloth * rng.uniform(0.6, 1.2) * rng.normal(1, 0.04, 3)
    size = _SCALE * rng.uniform(0.6, 1.12) * log_uniform(rng, 0.9, 1.15)
    tilt = rotation(rng.uniform(0, 7))
    squash = tilt @ np.diag([1, 1 - 0.3 * rng.random() ** 3]) @ tilt.T
    axes = squash @ rotation(turn) @ np.diag([size, size * pick(rng, [1, -1])])
    return Reach(shape, colors, axes, fingers, rng.uniform(0, 4), np.zeros(2))


def any_step(rng: Generator, turn: float) -> Array:
    """How a hand has moved since the frame before. Half of them rest, or tremble."""
    if rng.random() < 0.5:
        return rng.normal(0, 0.5 * rng.random() ** 2, 2)
    way = pick(rng, [rng.normal(0, 0.25)] * 4 + [rng.uniform(0, 7)] * 2 + [rng.normal(np.pi, 0.25)])
    return np.asarray(rotation(turn + way)[:, 0] * (log_uniform(rng, 3, 50) - 2.5))
