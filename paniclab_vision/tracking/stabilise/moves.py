"""How a picture has moved, as a 3x3 matrix, and readings that move with it."""

from dataclasses import replace

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length
from paniclab_vision.vision.reading import Die, Gap, Piece, Reading, Tile

_TRIPLES = np.outer(np.arange(1, 400), (0.8192, 0.671, 0.5497)) % 1
"""Evenly scattered choices of three pairs."""
_SLACKS = (1.0, 0.7, 0.45, 0.25)
"""In tiles. A camera that leans anew fits no affine move well, so the fit begins loosely."""
_FEWEST_PAIRS, _LEAST_AREA = 5, 0.01


def moved(move: Array, points: Array) -> Array:
    mapped = points @ move[:, :2].T + move[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def zoom(scale: float, left: float = 0, top: float = 0) -> Array:
    """From a picture's pixels to those of one `scale` times larger, where it starts at a corner."""
    offset = (scale - 1) / 2
    return np.array([[scale, 0, left + offset], [0, scale, top + offset], [0, 0, 1]])


def affine_at(move: Array, point: Array) -> Array:
    """The move without its perspective, as it is round a point."""
    there = moved(move, point)
    slopes = (move[:2, :2] - np.outer(there, move[2, :2])) / (move[2, :2] @ point + move[2, 2])
    return np.vstack([np.column_stack([slopes, there - slopes @ point]), (0, 0, 1)])


def fit_move(before: Array, after: Array, side: float) -> tuple[Array, int]:
    """The move that takes most points to their partners, and how many it takes there.

    `side` is a tile's, in pixels.
    """
    terms = np.column_stack([before, np.ones(len(before))])
    triples = (_TRIPLES * len(before)).astype(int)
    triples = triples[np.abs(np.linalg.det(terms[triples])) > side**2]
    trials = np.linalg.solve(terms[triples], after[triples])
    trials = trials[np.abs(np.linalg.det(trials[:, :2])) > _LEAST_AREA]
    if not len(trials):
        return np.eye(3), 0
    misses = length(terms @ trials - after) / side
    agree = misses[np.minimum(misses, _SLACKS[0]).sum(axis=1).argmin()] < _SLACKS[0]
    for slack in _SLACKS[1:]:
        if agree.sum() < _FEWEST_PAIRS:
            return np.eye(3), 0
        move = _homography(before[agree], after[agree])
        agree = length(moved(move, before) - after) < slack * side
    return move, int(agree.sum())


def _homography(before: Array, after: Array) -> Array:
    middle = before.mean(axis=0)
    terms = np.column_stack([before - middle, np.ones(len(before))])
    rows = [
        np.hstack([np.kron(np.eye(2)[axis], terms), -after[:, axis, None] * terms[:, :2]])
        for axis in (0, 1)
    ]
    fit = np.linalg.lstsq(np.vstack(rows), after.T.ravel(), rcond=None)[0]
    return np.asarray(np.append(fit, 1).reshape(3, 3) @ zoom(1, *-middle))


def moved_piece(move: Array, piece: Piece) -> Piece:
    scale = float(np.sqrt(abs(np.linalg.det(affine_at(move, piece.center)))))
    return replace(piece, center=moved(move, piece.center), size=piece.size * scale)


def moved_die(move: Array, die: Die) -> Die:
    return replace(die, piece=die.piece and moved_piece(move, die.piece))


def moved_reading(move: Array, reading: Reading) -> Reading:
    def entry(old: Tile | Gap) -> Tile | Gap:
        if isinstance(old, Gap):
            return replace(old, corners=[moved(move, corners) for corners in old.corners])
        return replace(old, center=moved(move, old.center), corners=moved(move, old.corners))

    plane = reading.plane
    return replace(
        reading,
        ring=list(map(entry, reading.ring)),
        dice={name: moved_die(move, die) for name, die in reading.dice.items()},
        tokens={number: moved_piece(move, token) for number, token in reading.tokens.items()},
        markers=[moved_piece(move, marker) for marker in reading.markers],
        plane=plane and replace(plane, flatten=plane.flatten @ np.linalg.inv(move)),
    )
