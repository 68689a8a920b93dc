"""Follow every arm from frame to frame."""

from dataclasses import dataclass, replace

import numpy as np

from paniclab_vision.live import parting
from paniclab_vision.live.arm import HAND, Arm, pose_of, unit
from paniclab_vision.live.masks import Pieces, grown, points_of, values_at, without_threads
from paniclab_vision.live.stage import TILE, Stage
from paniclab_vision.vision.arrays import Array, length

_FEWEST_PIXELS, _MOST_ARMS = 0.2 * TILE**2, 20
_WORST_FIT, _STRANGER = 5.0, 1e6
_AHEAD = np.arange(2, 2.5 * TILE)


@dataclass(frozen=True)
class _Root:
    """Where a piece of the mask meets the stage's rim."""

    points: Array
    piece: int

    @property
    def middle(self) -> Array:
        return np.asarray(self.points.mean(axis=0))


class Arms:
    def __init__(self, time: float) -> None:
        self.all: list[Arm] = []
        self._time = time

    def hold(self, time: float) -> None:
        """A frame in which nothing has moved."""
        for arm in self.all:
            arm.trail.append((time, arm.pose))
            arm.is_resting = True
        self._time = time

    def see(self, time: float, stage: Stage, mask: Array, colors: Array) -> None:
        if mask.any():
            pieces = Pieces.of(mask)
            points = points_of(pieces.places, mask.shape[1])
            near_mask = grown(mask)
            for arm in self.all:
                arm.is_resting = parting.is_resting(arm, near_mask, colors)
            homes = self._find_homes(time, stage, mask, colors, pieces, points)
            owners = self._share_out(time, mask, colors, pieces, points, homes)
            self._take_poses(time, mask, colors, pieces, points, homes, owners)
        else:
            self.all = []
        self._time = time

    def _find_homes(
        self, time: float, stage: Stage, mask: Array, colors: Array, pieces: Pieces, points: Array
    ) -> dict[Arm, int]:
        """Each arm's piece, where it has one at the rim. An arm that has just come in is added."""
        roots = _roots(stage, mask, pieces, points)
        # A scrap at the rim must not take the place of an arm that sweeps over it.
        pairs = sorted(
            (float(length(root.middle - arm.root)) + 2 * TILE * arm.is_scrap, which, index)
            for which, arm in enumerate(self.all)
            for index, root in enumerate(roots)
        )
        homes: dict[Arm, int] = {}
        taken: dict[int, list[Arm]] = {}
        for gap, which, index in pairs:
            arm = self.all[which]
            slack = TILE if arm.is_resting else 1.5 * TILE + arm.stride(time)
            if (
                arm not in homes
                and index not in taken
                and gap < min(slack, 5 * TILE) + 2 * TILE * arm.is_scrap
            ):
                homes[arm], taken[index] = roots[index].piece, [arm]
        for _, which, index in pairs:
            arm = self.all[which]
            # Two arms may come in side by side, or one over the other.
            gap = length(roots[index].points - arm.root).min()
            is_own = not arm.is_scrap or all(other.is_resting for other in taken.get(index, []))
            if arm not in homes and is_own and gap < (0.7 if arm.is_resting else 1.5) * TILE:
                homes[arm] = roots[index].piece
                taken.setdefault(index, []).append(arm)
        self.all = [arm for arm in self.all if arm in homes or not arm.is_scrap]
        for index, sharing in taken.items():
            if (fresh := _newcomer(sharing, roots[index], colors)) is not None:
                sharing.append(self._enter(stage, fresh))
                homes[sharing[-1]] = roots[index].piece
            _move_roots(sharing, roots[index])
        for index, root in enumerate(roots):
            hosts = [arm for arm, piece in homes.items() if piece == root.piece]
            if index not in taken and not any(_grazes(arm, root, mask, time) for arm in hosts):
                homes[self._enter(stage, root.middle)] = root.piece
        if not self.all:
            self._enter(stage, _nearest_rim(stage, points[pieces.numbers == pieces.areas.argmax()]))
        return homes

    def _enter(self, stage: Stage, root: Array) -> Arm:
        self.all.append(Arm(root, unit(stage.middle - root), entry=root, unseen_before=self._time))
        return self.all[-1]

    def _share_out(
        self,
        time: float,
        mask: Array,
        colors: Array,
        pieces: Pieces,
        points: Array,
        homes: dict[Arm, int],
    ) -> Array:
        """For each pixel the number of its arm, or -1."""
        owners = np.full(len(points), -1)
        housed = list(homes.values())
        broken = [arm for arm in self.all if _is_broken(arm, homes.get(arm), pieces, points)]
        for index, arm in enumerate(self.all):
            if arm in homes and housed.count(homes[arm]) == 1 and not broken:
                owners[pieces.numbers == homes[arm]] = index
        rest = np.flatnonzero(owners < 0)
        if not len(rest):
            return owners
        numbers, places = pieces.numbers[rest], pieces.places[rest]
        is_loose = ~np.isin(numbers, housed)
        costs = np.full((len(self.all), len(rest)), _STRANGER)
        is_home = np.zeros(costs.shape, bool)
        for index, arm in enumerate(self.all):
            is_home[index] = numbers == homes.get(arm, -1)
            mine = np.flatnonzero(is_home[index] | is_loose | (arm in broken))
            if not len(mine):
                continue
            cost = parting.misfits(arm, points[rest[mine]], mask, time)
            if arm.is_resting:
                cost = np.where(parting.accounted_for(arm, places[mine], colors), -1, cost + 3)
            costs[index, mine] = cost
        costs += 1.5 * ~(is_home | is_loose)
        costs[~is_home & (costs > _WORST_FIT + 3)] = _STRANGER
        owners[rest] = np.where(costs.min(axis=0) < _STRANGER, costs.argmin(axis=0), -1)
        return owners

    def _take_poses(
        self,
        time: float,
        mask: Array,
        colors: Array,
        pieces: Pieces,
        points: Array,
        homes: dict[Arm, int],
        owners: Array,
    ) -> None:
        chart = np.full(mask.shape, -1, np.int8)
        chart.ravel()[pieces.places] = np.minimum(owners, 127)
        followed = []
        for index, arm in enumerate(self.all[:_MOST_ARMS]):
            own = owners == index
            is_touching = bool((~own & np.isin(pieces.numbers, pieces.numbers[own])).any())
            if is_touching:
                own = without_threads(chart == index).ravel()[pieces.places]
            if own.sum() < _FEWEST_PIXELS:
                if arm.is_resting and arm in homes:
                    arm.trail.append((time, arm.pose))
                    followed.append(arm)
                continue
            followed.append(arm)
            pose = pose_of(points[own], arm.root, arm.inward)
            if is_touching and arm.is_resting and pose.reach < arm.pose.reach + 0.6 * TILE:
                arm.trail.append((time, arm.pose))
                continue
            if is_touching:
                others = mask & (chart != index)
                side = np.array([-pose.way[1], pose.way[0]]) * 1.5
                ahead = pose.tip + _AHEAD[:, None] * pose.way
                hidden = values_at(others, np.stack([ahead - side, ahead, ahead + side])).any(0)
                near = length(points[~own] - pose.tip).min(initial=np.inf) < 0.6 * TILE
                pose = replace(pose, hidden=float(np.cumprod(hidden).sum()), is_crowded=bool(near))
            arm.is_resting = bool(arm.trail) and length(pose.tip - arm.pose.tip) < 0.1 * TILE
            arm.has_shown_hand |= not pose.is_crowded and pose.reach > 0.7 * HAND
            arm.body, arm.colors = pieces.places[own], colors
            arm.trail.append((time, pose))
        self.all = [arm for arm in followed if not any(_is_part(arm, one) for one in followed)]


