"""Order points into a closed loop of any shape, by their neighbours.

Points lie on the table's plane, and lengths are in tile sides.
"""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, cross, length, rotation, unit

FEWEST_TILES = 4
_WORTH_A_DETOUR_TILES = 0.9
"""What each tile of a spur may add to the loop's length. One that adds more is a stray."""
_SHARP_DENT_RADIANS = 0.7
"""A spur leaves the loop, or doubles back, by at least this turn against the loop's own."""
_MOST_IN_A_PILE = 3
_WIDEST_NECK_TILES = 2.8
"""Without a longer spur, such as a second ring, the loop must close with at most one tile's gap."""
_BASELINE_TILES = 1.5
"""The line at a tile runs between neighbours this far off, since nearer ones may lie askew."""
_LEAST_ROUNDNESS = 0.03
"""A loop's area over its length squared. A circle has 0.08, and an oval of 5 to 1 has 0.036."""
_LEAST_GAIN_TILES = 1e-6
_WIDEST_BEND_RADIANS = 1.7


@dataclass(frozen=True)
class Loop:
    """A closed line through points, clockwise as the picture shows it."""

    points: Array

    @property
    def steps(self) -> Array:
        """The vector from each point to the next."""
        return np.asarray(np.roll(self.points, -1, 0) - self.points)

    @property
    def area(self) -> float:
        """The area inside it. It is negative if the points run counter-clockwise."""
        return float(cross(self.points, self.steps).sum() / 2)

    @property
    def is_round(self) -> bool:
        """Whether it goes round something, unlike a row of points that is followed out and back."""
        return bool(self.area > _LEAST_ROUNDNESS * length(self.steps).sum() ** 2)

    def nearest_steps(self, points: Array) -> tuple[Array, Array]:
        """For each point, the step of the loop that is nearest and the distance to it."""
        steps, offsets = self.steps, points[:, None] - self.points
        shares = (offsets * steps).sum(axis=2) / (length(steps) ** 2 + 1e-9)
        distances = length(offsets - np.clip(shares, 0, 1)[..., None] * steps)
        return distances.argmin(axis=1), distances.min(axis=1)

    def contains(self, points: Array) -> Array:
        """Whether each point lies inside the loop."""
        rays = self.points - points[:, None]
        return np.asarray(
            np.abs(_signed_angles_between(rays, np.roll(rays, -1, 1)).sum(axis=1)) > np.pi
        )

    def distance_outside(self, points: Array) -> Array:
        """How far each point lies outside the loop; 0 for one within it."""
        return np.where(self.contains(points), 0, self.nearest_steps(points)[1])

    def lines(self) -> Array:
        """The unit vector along the loop at each point."""
        behind, ahead = -self._baselines(-1), self._baselines(1)
        # This is the tangent of the circle through the three points.
        return unit(unit(behind) * length(ahead)[:, None] + unit(ahead) * length(behind)[:, None])

    def arc(self, step: int, shares: Array) -> tuple[Array, Array]:
        """Points at those shares of a step, and the angle of the loop's line at each.

        The step is bent as the loop bends beside it, since it may span hidden tiles.
        """
        chord = self.steps[step]
        behind = -self._baselines(-1)[step]
        ahead = self._baselines(1)[(step + 1) % len(self.points)]
        turns = _signed_angles_between(np.array([behind, chord]), np.array([chord, ahead]))
        own_shares = length(chord) / (length(chord) + length(np.array([behind, ahead])) + 1e-9)
        bend = np.clip((turns * own_shares).mean(), -_WIDEST_BEND_RADIANS, _WIDEST_BEND_RADIANS)
        reach = shares * np.sinc(bend * shares / np.pi) / np.sinc(bend / np.pi)
        points = self.points[step] + rotation(bend * (shares - 1)) @ chord * reach[:, None]
        return points, np.arctan2(chord[1], chord[0]) + bend * (2 * shares - 1)

    def _baselines(self, way: int) -> Array:
        """From each point to the first one that way round which is not right beside it."""
        count = len(self.points)
        ranks = np.arange(1, max(min(count // 4, 3), 1) + 1)
        offsets = self.points[(np.arange(count)[:, None] + way * ranks) % count]
        offsets = offsets - self.points[:, None]
        is_far = length(offsets) > _BASELINE_TILES
        is_far[:, -1] = True
        return np.asarray(offsets[np.arange(count), is_far.argmax(axis=1)])


def loop_order(points: Array) -> list[int]:
    """The indexes of the points that make a ring, clockwise. The others are strays."""
    x, y = (points - points.mean(axis=0)).T
    distances = length(points[:, None] - points)
    order = _shortened(np.argsort(np.arctan2(y, x)), distances)
    while True:
        if Loop(points[order]).area < 0:
            order = order[::-1]
        spur = _worst_spur(Loop(points[order]))
        if not len(spur):
            return [int(index) for index in order]
        order = _shortened(np.delete(order, spur), distances)


def _signed_angles_between(first: Array, second: Array) -> Array:
    return np.asarray(np.arctan2(cross(first, second), (first * second).sum(axis=-1)))


def _shortened(order: Array, distances: Array) -> Array:
    """A travelling salesman's tour: reverse a stretch or move a point while that shortens it."""
    places = np.arange(len(order))
    while True:
        following, preceding = np.roll(order, -1), np.roll(order, 1)
        steps = distances[order, following]
        to_starts, to_ends = distances[order][:, order], distances[order][:, following]
        reversals = np.triu(steps[:, None] + steps - to_starts - np.roll(to_ends, -1, 0), 2)
        detours = steps + np.roll(steps, 1) - distances[preceding, following]
        moves = detours[:, None] - (to_starts + to_ends - steps)
        moves[places, places] = moves[places, places - 1] = 0
        if max(reversals.max(), moves.max()) < _LEAST_GAIN_TILES:
            return order
        if reversals.max() >= moves.max():
            first, last = divmod(int(reversals.argmax()), len(order))
            order = np.concatenate([order[: first + 1], order[last:first:-1], order[last + 1 :]])
        else:
            point, step = divmod(int(moves.argmax()), len(order))
            order = np.insert(np.delete(order, point), step + (step < point), order[point])


def _worst_spur(loop: Loop) -> Array:
    """The places of the run of points that the loop goes furthest out of its way for, if any.

    The tight end of an oval is a long way round too, but the loop has no dent there.
    """
    count, steps = len(loop.points), loop.steps
    is_dent = _signed_angles_between(np.roll(steps, 1, 0), steps) < -_SHARP_DENT_RADIANS
    longest = min(count // 2, count - FEWEST_TILES)
    if longest < 1 or not is_dent.any():
        return np.zeros(0, int)
    before, sizes = np.arange(count)[:, None], np.arange(1, longest + 1)
    after = before + sizes + 1
    along = np.append(0, np.tile(length(steps), 2).cumsum())
    shortcuts = length(loop.points[after % count] - loop.points[before])
    gains = along[after] - along[before] - shortcuts - _WORTH_A_DETOUR_TILES * sizes
    is_dented = is_dent | np.roll(is_dent, -1)
    gains *= is_dented[before] | is_dented[(after - 1) % count]
    gains *= (sizes <= _MOST_IN_A_PILE) | (shortcuts < _WIDEST_NECK_TILES)
    if gains.max() <= 0:
        return np.zeros(0, int)
    start, size = divmod(int(gains.argmax()), longest)
    return np.asarray((start + 1 + np.arange(size + 1)) % count)
