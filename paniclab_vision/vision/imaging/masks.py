"""Masks and small pictures in NumPy alone: growing, smoothing and telling parts apart."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array


def dilate(mask: Array, reach: int = 1) -> Array:
    """Give each pixel the greatest value within `reach`. It serves for numbers too."""
    if mask.dtype == bool:
        return _dilate_bits(mask, reach)
    for step in _strides(reach):
        tall = mask.copy()
        np.maximum(tall[..., step:, :], mask[..., :-step, :], out=tall[..., step:, :])
        np.maximum(tall[..., :-step, :], mask[..., step:, :], out=tall[..., :-step, :])
        mask = tall.copy()
        # One long row is faster than many. What wraps round an edge is put back.
        old, new = tall.ravel(), mask.ravel()
        np.maximum(new[step:], old[:-step], out=new[step:])
        mask[..., :step] = tall[..., :step]
        edge = mask[..., -step:].copy()
        np.maximum(new[:-step], old[step:], out=new[:-step])
        mask[..., -step:] = edge
    return mask


def _strides(reach: int) -> Iterator[int]:
    """Yield growing steps of dilation that add up to `reach`."""
    done = 0
    while step := min(done + 1, reach - done):
        yield step
        done += step


def _dilate_bits(mask: Array, reach: int) -> Array:
    """Dilate a mask as one long number, which is several times faster in a browser."""
    height, width = mask.shape
    # Spare bits after each row, and spare rows, take what grows past the edge.
    rows = np.zeros((height + reach + 1, (width + reach + 7) // 8), np.uint8)
    rows[:height, : (width + 7) // 8] = np.packbits(mask, axis=1, bitorder="little")
    bits = int.from_bytes(rows.tobytes(), "little")
    for unit in (1, 8 * rows.shape[1]):
        for step in _strides(reach):
            bits |= bits << step * unit | bits >> step * unit
    packed = np.frombuffer(bits.to_bytes(rows.size, "little"), np.uint8).reshape(rows.shape)
    return np.unpackbits(packed[:height], axis=1, count=width, bitorder="little").view(bool)


def erode(mask: Array, reach: int = 1) -> Array:
    """Shrink a mask by `reach` pixels on every side."""
    return ~dilate(~mask, reach)


def opening(mask: Array) -> Array:
    """Keep only those parts of a mask that a block of two by two pixels fits in."""
    blocks = mask[1:, 1:] & mask[1:, :-1] & mask[:-1, 1:] & mask[:-1, :-1]
    kept = np.zeros_like(mask)
    for rows in (slice(1, None), slice(-1)):
        for columns in (slice(1, None), slice(-1)):
            kept[rows, columns] |= blocks
    return kept


def box_filter(image: Array) -> Array:
    """Return the mean of each five by five pixels. The image's edge goes on outside it."""
    rows = np.concatenate([image[:1], image[:1], image, image[-1:], image[-1:]])
    pairs = rows[:-1] + rows[1:]
    tall = pairs[:-3] + pairs[2:-1] + rows[4:]
    wide = np.concatenate([tall[:, :1], tall[:, :1], tall, tall[:, -1:], tall[:, -1:]], axis=1)
    pairs = wide[:, :-1] + wide[:, 1:]
    return np.asarray((pairs[:, :-3] + pairs[:, 2:-1] + wide[:, 4:]) * np.float32(1 / 25))


def box_sum(values: Array) -> Array:
    """Return the sum of each three by three pixels."""
    tall = values.copy()
    tall[1:] += values[:-1]
    tall[:-1] += values[1:]
    wide = tall.copy()
    wide[:, 1:] += tall[:, :-1]
    wide[:, :-1] += tall[:, 1:]
    return wide


def square_at(image: Array, center: Array, reach: int) -> Array:
    """Return the square round a point, or as much of it as the image holds."""
    x, y = (round(float(each)) for each in center)
    rows, columns = (slice(max(at - reach, 0), max(at + reach + 1, 0)) for at in (y, x))
    return image[..., rows, columns]


@dataclass(frozen=True)
class ConnectedComponents:
    """The parts of a mask that hang together."""

    shape: tuple[int, ...]
    places: Array
    """Of the mask's pixels, in the flattened image."""
    numbers: Array
    """The part that each of those pixels belongs to."""
    areas: Array

    @classmethod
    def of(cls, mask: Array) -> "ConnectedComponents":
        """Find the parts of a mask. Pixels that meet at a corner hang together."""
        height, width = mask.shape
        padded = np.zeros((height, width + 2), bool)
        padded[:, 1:-1] = mask
        flat = padded.ravel()
        starts, ends = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).T
        # Each run of pixels touches a stretch of the runs in the next row.
        first = np.searchsorted(ends, starts + width + 2)
        counts = np.searchsorted(starts, ends + width + 2, side="right") - first
        upper = np.repeat(np.arange(len(starts)), counts)
        lower = np.arange(len(upper)) + np.repeat(first - np.cumsum(counts) + counts, counts)
        heads = np.arange(len(starts))
        while ((one := heads[upper]) != (other := heads[lower])).any():
            np.minimum.at(heads, np.maximum(one, other), np.minimum(one, other))
            for _ in range(4):
                heads = heads[heads]
        ranks = np.cumsum(heads == np.arange(len(heads))) - 1
        numbers = np.repeat(ranks[heads], ends - starts)
        return cls(mask.shape, np.flatnonzero(mask), numbers, np.bincount(numbers))

    def count(self, mask: Array) -> Array:
        """Count the pixels of each part that lie in another mask."""
        return np.bincount(self.numbers[mask.ravel()[self.places]], minlength=len(self.areas))

    def mask(self, wanted: Array) -> Array:
        """Return the mask of the wanted parts."""
        mask = np.zeros(self.shape, bool)
        mask.ravel()[self.places[wanted[self.numbers]]] = True
        return mask
