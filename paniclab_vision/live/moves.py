"""How a picture has moved, as a 3x3 affine matrix, and readings that move with it."""

from dataclasses import replace

import numpy as np

from paniclab_vision.vision.arrays import Array, length
from paniclab_vision.vision.reading import Die, Gap, Piece, Reading, Tile

_TRIPLES = np.outer(np.arange(1, 400), (0.8192, 0.671, 0.5497)) % 1
"""Evenly scattered choices of three pairs."""


def moved(move: Array, points: Array) -> Array:
    return np.asarray(points @ move[:2, :2].T + move[:2, 2])


def zoom(scale: float, left: float = 0, top: float = 0) -> Array:
    """From a picture's pixels to those of one `scale` times larger, where it starts at a corner."""
    offset = (scale - 1) / 2
    return np.array([[scale, 0, left + offset], [0, scale, top + offset], [0, 0, 1]])


def agreed_move(before: Array, after: Array, slack: float) -> tuple[Array, int]:
    """The move that takes most points to their partners, and how many it takes there."""
    terms = np.column_stack([before, np.ones(len(before))])
    triples = (_TRIPLES * len(before)).astype(int)
    triples = triples[np.abs(np.linalg.det(terms[triples])) > 20 * slack**2]
    trials = np.linalg.solve(terms[triples], after[triples])
    trials = trials[np.abs(np.linalg.det(trials[:, :2])) > 0.01]
    if not len(trials):
        return np.eye(3), 0
    agreeing = length(terms @ trials - after) < slack
    best = agreeing[agreeing.sum(axis=1).argmax()]
    fit = np.linalg.lstsq(terms[best], after[best], rcond=None)[0]
    return np.vstack([fit.T, (0, 0, 1)]), int(best.sum())


def moved_piece(move: Array, piece: Piece) -> Piece:
    scale = float(np.sqrt(abs(np.linalg.det(move))))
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
