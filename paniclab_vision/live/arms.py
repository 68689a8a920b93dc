"""Follow every arm from frame to frame."""

import numpy as np

from paniclab_vision.live import roots
from paniclab_vision.live.arm import Arm
from paniclab_vision.live.backdrop import Difference
from paniclab_vision.live.masks import Pieces, points_of, values_at
from paniclab_vision.live.parting import Parting
from paniclab_vision.live.pose import HAND, sideways, unit
from paniclab_vision.live.posing import take_pose
from paniclab_vision.live.stage import TILE, Stage
from paniclab_vision.vision.arrays import Array, length

_MOST_ARMS = 20
_WORST_CONTESTED, _WORST_ELSEWHERE, _STRANGER = 4.0, 5.0, 1e6
"""Misfits: the most in a piece that arms share, the most outside an arm's own piece, and none."""
_LEAST_STRAY = 0.25 * TILE**2

Homes = dict[Arm, int]
"""Each arm's piece of the mask, where it has one at the rim."""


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

    def see(self, time: float, stage: Stage, mask: Array, seen: Difference) -> None:
        if mask.any():
            pieces = Pieces.of(mask)
            parting = Parting(time, mask, mask | seen.faint, seen.colors, stage.on_ring)
            points = points_of(pieces.places, mask.shape[1])
            homes = self._find_homes(stage, parting, pieces, points)
            owners = self._share_out(stage, parting, pieces, points, homes)
            followed = [
                arm
                for index, arm in enumerate(self.all[:_MOST_ARMS])
                if take_pose(arm, parting, pieces, points, owners == index)
            ]
            self.all = [arm for arm in followed if not any(_is_part(arm, one) for one in followed)]
        else:
            self.all = []
        self._time = time

    def _find_homes(self, stage: Stage, parting: Parting, pieces: Pieces, points: Array) -> Homes:
        """An arm that has just come in is added."""
        found = roots.find_roots(stage, pieces, points)
        claims = roots.claimed(self.all, found, parting.time)
        homes = {arm: root.piece for root, arms in claims.items() for arm in arms}
        self.all = [arm for arm in self.all if arm in homes or not (arm.is_scrap and arm.is_rooted)]
        for root, arms in claims.items():
            if (fresh := roots.newcomer(arms, root, parting)) is not None:
                arms.append(self._enter(stage, fresh))
                homes[arms[-1]] = root.piece
            roots.move_roots(arms, root)
        for root in found:
            hosts = [arm for arm, piece in homes.items() if piece == root.piece]
            if root not in claims and not any(roots.grazes(arm, root, parting) for arm in hosts):
                homes[self._enter(stage, root.middle)] = root.piece
        for arm in self.all:
            arm.is_rooted = arm in homes
            arm.was_rooted |= arm.is_rooted
        return homes

    def _enter(self, stage: Stage, root: Array) -> Arm:
        self.all.append(Arm(root, unit(stage.middle - root), root, self._time))
        return self.all[-1]

    def _share_out(
        self, stage: Stage, parting: Parting, pieces: Pieces, points: Array, homes: Homes
    ) -> Array:
        """For each pixel the number of its arm, or -1."""
        owners, housed = np.full(len(points), -1), list(homes.values())
        # A part that passes for the table may cut a hand off, and leave it in another's piece.
        is_disputed, broken = np.ones(len(pieces.areas), bool), []
        is_disputed[[piece for piece in housed if housed.count(piece) == 1]] = False
        for arm in self.all:
            is_reached = _reached(arm, parting, pieces, homes)
            is_reached[homes.get(arm, slice(0))] = False
            if (is_reached[housed] & arm.has_shown_hand).any() or _is_cut(
                arm, homes, pieces, points
            ):
                is_disputed |= is_reached
                broken.append(arm)
        is_disputed[[homes[arm] for arm in broken if arm in homes]] = True
        rivals = [arm for arm in self.all if arm in broken or is_disputed[homes[arm]]]
        for index, arm in enumerate(self.all):
            if arm in homes and not is_disputed[homes[arm]]:
                owners[pieces.numbers == homes[arm]] = index
        if not len(rest := np.flatnonzero(owners < 0)):
            return owners
        if not self.all:
            return self._adopt(stage, parting, pieces, points, owners)
        if sum(not arm.is_scrap or not arm.is_resting for arm in rivals) > 1:
            parting.find_hands(rivals)
        else:
            for arm in self.all:
                arm.is_resting = parting.lies_as_before(arm)
        numbers, places = pieces.numbers[rest], pieces.places[rest]
        is_loose = ~np.isin(numbers, housed)
        costs = np.full((len(self.all), len(rest)), _STRANGER)
        is_wanted = np.zeros(costs.shape, bool)
        for index, arm in enumerate(self.all):
            is_home = numbers == homes.get(arm, -1)
            if not len(mine := np.flatnonzero(is_home | is_loose | (arm in broken))):
                continue
            is_wanted[index, mine] = is_home[mine] | (arm in broken and arm.travel > 2 * TILE)
            cost = parting.misfits(arm, points[rest[mine]])
            if arm.is_resting and arm in rivals:
                cost = np.where(parting.accounted_for(arm, places[mine]), -1, cost + 2)
            cost += 1.0 * ~(is_home | is_loose)[mine]
            costs[index, mine] = np.where(
                is_home[mine] | (cost < _WORST_ELSEWHERE), cost, _STRANGER
            )
        is_contested = is_wanted.sum(axis=0) > 1
        is_fit = costs.min(axis=0) < np.where(is_contested, _WORST_CONTESTED, _STRANGER)
        owners[rest] = np.where(is_fit, costs.argmin(axis=0), -1)
        if len(strays := rest[is_contested & ~is_fit]) > _LEAST_STRAY:
            self._reclaim(stage, parting, points, strays, owners)
        return self._adopt(stage, parting, pieces, points, owners)

    def _adopt(
        self, stage: Stage, parting: Parting, pieces: Pieces, points: Array, owners: Array
    ) -> Array:
        """A piece that no arm has a part in is a hand whose arm passes for the table."""
        is_owned = np.bincount(pieces.numbers[owners >= 0], minlength=len(pieces.areas)) > 0
        for orphan in np.flatnonzero(~is_owned & (pieces.areas > _LEAST_STRAY))[:3]:
            own = pieces.numbers == orphan
            misses = [parting.miss_ahead(arm, points[own]) for arm in self.all]
            middle = points[own].mean(axis=0)
            if min(misses, default=1) < 0.6:
                owners[own] = np.argmin(misses)
            elif length(points[owners >= 0] - middle).min(initial=np.inf) > 1.5 * TILE:
                arm = self._enter(stage, roots.likely_root(stage, parting.faint, middle))
                arm.is_rooted = arm.was_rooted = False
                owners[own] = len(self.all) - 1
        return owners

    def _reclaim(
        self, stage: Stage, parting: Parting, points: Array, strays: Array, owners: Array
    ) -> None:
        """A hand that no arm explains has come out from under another arm, or has just come in."""
        pieces = Pieces.of(parting.chart(points[strays]))
        for piece in np.flatnonzero(pieces.areas > _LEAST_STRAY):
            part = strays[pieces.numbers == piece]
            misses = [parting.miss_ahead(arm, points[part]) for arm in self.all]
            root = points[part][values_at(stage.rim, points[part])]
            if len(root) > TILE and all(
                length(arm.root - root.mean(axis=0)) > 1.5 * TILE for arm in self.all
            ):
                self._enter(stage, root.mean(axis=0))
                owners[part] = len(self.all) - 1
            elif min(misses) < 1:
                arm = self.all[index := int(np.argmin(misses))]
                owners[part], arm.is_resting = index, False
                parting.found.pop(arm, None)