def _is_part(arm: Arm, other: Arm) -> bool:
    """Whether it is no arm of its own, but a strip of a longer one."""
    one, longer = arm.pose, other.pose
    if arm is other or arm.has_shown_hand or one.reach >= longer.reach or len(arm.trail) < 3:
        return False
    way = unit(longer.tip - longer.root)
    aside = (np.array([one.root, one.tip]) - longer.root) @ (-way[1], way[0])
    return bool(one.is_crowded and np.abs(aside).max() < 0.9 * TILE and arm.is_resting)


def _roots(stage: Stage, mask: Array, pieces: Pieces, points: Array) -> list[_Root]:
    on_rim = np.flatnonzero(stage.rim.ravel()[pieces.places])
    if not len(on_rim):
        return []
    # Spread fingers come in as one hand.
    x, y = (points[on_rim] - stage.middle).T
    order = on_rim[np.argsort(np.arctan2(y, x))]
    is_apart = length(points[order] - points[np.roll(order, 1)]) > 0.6 * TILE
    starts = np.flatnonzero(is_apart)
    groups = (
        np.split(np.roll(order, -starts[0]), starts[1:] - starts[0]) if len(starts) else [order]
    )
    return [
        _Root(points[group], int(np.bincount(pieces.numbers[group]).argmax()))
        for group in groups
        if len(group) > 3
    ]


def _move_roots(arms: list[Arm], root: _Root) -> None:
    nearest = length(root.points[:, None] - np.array([arm.root for arm in arms])).argmin(axis=1)
    for index, arm in enumerate(arms):
        if (nearest == index).any() and not (arm.is_resting and len(arms) > 1):
            arm.root = root.points[nearest == index].mean(axis=0)


def _newcomer(arms: list[Arm], root: _Root, colors: Array) -> Array | None:
    """Where a hand comes in right beside arms that lie still, or over them."""
    if not all(arm.is_resting and arm.pose.reach > HAND for arm in arms):
        return None
    places = (root.points @ (1, colors.shape[2])).astype(np.intp)
    is_fresh = ~np.any([parting.accounted_for(arm, places, colors) for arm in arms], axis=0)
    return np.asarray(root.points[is_fresh].mean(axis=0)) if is_fresh.sum() > 1.8 * TILE else None


def _grazes(arm: Arm, root: _Root, mask: Array, time: float) -> bool:
    """Whether it is this arm's own hand or elbow that touches the rim there."""
    if not arm.trail:
        return bool(length(root.middle - arm.root) < HAND)
    if arm.is_resting:
        body = points_of(arm.body, mask.shape[1])
        return bool(length(body - root.middle).min() < 0.4 * TILE)
    return bool(parting.misfits(arm, root.middle[None], mask, time)[0] < _WORST_FIT)


def _is_broken(arm: Arm, home: int | None, pieces: Pieces, points: Array) -> bool:
    """Whether a part of it that passes for the table may cut its hand off."""
    if home is None:
        return True
    if not arm.trail or not arm.is_resting:
        return False
    return bool(length(points[pieces.numbers == home] - arm.root).max() < arm.pose.reach - TILE)


def _nearest_rim(stage: Stage, points: Array) -> Array:
    rim = points_of(np.flatnonzero(stage.rim), stage.size[0])
    return np.asarray(rim[length(rim - points.mean(axis=0)).argmin()] if len(rim) else points[0])
