"""Where arms come onto the stage, and which arm each such place belongs to."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.live.arm import Arm
from paniclab_vision.live.masks import Pieces, points_of
from paniclab_vision.live.parting import Parting
from paniclab_vision.live.pose import HAND
from paniclab_vision.live.stage import TILE, Stage
from paniclab_vision.vision.arrays import Array, length

WORST_FIT = 5.0


@dataclass(frozen=True, eq=False)
class Root:
    """Where a piece of the mask meets the stage's rim."""

    points: Array
    middle: Array
    piece: int


def find_roots(stage: Stage, pieces: Pieces, points: Array) -> list[Root]:
    on_rim = np.flatnonzero(stage.rim.take(pieces.places))
    if not len(on_rim):
        return []
    # Spread fingers come in as one hand.
    x, y = (points[on_rim] - stage.middle).T
    order = on_rim[np.argsort(np.arctan2(y, x))]
    starts = np.flatnonzero(length(points[order] - points[np.roll(order, 1)]) > 0.6 * TILE)
    first = starts[0] if len(starts) else 0
    groups = [
        each for each in np.split(np.roll(order, -first), starts[1:] - first) if len(each) > 3
    ]
    homes = [int(np.bincount(pieces.numbers[group]).argmax()) for group in groups]
    return [
        Root(points[group], points[group].mean(axis=0), home)
        for group, home in zip(groups, homes, strict=True)
    ]


def claimed(arms: list[Arm], roots: list[Root], time: float) -> dict[Root, list[Arm]]:
    # A scrap at the rim must not take the place of an arm that sweeps over it.
    pairs = sorted(
        ((float(length(root.middle - arm.root)), arm, root) for arm in arms for root in roots),
        key=lambda pair: pair[0] + 2 * TILE * pair[1].is_scrap,
    )
    claims: dict[Root, list[Arm]] = {}
    housed = set()
    for gap, arm, root in pairs:
        slack = min(1.5 * TILE + arm.stride(time), 5 * TILE)
        if arm not in housed and root not in claims and gap < slack:
            claims[root] = [arm]
            housed.add(arm)
    # Two arms may come in side by side, or one over the other.
    for _, arm, root in pairs:
        is_own = not arm.is_scrap or all(other.is_resting for other in claims.get(root, []))
        slack = (0.7 if arm.is_resting else 1.5) * TILE
        if arm not in housed and is_own and length(root.points - arm.root).min() < slack:
            claims.setdefault(root, []).append(arm)
            housed.add(arm)
    return claims


def move_roots(arms: list[Arm], root: Root) -> None:
    nearest = length(root.points[:, None] - np.array([arm.root for arm in arms])).argmin(axis=1)
    for index, arm in enumerate(arms):
        if (nearest == index).any() and not (arm.is_resting and len(arms) > 1):
            arm.root = root.points[nearest == index].mean(axis=0)


def newcomer(arms: list[Arm], root: Root, parting: Parting) -> Array | None:
    """Where a hand comes in right beside arms that lie still."""
    if not all(arm.is_resting and arm.pose.reach > HAND for arm in arms):
        return None
    width = parting.mask.shape[1]
    is_known = np.zeros(parting.mask.size, bool)
    is_known[np.concatenate([arm.body for arm in arms])] = True
    is_fresh = ~is_known[(root.points @ (1, width)).astype(np.intp)]
    if is_fresh.sum() < 1.5 * TILE or not all(map(parting.lies_as_before, arms)):
        return None
    return np.asarray(root.points[is_fresh].mean(axis=0))


def grazes(arm: Arm, root: Root, parting: Parting) -> bool:
    """Whether it is this arm's own hand or elbow that touches the rim there."""
    if not arm.trail:
        return bool(length(root.middle - arm.root) < HAND)
    gap = length(points_of(arm.body, parting.mask.shape[1]) - root.middle).min()
    if arm.is_resting and parting.lies_as_before(arm):
        return bool(gap < 0.4 * TILE)
    if gap > TILE + 2 * length(arm.step(parting.time)):
        return False
    was_resting, arm.is_resting = arm.is_resting, False
    misfit, arm.is_resting = parting.misfits(arm, root.middle[None])[0], was_resting
    return bool(misfit < WORST_FIT)


def likely_root(stage: Stage, faint: Array, hand: Array) -> Array:
    """For a hand with no arm to be seen: the nearest rim, or a disturbed one not much further."""
    places = np.flatnonzero(stage.rim)
    rim = points_of(places, stage.size[0])
    gaps = length(rim - hand) * np.where(faint.take(places), 0.5, 1)
    return np.asarray(rim[gaps.argmin()] if len(rim) else hand)
