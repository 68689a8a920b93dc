"""How a hand lies in one frame, in the stabilised view's pixels. A sigma is a likely error."""

from dataclasses import dataclass

from paniclab_vision.vision.imaging.arrays import Array


@dataclass(frozen=True)
class HandDetection:
    """A hand as the arm detector sees it, roughly.

    Attributes:
        way: The direction from the shoulder to the fingers, of length 1.
        cells: How many of the detector's cells lie on it. A child's hand and wrist have about 20.
    """

    palm: Array
    forearm: Array
    way: Array
    way_sigma: float
    cells: float


@dataclass(frozen=True)
class Pose(HandDetection):
    """A hand as the hand reader sees it, exactly.

    Attributes:
        chance: That it is a hand. It is 0 in a frame in which the hand was lost.
        fingers: A pointing finger's tip, or the middle of a flat hand's fingers.
        step: How the fingers have moved since the frame before.
    """

    chance: float
    fingers: Array
    fingers_sigma: float
    palm_sigma: float
    step: Array
    step_sigma: float
