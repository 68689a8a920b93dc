"""Pool what several frames show of one die."""

from dataclasses import replace

import numpy as np

from paniclab_vision.vision.imaging.arrays import LIKELY
from paniclab_vision.vision.reading import Die

_MOST_WEIGHT = 1.6
"""Readings of one die share most of their errors, so any number count for less than two."""
_ALIKE_LOG_ODDS = 0.15
"""Readings whose log odds differ by less saw the same pixels, and count as one."""
_FLOOR = 1e-6


def pooled(readings: list[Die]) -> Die:
    """The latest reading of a die, with the faces that all the readings give it."""
    names = list(readings[-1].faces)
    chances = np.array([[die.faces[name] for name in names] for die in readings])
    seen = np.minimum(chances.sum(axis=1), 1)
    if len(readings) == 1 or seen.max() < _FLOOR:
        return readings[-1]
    logs = np.log(chances / (seen[:, None] + _FLOOR) + _FLOOR)
    likely = logs.max(axis=0) > np.log(1e-3)
    twins = (np.abs(logs[:, None] - logs)[..., likely].max(axis=2) < _ALIKE_LOG_ODDS).sum(axis=1)
    weights = seen / twins
    # Readings that name different faces are no surer together than apart.
    is_agreed = len(set(logs[seen > LIKELY * seen.max()].argmax(axis=1).tolist())) == 1
    distinct = weights.sum() / seen.max()
    weight = 1 + is_agreed * (_MOST_WEIGHT - 1) * max(1 - 1 / distinct, 0)
    faces = np.exp(weight * (weights @ logs) / weights.sum())
    if not is_agreed:
        faces = faces / faces.sum() + weights @ np.exp(logs) / weights.sum()
    presence = 1 - (1 - seen.max()) ** weight if seen.max() > LIKELY else seen.max()
    shares = (faces / faces.sum() * presence).tolist()
    return replace(readings[-1], faces=dict(zip(names, shares, strict=True)))
