"""A picture as the engine takes it, and the limits on its size."""

from collections.abc import Callable
from dataclasses import dataclass

from paniclab_vision.locales import InputError
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import Pyramid

MOST_MEGAPIXELS = 250
_LONGEST_SIDE_PIXELS = 32_000
"""OpenCV warps no longer picture, and a JPEG holds only twice that."""
_ENOUGH_PIXELS = 2_700_000


@dataclass(frozen=True)
class Picture:
    """A photo or a frame, decoded at some reduction."""

    pyramid: Pyramid
    size: tuple[int, int]
    """The upright photo's width and height."""
    reduction: int = 1
    at_reduction: Callable[[int], "Picture"] | None = None
    """Decodes the same photo again, if it has more detail."""
    is_damaged: bool = False
    """Whether it is a video's frame that may be smeared with older ones."""
    faults: int = 0
    """How often that video has been damaged so far. No new smear comes while this stays."""

    @property
    def image(self) -> Array:
        """Its pixels: BGR, upright, and `reduction` times smaller than the photo."""
        return self.pyramid.level(0)

    def in_photo(self, points: Array) -> Array:
        """Where points of `image` lie in the full-size photo."""
        return (points + 0.5) * self.reduction - 0.5


def check_pixels(pixels: int) -> None:
    """Raise InputError for a picture of too many pixels."""
    if pixels > MOST_MEGAPIXELS * 10**6:
        raise InputError(
            "The picture has more than {most} megapixels. Make it smaller.", most=MOST_MEGAPIXELS
        )


def check_size(width: int, height: int) -> None:
    """Raise InputError for a photo that is too large or too long."""
    check_pixels(width * height)
    if max(width, height) > _LONGEST_SIDE_PIXELS:
        raise InputError(
            "The picture is more than {most} pixels long. Make it smaller.",
            most=_LONGEST_SIDE_PIXELS,
        )


def usual_reduction(pixels: int) -> int:
    """How much smaller a photo is opened at first."""
    return max(n for n in (1, 2, 4, 8) if n == 1 or pixels >= _ENOUGH_PIXELS * n**2)
