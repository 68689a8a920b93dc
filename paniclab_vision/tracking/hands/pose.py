"""How a hand lies in one frame, in the stage's pixels. A doubt is a likely error."""

from dataclasses import dataclass

from paniclab_vision.vision.imaging.arrays import Array


@dataclass(frozen=True)
class Sighting:
    """Roughly, as the arm detector sees it."""

    palm: Array
    forearm: Array
    way: Array
    """From the shoulder to the fingers, of length 1."""
    way_doubt: float
    shown: float
    """How many of the detector's cells lie on it. A child's whole hand and wrist have about 20."""


@dataclass(frozen=True)
class Pose(Sighting):
    """Exactly, as the hand reader sees it."""

    chance: float
    """That it is a hand."""
    fingers: Array
    """A pointing finger's tip, or the middle of a flat hand's fingers."""
    fingers_doubt: float
    palm_doubt: float
    step: Array
    """Of the fingers, since the frame before."""
    step_doubt: float
