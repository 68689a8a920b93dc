"""One arm on the stage, through time."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from paniclab_vision.live.likeness import Likeness
from paniclab_vision.live.pose import Pose
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_TRAIL = 120


@dataclass(eq=False)
class Arm:
    root: Array
    inward: Array
    entry: Array
    """Where its fingers first came in."""
    unseen_before: float
    """The time of the frame before the first that showed it."""
    body: Array = field(default_factory=lambda: np.zeros(0, np.intp))
    """Its pixels' places on the flattened stage. Another arm may lie on some of them."""
    colors: Array = field(default_factory=lambda: np.zeros(0))
    """The stage as it was when `body` was found."""
    likeness: Likeness | None = None
    is_resting: bool = False
    is_rooted: bool = True
    """Whether it is seen all the way to the rim."""
    was_rooted: bool = True
    has_shown_hand: bool = False
    """Whether its end has been seen clear of every other arm."""
    heading: Array | None = None
    """The way that its fingers set out."""
    start: Array | None = None
    travel: float = 0
    """How far from its `start` its tip has been seen, while clear of other arms."""
    trail: deque[tuple[float, Pose]] = field(default_factory=lambda: deque(maxlen=_TRAIL))

    @property
    def pose(self) -> Pose:
        return self.trail[-1][1]

    @property
    def is_scrap(self) -> bool:
        """Whether it is too small to be more than a fingertip, or a flaw in the backdrop."""
        return len(self.body) < TILE**2

    def step(self, time: float) -> Array:
        """How its tip will have moved by then, if it goes on as it did."""
        then, last = self.trail[-1]
        earlier, before = self.unseen_before, self.entry
        if len(self.trail) > 1:
            earlier, before = self.trail[-2][0], self.trail[-2][1].tip
        return np.asarray((last.tip - before) * min((time - then) / max(then - earlier, 1e-3), 3))

    def slack(self, time: float) -> float:
        """How far from that it may be, having sped up or turned."""
        wait = min(time - self.trail[-1][0], 0.12)
        return TILE * (0.25 + 500 * wait**2) + 0.25 * float(length(self.step(time)))

    def stride(self, time: float) -> float:
        """How far it may have come at most."""
        return float(length(self.step(time))) + self.slack(time) if self.trail else 3.5 * TILE
