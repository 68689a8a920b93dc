"""How the picture has been turned or mirrored since it first showed the ring."""

from dataclasses import dataclass, field

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.homography import affine_at

_MIRROR = np.diag([-1.0, 1.0])


@dataclass(frozen=True)
class Orientation:
    """The turn and mirroring of the present picture against the first one."""

    from_first: Array = field(default_factory=lambda: np.eye(2))
    """From a direction at the ring's middle in the first picture, to the same in this one."""

    def after(self, homography: Array, middle: Array) -> "Orientation":
        """Return the orientation after a move of the picture. `middle` is the ring's, before it."""
        slopes = affine_at(homography, middle)[:2, :2] @ self.from_first
        return Orientation(slopes / np.sqrt(abs(np.linalg.det(slopes))))

    @property
    def is_flipped(self) -> bool:
        """Whether the picture is mirrored."""
        return bool(np.linalg.det(self.from_first) < 0)

    @property
    def turn(self) -> float:
        """The turn in hours, to a tenth, so that a trembling camera moves no seat."""
        (a, b), (c, d) = self.from_first @ _MIRROR if self.is_flipped else self.from_first
        return round(float(np.arctan2(c - b, a + d)) * 6 / np.pi % 12, 1) % 12
