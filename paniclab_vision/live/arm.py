"""One arm on the stage: where it comes in, and where its fingers are."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

HAND = 2.4 * TILE
"""From the fingertips to past the middle of the palm."""
_TRAIL = 240


def unit(vector: Array) -> Array:
    return np.asarray(vector / (np.hypot(vector[0], vector[1]) + 1e-9))


@dataclass(frozen=True)
class Pose:
    root: Array
    """Where the arm comes onto the stage."""
    tip: Array
    way: Array
    """Where the hand points."""
    breadth: float
    """Of the fingers: small when only one is stretched out."""
    course: Array
    """The way of the arm's first stretch, which leads back to its player."""
    hidden: float = 0
    """How much further the fingers may reach, under or over another hand."""
    is_crowded: bool = False

    @property
    def reach(self) -> float:
        return float(length(self.tip - self.root))


def pose_of(points: Array, root: Array, inward: Array) -> Pose:
    """`inward` is the likely way of a hand that shows too little of itself."""
    far = length(points - root)
    reach = float(np.partition(far, len(far) - 3)[-3])
    hand = points[far > reach - HAND]
    behind = points[(far <= reach - HAND) & (far > reach - 2.2 * HAND)]
    wrist = behind.mean(axis=0) if len(behind) > TILE else root
    way = unit(hand.mean(axis=0) - wrist + inward * max(HAND - reach, 0) / 2)
    along = hand @ way
    front = float(np.partition(along, len(along) - 3)[-3])
    fingers = hand[along > front - 0.55 * TILE]
    side = np.array([-way[1], way[0]])
    across = fingers @ side
    upper = points[(far > 0.3 * min(reach, 6 * TILE)) & (far < 6 * TILE)]
    course = unit(upper.mean(axis=0) - root) if len(upper) else way
    return Pose(root, way * front + side * across.mean(), way, 3.5 * float(across.std()), course)


@dataclass(eq=False)
class Arm:
    root: Array
    inward: Array
    body: Array = field(default_factory=lambda: np.zeros(0, np.intp))
    """Its pixels' places on the flattened stage. Another arm may lie on some of them."""
    colors: Array = field(default_factory=lambda: np.zeros(0))
    """The stage as it was when `body` was found."""
    is_resting: bool = False
    has_shown_hand: bool = False
    """Whether its end has been seen clear of every other arm."""
    trail: deque[tuple[float, Pose]] = field(default_factory=lambda: deque(maxlen=_TRAIL))
    entry: Array | None = None
    """Where its fingers first came in."""
    unseen_before: float = 0
    """The time of the frame before the first that showed it."""

    @property
    def pose(self) -> Pose:
        return self.trail[-1][1]

    @property
    def is_scrap(self) -> bool:
        """Whether it is too small to be more than a fingertip, or a flaw in the backdrop."""
        return len(self.body) < TILE**2

    def stride(self, time: float) -> float:
        """How much longer it may have grown by then."""
        if len(self.trail) < 2:
            return 3.5 * TILE
        (earlier, before), (then, last) = self.trail[-2], self.trail[-1]
        speed = float(length(last.tip - before.tip)) / max(then - earlier, 1e-3)
        return 0.15 * TILE + (speed + 10 * TILE) * (time - then)
