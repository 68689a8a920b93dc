"""The two kinds of fit that the calibration makes."""

import numpy as np

from paniclab_vision.vision.arrays import Array, sigmoid, softmax

Case = tuple[Array, int]
"""A reader's chances, and the index of the truth."""
_TEMPERATURES = np.arange(0.5, 2.01, 0.05)


def temperature(cases: list[Case]) -> float:
    """The one under which the truth is least surprising."""

    def surprise(temperature: float) -> float:
        chances = (softmax(np.log(each + 1e-12) / temperature)[truth] for each, truth in cases)
        return -float(np.log(list(chances)).sum())

    return round(float(min(_TEMPERATURES, key=surprise)), 2)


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
