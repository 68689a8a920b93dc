"""Find how the camera has moved, from small patches of the table that have corners in them."""

import numpy as np

from paniclab_vision.tracking.masks import box_blur
from paniclab_vision.tracking.stabilise.moves import moved
from paniclab_vision.vision.imaging.arrays import Array, length, median

_CELL, _MOST_PATCHES, _FEWEST_PATCHES = 10, 72, 8
_PATCH = np.stack(np.meshgrid(*[np.arange(-2, 3)] * 2), -1).reshape(-1, 2)
_SHIFTS = np.stack(np.meshgrid(*[np.arange(-9, 10, 1.5)] * 2), -1).reshape(-1, 2)
_GOOD_FIT, _LEAST_FIT = 0.7, 0.3
"""The share of the patches that are found again."""
_AT_REST = 0.04
"""In pixels. A smaller move is noise, and following it would make a fixed camera tremble."""
_OFF_RING, _LEAST_CORNER = 0.15, 5e-5
"""What a corner off the ring is worth, since bodies are there; and the weakest that is of use."""
_MOST_ROUNDS, _FOUND, _HIDDEN = 7, 0.4, 1.2
"""The last two are a patch's misfits, as shares of its contrast."""


def _relative(patches: Array) -> Array:
    """Free of the light that falls on each."""
    return np.asarray(patches / (patches.mean(axis=-1, keepdims=True) + 4) - 1)


class Stabiliser:
    def __init__(self, green: Array, on_ring: Array) -> None:
        down, across = np.gradient(green)
        light = box_blur(green) + 4
        xx, xy, yy = box_blur(across * across), box_blur(across * down), box_blur(down * down)
        corner = (xx + yy - np.hypot(xx - yy, 2 * xy)) / (light + 20) ** 2
        centers = _best_cells(corner * np.where(on_ring, 1, _OFF_RING))
        x, y = np.moveaxis(centers[:, None] + _PATCH, -1, 0)
        self._points = np.stack([x, y], -1).astype(np.float32)
        self._patches = _relative(green[y, x])
        self._contrasts = self._patches.var(axis=1) + 4e-4
        self._middle, self._span = np.array(green.shape[::-1]) / 2, max(green.shape) / 2
        u, v = np.moveaxis((self._points - self._middle) / self._span, -1, 0)
        slopes = [each[y, x] / light[centers[:, 1:], centers[:, :1]] for each in (across, down)]
        terms = np.stack([slope * factor for slope in slopes for factor in (u, v, 1)], -1)
        self._terms = terms - terms.mean(axis=1, keepdims=True)
        self._squares = self._terms.transpose(0, 2, 1) @ self._terms

    def follow(self, image: Array, warp: Array) -> Array | None:
        """Mend the `warp` from the steady picture to `image`. None when the table is lost."""
        if len(self._points) < _FEWEST_PATCHES:
            return None
        found, fit = self._refined(image, warp)
        if fit < _GOOD_FIT:
            other, other_fit = self._refined(image, self._searched(image, warp))
            found, fit = (other, other_fit) if other_fit > fit + 0.05 else (found, fit)
        if fit < _LEAST_FIT:
            return None
        points = self._points[:, 0]
        return (
            warp if median(length(moved(found, points) - moved(warp, points))) < _AT_REST else found
        )

    def _refined(self, image: Array, warp: Array) -> tuple[Array, float]:
        for _ in range(_MOST_ROUNDS):
            errors = _relative(_sampled(image, moved(warp, self._points))) - self._patches
            errors -= errors.mean(axis=1, keepdims=True)
            misfits = (errors**2).mean(axis=1) / self._contrasts
            usual = float(np.sort(misfits)[len(misfits) // 3]) + 0.01
            weights = 1 / self._contrasts / (1 + (misfits / (3 * usual)) ** 2)
            squares = np.tensordot(weights, self._squares, 1)
            pulls = (errors * weights[:, None]).ravel() @ self._terms.reshape(-1, 6)
            step = np.linalg.solve(squares + np.eye(6) * (1e-4 * squares.trace() + 1e-6), pulls)
            step = step.reshape(2, 3)
            back = np.eye(3)
            back[:2, :2] -= step[:, :2] / self._span
            back[:2, 2] = step[:, :2] @ self._middle / self._span - step[:, 2]
            warp = warp @ back
            if np.abs(step).max() < _AT_REST:
                break
        return warp, float((misfits < _FOUND).mean())

    def _searched(self, image: Array, warp: Array) -> Array:
        """The best of many shifts, for a jolt that is too large to slide into."""
        height, width = image.shape[:2]
        shifts = _SHIFTS @ warp[:2, :2].T
        x, y = np.moveaxis(moved(warp, self._points[::2, ::2]) + 0.5, -1, 0).astype(np.float32)
        dx, dy = shifts.T.astype(np.float32)[..., None, None]
        columns = np.clip(x + dx, 0, width - 1).astype(np.intp)
        rows = np.clip(y + dy, 0, height - 1).astype(np.intp)
        seen = _relative(image.reshape(-1).take((rows * width + columns) * 3 + 1))
        misfits = ((seen - self._patches[::2, ::2]) ** 2).mean(axis=2) / self._contrasts[::2]
        shifted: Array = warp.copy()
        shifted[:2, 2] += shifts[np.minimum(misfits, _HIDDEN).sum(axis=1).argmin()]
        return np.asarray(shifted)


def _best_cells(scores: Array) -> Array:
    """The best point of each of the best cells, so that the points are spread out."""
    rows, columns = ((side - 6) // _CELL for side in scores.shape)
    cells = scores[3 : 3 + rows * _CELL, 3 : 3 + columns * _CELL]
    cells = cells.reshape(rows, _CELL, columns, _CELL).swapaxes(1, 2).reshape(-1, _CELL**2)
    best = np.argsort(-cells.max(axis=1))[:_MOST_PATCHES]
    best = best[cells[best].max(axis=1) > _LEAST_CORNER]
    down, across = np.divmod(cells[best].argmax(axis=1), _CELL)
    return np.stack([best % columns * _CELL + across + 3, best // columns * _CELL + down + 3], 1)


def _sampled(image: Array, points: Array) -> Array:
    """The green between pixels."""
    height, width = image.shape[:2]
    x = np.clip(points[..., 0], 0, width - 1.001)
    y = np.clip(points[..., 1], 0, height - 1.001)
    left, top = x.astype(np.intp), y.astype(np.intp)
    x, y, flat, places = x - left, y - top, image.reshape(-1), (top * width + left) * 3 + 1
    upper, lower = (
        flat.take(row) * (1 - x) + flat.take(row + 3) * x for row in (places, places + 3 * width)
    )
    return np.asarray(upper * (1 - y) + lower * y)
