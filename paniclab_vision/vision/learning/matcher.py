"""Measure how unlike two thumbnails are, however they are turned, lit or a little misplaced.

It compares pixels, not a network's features, so what was learnt outlasts any change of weights.
A distance is the share of contrast that differs, from 0 to 1.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from paniclab_vision.vision.imaging.blur import smoothing
from paniclab_vision.vision.imaging.crops import THUMBNAIL

TURNS = 24
_OPPONENTS = np.array([[0.2, 0.54, -0.18], [0.5, -0.27, -0.36], [0.3, -0.27, 0.54]], np.float32)
"""From blue, green and red to brightness and two colour differences."""
_LEVELLED = np.array([1, 0.85, 0.85], np.float32)
"""How much of a thumbnail's mean brightness and colour is put down to the light."""
_ALIGNING_STEPS = 4
_LARGEST_STEP = np.array([[0.05], [0.05], [1]])
"""Of a warp's stretch, and of its shift in pixels."""
_WORTH_ALIGNING = 0.8
_RIVAL_TURN_MARGIN = 0.15
_SHIFTS_PIXELS = np.array([*product((0, -2, 2, -4, 4), repeat=2)], np.float32)
_NO_SHIFT = _SHIFTS_PIXELS[:1]
_NOISE_DISTANCE = 0.005
_STEEPNESS = 5
_GREY_INK = 0.24
"""The hue of a paler ink says little."""
_SIDEWAYS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]], np.float32)


@dataclass(frozen=True)
class Templates:
    """Known thumbnails, made ready for comparing."""

    turned: Array
    """Each one at every turn."""
    changes: Array
    """Each one; what a blur adds to it; and what each of a warp's six numbers adds."""
    inks: Array


@dataclass(frozen=True)
class Comparison:
    """Some thumbnails beside some templates, before any pair is aligned."""

    images: Array
    by_turn: Array
    """For each thumbnail, template and clockwise turn, their distance without that of hue."""
    by_shift: list[Array]
    """For each thumbnail: how well it fits at each shift that was tried, by template and turn."""
    hue_distances: Array

    def best_shift(self, image: int, template: int, turn: int) -> Array:
        """The shift at which a thumbnail fits a turned template best."""
        fits = self.by_shift[image][:, template, turn]
        return np.asarray(_SHIFTS_PIXELS[fits.argmax()])

    @property
    def distances(self) -> Array:
        """For each thumbnail and template. Aligning them can only make it smaller."""
        return np.asarray(np.minimum(self.by_turn.min(axis=2) + self.hue_distances, 1))


