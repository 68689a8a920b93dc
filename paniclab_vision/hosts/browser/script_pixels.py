"""The engine's pixel operations, by `page/hosts/app/pixels.js`: NumPy is several times slower."""

from collections.abc import Callable

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array


class ScriptPixels:
    """The `Pixels` operations, done by JavaScript in Python's own memory."""

    def __init__(self, run: Callable[..., object]) -> None:
        self._run = run
        """It takes an operation's name, the bytes that it reads and writes, and its numbers."""

    def halved(self, image: Array) -> Array:
        """Average each two by two pixels."""
        return self._run_operation("halved", image, (image.shape[0] // 2, image.shape[1] // 2))

    def resized(self, image: Array, scale: float) -> Array:
        """Scale a picture, with linear interpolation."""
        height, width = (round(side * scale) for side in image.shape[:2])
        warp = np.column_stack([np.eye(2) / scale, np.full(2, 0.5 / scale - 0.5)])
        return self.warped(image, warp, (width, height))

    def amplified(self, image: Array, gain: float) -> Array:
        """Multiply every value, up to white."""
        return self._run_operation("amplified", image, image.shape[:2], float(gain))

    def cut(self, image: Array, warps: Array, side: int) -> Array:
        """Cut a square for each affine map into the picture. Outside it is black."""
        shape = len(warps), side, side
        return self._run_operation(
            "warped", image, shape, side, side, True, *warps.ravel().tolist()
        )

    def warped(self, image: Array, warp: Array, size: tuple[int, int]) -> Array:
        """Sample by an affine map into the picture. Outside it the edge goes on."""
        width, height = map(int, size)
        return self._run_operation(
            "warped", image, (height, width), width, height, False, *warp.ravel().tolist()
        )

    def _run_operation(
        self, name: str, image: Array, shape: tuple[int, ...], *numbers: float
    ) -> Array:
        height, width = image.shape[:2]
        made, source = np.empty((*shape, 3), np.uint8), np.ascontiguousarray(image)
        self._run(
            name,
            source.reshape(height * width * 3).data,
            made.reshape(-1).data,
            width,
            height,
            *numbers,
        )
        return made
