"""A picture as the engine takes it."""

from collections.abc import Callable
from dataclasses import dataclass

from paniclab_vision.locales import InputError
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.crops import Pyramid

MOST_MEGAPIXELS = 250
_ENOUGH_PIXELS = 2_700_000


@dataclass(frozen=True)
class Picture:
    pyramid: Pyramid
    size: tuple[int, int]
    """The upright photo's width and height."""
    reduction: int = 1
    at_reduction: Callable[[int], "Picture"] | None = None
    is_damaged: bool = False
    """Of a video's frame: it may be smeared with older ones."""

    @property
    def image(self) -> Array:
        """BGR, upright, and `reduction` times smaller than the photo."""
        return self.pyramid.level(0)

    def in_photo(self, points: Array) -> Array:
        return (points + 0.5) * self.reduction - 0.5


def check_pixels(pixels: int) -> None:
    if pixels > MOST_MEGAPIXELS * 10**6:
        raise InputError(
            "The picture has more than {most} megapixels. Make it smaller.", most=MOST_MEGAPIXELS
        )


def usual_reduction(pixels: int) -> int:
    """How much smaller a photo is opened at first."""
    return max(n for n in (1, 2, 4, 8) if n == 1 or pixels >= _ENOUGH_PIXELS * n**2)
