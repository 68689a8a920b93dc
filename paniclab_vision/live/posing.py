"""Give an arm its pose in a frame, from the pixels that fell to it."""

from dataclasses import replace

import numpy as np

from paniclab_vision.live.arm import Arm
from paniclab_vision.live.likeness import Likeness
from paniclab_vision.live.masks import Pieces, values_at, without_threads
from paniclab_vision.live.parting import Parting
from paniclab_vision.live.pose import HAND, Pose, pose_of, sideways, unit
from paniclab_vision.live.stage import TILE
from paniclab_vision.vision.arrays import Array, length

_FEWEST_PIXELS = 0.2 * TILE**2
_AHEAD = np.arange(2, 3.5 * TILE)
_WELL_SHOWN = 0.45
"""With this share of its outline seen, little of a hand can be elsewhere than it seems."""
_SET_OUT = 3.5 * TILE
"""By then a hand's path shows where it came from, and has not yet turned."""


def take_pose(arm: Arm, parting: Parting, pieces: Pieces, points: Array, own: Array) -> bool:
    """False when the arm has gone."""
    is_mine = np.zeros(len(pieces.areas), bool)
    is_mine[pieces.numbers[own]] = True
    others, found = ~own & is_mine[pieces.numbers], parting.found.get(arm)
    if is_touching := bool(others.any()):
        own = without_threads(parting.chart(points[own])).take(pieces.places)
        if found and not arm.is_resting:
            own = own | parting.chart(found.points).take(pieces.places)
    if own.sum() < _FEWEST_PIXELS:
        if is_covered := arm.is_resting and parting.mask.take(arm.body).mean() > 0.9:
            arm.trail.append((parting.time, arm.pose))
        return is_covered
    pose = pose_of(points[own], arm.root, arm.inward)
    # A finger that fades from the mask, while the picture stays the same, has not moved.
    has_faded = arm.is_resting and pose.reach < arm.pose.reach - 0.2 * TILE
    if has_faded and parting.lies_as_before(arm, TILE):
        arm.trail.append((parting.time, arm.pose))
        return True
    if is_touching:
        has_grown = arm.is_resting and pose.reach > arm.pose.reach + 0.8 * TILE
        if arm.is_resting and (not has_grown or parting.lies_as_before(arm)):
            arm.trail.append((parting.time, arm.pose))
            return True
        shown = found.shown * (1 if arm.has_shown_hand else 0.7) if found else 0
        pose = _among(pose, parting.chart(points[others]), points[others], shown)
    if not pose.hidden and not values_at(parting.on_ring, pose.tip):
        pose = _short_of_tile(pose, parting)
    arm.is_resting = bool(arm.trail) and bool(length(pose.tip - arm.pose.tip) < 0.1 * TILE)
    arm.body, arm.colors = pieces.places[own], parting.colors
    is_clear = not is_touching or length(points[others] - pose.tip).min() > 0.8 * HAND
    if is_clear or not arm.has_shown_hand:
        arm.likeness = Likeness(pose, arm.body, arm.colors)
    if not pose.is_crowded:
        arm.start = pose.tip if arm.start is None else arm.start
        arm.travel = max(arm.travel, float(length(pose.tip - arm.start)))
    if arm.heading is None and length(pose.tip - arm.entry) > _SET_OUT:
        arm.heading = unit(pose.tip - arm.entry)
    arm.has_shown_hand |= not pose.is_crowded and pose.reach > 0.7 * HAND
    arm.trail.append((parting.time, pose))
    return True


def _among(pose: Pose, others: Array, points: Array, shown: float) -> Pose:
    """With the doubts of a hand that other arms are near. `shown` is as in `Found`."""
    side, ahead = sideways(pose.way) * 1.5, pose.tip + _AHEAD[:, None] * pose.way
    is_hidden = values_at(others, np.stack([ahead - side, ahead, ahead + side])).any(axis=0)
    beyond = float(np.cumprod(is_hidden).sum())
    hidden = min(beyond, 0.3 * TILE) if shown > _WELL_SHOWN else beyond
    is_crowded = bool(length(points - pose.tip).min() < 0.6 * TILE)
    shown = shown if is_crowded else 1
    return replace(pose, hidden=hidden, beyond=beyond, is_crowded=is_crowded, shown=shown)


def _short_of_tile(pose: Pose, parting: Parting) -> Pose:
    """A finger of the table's colour may lie on a tile ahead, where another hand has come."""
    lanes = pose.tip + np.array([-0.3, 0, 0.3])[:, None, None] * TILE * sideways(pose.way)
    ahead = lanes + _AHEAD[1:TILE, None] * pose.way
    is_hidden = (values_at(parting.mask, ahead) & values_at(parting.on_ring, ahead)).any(axis=0)
    return replace(pose, hidden=float(is_hidden.argmax() + 0.9 * TILE)) if is_hidden.any() else pose
