"""How unlike two looks are, however they are turned, lit or a little misplaced.

It compares pixels, not a network's features, so what was learnt outlasts any change of weights.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, length, rotation
from paniclab_vision.vision.imaging.blur import smoothing
from paniclab_vision.vision.imaging.crops import LOOK

_OPPONENTS = np.array([[0.2, 0.54, -0.18], [0.5, -0.27, -0.36], [0.3, -0.27, 0.54]], np.float32)
"""From blue, green and red to brightness and two colour differences."""
_LEVELLED = np.array([1, 0.85, 0.85], np.float32)
"""How much of a look's mean brightness and colour is put down to the light."""
_STEPS, _WORTH_ALIGNING, _MOST_ALIGNED = 4, 0.8, 8
TURNS, _NUDGES = 24, (-4, -2, 0, 2, 4)
_NOISE, _STEEPNESS = 0.005, 5
_GREY_INK = 0.24
"""The hue of a paler ink says little."""
_SIDEWAYS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]], np.float32)


@dataclass(frozen=True)
class Patterns:
    """Known looks, made ready for comparing."""

    turned: Array
    changes: Array
    inks: Array


@dataclass(frozen=True)
class Matcher:
    """For square looks of one `side`. Lengths are in their pixels, from the middle."""

    side: int
    reach: int
    """Of the print. What lies further out is the table, or a die's side."""
    shading: float
    """The share of slow changes in brightness that is put down to the light."""

    def patterns(self, known: Array) -> Patterns:
        images, every = self._prepared(known), np.arange(len(known))
        turned = self._sampled(
            images, every, (self._sparse @ self._turns.transpose(0, 2, 1)).reshape(-1, 2)
        )
        changes = self._changes(images, self._sampled(images, every, self._points[:, :2]))
        return Patterns(_unit(turned.reshape(-1, len(self._sparse), 3)), changes, self._inks(known))

    def compared(self, looks: Array, known: Patterns, *, is_centered: bool = False) -> Array:
        """For each look, pattern and clockwise turn: the share of contrast that differs."""
        images, shifts = (
            self._prepared(looks),
            np.array([*product((0,) if is_centered else _NUDGES, repeat=2)], "f"),
        )
        x, y = (self._sparse + shifts[:, None] + (self.side - 1) / 2).astype(int).T
        fits = _unit(images[:, y.T, x.T].reshape(-1, len(self._sparse), 3)) @ known.turned.T
        fits = fits.reshape(len(looks), len(shifts), -1, TURNS)
        shift, apart = fits.argmax(axis=1), 1 - np.maximum(fits.max(axis=1), 0) ** 2
        best = apart.min(axis=2, keepdims=True)
        is_close = apart <= np.minimum(np.sort(apart, axis=2)[..., 1:2], best + 0.15)
        is_close &= best <= np.minimum(np.sort(best, axis=0)[:_MOST_ALIGNED][-1], _WORTH_ALIGNING)
        look, other, turn = at = np.nonzero(is_close)
        if len(look):
            warps = np.concatenate([self._turns[turn], shifts[shift[at], None]], 1)
            apart[at] = np.minimum(
                self._aligned(images, look, warps, known.changes, other), apart[at]
            )
        inks = self._inks(looks)
        strengths = np.outer(length(inks), length(known.inks))
        hues_apart = (strengths - inks @ known.inks.T) / (strengths + _GREY_INK**2)
        return np.asarray(np.minimum(apart + hues_apart[..., None], 1))

    def _inks(self, looks: Array) -> Array:
        """How colour changes with darkness. It outlasts a lamp's tint, and thin lines' blur."""
        x, y = (self._sparse + (self.side - 1) / 2).astype(int).T
        logs = np.log(looks[:, y, x] + np.float32(12)) @ _OPPONENTS
        light = logs[..., :1] - logs[..., :1].mean(axis=1, keepdims=True)
        return np.asarray((logs[..., 1:] * light).mean(axis=1) / (light.var(axis=1) + 1e-4))

    @cached_property
    def _points(self) -> Array:
        """Each as x, y and 1."""
        steps = np.arange(-self.reach, self.reach) + 0.5
        points = np.stack(np.meshgrid(steps, steps, [1]), -1).reshape(-1, 3).astype(np.float32)
        return np.asarray(points[length(points) < self.reach])

    @cached_property
    def _sparse(self) -> Array:
        """Every other point is enough to find the turn."""
        return np.asarray(self._points[self._points.sum(axis=1) % 2 == 0, :2])

    @cached_property
    def _turns(self) -> Array:
        return rotation(-np.arange(TURNS) * 2 * np.pi / TURNS).astype(np.float32)

    def _prepared(self, looks: Array) -> Array:
        """Each colour as a share of its brightest, so that the light's own colour drops out."""
        edge = self.side // 2 - self.reach
        inner = looks[:, edge:-edge, edge:-edge].reshape(len(looks), -1, 3)
        whites = np.sort(inner, axis=1)[:, -inner.shape[1] // 20].astype(np.float32) + 1
        whites = np.maximum(whites, 0.65 * whites.max(axis=1, keepdims=True))
        planes = (np.sqrt(looks / whites[:, None, None] + 0.05) @ _OPPONENTS).transpose(0, 3, 1, 2)
        # Cameras keep less detail of colour than of brightness.
        fine = np.array([smoothing(self.side, spread) for spread in (0.85, 1.5, 1.5)])
        planes, coarse = fine @ planes @ fine.transpose(0, 2, 1), smoothing(self.side, 2.7)
        planes[:, 0] -= self.shading * coarse @ planes[:, 0] @ coarse.T
        return np.ascontiguousarray(planes.transpose(0, 2, 3, 1), np.float32)

    def _sampled(self, images: Array, which: Array, points: Array) -> Array:
        places = np.clip(points + (self.side - 1) / 2, 0, self.side - 1.001)
        whole = np.floor(places)
        right, down = np.moveaxis(places - whole, -1, 0)[..., None]
        x, y = np.moveaxis(whole.astype(np.int32), -1, 0)
        first, pixels = (which[:, None] * self.side + y) * self.side + x, images.reshape(-1, 3)
        a, b, c, d = (pixels.take(first + step, 0) for step in (0, 1, self.side, self.side + 1))
        upper = a + right * (b - a)
        return np.asarray(upper + down * (c + right * (d - c) - upper))

    def _changes(self, patterns: Array, wanted: Array) -> Array:
        """Each pattern; what a blur adds to it; and what each of a warp's six numbers adds."""
        right, left, below, above = (
            self._sampled(patterns, np.arange(len(patterns)), self._points[:, :2] + step)
            for step in _SIDEWAYS
        )
        slopes = (right - left) / 2, (below - above) / 2
        moves = [slope * part[:, None] for part in self._points.T for slope in slopes]
        changes = np.stack([wanted, right + left + below + above - 4 * wanted, *moves], 1)
        changes -= changes.mean(axis=2, keepdims=True) * _LEVELLED
        return changes.reshape(*changes.shape[:2], -1)

    def _aligned(
        self, images: Array, look: Array, warps: Array, changes: Array, other: Array
    ) -> Array:
        """Lucas and Kanade's method, in its inverse form. It gives what is left unexplained."""
        products = changes @ changes.transpose(0, 2, 1)
        inverses = np.linalg.inv(products * (1 + 0.01 * np.eye(8)) + 1e-6 * np.eye(8))[other]
        for step in range(_STEPS + 1):
            seen = _unit(self._sampled(images, look, self._points @ warps))
            parts = np.empty((len(seen), 8, 1))
            for index in set(other.tolist()):
                parts[other == index, :, 0] = seen[other == index] @ changes[index].T
            if step < _STEPS:
                shares = (inverses @ parts)[..., 0]
                moves = (shares[:, 2:] / (np.abs(shares[:, :1]) + 1e-6)).reshape(-1, 3, 2)
                warps = warps - np.clip(moves, -_FURTHEST, _FURTHEST).astype("f") @ warps[:, :2]
        shares = np.linalg.solve(products[other, :2, :2] + 1e-6 * np.eye(2), parts[:, :2])
        return np.asarray(1 - (shares * parts[:, :2]).sum(axis=(1, 2)) * (shares[:, 0, 0] > 0))


def sameness(apart: Array | float, other: Array | float) -> Array:
    """The odds that looks so far apart are of one print, if another would be `other` apart."""
    return np.asarray(((other + _NOISE) / (apart + _NOISE)) ** _STEEPNESS)


def _unit(samples: Array) -> Array:
    flat = (samples - samples.mean(axis=1, keepdims=True) * _LEVELLED).reshape(len(samples), -1)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))


_FURTHEST = np.array([[0.05], [0.05], [1]])
CARDS = Matcher(LOOK, 13, 0.85)
FACES = Matcher(LOOK, 9, 0.35)