def _reached(arm: Arm, parting: Parting, pieces: Pieces, homes: Homes) -> Array:
    """Which pieces lie where the arm was, or where it is going."""
    if not arm.trail or (len(pieces.areas) == 1 and arm in homes):
        return np.zeros(len(pieces.areas), bool)
    body = points_of(arm.body, pieces.shape[1])
    chart = parting.chart(np.vstack([body, body + arm.step(parting.time) / 2]))
    return np.asarray(pieces.count(chart) > (_LEAST_STRAY if arm in homes else 0))


def _is_cut(arm: Arm, homes: Homes, pieces: Pieces, points: Array) -> bool:
    if (home := homes.get(arm)) is None or not arm.trail:
        return home is None
    reach = length(points[pieces.numbers == home] - arm.root).max()
    return bool(reach < arm.pose.reach - 1.5 * TILE)


def _is_part(arm: Arm, other: Arm) -> bool:
    """Whether it is no arm of its own, but a strip of a longer one."""
    one, longer = arm.pose, other.pose
    is_proven = arm.has_shown_hand and arm.travel > 2 * TILE
    if not (arm.was_rooted or arm.is_resting or is_proven) and other.is_rooted:
        return one.is_crowded and bool(length(one.tip - longer.tip) < 2 * HAND)
    if arm is other or is_proven or one.reach >= longer.reach or len(arm.trail) < 3:
        return False
    aside = (np.array([one.root, one.tip]) - longer.root) @ sideways(unit(longer.tip - longer.root))
    is_beside = length(one.root - longer.root) < 1.3 * HAND
    return bool(
        is_beside and one.is_crowded and np.abs(aside).max() < 1.7 * TILE and arm.is_resting
    )
