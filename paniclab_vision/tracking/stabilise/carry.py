"""Carry what was read in one frame into the pixels of another."""

from dataclasses import replace

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.imaging.homography import perspective_transform, scale_at
from paniclab_vision.vision.reading import Die, Gap, Piece, Reading, Tile


def carry_piece(piece: Piece, homography: Array) -> Piece:
    """Return a die's or a token's place and size in the other frame."""
    center = perspective_transform(piece.center, homography)
    return replace(piece, center=center, size=piece.size * scale_at(homography, piece.center))


def carry_die(die: Die, homography: Array) -> Die:
    """Return the die as it lies in the other frame."""
    return replace(die, piece=die.piece and carry_piece(die.piece, homography))


def carry_reading(reading: Reading, homography: Array) -> Reading:
    """Return the whole reading as it lies in the other frame."""

    def carry(points: Array) -> Array:
        return perspective_transform(points, homography)

    def carry_entry(entry: Tile | Gap) -> Tile | Gap:
        if isinstance(entry, Gap):
            return replace(entry, corners=list(map(carry, entry.corners)))
        return replace(entry, center=carry(entry.center), corners=carry(entry.corners))

    plane = reading.plane
    return replace(
        reading,
        ring=list(map(carry_entry, reading.ring)),
        dice={name: carry_die(die, homography) for name, die in reading.dice.items()},
        tokens={number: carry_piece(one, homography) for number, one in reading.tokens.items()},
        markers=[carry_piece(marker, homography) for marker in reading.markers],
        plane=plane and replace(plane, flatten=plane.flatten @ np.linalg.inv(homography)),
    )
