"""The array type, and the small sums on vectors and chances that every stage uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UNIT_SQUARE: Array = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
LIKELY = 0.5
"""The chance above which a thing is likelier than not."""


def softmax(logits: Array) -> Array:
    """The chances that logits give, along the last axis."""
    weights = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    shares: Array = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def sigmoid(logits: Array | float) -> Array:
    """The chance that log odds give."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(logits) / 2))


def length(vectors: Array) -> Array:
    """The length of each vector in the plane."""
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))


def unit(vectors: Array) -> Array:
    """Each vector in the plane, scaled to a length of 1."""
    return np.asarray(vectors / (length(vectors)[..., None] + 1e-9))


def cross(first: Array, second: Array) -> Array:
    """The cross product in the plane. It is positive for a clockwise turn in a picture."""
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def stretch(axes: Array) -> Array:
    """The most that each 2x2 matrix lengthens a vector, with no costly decomposition."""
    a, b, c, d = axes.reshape(-1, 4).T / 2
    return np.asarray(np.hypot(a + d, b - c) + np.hypot(a - d, b + c))


def rotation(angle: Array | float) -> Array:
    """The 2x2 matrix that turns by an angle in radians, or one for each of several angles."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin], [-sin, cos]]).T


def median(values: Array) -> float:
    """The median. NumPy's own imports its masked arrays, which slows a cold start."""
    ordered = np.sort(values)
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
