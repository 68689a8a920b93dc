"""What cheap cameras and living rooms do to a picture that is already taken.

Each fault takes the picture and a tile's side in it, in pixels, and keeps the picture's size.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array, rotation
from scripts.scenes.paint import clouds, pick, to_bytes

Fault = Callable[[Generator, Array, float], Array]
_GRID = (96, 96)
_DOWN, _ACROSS = np.indices(_GRID, np.float32) / 96 - 0.5


def compressed(image: Array, quality: float) -> Array:
    data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])[1]
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def _lit(image: Array, gains: Array) -> Array:
    """`gains`, up to 4, is a coarse map for each channel."""
    coarse = to_bytes(np.broadcast_to(gains * 64, (*gains.shape[:2], 3)))
    return cv2.multiply(image, cv2.resize(coarse, image.shape[1::-1]), scale=1 / 64)


def _smeared(rng: Generator, image: Array, kernel: Array) -> Array:
    kernel = (kernel / kernel.sum()).astype(np.float32)
    if rng.random() < 0.5:
        return cv2.filter2D(image, -1, kernel)
    # A lens mixes light, not bytes, so white eats into what is dark.
    light = cv2.filter2D(cv2.multiply(image, image, dtype=cv2.CV_32F), -1, kernel)
    return cv2.convertScaleAbs(cv2.sqrt(cv2.max(light, 0.0)))


def _strength(rng: Generator, low: float, high: float) -> float:
    """Now and then past reading, so that a reader learns where its sight ends."""
    return rng.uniform(high, 1.8 * high) if rng.random() < 0.06 else rng.uniform(low, high)


def defocus(rng: Generator, image: Array, side: float) -> Array:
    spread = side * _strength(rng, 0.012, 0.032)
    steps = np.arange(-(reach := int(2.6 * spread + 1)), reach + 1)
    radii = np.hypot(steps[:, None], steps)
    bell, disc = np.exp(-0.5 * (radii / spread) ** 2), np.clip(2 * spread + 0.5 - radii, 0, 1)
    return _smeared(rng, image, bell if rng.random() < 0.6 else disc)


def shake(rng: Generator, image: Array, side: float) -> Array:
    half = side * _strength(rng, 0.04, 0.13) / 2
    along = np.linspace(-1, 1, 80)
    path = np.stack([along, rng.normal(0, 0.2) * (along**2 - 1 / 3)], 1) * half
    y, x = (path @ rotation(rng.uniform(0, 7))).T
    edge = int(1.2 * half + 1) + 0.5
    return _smeared(rng, image, np.histogram2d(y, x, int(2 * edge), [[-edge, edge]] * 2)[0])


def overexposed(rng: Generator, image: Array, side: float) -> Array:
    veil = rng.uniform(0, 70) * (rng.random() < 0.5)
    return cv2.convertScaleAbs(image, alpha=rng.uniform(1.15, 1.9), beta=veil)


def flash(rng: Generator, image: Array, side: float) -> Array:
    x, y = rng.uniform(-0.2, 0.2, 2)
    reach = (_ACROSS - x) ** 2 + (_DOWN - y) ** 2
    spot = np.exp(-reach / rng.uniform(0.004, 0.09))
    field = 0.6 + rng.uniform(0.2, 0.6) * np.exp(-reach / 0.15) + rng.uniform(0, 1) * spot
    shine = cv2.resize(to_bytes(spot * rng.uniform(40, 190)), image.shape[1::-1])
    return cv2.add(_lit(image, field[..., None]), cv2.cvtColor(shine, cv2.COLOR_GRAY2BGR))


def sun_patch(rng: Generator, image: Array, side: float) -> Array:
    angle = rng.uniform(0, 7)
    edge = _ACROSS * np.cos(angle) + _DOWN * np.sin(angle) + rng.uniform(-0.2, 0.2)
    if rng.random() < 0.4:
        edge = clouds(rng, _GRID, 6) / 4
    sunny = np.clip(0.5 + edge * rng.uniform(20, 200), 0, 1)[..., None]
    sun = rng.uniform(1.1, 1.8) * np.array([rng.uniform(0.85, 1), 1, 1])
    shade = rng.uniform(0.3, 0.7) * np.array([rng.uniform(1, 1.2), 1, 1])
    return _lit(image, sunny * sun + (1 - sunny) * shade)


def colored_light(rng: Generator, image: Array, side: float) -> Array:
    bulb, dusk, tube, party = (0.42, 0.82, 1.12), (1.2, 0.95, 0.6), (0.8, 1.05, 0.75), (1, 0.7, 1)
    cast = np.array(pick(rng, [bulb, bulb, dusk, dusk, tube, party])) ** rng.uniform(0.5, 1.2)
    return cv2.transform(image, np.diag(cast * np.exp(rng.normal(0, 0.04, 3))))


def banding(rng: Generator, image: Array, side: float) -> Array:
    rows = np.arange(len(image)) / (side * rng.uniform(0.6, 5)) * 2 * np.pi
    return _lit(image, 1 + rng.uniform(0.1, 0.35) * np.sin(rows + rng.uniform(0, 7))[:, None, None])


def recompressed(rng: Generator, image: Array, side: float) -> Array:
    """Sent on by a messenger, and sent on again."""
    shift = rng.integers(1, 8, 2)
    moved = compressed(np.roll(image, shift, (0, 1)), rng.uniform(20, 60))
    return compressed(np.roll(moved, -shift, (0, 1)), rng.uniform(20, 60))


def night(rng: Generator, image: Array, side: float) -> Array:
    """A small sensor's noise in a dim room, which the camera may smooth away with the detail."""
    grain = cv2.resize(
        rng.standard_normal((len(image) // 2 + 1, image.shape[1] // 2 + 1, 3), np.float32),
        image.shape[1::-1],
    )
    dim = cv2.addWeighted(
        image, rng.uniform(0.2, 0.6), grain, rng.uniform(2, 8), 0, dtype=cv2.CV_8U
    )
    if rng.random() < 0.5:
        dim = cv2.medianBlur(dim, 3)
    return cv2.convertScaleAbs(dim, alpha=rng.uniform(1, 2))


def sharpened(rng: Generator, image: Array, side: float) -> Array:
    edge, soft = rng.uniform(1, 2.5), cv2.GaussianBlur(image, (0, 0), rng.uniform(1, 2.5))
    return cv2.addWeighted(image, 1 + edge, soft, -edge, 0)


def haze(rng: Generator, image: Array, side: float) -> Array:
    """A smudged lens."""
    glow = cv2.blur(image, (int(side) | 1,) * 2)
    veil = rng.uniform(0.25, 0.55)
    return cv2.addWeighted(image, 1 - veil, glow, veil * 0.8, veil * rng.uniform(20, 130))


FAULTS: dict[str, Fault] = {
    fault.__name__.replace("_", "-"): fault
    for fault in (
        *(defocus, shake, overexposed, flash, sun_patch, colored_light),
        *(banding, recompressed, night, sharpened, haze),
    )
}
_USUAL = (*FAULTS.values(), defocus, defocus, shake, shake, overexposed, flash, colored_light)


def spoilt(rng: Generator, image: Array, side: float) -> Array:
    """With one fault, or at times two."""
    for index in rng.permutation(len(_USUAL))[: 1 + (rng.random() < 0.2)]:
        image = _USUAL[index](rng, image, side)
    return compressed(image, rng.uniform(70, 95))
