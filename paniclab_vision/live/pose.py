"""How an arm lies, from its pixels."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

HAND = 2.4 * TILE
"""From the fingertips to past the middle of the palm."""
_FINGERTIPS = 0.36 * TILE


def unit(vector: Array) -> Array:
    return np.asarray(vector / (np.hypot(vector[0], vector[1]) + 1e-9))


def sideways(way: Array) -> Array:
    return np.array([-way[1], way[0]])


@dataclass(frozen=True)
class Pose:
    root: Array
    """Where the arm comes onto the stage."""
    tip: Array
    way: Array
    """Where the hand points."""
    finger: Array
    """What sticks out furthest from the hand. A pointing finger is beside the middle line."""
    breadth: float
    """Of the fingertips: small when only one finger is stretched out."""
    course: Array
    """The way of the arm's first stretch, which leads back to its player."""
    hidden: float = 0
    """How much further the fingers may reach, under or over another hand."""
    beyond: float = 0
    """How far they could at most, had the hand been mistaken for its own wrist."""
    is_crowded: bool = False
    shown: float = 1
    """In a crowd, the share of the hand's outline that is seen."""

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
    along, side = hand @ way, sideways(way)
    front = float(np.partition(along, len(along) - 3)[-3])
    across = hand[along > front - _FINGERTIPS] @ side
    upper = points[(far > 0.3 * min(reach, 6 * TILE)) & (far < 6 * TILE)]
    course = unit(upper.mean(axis=0) - root) if len(upper) else way
    fore = hand[along > front - 2 * _FINGERTIPS]
    out = length(fore - hand.mean(axis=0))
    ends = fore[out > out.max() - 0.7 * _FINGERTIPS]
    finger = ends.mean(axis=0) + way * (0.35 * _FINGERTIPS)
    breadth = 3.5 * float((ends @ side).std())
    return Pose(root, way * front + side * across.mean(), way, finger, breadth, course)