@dataclass(frozen=True)
class Matcher:
    """Compares square thumbnails. Lengths are in their pixels, from the middle."""

    side: int
    reach: int
    """Of the print. What lies further out is the table, or a die's side."""
    shading: float
    """The share of slow changes in brightness that is put down to the light."""

    def templates(self, thumbnails: Array) -> Templates:
        """Prepare thumbnails that will be compared with many others."""
        images, every = self._prepared(thumbnails), np.arange(len(thumbnails))
        points = (self._sparse @ self._rotation_matrices.transpose(0, 2, 1)).reshape(-1, 2)
        turned = self._sample_bilinearly(images, every, points).reshape(-1, len(self._sparse), 3)
        return Templates(_normalized(turned), self._changes(images), self._inks(thumbnails))

    def compare(self, thumbnails: Array, known: Templates, is_centered: Array) -> Comparison:
        """Compare every pair quickly. A thumbnail that may be off centre is also shifted."""
        images = self._prepared(thumbnails)
        shifts = [_NO_SHIFT if each else _SHIFTS_PIXELS for each in is_centered]
        counts = [len(each) for each in shifts]
        places = self._sparse + np.concatenate(shifts)[:, None] + (self.side - 1) / 2
        x, y = np.moveaxis(places.astype(int), -1, 0)
        which = np.repeat(np.arange(len(images)), counts)[:, None]
        samples = images.reshape(-1, 3).take((which * self.side + y) * self.side + x, 0)
        products = (_normalized(samples) @ known.turned.T).reshape(len(samples), -1, TURNS)
        tried = np.split(products, np.cumsum(counts)[:-1])
        fits = np.array([each.max(axis=0) for each in tried])
        inks = self._inks(thumbnails)
        strengths = np.outer(length(inks), length(known.inks))
        hues = (strengths - inks @ known.inks.T) / (strengths + _GREY_INK**2)
        return Comparison(images, 1 - np.maximum(fits, 0) ** 2, tried, hues)

    def align(self, rough: Comparison, known: Templates, pairs: Array) -> Array:
        """For each thumbnail, template and turn, their distance with those `pairs` aligned."""
        distances = rough.by_turn.copy()
        images, templates = np.nonzero(pairs & (rough.distances < _WORTH_ALIGNING))
        by_turn = distances[images, templates]
        best, second = np.sort(by_turn, axis=1)[:, :2].T
        pair, turns = np.nonzero(by_turn <= np.minimum(second, best + _RIVAL_TURN_MARGIN)[:, None])
        if len(pair):
            at = images[pair], templates[pair], turns
            shifts = np.array([rough.best_shift(*each) for each in np.transpose(at).tolist()])
            warps = np.concatenate([self._rotation_matrices[turns], shifts[:, None]], 1)
            left = self._unexplained(rough.images, at[0], warps, known.changes, at[1])
            distances[at] = np.minimum(left, distances[at])
        return np.asarray(np.minimum(distances + rough.hue_distances[..., None], 1))

    def _inks(self, thumbnails: Array) -> Array:
        """How colour changes with darkness. It outlasts a lamp's tint, and thin lines' blur."""
        x, y = (self._sparse + (self.side - 1) / 2).astype(int).T
        logs = np.log(thumbnails[:, y, x] + np.float32(12)) @ _OPPONENTS
        light = logs[..., :1] - logs[..., :1].mean(axis=1, keepdims=True)
        return np.asarray((logs[..., 1:] * light).mean(axis=1) / (light.var(axis=1) + 1e-4))

    @cached_property
    def _points(self) -> Array:
        """The print's pixels, each as x, y and 1. Those of `_sparse` come first."""
        steps = np.arange(-self.reach, self.reach) + 0.5
        points = np.stack(np.meshgrid(steps, steps, [1]), -1).reshape(-1, 3).astype(np.float32)
        points = points[length(points) < self.reach]
        return np.asarray(points[np.argsort(points.sum(axis=1) % 2, kind="stable")])

    @cached_property
    def _sparse(self) -> Array:
        """Every other point, which is enough to find the turn and to align."""
        return np.asarray(self._points[: len(self._points) // 2, :2])

    @cached_property
    def _rotation_matrices(self) -> Array:
        return rotation(-np.arange(TURNS) * 2 * np.pi / TURNS).astype(np.float32)

    def _prepared(self, thumbnails: Array) -> Array:
        """Each colour as a share of its brightest, so that the light's own colour drops out."""
        edge = self.side // 2 - self.reach
        inner = thumbnails[:, edge:-edge, edge:-edge].reshape(len(thumbnails), -1, 3)
        # A stable sort of bytes is a radix sort, which is several times as quick.
        ordered = np.sort(inner, axis=1, kind="stable")
        whites = ordered[:, -inner.shape[1] // 20].astype(np.float32) + 1
        whites = np.maximum(whites, 0.65 * whites.max(axis=1, keepdims=True))
        shares = np.sqrt(thumbnails.transpose(0, 3, 1, 2) / whites[..., None, None] + 0.05)
        planes = (_OPPONENTS.T @ shares.reshape(len(shares), 3, -1)).reshape(shares.shape)
        # Cameras keep less detail of colour than of brightness.
        fine = np.array([smoothing(self.side, sigma) for sigma in (0.85, 1.5, 1.5)])
        planes, coarse = fine @ planes @ fine.transpose(0, 2, 1), smoothing(self.side, 2.7)
        planes[:, 0] -= self.shading * coarse @ planes[:, 0] @ coarse.T
        return np.ascontiguousarray(planes.transpose(0, 2, 3, 1), np.float32)

    def _sample_bilinearly(self, images: Array, which: Array, points: Array) -> Array:
        places = np.clip(points + (self.side - 1) / 2, 0, self.side - 1.001)
        whole = np.floor(places)
        right, down = np.moveaxis(places - whole, -1, 0)[..., None]
        x, y = np.moveaxis(whole.astype(np.int32), -1, 0)
        first, pixels = (which[:, None] * self.side + y) * self.side + x, images.reshape(-1, 3)
        a, b, c, d = (pixels.take(first + step, 0) for step in (0, 1, self.side, self.side + 1))
        upper = a + right * (b - a)
        return np.asarray(upper + down * (c + right * (d - c) - upper))

    def _changes(self, images: Array) -> Array:
        """Return each template, with what a blur and each of a warp's six numbers add to it."""
        middle, right, left, below, above = (
            self._sample_bilinearly(images, np.arange(len(images)), self._points[:, :2] + step)
            for step in (_NO_SHIFT, *_SIDEWAYS)
        )
        slopes = (right - left) / 2, (below - above) / 2
        moves = [slope * part[:, None] for part in self._points.T for slope in slopes]
        changes = np.stack([middle, right + left + below + above - 4 * middle, *moves], 1)
        changes -= changes.mean(axis=2, keepdims=True) * _LEVELLED
        return changes.reshape(*changes.shape[:2], -1)

    def _unexplained(
        self, images: Array, which: Array, warps: Array, changes: Array, templates: Array
    ) -> Array:
        """What is left after aligning, by the inverse form of Lucas and Kanade's method."""
        changes = changes[templates]
        sparse, looks = changes[..., : 3 * len(self._sparse)], changes[:, :2]
        products = sparse @ sparse.transpose(0, 2, 1)
        inverses = np.linalg.inv(products * (1 + 0.01 * np.eye(8)) + 1e-6 * np.eye(8))

        def projected(warps: Array, onto: Array) -> Array:
            """Sample the images under these warps, and project them on some of the changes."""
            points = self._points[: onto.shape[2] // 3] @ warps
            seen = _normalized(self._sample_bilinearly(images, which, points))
            return np.asarray(onto @ seen[..., None])

        for _ in range(_ALIGNING_STEPS):
            shares = (inverses @ projected(warps, sparse))[..., 0]
            moves = (shares[:, 2:] / (np.abs(shares[:, :1]) + 1e-6)).reshape(-1, 3, 2)
            warps = warps - np.clip(moves, -_LARGEST_STEP, _LARGEST_STEP).astype("f") @ warps[:, :2]
        parts = projected(warps, looks)
        shares = np.linalg.solve(looks @ looks.transpose(0, 2, 1) + 1e-6 * np.eye(2), parts)
        return np.asarray(1 - (shares * parts).sum(axis=(1, 2)) * (shares[:, 0, 0] > 0))


def sameness(distance: Array | float, other: Array | float) -> Array:
    """The odds that thumbnails so far apart show one print, if another would be `other` apart."""
    return np.asarray(((other + _NOISE_DISTANCE) / (distance + _NOISE_DISTANCE)) ** _STEEPNESS)


def _normalized(samples: Array) -> Array:
    """Return each sample as a unit vector, with the light's level taken out."""
    means = np.full(samples.shape[1], 1 / samples.shape[1], np.float32) @ samples
    flat = (samples - means[:, None] * _LEVELLED).reshape(len(samples), -1)
    return np.asarray(flat / (np.sqrt(np.einsum("ij,ij->i", flat, flat))[:, None] + 1e-6))


CARDS = Matcher(THUMBNAIL, 13, 0.85)
FACES = Matcher(THUMBNAIL, 9, 0.35)
