"""Find how the camera has moved, from small patches of the table that have corners in them."""

import numpy as np

from paniclab_vision.tracking.settings import SETTINGS
from paniclab_vision.vision.imaging.arrays import Array, length, median
from paniclab_vision.vision.imaging.homography import perspective_transform
from paniclab_vision.vision.imaging.masks import box_filter
from paniclab_vision.vision.imaging.sampling import remap

_PATCH = np.stack(np.meshgrid(*[np.arange(-2, 3)] * 2), -1).reshape(-1, 2)  # Its pixels.
_JOLTS = np.stack(np.meshgrid(*[np.arange(-9, 10, 1.5)] * 2), -1).reshape(-1, 2)  # In pixels.
_GREEN = 1  # The channel with the least noise.
_SETTINGS = SETTINGS.view


def _relative(patches: Array) -> Array:
    """The patches, free of the light that falls on each."""
    return np.asarray(patches / (patches.mean(axis=-1, keepdims=True) + 4) - 1)


class Stabiliser:
    """Aligns frames with one picture of the table, by Lucas and Kanade's method."""

    def __init__(self, green: Array, on_ring: Array) -> None:
        down, across = np.gradient(green)
        light = box_filter(green) + 4
        xx, xy, yy = map(box_filter, (across * across, across * down, down * down))
        corner = (xx + yy - np.hypot(xx - yy, 2 * xy)) / (light + 20) ** 2
        centers = _best_cells(corner * np.where(on_ring, 1, _SETTINGS.off_ring_weight))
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
        """Correct a guess at the map from the view to `image`. None when the table is lost."""
        if len(self._points) < _SETTINGS.fewest_patches or 1 in image.shape:
            return None
        found, fit = self._refined(image, warp)
        if fit < _SETTINGS.good_fit_share:
            other, other_fit = self._refined(image, self._searched(image, warp))
            found, fit = (
                (other, other_fit) if other_fit > fit + _SETTINGS.better_fit_share else (found, fit)
            )
        if fit < _SETTINGS.least_fit_share:
            return None
        points = self._points[:, 0]
        shifts = perspective_transform(points, found) - perspective_transform(points, warp)
        return warp if median(length(shifts)) < _SETTINGS.at_rest_pixels else found

    def _refined(self, image: Array, warp: Array) -> tuple[Array, float]:
        """The best map near this one, and the share of the patches that it finds."""
        for _ in range(_SETTINGS.most_rounds):
            seen = remap(image, perspective_transform(self._points, warp), _GREEN)
            errors = _relative(seen) - self._patches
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
            if np.abs(step).max() < _SETTINGS.at_rest_pixels:
                break
        return warp, float((misfits < _SETTINGS.found_misfit).mean())

    def _searched(self, image: Array, warp: Array) -> Array:
        """The best of many shifts, for a jolt that is too large to slide into."""
        height, width = image.shape[:2]
        shifts = _JOLTS @ warp[:2, :2].T
        points = perspective_transform(self._points[::2, ::2], warp)
        x, y = np.moveaxis(points + 0.5, -1, 0).astype(np.float32)
        dx, dy = shifts.T.astype(np.float32)[..., None, None]
        columns = np.clip(x + dx, 0, width - 1).astype(np.intp)
        rows = np.clip(y + dy, 0, height - 1).astype(np.intp)
        seen = _relative(image.reshape(-1).take((rows * width + columns) * 3 + _GREEN))
        misfits = ((seen - self._patches[::2, ::2]) ** 2).mean(axis=2) / self._contrasts[::2]
        shifted: Array = warp.copy()
        shifted[:2, 2] += shifts[np.minimum(misfits, _SETTINGS.hidden_misfit).sum(axis=1).argmin()]
        return np.asarray(shifted)


def _best_cells(scores: Array) -> Array:
    """The best point of each of the best cells, so that the points are spread out."""
    cell = _SETTINGS.patch_cell_pixels
    rows, columns = ((side - 6) // cell for side in scores.shape)
    cells = scores[3 : 3 + rows * cell, 3 : 3 + columns * cell]
    cells = cells.reshape(rows, cell, columns, cell).swapaxes(1, 2).reshape(-1, cell**2)
    best = np.argsort(-cells.max(axis=1))[: _SETTINGS.most_patches]
    best = best[cells[best].max(axis=1) > _SETTINGS.least_corner]
    down, across = np.divmod(cells[best].argmax(axis=1), cell)
    return np.stack([best % columns * cell + across + 3, best // columns * cell + down + 3], 1)
