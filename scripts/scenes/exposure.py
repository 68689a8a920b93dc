"""What light, lens and sensor do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.paint import clouds, to_bytes

_DIMMEST_WHITE = 140
_NOISE = np.random.default_rng(0).standard_normal((1024, 1024, 3), np.float32)


def _noise(rng: Generator, height: int, width: int, strength: float) -> Array:
    y, x = rng.integers(0, 512, 2)
    patch = _NOISE[y : y + min(height, 512), x : x + min(width, 512)]
    color = rng.uniform(0.3, 1)
    patch = ((patch * color + patch[..., :1] * (1 - color)) * strength).round().astype(np.int16)
    return np.tile(patch, (height // 512 + 1, width // 512 + 1, 1))[:height, :width]


def _light(rng: Generator, image: Array, *, hard: bool) -> Array:
    size, small = image.shape[1::-1], (96, 96)
    down, across = np.indices(small, np.float32) / 96 - 0.5
    field = 1 + clouds(rng, small, 3) * 0.15 - rng.uniform(0, 0.7) * (down**2 + across**2)
    if hard and rng.random() < 0.4:
        field *= 1 - rng.uniform(0.2, 0.6) * np.clip(
            clouds(rng, small, 6) * rng.uniform(2, 12), 0, 1
        )
    dim = hard and rng.random() < 0.45
    warmth = rng.uniform(0.05, 0.5) if dim else rng.normal(0.02, 0.09)
    cast = np.exp([-warmth, rng.normal(0, 0.025) - 0.3 * warmth, 0.15 * warmth])
    gain = rng.uniform(0.33, 0.7) if dim else rng.uniform(0.7, 1.25)
    gains = cv2.resize(to_bytes(field[..., None] * cast * gain * 128), size)
    image = cv2.multiply(image, gains, scale=1 / 128)
    if hard and rng.random() < 0.35:
        x, y = rng.uniform(-0.4, 0.4, 2)
        spot = np.exp(-((across - x) ** 2 + (down - y) ** 2) / rng.uniform(0.003, 0.06))
        clear = to_bytes(255 - spot[..., None] * cast * rng.uniform(50, 165) * min(gain, 1))
        dark = cv2.multiply(cv2.bitwise_not(image), cv2.resize(clear, size), scale=1 / 255)
        image = cv2.bitwise_not(dark)
    return image


def exposed(
    rng: Generator, image: Array, *, hard: bool, blur: float = 1, metered: bool = False
) -> Array:
    """`blur` scales every blur: about 1 when a tile is 90 pixels wide.

    A `metered` camera exposes for longer rather than give a nearly black picture.
    """
    image = _light(rng, image, hard=hard)
    if metered and (white := float(np.percentile(image[::8, ::8], 99.5))) < _DIMMEST_WHITE:
        image = cv2.convertScaleAbs(image, alpha=_DIMMEST_WHITE / (white + 1))
    vivid = rng.uniform(0.7, 1.25)
    image = cv2.transform(image, np.eye(3) * vivid + (1 - vivid) * np.array([[0.15, 0.55, 0.3]]))
    levels = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.16))
    levels += rng.uniform(-0.03, 0.08) * -np.sin(levels * 2 * np.pi)
    image = cv2.LUT(image, to_bytes(levels * 255))
    image = cv2.GaussianBlur(image, (0, 0), 0.2 + blur * rng.uniform(0.1, 1.3 if hard else 0.9))
    if hard and rng.random() < 0.25:
        angle, reach = rng.uniform(0, np.pi), blur * rng.uniform(1, 3.2)
        steps = np.linspace(-reach, reach, 30)[:, None] * [np.cos(angle), np.sin(angle)]
        smear = np.histogram2d(steps[:, 0], steps[:, 1], bins=11, range=[[-5.5, 5.5]] * 2)[0]
        image = cv2.filter2D(image, -1, smear / smear.sum())
    noise = _noise(rng, image.shape[0], image.shape[1], rng.uniform(0.5, 7 if hard else 3.5))
    image = cv2.add(image, noise, dtype=cv2.CV_8U)
    if rng.random() < 0.35:
        edge = rng.uniform(0.3, 1.1)
        image = cv2.addWeighted(image, 1 + edge, cv2.GaussianBlur(image, (0, 0), 1.3), -edge, 0)
    quality = int(rng.integers(40, 85) if hard else rng.integers(70, 96))
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
