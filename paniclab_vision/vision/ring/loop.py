"""Which tiles make the ring, and in what order. Points lie on the table, in tile sides."""

from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length

FEWEST_TILES = 4
_TRIPLES = np.outer(np.arange(96), (0.8192, 0.671, 0.5497)) % 1
"""Evenly scattered choices of three points."""
_WORST_DETOUR, _TIDY = 1.05, 0.3


@dataclass(frozen=True)
class Loop:
    order: list[int]
    """Indexes of the points on it, clockwise in the picture."""
    middle: Array

    def arc(self, start: Array, end: Array, shares: Array) -> Array:
        """Points at those shares of the way, going clockwise."""
        ends = np.array([start, end]) - self.middle
        near, far = length(ends)
        angles = np.arctan2(*ends[0, ::-1]) + self.sweep(start, end) * shares
        radii = near + (far - near) * shares
        return np.asarray(
            self.middle + radii[:, None] * np.stack([np.cos(angles), np.sin(angles)], 1)
        )

    def sweep(self, start: Array, end: Array) -> Array:
        before, after = (np.arctan2(*(point - self.middle).T[::-1]) for point in (start, end))
        return np.asarray((after - before) % (2 * np.pi))


def _circle(points: Array) -> tuple[Array, Array]:
    """The centre of the circle that most points lie near, and how near each lies, from 0 to 1."""
    terms, squares = np.column_stack([2 * points, np.ones(len(points))]), (points**2).sum(1)

    def nearness(fits: Array) -> Array:
        radii = np.sqrt(np.abs(fits[:, 2] + (fits[:, :2] ** 2).sum(1)))[:, None]
        misses = length(points - fits[:, None, :2]) - radii
        return np.asarray(np.exp(-((misses / (0.3 + 0.12 * np.minimum(radii, 6))) ** 2)))

    def fitted(weights: Array) -> tuple[Array, Array]:
        weighted = terms.T * (weights + 1e-3)
        fit = np.linalg.solve(weighted @ terms + 1e-6 * np.eye(3), weighted @ squares)
        return fit[:2], nearness(fit[None])[0]

    middle, weights = fitted(np.ones(len(points)))
    if weights.min() > 0.7:
        return middle, weights
    triples = (_TRIPLES * len(points)).astype(int)
    triples = triples[np.abs(np.linalg.det(terms[triples])) > 1]
    if len(triples):
        trials = nearness(np.linalg.solve(terms[triples], squares[triples][..., None])[..., 0])
        weights = trials[trials.sum(1).argmax()]
    return fitted(fitted(weights)[1])


def _misses(angles: Array, radii: Array, weights: Array) -> Array:
    """How far each point lies from a smooth, possibly lopsided, curve through most of them."""
    waves = np.arange(1, 5)
    terms = np.column_stack(
        [np.ones(len(angles)), np.cos(np.outer(angles, waves)), np.sin(np.outer(angles, waves))]
    )
    stiffness = np.diag([1e-6, *np.tile(0.02 * waves**3, 2)])
    for _ in range(5):
        weighted = terms.T * weights
        misses = np.abs(
            terms @ np.linalg.solve(weighted @ terms + stiffness, weighted @ radii) - radii
        )
        if misses.max() < _TIDY:
            break
        weights = np.exp(-((misses / 0.7) ** 2)) + 1e-4
    return np.asarray(misses)


def _detours(points: Array) -> Array:
    around = np.concatenate([points[-1:], points, points[:1]])
    before, after = around[:-2], around[2:]
    return np.asarray(length(points - before) + length(after - points) - length(after - before))


def find_loop(points: Array) -> Loop:
    middle, weights = _circle(points)
    x, y = (points - middle).T
    angles = np.arctan2(y, x)
    misses = _misses(angles, np.hypot(x, y), weights)
    order = [int(index) for index in np.argsort(angles) if misses[index] < 0.8]
    while len(order) > FEWEST_TILES and (detours := _detours(points[order])).max() > _WORST_DETOUR:
        del order[int(detours.argmax())]
    # A tile in a sharp bend misses the curve, yet fills a hole in the ring.
    for stray in sorted(set(range(len(points))) - set(order), key=lambda index: misses[index]):
        trial = sorted([*order, stray], key=lambda index: angles[index])
        place = trial.index(stray)
        reach = length(points[[trial[place - 1], trial[(place + 1) % len(trial)]]] - points[stray])
        if 0.8 < reach.min() < 2.2 and _detours(points[trial])[place] < _WORST_DETOUR:
            order = trial
    return Loop(order, middle)
