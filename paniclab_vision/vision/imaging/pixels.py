"""The pixel operations that the engine is handed: OpenCV's, or JavaScript's in a browser."""

from typing import Protocol

from paniclab_vision.vision.imaging.arrays import Array


class Pixels(Protocol):
    """Operations on images of bytes, height by width by channels. Sizes are width and height."""

    def halved(self, image: Array) -> Array:
        """The mean of each two by two. Both sides must be even."""

    def resized(self, image: Array, scale: float) -> Array:
        """The image scaled bilinearly, which suits a scale above a half."""

    def amplified(self, image: Array, gain: float) -> Array:
        """Each level times the gain, up to white."""

    def cut(self, image: Array, warps: Array, side: int) -> Array:
        """A square crop for each 2x3 matrix from its pixels to the image's; black outside it."""

    def warped(self, image: Array, warp: Array, size: tuple[int, int]) -> Array:
        """The image by a 2x3 matrix from the result's pixels to its own. Its edge is repeated."""
