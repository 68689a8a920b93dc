"""The array type and the small sums that every stage uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UNIT_SQUARE: Array = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def softmax(logits: Array) -> Array:
    weights = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    shares: Array = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def sigmoid(logits: Array | float) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(logits) / 2))


def length(vectors: Array) -> Array:
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))


def stretch(axes: Array) -> Array:
    """The most that each 2x2 matrix lengthens a vector, with no costly decomposition."""
    a, b, c, d = axes.reshape(-1, 4).T / 2
    return np.asarray(np.hypot(a + d, b - c) + np.hypot(a - d, b + c))


def rotation(angle: Array | float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin], [-sin, cos]]).T


def median(values: Array) -> float:
    """NumPy's own imports its masked arrays, which slows a cold start."""
    ordered = np.sort(values)
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
