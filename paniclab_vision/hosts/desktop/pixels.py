"""The engine's pixel operations, by OpenCV."""

import cv2
import numpy as np

from paniclab_vision.vision.imaging.arrays import Array


class OpenCvPixels:
    """The engine's `Pixels` operations, done by OpenCV on a computer."""

    def halved(self, image: Array) -> Array:
        """Take the mean of each two by two."""
        size = image.shape[1] // 2, image.shape[0] // 2
        return cv2.resize(image, size, interpolation=cv2.INTER_AREA)

    def resized(self, image: Array, scale: float) -> Array:
        """Scale bilinearly."""
        return cv2.resize(image, None, fx=scale, fy=scale)

    def amplified(self, image: Array, gain: float) -> Array:
        """Multiply each level, up to white."""
        return cv2.convertScaleAbs(image, alpha=gain)

    def cut(self, image: Array, warps: Array, side: int) -> Array:
        """Cut a square crop for each warp."""
        crops = np.empty((len(warps), side, side, 3), np.uint8)
        for crop, warp in zip(crops, warps, strict=True):
            cv2.warpAffine(image, warp, (side, side), crop, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return crops

    def warped(self, image: Array, warp: Array, size: tuple[int, int]) -> Array:
        """Warp the whole image."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


OPENCV = OpenCvPixels()
