"""The two kinds of fit that the calibration makes."""

import math
from collections.abc import Iterable

import numpy as np

from paniclab_vision.vision.arrays import Array, sigmoid, softmax

Case = tuple[Array, int]
"""A reader's chances, and the index of the truth."""
_PLAIN = 0.99999


def surprise(cases: list[Case], temperatures: Iterable[float]) -> float:
    """Of the truth, with each case at its own temperature."""
    return -sum(
        math.log(softmax(np.log(chances + 1e-12) / temperature)[truth])
        for (chances, truth), temperature in zip(cases, temperatures, strict=False)
        if chances[truth] < _PLAIN * chances.sum()
    )


def logistic(terms: Array, is_true: Array, usual: Array, pull: Array) -> Array:
    """By Newton's method. Each weight is drawn to its `usual` value, since errors are few."""
    fit = usual.astype(float)
    for _ in range(200):
        chances = sigmoid(terms @ fit)
        curvature = terms.T * (chances * (1 - chances)) @ terms + np.diag(pull)
        fit += 0.3 * np.linalg.solve(
            curvature, terms.T @ (is_true - chances) - pull * (fit - usual)
        )
    return fit
