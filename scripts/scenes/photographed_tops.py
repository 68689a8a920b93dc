"""Real photos of other things, as table tops that no drawing would come up with."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from paniclab_vision.vision.imaging.arrays import Array
from scripts.scenes.paint import pick
from scripts.scenes.tabletops import SIDE

_SMALLEST_FILE, _LONGEST = 15_000, 900


def photos_in(folder: Path, *, for_training: bool) -> list[Path]:
    """Half are for training and half for measuring, by name."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (".jpg", ".jpeg", ".png")
        and path.is_file()
        and path.stat().st_size > _SMALLEST_FILE
        and zlib.crc32(path.name.encode()) % 2 == for_training
    )


@cache
def _opened(path: Path) -> Array:
    flags = cv2.IMREAD_REDUCED_COLOR_4 if path.stat().st_size > 10**6 else cv2.IMREAD_COLOR
    image = cv2.imdecode(np.fromfile(path, np.uint8), flags)
    if image is None:
        return np.zeros((SIDE, SIDE, 3), np.uint8)
    scale = min(_LONGEST / max(image.shape), 1)
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def photo_top(rng: Generator, photos: Sequence[Path]) -> Array:
    image = _opened(pick(rng, photos))
    scale = rng.uniform(0.5, 1.3)
    left, top = rng.random(2) * image.shape[1::-1]
    warp = np.array([[scale, 0, left - scale * SIDE / 2], [0, scale, top - scale * SIDE / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, warp, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REFLECT)
