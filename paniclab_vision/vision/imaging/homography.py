"""Homographies: 3x3 matrices that take the points of one picture to those of another."""

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length

# RANSAC's random choices of three pairs are fixed, and spread evenly, so that results repeat.
_TRIPLES = np.outer(np.arange(1, 400), (0.8192, 0.671, 0.5497)) % 1
# In units. A camera that leans anew fits no affine map well, so the fit begins loosely.
_TOLERANCES = (1.0, 0.7, 0.45, 0.25)
_FEWEST_PAIRS = 5  # Four fix a homography, and leave none to check it.
_LEAST_AREA_SCALE = 0.01  # A map that shrinks areas further has collapsed.


def perspective_transform(points: Array, homography: Array) -> Array:
    """Return where the homography takes the points."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def scaling(scale: float, left: float = 0, top: float = 0) -> Array:
    """Return the map into a picture `scale` times larger, in which this one starts at a corner."""
    offset = (scale - 1) / 2
    return np.array([[scale, 0, left + offset], [0, scale, top + offset], [0, 0, 1]])


def affine_at(homography: Array, point: Array) -> Array:
    """Return the affine map that agrees with the homography round a point."""
    there = perspective_transform(point, homography)
    depth = homography[2, :2] @ point + homography[2, 2]
    slopes = (homography[:2, :2] - np.outer(there, homography[2, :2])) / depth
    return np.vstack([np.column_stack([slopes, there - slopes @ point]), (0, 0, 1)])


def scale_at(homography: Array, point: Array) -> float:
    """Return how much the homography magnifies lengths round a point."""
    return float(np.sqrt(abs(np.linalg.det(affine_at(homography, point)))))


def find_homography(before: Array, after: Array, unit: float) -> tuple[Array, int]:
    """Find by RANSAC the homography that takes most points to their partners, and count those.

    `unit` is the length, in pixels, by which a miss is measured. With no fit the count is 0.
    """
    terms = np.column_stack([before, np.ones(len(before))])
    triples = (_TRIPLES * len(before)).astype(int)
    triples = triples[np.abs(np.linalg.det(terms[triples])) > unit**2]
    trials = np.linalg.solve(terms[triples], after[triples])
    trials = trials[np.abs(np.linalg.det(trials[:, :2])) > _LEAST_AREA_SCALE]
    if not len(trials):
        return np.eye(3), 0
    loosest, *tighter = _TOLERANCES
    misses = length(terms @ trials - after) / unit
    inliers = misses[np.minimum(misses, loosest).sum(axis=1).argmin()] < loosest
    for tolerance in tighter:
        if inliers.sum() < _FEWEST_PAIRS:
            return np.eye(3), 0
        homography = _least_squares_homography(before[inliers], after[inliers])
        inliers = length(perspective_transform(before, homography) - after) < tolerance * unit
    return homography, int(inliers.sum())


def _least_squares_homography(before: Array, after: Array) -> Array:
    middle = before.mean(axis=0)
    terms = np.column_stack([before - middle, np.ones(len(before))])
    rows = [
        np.hstack([np.kron(np.eye(2)[axis], terms), -after[:, axis, None] * terms[:, :2]])
        for axis in (0, 1)
    ]
    fit = np.linalg.lstsq(np.vstack(rows), after.T.ravel(), rcond=None)[0]
    return np.asarray(np.append(fit, 1).reshape(3, 3) @ scaling(1, *-middle))
