"""The kinds of fit that the calibration makes."""

import math
from collections.abc import Callable, Mapping
from itertools import product

import numpy as np

from paniclab_vision.vision.imaging.arrays import Array, sigmoid, softmax

Case = tuple[Array, int]
"""A reader's chances, and the index of the truth."""
_PLAIN = 0.99999


def surprise(cases: list[Case], temperature: float) -> float:
    """Of the truth, at that temperature."""
    return -sum(
        math.log(softmax(np.log(chances + 1e-12) / temperature)[truth])
        for chances, truth in cases
        if chances[truth] < _PLAIN * chances.sum()
    )


def lowest(
    loss: Callable[[dict[str, float]], float], start: Mapping[str, float]
) -> dict[str, float]:
    """The weights that give the least loss, to two decimals, by trying one at a time."""
    best = dict(start)
    least = loss(best)
    for step in (0.64, 0.16, 0.04, 0.01):
        while True:
            before = least
            for name, way in product(start, (-step, step)):
                if (tried := loss(trial := best | {name: round(best[name] + way, 2)})) < least:
                    best, least = trial, tried
            if least == before:
                break
    return best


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
